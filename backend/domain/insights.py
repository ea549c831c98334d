"""What the ranking means for the buyer: margins, break-evens, caveats and trade-offs."""

from collections.abc import Iterator, Sequence

from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.compare import Ranking
from backend.domain.exclusion import Reason
from backend.domain.listing import Report
from backend.domain.money import Money
from backend.domain.offer import Insight, Offer
from backend.domain.request import BaseRequest, Goal
from backend.domain.totals import ceiling
from backend.domain.trend import DayLow, against_earlier

FEE_WORDS = {"shipping": "delivery", "tax": "tax", "bags": "bags"}
TREND = "trend"
WORTH_SAYING_MINUTES = 30
WORTH_SAYING_RATING = 0.3


def insights(request: BaseRequest, ranking: Ranking, reports: Sequence[Report]) -> tuple[Insight, ...]:
    if (pick := ranking.pick) is None:
        return ()
    reader = _Reader(request, ranking, pick)
    found = list(reader.catches())
    if pick.total:
        found += [
            *reader.unknown_fees(pick.total),
            *reader.trade_offs(pick.total),
            *reader.spread(pick.total),
        ]
        found += reader.against_usual(pick.total, reports)
        found += reader.against_past(reports)
    return tuple(found)


class _Reader:
    def __init__(self, request: BaseRequest, ranking: Ranking, pick: Offer) -> None:
        self.request, self.ranking, self.pick = request, ranking, pick
        self.rivals = sorted(
            ((offer, offer.total) for offer in ranking.offers[1:] if offer.total),
            key=lambda pair: pair[1].amount,
        )

    def money(self, amount: Money) -> str:
        return amount.written(self.request.country)

    def named(self, offer: Offer) -> str:
        return offer.seller if offer.group == self.pick.group else f"{short(offer.title)} ({offer.seller})"

    def catches(self) -> Iterator[Insight]:
        for caveat in self.pick.catches:
            yield Insight(kind="catch", text=caveat.text, offers=(self.pick.id,))
        kinds = {caveat.kind for caveat in self.pick.catches}
        clean = next((offer for offer in self.ranking.offers if not any(map(offer.has_caveat, kinds))), None)
        if kinds and clean and clean.total:
            text = f"Without that: {self.named(clean)}, {self.money(clean.total)}."
            yield Insight(kind="alternative", text=text, offers=(clean.id,))
        if unranked := [offer for offer in self.ranking.excluded if offer.reason is Reason.NO_RATE]:
            text = f"{words.count(len(unranked), 'offer')} in another currency could not be compared."
            yield Insight(kind="unranked", text=text, offers=tuple(offer.id for offer in unranked))

    def unknown_fees(self, total: Money) -> Iterator[Insight]:
        if not self.pick.unknown:
            return
        fees = words.listed(FEE_WORDS[fee] for fee in self.pick.unknown)
        text = f"Not known, so not in this total: {fees}."
        dearer = [(offer, price) for offer, price in self.rivals if price.amount >= total.amount]
        # Tax that is unknown for both falls on both alike. Delivery and bags differ by seller.
        for rival, price in dearer if self.request.goal is Goal.CHEAPEST else ():
            if open_fees := [fee for fee in self.pick.unknown if fee != "tax" or fee not in rival.unknown]:
                fees = words.listed(FEE_WORDS[fee] for fee in open_fees)
                beyond = " more than theirs" if set(open_fees) & set(rival.unknown) else ""
                verb = "cost" if len(open_fees) > 1 or open_fees == ["bags"] else "costs"
                text += f" It beats {self.named(rival)} unless its {fees} {verb} over {self.money(price - total)}{beyond}."
                break
        if (
            (limit := ceiling(self.request))
            and limit.currency == total.currency
            and limit.amount >= total.amount
        ):
            text += f" Your budget leaves {self.money(limit - total)} for that."
        yield Insight(kind="break_even", text=text, offers=(self.pick.id,))

    def trade_offs(self, total: Money) -> Iterator[Insight]:
        rules = rules_for(self.request)
        if self.rivals and (cheapest := self.rivals[0])[1].amount < total.amount:
            text = f"The lowest price is {self.named(cheapest[0])}, {self.money(total - cheapest[1])} less."
            text += "".join(f" {caveat.text}" for caveat in cheapest[0].catches[:1])
            yield Insight(kind="trade_off", text=text, offers=(cheapest[0].id,))
        for offer, price in self.rivals:
            # Only legs that are known for both: a source may list the way out alone.
            legs = list(zip(rules.leg_minutes(self.pick), rules.leg_minutes(offer), strict=False))
            if (saved := sum(ours - theirs for ours, theirs in legs)) >= WORTH_SAYING_MINUTES:
                where = " there and back" if len(legs) > 1 else " on the way out"
                gain = f"saves {words.duration(saved)}{where if self.request.end_date else ''}"
            elif self.pick.rating and offer.rating and offer.rating - self.pick.rating >= WORTH_SAYING_RATING:
                gain = f"buys a rating of {offer.rating:.1f}, not {self.pick.rating:.1f}"
            else:
                continue
            if price.amount > total.amount and self.request.category != "product":
                text = f"{self.money(price - total)} more {gain}: {self.named(offer)}."
                yield Insight(kind="trade_off", text=text, offers=(offer.id,))
                break
        priced = [offer for offer in self.ranking.offers if offer.unit_price and self.pick.unit_price]
        if (ours_each := self.pick.unit_price) is not None:
            same_unit = [
                (o.unit_price.price, o)
                for o in priced
                if o.unit_price and o.unit_price.unit == ours_each.unit
            ]
            each, offer = min(same_unit, key=lambda pair: pair[0].amount)
            if each.amount < ours_each.price.amount:
                text = (
                    f"Cheaper by the {ours_each.unit}: {self.named(offer)}, "
                    f"{self.money(each)} against {self.money(ours_each.price)}."
                )
                yield Insight(kind="trade_off", text=text, offers=(offer.id,))

    def spread(self, total: Money) -> Iterator[Insight]:
        if not self.rivals:
            return
        low, high = self.rivals[0][1], self.rivals[-1][1]
        if total.amount < low.amount:
            yield Insight(kind="margin", text=f"{self.money(low - total)} below the next.")
        low, high = min(low, total, key=lambda m: m.amount), max(high, total, key=lambda m: m.amount)
        if low != high:
            text = f"{len(self.rivals) + 1} offers run from {self.money(low)} to {self.money(high)}."
            yield Insight(kind="spread", text=text)

    def against_usual(self, total: Money, reports: Sequence[Report]) -> Iterator[Insight]:
        for report in reports:
            if (usual := report.usual) and usual.low.currency == total.currency:
                is_below, is_above = total.amount < usual.low.amount, total.amount > usual.high.amount
                where = "below" if is_below else "above" if is_above else "within"
                span = f"{self.money(usual.low)} to {self.money(usual.high)}"
                yield Insight(
                    kind="history", text=f"The pick is {where} the usual {span}, says {report.status.name}."
                )

    def against_past(self, reports: Sequence[Report]) -> Iterator[Insight]:
        """Compares with a source's price history. That tracks the source's cheapest answer, so its cheapest is compared."""
        for report in reports:
            status, lows = report.status, past_lows(report, self.request.currency)
            totals = [
                offer.total
                for offer in (self.ranking.offers if lows else ())
                if status.id in (offer.platform, *offer.also_on) and offer.total
            ]
            if totals and status.fetched_at:
                lowest = min(totals, key=lambda total: total.amount)
                if verdict := against_earlier(lowest, lows, status.fetched_at.date(), self.request.country):
                    text = f"By its own history, the cheapest on {status.name} is {verdict}."
                    yield Insight(kind=TREND, text=text)


def past_lows(report: Report, currency: str) -> list[DayLow]:
    return [
        DayLow(day=past.at.date(), seller=f"{report.status.name}, own history", amount=past.price.amount)
        for past in report.past
        if past.price.currency == currency
    ]


def short(title: str, length: int = 70) -> str:
    return title if len(title) <= length else title[:length].rsplit(" ", 1)[0].rstrip(",;:|-(") + "…"
