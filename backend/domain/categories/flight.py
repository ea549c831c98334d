"""Comparison rules for flights."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Merit,
    Rules,
    alike_by,
    fields_of,
    required,
    uncheckable,
    unconfirmed,
    unmet,
)
from backend.domain.details import Flight, Leg, Segment
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import Caveat, Offer
from backend.domain.place import Place
from backend.domain.request import FlightRequest, Goal, Window

LONG_WAIT_MINUTES = 8 * 60
RED_EYE_BEFORE_HOUR = 4


def _minutes(offer: Offer) -> float | None:
    # The mean of the legs, since one source lists both ways and another only the way out.
    if (flight := offer.details) is None or flight.kind != "flight":
        return None
    return (flight.outbound.minutes + (flight.inbound or flight.outbound).minutes) / 2


def _directness(offer: Offer) -> float | None:
    flight = offer.details
    return 1 / (1 + max(leg.stops for leg in flight.legs)) if isinstance(flight, Flight) else None


class FlightRules(Rules[FlightRequest]):
    label = "Flight"
    merits = (Merit("time", 25, _minutes, lower_is_better=True), Merit("stops", 10, _directness))

    def inspect(self, request: FlightRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        if not isinstance(flight := offer.details, Flight):
            yield uncheckable("It names no flight, so it cannot be held to your request.")
            return
        yield from _way(flight.outbound, request.origin, request.destination, request.start_date)
        if flight.round_trip != (request.end_date is not None):
            detail = "A return fare, and you asked for one way." if flight.round_trip else "One way only."
            yield Exclusion(reason=Reason.WRONG_ROUTE, detail=detail)
        if flight.inbound:
            yield from _way(flight.inbound, request.destination, request.origin, request.end_date)
        yield from _times(request, flight, now)
        for leg in flight.legs:
            yield from _leg(request, leg)
            yield from _refusals(request, leg)
        if flight.round_trip and not flight.inbound and (limits := _limits(request)):
            yield unconfirmed(f"the way back ({', '.join(limits)})")
        yield from _ticket(request, flight)

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, _flights_taken, "The same flight numbers on the same day.")

    def identity(self, request: FlightRequest) -> Identity:
        route = [sorted(place.codes) for place in (request.origin, request.destination) if place]
        by_time = request.goal is Goal.FASTEST  # the only goal that changes which fares a source lists
        return Identity(repr((route, by_time)) + fields_of(request, without=("places", "goal", "days")))

    def describe(self, request: FlightRequest) -> list[str]:
        ends = (
            "/".join(place.codes) or place.name if place else "?"
            for place in (request.origin, request.destination)
        )
        spans = (("leaving", request.departs), ("arriving", request.arrives), ("back", request.returns))
        most = request.max_stops
        return [
            " → ".join(ends),
            words.dates(request),
            words.party(request),
            f"{words.count(request.seated_infants, 'infant')} with a seat" if request.seated_infants else "",
            request.cabin.replace("_", " "),
            "" if most is None else f"at most {words.stops(most)}" if most else "nonstop",
            *(f"{label} {words.window(span)}" for label, span in spans if span),
            f"landing by {words.day(request.arrival_date)}" if request.arrival_date else "",
            *_limits(request),
            words.count(request.checked_bags, "checked bag") if request.checked_bags else "",
            "/".join(request.carriers),
            f"not {'/'.join(request.avoided_carriers)}" if request.avoided_carriers else "",
            "refundable" if request.refundable else "",
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        if not isinstance(flight := offer.details, Flight):
            return {}
        columns = {"Out" if flight.round_trip else "Times": _timetable(flight.outbound)}
        if flight.round_trip:
            columns["Back"] = _timetable(flight.inbound) if flight.inbound else "included, flight not chosen"
        return columns | {
            "Duration": " + ".join(words.duration(leg.minutes) for leg in flight.legs),
            "Stops": " + ".join(dict.fromkeys(words.stops(leg.stops) for leg in flight.legs)),
        }

    def minutes(self, offer: Offer) -> float | None:
        return _minutes(offer)

    def leg_minutes(self, offer: Offer) -> tuple[int, ...]:
        return tuple(leg.minutes for leg in offer.details.legs) if isinstance(offer.details, Flight) else ()


def title_of(flight: Flight) -> str:
    """Such as "IndiGo 6E 2134", with every flight number."""

    def named(leg: Leg) -> str:
        airlines = " / ".join(dict.fromkeys(segment.carrier_name for segment in leg.segments))
        return f"{airlines} {' + '.join(segment.number for segment in leg.segments)}".strip()

    return ", back on ".join(map(named, flight.legs))


def _limits(request: FlightRequest) -> list[str]:
    limits = (
        f"at most {words.duration(request.max_minutes)}" if request.max_minutes else "",
        f"layovers of at most {words.duration(most)}" if (most := request.max_layover_minutes) else "",
        "no red-eye" if request.no_red_eye else "",
        "landing the same day" if request.same_day_arrival else "",
        f"avoiding {'/'.join(request.avoided_airports)}" if request.avoided_airports else "",
    )
    return list(filter(None, limits))


def _way(leg: Leg, start: Place | None, end: Place | None, on: date | None) -> Iterator[Exclusion]:
    if (start and leg.first.origin not in start.codes) or (end and leg.last.destination not in end.codes):
        yield Exclusion(
            reason=Reason.WRONG_ROUTE, detail=f"Flies {leg.first.origin} to {leg.last.destination}."
        )
    if on and leg.first.departs.date() != on:
        detail = f"Leaves on {words.day(leg.first.departs)}, not {words.day(on)}."
        yield Exclusion(reason=Reason.WRONG_DATE, detail=detail)


def _times(request: FlightRequest, flight: Flight, now: datetime) -> Iterator[Finding]:
    leaves, lands = flight.outbound.first.departs, flight.outbound.last.arrives
    zone = request.origin.timezone if request.origin else None
    if zone and leaves.replace(tzinfo=ZoneInfo(zone)) < now:
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"It left at {leaves:%H:%M}.")
    yield from outside(request.departs, leaves, "Leaves")
    yield from _arrival(request, lands)
    if flight.inbound:
        yield from outside(request.returns, flight.inbound.first.departs, "The way back leaves")
    elif request.returns and flight.round_trip:
        yield unconfirmed(f"a way back {words.window(request.returns)}")


def _arrival(request: FlightRequest, lands: datetime) -> Iterator[Exclusion]:
    """Checks the arrival deadline as a date and time: 00:50 tomorrow is not "by 9:30"."""
    span, day = request.arrives or Window(), request.arrival_date or request.start_date
    if span.after or day is None:
        yield from outside(span, lands, "Lands")
    is_bounded = span.before and (span.after is None or span.after <= span.before)
    if day and (is_bounded or request.arrival_date):
        deadline = datetime.combine(day, span.before if is_bounded and span.before else time(23, 59))
        if lands > deadline:
            landing, asked = (f"{when:%H:%M} on {words.day(when)}" for when in (lands, deadline))
            yield unmet(f"Lands at {landing}, and you asked for {asked} at the latest.")


def _refusals(request: FlightRequest, leg: Leg) -> Iterator[Finding]:
    if request.max_minutes and leg.minutes > request.max_minutes:
        most = words.duration(request.max_minutes)
        yield unmet(f"Takes {words.duration(leg.minutes)}, and you asked for at most {most}.")
    if request.same_day_arrival and leg.last.arrives.date() > leg.first.departs.date():
        yield unmet(
            f"Lands on {words.day(leg.last.arrives)}, and you asked to land on the day that you leave."
        )
    for airport, wait in leg.layovers:
        if (longest := request.max_layover_minutes) and wait > longest:
            yield unmet(
                f"Waits {words.duration(wait)} in {airport}, and you asked for at most {words.duration(longest)}."
            )
    if request.max_layover_minutes and leg.unlisted_stops:
        yield unconfirmed("how long it stops for")
    for segment in leg.segments:
        for code in (segment.origin, segment.destination):
            if code in request.avoided_airports:
                yield unmet(f"Uses {code}, which you ruled out.")
        if request.no_red_eye and _is_red_eye(segment):
            yield unmet(
                f"A red-eye: it leaves at {segment.departs:%H:%M} and lands at {segment.arrives:%H:%M}."
            )
    if request.avoided_airports and leg.unlisted_stops:
        yield unconfirmed("where it stops")


def _is_red_eye(segment: Segment) -> bool:
    """Whether it flies overnight. A late landing does not count, nor a daytime flight that crosses the date line."""
    leaves, lands = segment.departs, segment.arrives
    is_overnight = lands.date() > leaves.date() and lands.hour >= 1
    return leaves.hour < RED_EYE_BEFORE_HOUR or (is_overnight and (leaves.hour >= 17 or lands.hour < 10))


def outside(span: Window | None, moment: datetime, what: str) -> Iterator[Exclusion]:
    if span and not span.holds(moment.time()):
        yield unmet(f"{what} at {moment:%H:%M}, and you asked for {words.window(span)}.")


def _leg(request: FlightRequest, leg: Leg) -> Iterator[Finding]:
    if request.max_stops is not None and leg.stops > request.max_stops:
        yield unmet(f"{words.stops(leg.stops)}, and you asked for {words.stops(request.max_stops)}.")
    longest = max(leg.segments, key=lambda segment: segment.minutes)
    if longest.cabin not in (None, request.cabin):
        yield unmet(f"Its longest flight is in {longest.cabin}, not {request.cabin}.".replace("_", " "))
    for segment in leg.segments:
        if segment.carrier in request.avoided_carriers or (
            request.carriers and segment.carrier not in request.carriers
        ):
            yield unmet(f"Flown by {segment.carrier_name}.")
        if segment.cabin not in (None, request.cabin):
            text = f"Mixed cabin: {segment.origin} to {segment.destination} is in {segment.cabin}."
            yield Caveat(kind="mixed_cabin", text=text.replace("_", " "))
    if leg.unlisted_stops and (request.carriers or request.avoided_carriers):
        yield unconfirmed("who flies each part")
    for landed, onward in pairwise(leg.segments):
        if landed.destination != onward.origin:
            yield Caveat(
                kind="airport_change", text=f"You change airports, {landed.destination} to {onward.origin}."
            )
    for airport, wait in leg.layovers:
        if wait >= LONG_WAIT_MINUTES:
            yield Caveat(kind="long_wait", text=f"A wait of {words.duration(wait)} in {airport}.")


def _ticket(request: FlightRequest, flight: Flight) -> Iterator[Finding]:
    if flight.travellers not in (None, request.travellers):
        yield unmet(f"Priced for {flight.travellers}, and you are {request.travellers}.")
    yield from required(request.refundable, flight.refundable, "refundable")
    if request.checked_bags > (flight.checked_bags or 0):
        known = flight.checked_bags is not None
        text = (
            "Your checked bags are not included."
            if known
            else "It does not say if checked bags are included."
        )
        yield Caveat(kind="bags", text=text, fee="bags")
    if flight.self_transfer:
        yield Caveat(kind="self_transfer", text="Self-transfer: a missed connection may be at your own cost.")
    if flight.two_tickets:
        yield Caveat(kind="two_tickets", text="Two tickets: each way is a separate single.")


def _flights_taken(offer: Offer) -> Hashable:
    if not isinstance(flight := offer.details, Flight):
        return offer.key
    return tuple((segment.number, segment.departs.date()) for leg in flight.legs for segment in leg.segments)


def _timetable(leg: Leg) -> str:
    days = (leg.last.arrives.date() - leg.first.departs.date()).days
    times = f"{leg.first.origin} {leg.first.departs:%H:%M} – {leg.last.destination} {leg.last.arrives:%H:%M}"
    return f"{times} ({days:+d} d)" if days else times
