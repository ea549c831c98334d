"""Flights on separate tickets: a route of several legs, and a return as two singles."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from math import inf

from backend.domain.categories.combined import leg_named
from backend.domain.compare import Ranking
from backend.domain.details import Flight, Leg
from backend.domain.offer import UNCONFIRMED, Caveat, Insight, Offer
from backend.domain.request import FlightRequest, Goal, RouteLeg
from backend.domain.several.bundles import BY_PRICE, BY_VALUE, Chain, best_chains, bundle, distinct, lacks
from backend.domain.several.parts import PARTS, Method, Part, Searched, is_pending

# On separate tickets nobody waits for a late plane, and bags are fetched and checked in again.
SAME_AIRPORT, OTHER_AIRPORT = timedelta(hours=2), timedelta(hours=5)
CHAINS_BY_GOAL = 5


def leaves_time(landed: Offer, onward: Offer) -> bool:
    before, after = _leg(landed).last, _leg(onward).first
    return after.departs - before.arrives >= (
        SAME_AIRPORT if before.destination == after.origin else OTHER_AIRPORT
    )


class Legs(Method[FlightRequest]):
    def plan(self, request: FlightRequest, found: Sequence[Searched]) -> list[Part]:
        last = len(request.legs) - 1
        return [
            Part(key=f"leg{n + 1}", label=leg_named(leg), request=_single(request, leg, n == 0, n == last))
            for n, leg in enumerate(request.legs)
        ]

    def combine(self, request: FlightRequest, found: Sequence[Searched]) -> list[Offer]:
        if is_pending(found):
            return []
        offers = (bundle(chain, lacks(found)) for chain in _chains(request, found, CHAINS_BY_GOAL))
        text = "Separate tickets: if one flight is late or cancelled, the next is not protected."
        apart = Caveat(kind="two_tickets", text=text)
        return [offer.with_caveat(apart) if len(offer.includes) > 1 else offer for offer in offers]

    def headline(self, request: FlightRequest, ranking: Ranking, found: Sequence[Searched]) -> str:
        if ranking.pick or any(offer.includes for offer in ranking.excluded) or is_pending(found):
            return ""
        for before, after in pairwise(each for each in found if each.priced):
            if not best_chains([before.priced, after.priced], leaves_time, BY_PRICE, 1):
                return f"No flight for {after.part.label} leaves enough time after {before.part.label} lands."
        return "Each leg has flights, but none that connect." if all(each.priced for each in found) else ""


class Singles(Method[FlightRequest]):
    is_extra = True

    def plan(self, request: FlightRequest, found: Sequence[Searched]) -> list[Part]:
        out = RouteLeg(origin=request.origin, destination=request.destination, date=request.start_date)
        back = RouteLeg(origin=request.destination, destination=request.origin, date=request.end_date)
        return [
            Part(
                key=key,
                label=leg_named(leg),
                request=_single(request, leg, leg is out, leg is back),
                role="extra",
            )
            for key, leg in (("out", out), ("back", back))
        ]

    def combine(self, request: FlightRequest, found: Sequence[Searched]) -> list[Offer]:
        is_whole = all(each.priced for each in found)
        return [_as_a_return(*chain) for chain in _chains(request, found, 1)] if is_whole else []

    def insights(
        self, request: FlightRequest, ranking: Ranking, found: Sequence[Searched]
    ) -> Iterator[Insight]:
        returns = [offer for offer in ranking.offers if not offer.includes and offer.total]
        if (pick := ranking.pick) and pick.includes and pick.total and returns:
            lowest = min(returns, key=BY_PRICE)
            assert lowest.total
            if lowest.total.amount > pick.total.amount:
                saving = (lowest.total - pick.total).written(request.country)
                text = f"Two singles cost {saving} less than the cheapest return."
                yield Insight(kind=PARTS, text=text, offers=(lowest.id,))


def _single(request: FlightRequest, leg: RouteLeg, is_first: bool, is_last: bool) -> FlightRequest:
    """The hours that were asked for are those of the way out, and `returns` those of the way home."""
    single = request.but(
        origin=leg.origin, destination=leg.destination, start_date=leg.date, end_date=None, days=None, legs=(),
        flexible=None, budget=None, returns=None, seen_price=None, wants_advice=False, assumptions=(), unread=(),
    )  # fmt: skip
    if is_first:
        return single
    return single.but(departs=request.returns if is_last else None, arrives=None, arrival_date=None)


def _chains(request: FlightRequest, found: Sequence[Searched], most: int) -> list[Chain]:
    stages = [each.priced for each in found if each.priced]
    by_time = [lambda offer: _leg(offer).minutes or inf] if request.goal is Goal.FASTEST or most > 1 else []
    measures = (BY_PRICE, BY_VALUE, *by_time)
    return distinct(chain for each in measures for chain in best_chains(stages, leaves_time, each, most))


def _flight(offer: Offer) -> Flight:
    assert isinstance(offer.details, Flight), "the rules for flights rank no other"
    return offer.details


def _leg(offer: Offer) -> Leg:
    return _flight(offer).outbound


def _as_a_return(out: Offer, back: Offer) -> Offer:
    """With a return's details, so that the same rules check and score it."""
    there, home = _flight(out), _flight(back)
    bags = (there.checked_bags, home.checked_bags)
    flight = there.but(
        inbound=home.outbound,
        round_trip=True,
        two_tickets=True,
        checked_bags=None if None in bags else min(count or 0 for count in bags),
        refundable=there.refundable and home.refundable,
        self_transfer=there.self_transfer or home.self_transfer,
        is_basic=there.is_basic
        or home.is_basic
        or (None if None in (there.is_basic, home.is_basic) else False),
    )
    doubts = (caveat for caveat in (*out.catches, *back.catches) if caveat.kind == UNCONFIRMED)
    title = f"{out.title}, back on {back.title}"
    return bundle((out, back)).but(title=title, details=flight, catches=tuple(dict.fromkeys(doubts)))
