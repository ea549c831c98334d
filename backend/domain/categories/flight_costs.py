"""What a flight costs besides its fare: hours, trouble, and bags that it lacks."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from backend.domain import words
from backend.domain.details import Flight, Leg
from backend.domain.offer import Offer
from backend.domain.request import AirRequest, Cabin
from backend.domain.worth import Cost, hour_of, in_hours, small_hours

# Each is counted as so many more hours on the way.
CHANGE, TIGHT_CHANGE, SELF_TRANSFER, AIRPORT_CHANGE, MIXED_CABIN = 1, 2, 4, 3, 3
OFTEN_DELAYED, LITTLE_LEGROOM, BASIC_FARE, TWO_TICKETS = 0.5, 0.5, 1, 0.5
TIGHT_MINUTES, RESTFUL_WAIT_MINUTES, LITTLE_INCHES = 50, 240, 29
# A checked bag, each way, usually costs about as much as this many hours.
SHORT_HAUL_BAG, LONG_HAUL_BAG, LONG_HAUL_KM = 3, 5, 4500


def costs_of(request: AirRequest, offer: Offer, flight: Flight) -> Iterator[Cost]:
    # A way back that is not yet chosen is taken to be like the way out.
    legs = flight.legs if flight.inbound or not flight.round_trip else (flight.outbound, flight.outbound)
    if bags := bag_estimate(request, offer, flight):
        yield bags
    minutes = sum(leg.minutes for leg in legs)
    assumed = " if the way back is alike" if len(legs) > len(flight.legs) else ""
    yield from in_hours("time", minutes / 60, words.duration(minutes) + assumed, offer, request)
    troubles = [trouble for leg in legs for trouble in _troubles(request, leg)]
    troubles += [("a self-transfer", SELF_TRANSFER)] if flight.self_transfer else []
    troubles += [("two tickets", TWO_TICKETS)] if flight.two_tickets else []
    troubles += [("basic economy", BASIC_FARE)] if flight.is_basic else []
    hours, what = (
        sum(hours for _, hours in troubles),
        words.listed(dict.fromkeys(name for name, _ in troubles)),
    )
    yield from in_hours(
        "trouble", hours, f"{what} counted as {words.duration(round(hours * 60))}", offer, request
    )


def bag_estimate(request: AirRequest, offer: Offer, flight: Flight) -> Cost | None:
    if offer.total is None or (lacking := request.checked_bags - (flight.checked_bags or 0)) <= 0:
        return None
    start, end = request.origin, request.destination
    km = (
        start.km_from(end.latitude, end.longitude)
        if start and end and end.latitude and end.longitude
        else None
    )
    is_long_haul = (km or 0) > LONG_HAUL_KM
    each = (hour_of(offer, request) * Decimal(LONG_HAUL_BAG if is_long_haul else SHORT_HAUL_BAG)).rounded()
    detail = f"an estimate of {each.written(request.country)} a bag{' each way' if flight.round_trip else ''}"
    return Cost("bags", each * (lacking * (1 + flight.round_trip)), detail, is_fee=True)


def _troubles(request: AirRequest, leg: Leg) -> Iterator[tuple[str, float]]:
    if leg.stops:
        yield words.count(leg.stops, "change"), CHANGE * leg.stops
    if sleep := small_hours(leg.first.departs, leg.last.arrives):
        yield "the small hours", sleep
    for _, wait in leg.layovers:
        if wait < TIGHT_MINUTES:
            yield "a tight change", TIGHT_CHANGE
        elif wait > RESTFUL_WAIT_MINUTES:
            yield "a long wait", (wait - RESTFUL_WAIT_MINUTES) / 60
    if any(landed.destination != onward.origin for landed, onward in pairwise(leg.segments)):
        yield "a change of airport", AIRPORT_CHANGE
    for segment in leg.segments:
        if request.cabin is not Cabin.ECONOMY and segment.cabin not in (None, request.cabin):
            yield "a mixed cabin", MIXED_CABIN
        if segment.often_delayed:
            yield "frequent delays", OFTEN_DELAYED
        if segment.legroom_inches and segment.legroom_inches <= LITTLE_INCHES:
            yield "little legroom", LITTLE_LEGROOM
