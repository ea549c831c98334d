"""Checks each offer against the request, explains every exclusion, and ranks the rest."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from backend.domain.categories import rules_for
from backend.domain.categories.base import Alike
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.money import Money
from backend.domain.offer import LOW_PRICE, OVERRULED, Caveat, Group, Offer, unconfirmed
from backend.domain.plausibility import believable_from, is_suspicious
from backend.domain.ranking import rank, with_unpriced_in_order
from backend.domain.request import BaseRequest
from backend.domain.totals import ceiling
from backend.domain.value import Value

# What is wrong with these is their price, which the user's say-so cannot supply.
NOT_OVERRULABLE = frozenset(
    {Reason.NO_PRICE, Reason.NO_RATE, Reason.INSTALMENT, Reason.UNGROUNDED, Reason.LEAD, Reason.OUTRANKED}
)


class Ranking(Value):
    offers: tuple[Offer, ...] = ()
    excluded: tuple[Offer, ...] = ()
    groups: tuple[Group, ...] = ()

    @property
    def pick(self) -> Offer | None:
        return self.offers[0] if self.offers else None


def compare(
    request: BaseRequest, offers: Sequence[Offer], now: datetime, overruled: Collection[str] = ()
) -> Ranking:
    """`overruled` holds the key or the `lasting_key` of each offer that the user wants ranked whatever the rules say."""
    rules = rules_for(request)
    meant = request
    if clarified := rules.clarified(request, offers):
        meant, assumption = clarified
        offers = [offer.with_caveat(assumption) for offer in offers]
    judged = [_inspected(meant.on(offer.dates), offer, now) for offer in offers]
    # Plausibility comes before the budget, since the offers over it show what the thing really costs.
    judged = [_within_budget(request.on(offer.dates), offer) for offer in _plausible(request, judged)]
    judged = [
        _reinstated(meant.on(offer.dates), offer, listed, now) if is_overruled(offer, overruled) else offer
        for offer, listed in zip(judged, offers, strict=True)
    ]
    judged = _in_one_currency(request, judged)
    kept = _doubting_the_lowest(request, [offer for offer in judged if not offer.reason])
    ranked = rules.annotate(
        request, with_unpriced_in_order(request, rank(request, rules.doubted(request, kept), rules), rules)
    )
    listed = list(rules.shortlist(ranked))
    ranked = [offer for offer in listed if not offer.reason]
    losers = sorted((offer for offer in (*judged, *listed) if offer.reason), key=_nearest_miss_first)
    numbered = [offer.but(id=f"o{number}") for number, offer in enumerate((*ranked, *losers), 1)]
    return Ranking(offers=tuple(numbered[: len(ranked)]), excluded=tuple(numbered[len(ranked) :]))


def grouped(request: BaseRequest, ranking: Ranking) -> Ranking:
    offers, groups = list(ranking.offers), []
    for number, alike in enumerate(sorted(_alike(request, offers), key=lambda a: min(a.members)), 1):
        members = sorted(alike.members)
        for index in members:
            offers[index] = offers[index].but(group=f"g{number}")
        ids = tuple(offers[index].id for index in members)
        groups.append(Group(id=f"g{number}", title=offers[members[0]].title, offers=ids, why=alike.why))
    return ranking.but(offers=tuple(offers), groups=tuple(groups))


def _alike(request: BaseRequest, offers: list[Offer]) -> Iterator[Alike]:
    """Groups offers that are the same thing. The same room on other dates counts as different."""
    by_dates = defaultdict(list)
    for index, offer in enumerate(offers):
        by_dates[offer.dates].append(index)
    for indexes in by_dates.values():
        for alike in rules_for(request).alike([offers[index] for index in indexes]):
            yield Alike(tuple(indexes[member] for member in alike.members), alike.why)


def can_overrule(offer: Offer) -> bool:
    return offer.total is not None and offer.reason is not None and offer.reason not in NOT_OVERRULABLE


def lasting_key(offer: Offer) -> str:
    """A key for an excluded offer and its reason, which stays the same when it is fetched again at another price."""
    dates = offer.dates and f"{offer.dates.start_date} {offer.dates.end_date}"
    parts = offer.title, offer.seller, dates, str(offer.reason)
    return hashlib.blake2s(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


def is_overruled(offer: Offer, overruled: Collection[str]) -> bool:
    return bool(overruled) and (offer.key in overruled or lasting_key(offer) in overruled)


def objections(request: BaseRequest, offer: Offer, now: datetime) -> set[str]:
    """Every way in which an offer fails the request. A ranking gives only the first."""
    request, offer = request.on(offer.dates), offer.but(reason=None, detail=None)
    found = {f.detail for f in rules_for(request).inspect(request, offer, now) if isinstance(f, Exclusion)}
    return found | ({Reason.OVER_BUDGET} if _within_budget(request, offer).reason else set())


def _inspected(request: BaseRequest, offer: Offer, now: datetime) -> Offer:
    rules = rules_for(request)
    if offer.reason is Reason.LEAD:
        return offer
    if offer.reason is Reason.NO_PRICE and not rules.needs_price:
        offer = offer.but(reason=None, detail=None)
    for finding in rules.inspect(request, offer, now):
        if isinstance(finding, Exclusion):
            # The wrong thing is the plainer reason, but a figure that cannot count must not become a total.
            total = None if offer.reason is Reason.UNGROUNDED else offer.total
            return offer.but(total=total).left_out(finding)
        if finding not in offer.catches:
            offer = offer.with_caveat(finding)
    return offer


def _plausible(request: BaseRequest, offers: list[Offer]) -> list[Offer]:
    if (gap := rules_for(request).impossible_gap(request)) is None:
        return offers
    # A sold-out offer still shows what the thing costs.
    evidence = [offer.total for offer in offers if offer.total and offer.reason in (None, Reason.SOLD_OUT)]
    floors = {
        currency: believable_from([total.amount for total in evidence if total.currency == currency], gap)
        for currency in {total.currency for total in evidence}
    }

    def checked(offer: Offer) -> Offer:
        if offer.reason or not offer.total or offer.total.amount >= floors[offer.total.currency]:
            return offer
        usual = Money(amount=floors[offer.total.currency], currency=offer.total.currency).written(
            request.country
        )
        detail = f"Too low to be the full price: the others start at {usual}."
        return offer.left_out(Exclusion(reason=Reason.IMPLAUSIBLE, detail=detail))

    return [checked(offer) for offer in offers]


def _within_budget(request: BaseRequest, offer: Offer) -> Offer:
    if offer.reason or (limit := ceiling(request)) is None:
        return offer
    if offer.total is None or offer.total.currency != limit.currency:
        return offer.with_caveat(unconfirmed("that it is within your budget"))
    if offer.total.amount <= limit.amount:
        return offer
    over, budget = (money.written(request.country) for money in (offer.total - limit, limit))
    return offer.left_out(Exclusion(reason=Reason.OVER_BUDGET, detail=f"{over} over your {budget}."))


def _reinstated(request: BaseRequest, offer: Offer, listed: Offer, now: datetime) -> Offer:
    """Ranks an overruled offer. The user was told only its first fault, so the others are shown now."""
    if not can_overrule(offer):
        return offer
    faults, offer = [offer.detail, listed.detail], offer.but(reason=None, detail=None)
    for finding in rules_for(request).inspect(request, offer, now):
        if isinstance(finding, Exclusion):
            faults.append(finding.detail)
        elif finding not in offer.catches:
            offer = offer.with_caveat(finding)
    faults.append(_within_budget(request, offer).detail)
    why = " ".join(dict.fromkeys(filter(None, faults)))
    return offer.with_caveat(
        Caveat(kind=OVERRULED, text=f"Ranked at your word. It was left out because: {why}")
    )


def _in_one_currency(request: BaseRequest, offers: list[Offer]) -> list[Offer]:
    """Without a rate, only totals in one currency are ranked: the user's currency, if any offer is in it."""
    currencies = Counter(sorted(offer.total.currency for offer in offers if offer.total and not offer.reason))
    if not currencies or set(currencies) == {request.currency}:
        return offers
    ranked_in = request.currency if request.currency in currencies else currencies.most_common(1)[0][0]

    def placed(offer: Offer) -> Offer:
        if offer.reason or not offer.total or offer.total.currency == request.currency:
            return offer
        text = f"No rate from {offer.total.currency} to {request.currency} could be had"
        if offer.total.currency == ranked_in:
            return offer.with_caveat(Caveat(kind="no_rate", text=f"{text}, so it is shown as quoted."))
        return offer.left_out(Exclusion(reason=Reason.NO_RATE, detail=f"{text}, so it cannot be ranked."))

    return [placed(offer) for offer in offers]


def _doubting_the_lowest(request: BaseRequest, offers: list[Offer]) -> list[Offer]:
    totals = sorted(offer.total.amount for offer in offers if offer.total)
    if (
        rules_for(request).impossible_gap(request) is None
        or len(totals) < 2
        or not is_suspicious(*totals[:2])
    ):
        return offers
    text = f"Unusually low, {1 - totals[0] / totals[1]:.0%} below the next: check it before you pay."
    doubt = Caveat(kind=LOW_PRICE, text=text)
    return [
        offer.with_caveat(doubt) if offer.total and offer.total.amount == totals[0] else offer
        for offer in offers
    ]


def _nearest_miss_first(offer: Offer) -> tuple[object, ...]:
    amount = offer.total.amount if offer.total else 0
    return offer.reason is not Reason.OVER_BUDGET, str(offer.reason), amount, offer.title, offer.key
