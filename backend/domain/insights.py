"""What the ranking means for the buyer: margins, break-evens, caveats and trade-offs."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.categories.anywhere import destination_of
from backend.domain.choices import choices, saving_said
from backend.domain.compare import Ranking
from backend.domain.exclusion import Reason
from backend.domain.listing import Report, Stock, Tier
from backend.domain.money import Money
from backend.domain.offer import UNCONFIRMED, Insight, Offer
from backend.domain.ranking import BADGES
from backend.domain.request import BaseRequest, Goal, ProductRequest, SeveralRequest
from backend.domain.slots import is_own
from backend.domain.totals import ceiling
from backend.domain.trend import DayLow, against_earlier

FEE_WORDS = {"shipping": "delivery", "tax": "tax", "bags": "bags"}
TIGHT_BUDGET = Decimal("1.25")
TREND = "trend"
ROLES = {"pick": "The pick", "cheapest": "Cheaper", "step_up": "A step up"}


def insights(request: BaseRequest, ranking: Ranking, reports: Sequence[Report]) -> tuple[Insight, ...]:
    if (pick := ranking.pick) is None:
        return ()
    reader = _Reader(request, ranking, pick)
    found = [Insight(kind="covers", text=text, offers=(pick.id,))] if (text := covers(request, pick)) else []
    found += reader.catches()
    is_from_a_page = pick.receipt.tier in (Tier.PAGE, Tier.BROWSER, Tier.TAVILY)
    if request.category == "product" and is_from_a_page and pick.stock is Stock.UNKNOWN:
        found.append(Insight(kind="stock", text="Stock not known: check its page.", offers=(pick.id,)))
    if (
        request.goal is Goal.BEST_VALUE
        and len(ranking.offers) > 1
        and (text := rules_for(request).basis(request, pick))
    ):
        found.append(Insight(kind="basis", text=text, offers=(pick.id,)))
    if pick.total:
        found += [
            *reader.unknown_fees(pick.total),
            *(
                reader.trade_offs(pick.total)
                if rules_for(request).has_choices
                else reader.instead(pick.total)
            ),
            *reader.spread(pick.total),
        ]
        own = [report for report in reports if is_own(report)]
        found += [*reader.against_usual(pick.total, own), *reader.against_past(own)]
    return tuple(found)


def covers(request: BaseRequest, offer: Offer) -> str:
    """Who and what a total is for, with its shares. Empty for one thing, and for one person's ticket."""
    request = request.on(offer.dates)
    if isinstance(request, SeveralRequest) and request.category == "compare":
        request = request.parts[0].on(offer.dates)
    if isinstance(request, ProductRequest) and request.quantity > 1 and offer.total:
        return f"The total is for {request.quantity}{', with delivery once' if offer.delivery else ''}."
    nights = request.nights if request.category in ("hotel", "car") else 0
    heads = 0 if request.category in ("hotel", "car") else request.heads
    bags = 0 if "bags" in offer.unknown else getattr(request, "checked_bags", 0)
    if offer.total is None or request.category == "product" or not (nights or heads > 1 or bags):
        return ""
    unit = "night" if request.category == "hotel" else "day"
    rooms = getattr(request, "rooms", 1)
    whole = (
        "" if request.category == "car" else words.party(request),
        words.count(rooms, "room")
        if request.category == "hotel" and max(rooms + 1, request.travellers) > 2
        else "",
        words.count(bags, "checked bag") if bags else "",
        words.count(nights, unit) if nights else "there and back" if request.end_date else "",
    )
    share = offer.total.but(amount=Decimal(round(offer.total.amount / (nights or heads)))).written(
        request.country
    )
    about = f": about {share} {f'a {unit}' if nights else 'each'}" if (nights or heads) > 1 else ""
    return f"The total is for {', '.join(filter(None, whole))}{about}."


class _Reader:
    def __init__(self, request: BaseRequest, ranking: Ranking, pick: Offer) -> None:
        self.request, self.ranking, self.pick = request, ranking, pick
        self.choices = choices(request, ranking.offers)
        self.clean = next((offer for offer in ranking.offers if not offer.catches), None)
        self.rivals = sorted(
            ((offer, offer.total) for offer in ranking.offers[1:] if offer.total),
            key=lambda pair: pair[1].amount,
        )

    def money(self, amount: Money) -> str:
        return amount.written(self.request.country)

    def named(self, offer: Offer) -> str:
        if place := destination_of(offer):
            return f"to {place.name} by {short(offer.title)}"
        return offer.seller if offer.group == self.pick.group else f"{short(offer.title)} ({offer.seller})"

    def catches(self) -> Iterator[Insight]:
        for caveat in self.pick.catches:
            yield Insight(kind="catch", text=caveat.text, offers=(self.pick.id,))
        if self.pick.catches and (clean := self.clean) and clean.total:
            text = f"The best with no such catch is {self.named(clean)}, {self.money(clean.total)}."
            yield Insight(kind="alternative", text=text, offers=(clean.id,))
        for offer in self.ranking.offers[1:]:
            if offer.lower_total and self.pick.total and offer.lower_total.amount < self.pick.total.amount:
                text = f"{self.named(offer)} may be cheaper, at {self.money(offer.lower_total)}, but its page is unclear."
                yield Insight(kind="trade_off", text=text, offers=(offer.id,))
                break
        if unranked := [offer for offer in self.ranking.excluded if offer.reason is Reason.NO_RATE]:
            text = f"{words.count(len(unranked), 'offer')} in another currency could not be compared."
            yield Insight(kind="unranked", text=text, offers=tuple(offer.id for offer in unranked))

    def unknown_fees(self, total: Money) -> Iterator[Insight]:
        """Leaves out a fee that a caveat has already spoken of."""
        if not (
            unknown := [fee for fee in self.pick.unknown if all(c.fee != fee for c in self.pick.catches)]
        ):
            return
        text = f"Not known, so not in this total: {words.listed(FEE_WORDS[fee] for fee in unknown)}."
        # One that may not meet the request would not win at any fee.
        sure = [pair for pair in self.rivals if self.pick.is_in_doubt or not pair[0].has_caveat(UNCONFIRMED)]
        dearer = [(offer, price) for offer, price in sure if price.amount >= total.amount]
        # Tax that is unknown for both falls on both alike. Delivery and bags differ by seller.
        for rival, price in dearer if self.request.goal is Goal.CHEAPEST else ():
            if open_fees := [fee for fee in unknown if fee != "tax" or fee not in rival.unknown]:
                beyond = " more than theirs" if set(open_fees) & set(rival.unknown) else ""
                if price == total:
                    text += f" {self.named(rival)} asks the same, so that decides between them."
                else:
                    fees = words.listed(FEE_WORDS[fee] for fee in open_fees)
                    gap = self.money(price - total)
                    cost = "costs" if open_fees in (["shipping"], ["tax"]) else "cost"
                    text += f" It beats {self.named(rival)} unless its {fees} {cost} over {gap}{beyond}."
                break
        if (
            (limit := ceiling(self.request))
            and limit.currency == total.currency
            and total.amount <= limit.amount <= total.amount * TIGHT_BUDGET
        ):
            text += f" Your budget leaves {self.money(limit - total)} for that."
        yield Insight(kind="break_even", text=text, offers=(self.pick.id,))

    def trade_offs(self, total: Money) -> Iterator[Insight]:
        offers = {offer.id: offer for offer in self.ranking.offers}
        for choice in self.choices[1:]:
            if offers[choice.offer] is self.clean:
                continue  # named beside the pick's catch
            text = f"{ROLES[choice.role]}: {self.named(offers[choice.offer])}, {choice.fact}."
            yield Insight(kind="trade_off", text=text, offers=(choice.offer,))
        named = {self.pick.id, *(choice.offer for choice in self.choices)}
        value = next(
            (offer for offer in self.ranking.offers if BADGES[Goal.BEST_VALUE] in offer.badges), self.pick
        )
        if value.id not in named and value.total and value.total.amount < total.amount:
            yield self._for_less("Better value", value, total - value.total)
            named.add(value.id)
        if self.rivals and (lowest := self.rivals[0])[1].amount < total.amount and lowest[0].id not in named:
            yield self._for_less("The lowest price", lowest[0], total - lowest[1])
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

    def instead(self, total: Money) -> Iterator[Insight]:
        """Where the choices are shown in another way: the other places to go, or else only the lowest price."""
        places = [
            f"{place.name} {self.money(price)}"
            for offer, price in self.rivals
            if (place := destination_of(offer))
        ]
        if places:
            yield Insight(kind="parts", text=f"Also {words.listed(places)}.")
        elif self.rivals and (lowest := self.rivals[0])[1].amount < total.amount:
            yield self._for_less("The lowest price", lowest[0], total - lowest[1])

    def _for_less(self, role: str, offer: Offer, saving: Money) -> Insight:
        is_a_seller = self.named(offer) == offer.seller
        text = f"{role} is {'at ' * is_a_seller}{self.named(offer)}, {saving_said(self.request, offer, self.pick, saving)}."
        return Insight(kind="trade_off", text=text, offers=(offer.id,))

    def spread(self, total: Money) -> Iterator[Insight]:
        if not self.rivals:
            return
        low, high = self.rivals[0][1], self.rivals[-1][1]
        is_plain = rules_for(self.request).has_choices and not (
            self.choices or self.pick.catches or self.pick.unknown
        )
        if total.amount < low.amount and is_plain:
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
