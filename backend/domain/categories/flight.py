"""Comparison rules for flights."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    alike_by,
    fields_of,
    leaves_as_asked,
    outside,
    required,
    uncheckable,
    unmet,
)
from backend.domain.categories.flight_costs import bag_estimate, costs_of
from backend.domain.details import Flight, Leg, Segment
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import LOW_PRICE, Caveat, Offer, unconfirmed
from backend.domain.place import Place
from backend.domain.request import AirRequest, Cabin, Goal, Window
from backend.domain.totals import ceiling
from backend.domain.worth import Cost

LONG_WAIT_MINUTES = 8 * 60
RED_EYE_BEFORE_HOUR = 4
# Carriers that fly under another's name.
_FAMILIES = {
    "U2": "EC DS", "FR": "RK AL RR", "W6": "W4 W9", "DY": "D8", "BA": "CJ A0", "LH": "CL VL", "KL": "WA", "IB": "I2",
    "EW": "E6", "HV": "TO", "BY": "X3 OR TB", "AC": "RV QK", "LA": "JJ LP XL 4C", "Y4": "Q6 N3", "AK": "FD QZ D7 Z2 XJ",
    "JQ": "3K GK", "VJ": "VZ", "G9": "3O 3L E5", "AI": "IX",
}  # fmt: skip
SISTERS = {sister: brand for brand, sisters in _FAMILIES.items() for sister in sisters.split()}


def _minutes(offer: Offer) -> float | None:
    # The mean of the legs, since one source lists both ways and another only the way out.
    if (flight := offer.details) is None or flight.kind != "flight":
        return None
    return (flight.outbound.minutes + (flight.inbound or flight.outbound).minutes) / 2


class FlightRules(Rules[AirRequest]):
    label = "Flight"
    # Its costs already count these.
    caveat_points = dict.fromkeys(
        (
            LOW_PRICE,
            "bags",
            "self_transfer",
            "two_tickets",
            "long_wait",
            "airport_change",
            "mixed_cabin",
            "basic",
        ),
        0,
    )

    def inspect(self, request: AirRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        if not isinstance(flight := offer.details, Flight):
            yield uncheckable("It names no flight, so it cannot be held to your request.")
            return
        yield from _way(flight.outbound, request.origin, request.destination)
        if flight.round_trip != (request.end_date is not None):
            detail = "A return fare, and you asked for one way." if flight.round_trip else "One way only."
            yield Exclusion(reason=Reason.WRONG_ROUTE, detail=detail)
        if flight.inbound:
            yield from _way(flight.inbound, request.destination, request.origin)
        yield from _times(request, flight, now)
        for leg in flight.legs:
            yield from _leg(request, leg)
            yield from _refusals(request, leg)
        if flight.round_trip and not flight.inbound and (limits := _limits(request)):
            yield unconfirmed(f"the way back ({', '.join(limits)})")
        yield from _ticket(request, offer, flight)

    def costs(self, request: AirRequest, offer: Offer) -> Iterator[Cost]:
        if isinstance(offer.details, Flight):
            yield from costs_of(request, offer, offer.details)

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        numbered = defaultdict(set)
        for offer in offers:
            if numbers := _numbers(offer):
                numbered[_schedule(offer)].add(numbers)

        def flights_taken(offer: Offer) -> Hashable:
            if numbers := _numbers(offer):
                return numbers
            # With no numbers, it is the flight that others list at these times, if they list just one.
            known = numbered[schedule := _schedule(offer)]
            return next(iter(known)) if len(known) == 1 else schedule

        return alike_by(offers, flights_taken, "The same flights on the same day.")

    def identity(self, request: AirRequest) -> Identity:
        route = [sorted(place.codes) for place in (request.origin, request.destination) if place]
        by_time = request.goal is Goal.FASTEST  # the only goal that changes which fares a source lists
        return Identity(repr((route, by_time)) + fields_of(request, without=("places", "goal", "days")))

    def describe(self, request: AirRequest) -> list[str]:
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
        segments = [segment for leg in flight.legs for segment in leg.segments]
        cabins = list(dict.fromkeys(segment.cabin for segment in segments if segment.cabin))
        inches = [segment.legroom_inches for segment in segments if segment.legroom_inches]
        return columns | {
            "Duration": " + ".join(words.duration(leg.minutes) for leg in flight.legs),
            "Stops": " + ".join(dict.fromkeys(words.stops(leg.stops) for leg in flight.legs)),
            "Cabin": " + ".join(cabin.replace("_", " ") for cabin in cabins)
            if cabins != [Cabin.ECONOMY]
            else "",
            "Legroom": f"{min(inches)} in of legroom" if inches else "",
            "Delays": "often delayed" if any(segment.often_delayed for segment in segments) else "",
        }

    def minutes(self, offer: Offer) -> float | None:
        return _minutes(offer)

    def leg_minutes(self, offer: Offer) -> tuple[int, ...]:
        return tuple(leg.minutes for leg in offer.details.legs) if isinstance(offer.details, Flight) else ()


def title_of(flight: Flight) -> str:
    """Such as "IndiGo 6E 2134", with every flight number, or "IndiGo at 06:10" where the source gives none."""

    def named(leg: Leg) -> str:
        airlines = " / ".join(dict.fromkeys(segment.carrier_name for segment in leg.segments))
        numbers = " + ".join(segment.number for segment in leg.segments if segment.number)
        return f"{airlines} {numbers or f'at {leg.first.departs:%H:%M}'}".strip()

    return ", back on ".join(map(named, flight.legs))


def _limits(request: AirRequest) -> list[str]:
    limits = (
        f"at most {words.duration(request.max_minutes)}" if request.max_minutes else "",
        f"layovers of at most {words.duration(most)}" if (most := request.max_layover_minutes) else "",
        f"layovers of at least {words.duration(least)}" if (least := request.min_layover_minutes) else "",
        "no basic economy" if request.no_basic_economy else "",
        "no red-eye" if request.no_red_eye else "",
        "landing the same day" if request.same_day_arrival else "",
        f"avoiding {'/'.join(request.avoided_airports)}" if request.avoided_airports else "",
    )
    return list(filter(None, limits))


def _way(leg: Leg, start: Place | None, end: Place | None) -> Iterator[Exclusion]:
    if (start and leg.first.origin not in start.codes) or (end and leg.last.destination not in end.codes):
        yield Exclusion(
            reason=Reason.WRONG_ROUTE, detail=f"Flies {leg.first.origin} to {leg.last.destination}."
        )


def _times(request: AirRequest, flight: Flight, now: datetime) -> Iterator[Finding]:
    leaves, lands = flight.outbound.first.departs, flight.outbound.last.arrives
    zone = request.origin.timezone if request.origin else None
    if zone and leaves.replace(tzinfo=ZoneInfo(zone)) < now:
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"It left at {leaves:%H:%M}.")
    yield from leaves_as_asked(request.departs, request.start_date, leaves)
    yield from _arrival(request, lands)
    if flight.inbound:
        yield from leaves_as_asked(
            request.returns, request.end_date, flight.inbound.first.departs, "The way back leaves"
        )
    elif request.returns and flight.round_trip:
        yield unconfirmed(f"a way back {words.window(request.returns)}")


def _arrival(request: AirRequest, lands: datetime) -> Iterator[Exclusion]:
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


def _refusals(request: AirRequest, leg: Leg) -> Iterator[Finding]:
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
        if (shortest := request.min_layover_minutes) and wait < shortest:
            yield unmet(
                f"Leaves {words.duration(wait)} to change in {airport}, and you asked for {words.duration(shortest)}."
            )
    if (request.max_layover_minutes or request.min_layover_minutes) and leg.unlisted_stops:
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


def _leg(request: AirRequest, leg: Leg) -> Iterator[Finding]:
    if request.max_stops is not None and leg.stops > request.max_stops:
        yield unmet(f"{words.stops(leg.stops)}, and you asked for {words.stops(request.max_stops)}.")
    longest = max(leg.segments, key=lambda segment: segment.minutes)
    # Economy is the default, so it sets no upper limit: a better seat at a fair price still answers it.
    is_cabin_chosen = request.cabin is not Cabin.ECONOMY
    if is_cabin_chosen and longest.cabin not in (None, request.cabin):
        yield unmet(f"Its longest flight is in {longest.cabin}, not {request.cabin}.".replace("_", " "))
    for segment in leg.segments:
        names = {segment.carrier, SISTERS.get(segment.carrier)}
        if names & {*request.avoided_carriers} or (request.carriers and names.isdisjoint(request.carriers)):
            yield unmet(f"Flown by {segment.carrier_name}.")
        if is_cabin_chosen and segment.cabin not in (None, request.cabin):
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


def _ticket(request: AirRequest, offer: Offer, flight: Flight) -> Iterator[Finding]:
    if flight.travellers not in (None, request.travellers):
        yield unmet(f"Priced for {flight.travellers}, and you are {request.travellers}.")
    yield from required(request.refundable, flight.refundable, "refundable")
    if flight.is_basic:
        yield (
            unmet("Basic economy.")
            if request.no_basic_economy
            else Caveat(kind="basic", text="A basic economy fare.")
        )
    elif request.no_basic_economy and flight.is_basic is None and request.cabin is Cabin.ECONOMY:
        yield unconfirmed("that it is not basic economy")
    if request.checked_bags > (flight.checked_bags or 0):
        text = (
            "It does not say if checked bags are included"
            if flight.checked_bags is None
            else "Your checked bags are not included"
        )
        if bags := bag_estimate(request, offer, flight):
            text += f": allow about {bags.amount.written(request.country)} more (our estimate)"
        yield Caveat(kind="bags", text=f"{text}.", fee="bags")
        limit, cost = ceiling(request), offer.total and bags and offer.total + bags.amount
        if limit and cost and limit.currency == cost.currency and cost.amount > limit.amount:
            yield unconfirmed("that it stays within your budget once they are added")
    if flight.self_transfer:
        yield Caveat(kind="self_transfer", text="Self-transfer: a missed connection may be at your own cost.")
    if flight.two_tickets:
        yield Caveat(kind="two_tickets", text="Two tickets: each way is a separate single.")


def _numbers(offer: Offer) -> Hashable:
    """Each flight's number and day, or None if a number is missing. "LH 0120" is "LH 120"."""
    legs = offer.details.legs if isinstance(offer.details, Flight) else ()
    segments = [segment for leg in legs for segment in leg.segments]
    if not (segments and all(segment.number for segment in segments)):
        return None
    return tuple((re.sub(r" 0+", " ", segment.number), segment.departs.date()) for segment in segments)


def _schedule(offer: Offer) -> Hashable:
    if not isinstance(flight := offer.details, Flight):
        return offer.key
    airline = SISTERS.get(flight.outbound.first.carrier, flight.outbound.first.carrier)
    return airline, *((leg.first.departs, _timetable(leg), leg.stops) for leg in flight.legs)


def _timetable(leg: Leg) -> str:
    days = (leg.last.arrives.date() - leg.first.departs.date()).days
    times = f"{leg.first.origin} {leg.first.departs:%H:%M} – {leg.last.destination} {leg.last.arrives:%H:%M}"
    return f"{times} ({days:+d} d)" if days else times
