"""A question that the user asks about a search's offers or about a plan."""

from decimal import Decimal
from typing import Literal

from backend.domain.place import Place
from backend.domain.request import Goal
from backend.domain.value import Value

Topic = Literal[
    "why", "more", "bags", "refund", "basis", "fees", "amenity", "stops", "times", "seller", "rating", "condition",
    "distance", "weather", "hotel", "cost", "link", "watch", "stays", "sights", "transport", "nearby",
    "booked", "version", "entry", "savings", "access", "open", "rain", "route", "rides", "what_if", "other",
    "stock", "commission", "left", "biggest", "nights", "walking", "free_time", "busiest", "airport", "packing",
    "safety", "currency", "meals", "check_in", "kind", "free_sights", "rooms", "luggage", "unknown",
]  # fmt: skip


class Pointer(Value):
    """How the user pointed at an offer. With nothing set, at the pick."""

    place: int | None = None
    """In the ranking, from 1. The last is -1."""
    goal: Goal | None = None
    amount: Decimal | None = None
    names: tuple[str, ...] = ()
    """The question's words that may be an offer's."""


class Inquiry(Value):
    topic: Topic
    pointer: Pointer = Pointer()
    amenity: str = ""
    places: tuple[Place, ...] = ()
    days: tuple[int, ...] = ()
    """Of a plan, from 1. -1 is a day that it does not have."""
    listed: tuple[str, ...] = ()
    """The sights, restaurants and hotels that it names."""
    is_about_the_stay: bool = False
    leg: str = ""
    """`start`, `arrive` or `end`, if it asks about one end of a trip."""
    mode: str = ""
    """`train`, `bus` or `plane`, if it asks about those journeys of a trip."""
    spending: str = ""
    """The part of a trip's budget that it names."""
    per: str = ""
    """`day`, `night` or `person`, if it asks for a share of a cost."""
    currency: str = ""
    part: str = ""
    """A meal, or a part of the day."""
    version: int = 0
    """The plan to compare with, from 1. 0 is the one before."""
    unread: tuple[str, ...] = ()
    """The words of a question about a plan that its topic does not account for."""
    others: tuple["Inquiry", ...] = ()
    """The further questions of the same message."""
    supposed: str = ""
    """The words of a change that it only wonders about."""
