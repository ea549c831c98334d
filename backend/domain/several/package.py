"""A flight and a stay under one budget. The stay's nights follow from when the flight lands and leaves."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from backend.domain import words
from backend.domain.compare import Ranking
from backend.domain.details import Flight
from backend.domain.offer import Insight, Offer
from backend.domain.request import (
    BaseRequest,
    Dates,
    FlightRequest,
    HotelRequest,
    SeveralRequest,
    TripRequest,
)
from backend.domain.several.bundles import BY_PRICE, BY_VALUE, Chain, best_chains, bundle, distinct, lacks
from backend.domain.several.parts import PARTS, Method, Part, Searched, is_pending

FLIGHTS = "flights"
# Someone who lands before this hour needs the bed of the night before.
NIGHT_ENDS_HOUR = 4
MOST_STAYS, CHAINS_BY_GOAL = 3, 4


def package_for(trip: TripRequest) -> SeveralRequest:
    shared = {name: getattr(trip, name) for name in BaseRequest.model_fields if name != "category"}
    if trip.flexible and trip.days and trip.flexible.nights is None:  # a month bounds it
        nights = max(trip.days - 1, 1)
        latest = max(trip.flexible.earliest, trip.flexible.latest - timedelta(nights))
        shared["flexible"] = trip.flexible.but(latest=latest, nights=nights)
        shared["end_date"] = trip.start_date and trip.start_date + timedelta(nights)
    each = shared | {"budget": None}
    flight = FlightRequest(**each, max_stops=0 if trip.nonstop else None)
    parts = flight, HotelRequest(**each | {"origin": None}, rooms=(trip.adults + 1) // 2)
    return SeveralRequest(category="basket", parts=parts, **shared)


def nights_after(offer: Offer, request: BaseRequest) -> Dates | None:
    """The stay that goes with a flight. None if it lands too late to leave a night."""
    assert isinstance(offer.details, Flight)
    lands, asked = offer.details.outbound.last.arrives, request.on(offer.dates)
    first = (lands - timedelta(hours=NIGHT_ENDS_HOUR)).date()
    return (
        Dates(start_date=first, end_date=asked.end_date)
        if asked.end_date and first < asked.end_date
        else None
    )


class Package(Method[SeveralRequest]):
    late_parts = 1

    def plan(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Part]:
        """The stay for the dates asked is searched at once, since most flights land on the day that they leave."""
        flight, stay = request.parts
        fares = found[0].priced if found else []
        leading = [*fares[:1], *sorted(fares, key=BY_PRICE)[:1], *fares[1:CHAINS_BY_GOAL]]
        wanted = [dates for offer in leading if (dates := nights_after(offer, flight))]
        is_early = not stay.flexible or (found and found[0].headline and not wanted)
        spans = list(
            dict.fromkeys([*list(dict.fromkeys(wanted))[:MOST_STAYS], *[stay.dates] * bool(is_early)])
        )
        stays = (
            Part(
                key=f"stay{dates.start_date}{dates.end_date}",
                label=f"Stay, {words.span(dates)}",
                request=stay.on(dates),
                role="extra" if number else "needed",
            )
            for number, dates in enumerate(filter(None, spans))
        )
        return [Part(key=FLIGHTS, label="Flights", request=flight), *stays]

    def combine(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Offer]:
        flights, *stays = found
        if is_pending(found) or not stays:
            return []
        chains: list[Chain] = []
        for stay in stays:
            fares = [
                o for o in flights.priced if nights_after(o, request.parts[0]) == stay.part.request.dates
            ]
            chains += _best([fares, stay.priced])
        if chains:
            return [bundle(chain).but(dates=chain[0].dates) for chain in distinct(chains)]
        # With nothing to pair, the half that was found is still worth having.
        half = flights if flights.priced else stays[0]
        missing = lacks(found) or [stays[0].part.label]
        return [bundle(chain, missing) for chain in distinct(_best([half.priced]))]

    def insights(
        self, request: SeveralRequest, ranking: Ranking, found: Sequence[Searched]
    ) -> Iterator[Insight]:
        if (pick := ranking.pick) and len(pick.includes) > 1:
            asked = request.parts[0].on(pick.dates)
            nights = nights_after(pick.includes[0], asked)
            if nights and nights.start_date != asked.start_date:
                text = f"The stay begins on {words.day(nights.start_date)}, to follow the flight's arrival."
                yield Insight(kind=PARTS, text=text, offers=(pick.id,))
            yield Insight(kind=PARTS, text="The flights and the stay are booked apart.", offers=(pick.id,))


def _best(stages: Sequence[Sequence[Offer]]) -> list[Chain]:
    each = (best_chains(stages, lambda *_: True, measure, CHAINS_BY_GOAL) for measure in (BY_PRICE, BY_VALUE))
    return [chain for chains in each for chain in chains]
