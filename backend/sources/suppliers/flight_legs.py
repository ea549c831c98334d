"""What the flight suppliers share: the party, cabins, flight numbers, and durations across time zones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from backend.domain.details import Leg, Segment
from backend.domain.request import AirRequest, Cabin
from backend.places import airport
from backend.sources.source import Found

ADULT_FROM_AGE = 12
CABIN_WORDS = {
    "premium": Cabin.PREMIUM_ECONOMY,
    "econom": Cabin.ECONOMY,
    "business": Cabin.BUSINESS,
    "first": Cabin.FIRST,
}


def adults_and_children(request: AirRequest) -> tuple[int, int]:
    """As airlines count them: a teenager pays an adult's fare."""
    teenagers = sum(age >= ADULT_FROM_AGE for age in request.child_ages)
    return request.adults + teenagers, request.children - teenagers


def main_route(request: AirRequest) -> tuple[str, str]:
    """For a supplier that takes one airport at each end: the first that the user has not ruled out."""
    start, end = (
        min(place.codes, key=lambda code: code in request.avoided_airports, default="") if place else ""
        for place in (request.origin, request.destination)
    )
    return start, end


def on_route(found: Found, request: AirRequest, route: tuple[str, str]) -> Found:
    """Says which codes were searched, if a town has several."""
    if all(len(place.codes) < 2 for place in (request.origin, request.destination) if place):
        return found
    return replace(found, detail=f"Only {' to '.join(route)} was searched. {found.detail}".strip())


def segment(
    start: tuple[str, datetime],
    end: tuple[str, datetime],
    number: str,
    airline: str,
    cabin: str,
    minutes: int | None,
) -> Segment:
    """`start` and `end` are each an airport and its local time."""
    compact = re.sub(r"\s", "", number.upper())
    return Segment(
        origin=start[0],
        destination=end[0],
        departs=start[1].replace(tzinfo=None),
        arrives=end[1].replace(tzinfo=None),
        carrier=compact[:2],
        carrier_name=airline,
        number=f"{compact[:2]} {compact[2:]}".strip(),
        cabin=next((known for word, known in CABIN_WORDS.items() if word in cabin.lower()), None),
        minutes=minutes or _elapsed(start, end),
    )


def leg(segments: Sequence[Segment], minutes: int | None) -> Leg:
    first, last = segments[0], segments[-1]
    minutes = minutes or _elapsed((first.origin, first.departs), (last.destination, last.arrives))
    return Leg(segments=tuple(segments), minutes=minutes)


def _elapsed(start: tuple[str, datetime], end: tuple[str, datetime]) -> int:
    """0 where a time zone is not known, since clock times alone say nothing of a duration."""
    moments = []
    for code, local in (start, end):
        if (place := airport(code)) is None or place.timezone is None:
            return 0
        moments.append(local.replace(tzinfo=ZoneInfo(place.timezone)).astimezone(UTC))
    return max(0, int((moments[1] - moments[0]).total_seconds()) // 60)
