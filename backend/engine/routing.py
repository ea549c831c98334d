"""Chooses between a search and a trip for words that could be either."""

from collections.abc import Collection

from backend.language.claims import Reading
from backend.runs.commands import SearchCommand, TripMessage, UserMessage


def routed(message: UserMessage, alone: Reading, stops: Collection[str] = ()) -> SearchCommand | TripMessage:
    """`alone` is the message read as a first one. It continues the last session, unless it plainly begins the other kind.

    `stops` are those of the last plan.
    """
    is_trip = alone.request.category == "trip"
    match message.last:
        case "search":
            is_trip = is_trip and bool(alone.stands_alone)
        case "trip":  # to a planner "cheaper hotel" is a change, so only a whole request interrupts one
            is_trip = is_trip or not alone.stands_alone or alone.question is not None
            is_trip = is_trip or _is_within(alone, stops)
    if is_trip:
        return TripMessage(message=message.text, session_id=message.trip_session, demo=message.demo)
    return SearchCommand(
        query=message.text, session_id=message.search_session, demo=message.demo, thorough=message.thorough
    )


def _is_within(alone: Reading, stops: Collection[str]) -> bool:
    """A meal at one of a plan's stops, or the way between two, is part of that plan."""
    request = alone.request
    places = {place.name for place in (request.origin, request.destination) if place}
    is_part = request.category in ("restaurant", "journey") and "start_date" not in alone.stated
    return is_part and bool(places) and places.issubset(stops)
