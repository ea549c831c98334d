"""A turn of a trip that is ready to start. It is all plain values, so another process can run it."""

from dataclasses import dataclass, field

from backend.core.faults import Faults
from backend.domain.profile import Profile
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.wishes import Wishes


@dataclass(frozen=True, kw_only=True)
class TripJob:
    owner: str
    plan: Plan
    repeats: Wishes | None = None
    """An earlier trip's wishes, to plan at today's prices in place of reading the message."""
    fault: Faults | None = None
    profile: Profile = field(default_factory=Profile)
