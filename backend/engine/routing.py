"""Chooses between a search and a trip for words that could be either."""

from backend.language.claims import Reading
from backend.runs.commands import SearchCommand, TripMessage, UserMessage


def routed(message: UserMessage, alone: Reading) -> SearchCommand | TripMessage:
    """`alone` is the message read as a first one. It continues the last session, unless it plainly begins the other kind."""
    is_trip = alone.request.category == "trip"
    match message.last:
        case "search":
            is_trip = is_trip and bool(alone.stands_alone)
        case "trip":  # to a planner "cheaper hotel" is a change, so only a whole request interrupts one
            is_trip = is_trip or not alone.stands_alone or alone.question is not None
    if is_trip:
        return TripMessage(message=message.text, session_id=message.trip_session, demo=message.demo)
    return SearchCommand(
        query=message.text, session_id=message.search_session, demo=message.demo, thorough=message.thorough
    )
