"""What the intents of a message tell beyond its claims: which losses it accepts, and what to suggest if it fails."""

from collections.abc import Sequence
from datetime import date

from backend.domain.request import Buyer
from backend.language.claims import Situation
from backend.language.learned.parts import PLAN, parts_of
from backend.language.plans import bookings, days, journeys, route, sights, stays, travellers
from backend.language.rules.scan import Scan

# The large losses that an intent asks for. Any other, `trip/itinerary/losses.py` has the planner ask about first.
_GRANTS = {
    "removal": ("remove", "only_towns"),
    "other places": ("only_towns", "fewer_stops"),
    "fewer people": ("leaves",),
    "headcount": ("party",),
}
_ADVICE = {
    "For a stay, try “show other hotels”, “cheaper hotel”, “a central hotel” or “a hotel with a pool”.": stays,
    "For a journey, try “a later flight home”, “leave after 6pm”, “we land at 3pm” or “by train”.": journeys,
    "Say who is going in all, as in “3 adults and a child aged 7”, or give a budget, as in “under 2,000”.": travellers,
    "For the route, try “make it 6 days”, “a week later”, or “2 nights in”, “add” or “skip” with a town.": route,
    "For one day, try “keep day 2 afternoon free”, “start day 2 at 11” or “dinner at 8pm on day 2”.": days,
    "For a booking, give its name, day and time, as in “we have booked a tour on day 2 at 10am”.": bookings,
    "For a sight, say “skip”, “add” or “move” with its name, or ask “what else is there to see?”.": sights,
}


def granted_by(text: str) -> frozenset[str]:
    parts, scan = parts_of(text, PLAN), Scan.of(text, Situation(Buyer(), date.min))
    said = {part.intent for part in parts}
    granted = {name for name, intents in _GRANTS.items() if not said.isdisjoint(intents)}
    is_exchanged = any(slot.tag == "old" for part in parts for slot in part.slots) and scan.says(
        "<exchange> | instead | switch | than"
    )
    granted |= {"removal"} if is_exchanged else set()
    return frozenset(
        granted | ({"night journey"} if scan.says("at_night") and not scan.says("refusal") else set())
    )


def advice_for(unread: Sequence[str]) -> str:
    """Wordings that would work, on the subject of those words."""
    said = [part.intent for words in unread for part in parts_of(words, PLAN)]
    return next(
        (advice for intent in said for advice, subject in _ADVICE.items() if intent in subject.HANDLERS), ""
    )
