"""What a message to the trip planner asks for, given the conversation so far. docs/trips.md says what can be said."""

from backend.trip.messages.names import Unclear, locate, names_elsewhere, place_in
from backend.trip.messages.turn import TurnReading, read_turn

__all__ = ["TurnReading", "Unclear", "locate", "names_elsewhere", "place_in", "read_turn"]
