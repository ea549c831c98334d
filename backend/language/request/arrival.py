"""Settles which day a flight's arrival time speaks of."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from backend.domain.request import FlightRequest
from backend.language.dates.days import spoken
from backend.language.request.draft import Draft, apart_from
from backend.language.request.findings import Findings
from backend.language.request.vocabulary import grammar

# Generous on purpose: the day is moved only where no timetable could meet the deadline.
_FIRST_DEPARTURE = time(4)
_KM_AN_HOUR = 850
_TAXI_AND_CLIMB = timedelta(minutes=30)
_DAY = timedelta(1)


def take_arrival_day(draft: Draft, found: Findings) -> date | timedelta | None:
    """A second day that is the landing's, so is no return: a date, or "the next day"."""
    for match in grammar().find("next_day", draft.sentence, claimed=True):
        if draft.leg_before(match.start) == "arrive":
            found.dates = apart_from(found.dates, match)
            match.claim("date")
            return _DAY
    for phrase in found.dates[1:]:
        first, day = found.dates[0].first, phrase.first
        is_soon = first and day and phrase.grain == "day" and _DAY <= day - first <= 2 * _DAY
        if is_soon and draft.leg_before(phrase.start) == "arrive":
            found.dates.remove(phrase)
            return day
    return None


def settle_arrival(
    draft: Draft, found: Findings, request: FlightRequest, stated: date | timedelta | None
) -> FlightRequest:
    day, deadline = request.start_date, request.arrives.before if request.arrives else None
    if day is None:
        return request
    if stated:
        return request.but(arrival_date=day + stated if isinstance(stated, timedelta) else stated)
    if deadline is None:
        return request
    earliest = _earliest_landing(request, day)
    late = earliest.date() - day + _DAY * (earliest.time() > deadline)
    if late < _DAY:
        return request
    is_landing_day = bool(found.dates) and draft.leg_before(found.dates[0].start) == "arrive"
    if is_landing_day and day - late >= draft.today:
        draft.assume(
            f"leaving {spoken(day - late, draft.today)}, to land by {deadline:%H:%M} on {spoken(day, draft.today)}"
        )
        return request.but(start_date=day - late, arrival_date=day)
    draft.assume(
        f"landing by {deadline:%H:%M} on {spoken(day + late, draft.today)}, as no flight could sooner"
    )
    return request.but(arrival_date=day + late)


def _earliest_landing(request: FlightRequest, day: date) -> datetime:
    """On the destination's clock."""
    origin, end = request.origin, request.destination
    leaves = datetime.combine(day, (request.departs and request.departs.after) or _FIRST_DEPARTURE)
    if not (origin and end and origin.timezone and end.timezone):
        return leaves
    km = origin.km_from(end.latitude, end.longitude) if end.latitude and end.longitude else None
    flown = timedelta(hours=(km or 0) / _KM_AN_HOUR) + _TAXI_AND_CLIMB
    lands = leaves.replace(tzinfo=ZoneInfo(origin.timezone)).astimezone(UTC) + flown
    return lands.astimezone(ZoneInfo(end.timezone))
