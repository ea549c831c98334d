"""Chooses between a search and a trip for words that could be either."""

from datetime import datetime

from backend.domain.request import Buyer
from backend.language.follow_up.reader import begins_a_trip, plainly_asked
from backend.language.request.reader import read_request
from backend.runs.commands import SearchCommand, TripMessage, UserMessage


def routed(message: UserMessage, buyer: Buyer, now: datetime) -> SearchCommand | TripMessage:
    if _is_for_the_planner(message, buyer, now):
        return TripMessage(message=message.text, session_id=message.trip_session, demo=message.demo)
    return SearchCommand(
        query=message.text, session_id=message.search_session, demo=message.demo, thorough=message.thorough
    )


def _is_for_the_planner(message: UserMessage, buyer: Buyer, now: datetime) -> bool:
    """Whether a message is for the planner. It continues the last session, unless it plainly begins the other kind."""
    match message.last:
        case "search":
            return begins_a_trip(message.text, buyer, now)
        case "trip":  # to a planner "cheaper hotel" is a change, so only a whole request interrupts one
            return plainly_asked(message.text, buyer, now, is_whole=True) in (None, "trip")
    return read_request(message.text, buyer, now).request.category == "trip"
