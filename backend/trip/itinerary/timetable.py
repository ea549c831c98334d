"""Schedules one day's visits and meals. Times are minutes since that day's midnight."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from backend.domain.place import Point, km_between
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.tastes import Hours, spot

WALKING_KM = 1.2
UNKNOWN_WAY_MINUTES = 30


@dataclass(frozen=True)
class Frame:
    """The part of a day that is free at a stop. It begins and ends at `base`."""

    day: dt.date
    opens: int
    closes: int
    base: Point
    is_tiring: bool = False
    """It follows a long journey."""
    is_light: bool = False
    """A day for resting, in a long trip."""
    slack: int = 0
    """How much sooner one may leave `base`, to keep the time of a visit that is already planned."""
    has_a_room: bool = True
    """False on the day of checking out."""

    @property
    def is_whole(self) -> bool:
        return self.opens <= clock(11) and self.closes >= clock(17)


@dataclass(frozen=True)
class Fixture:
    """What a day is planned around: an appointment of the travellers' own, or their daily rest."""

    title: str
    point: Point | None = None
    listing: Sight | None = None
    is_rest: bool = False


@dataclass(frozen=True)
class Slot:
    minutes: int
    hours: Hours
    """It must fit inside one of these."""
    sight: Sight | None = None
    """A meal without one is eaten wherever the day has got to."""
    meal: str = ""
    start: int | None = None
    """Set to keep the time that it had."""
    fixture: Fixture | None = None

    @property
    def is_visit(self) -> bool:
        return self.sight is not None and not self.meal

    @property
    def point(self) -> Point | None:
        return spot(self.sight) if self.sight else self.fixture.point if self.fixture else None

    @property
    def is_somewhere(self) -> bool:
        return bool(self.sight or self.fixture)

    @property
    def is_open_meal(self) -> bool:
        """Whether it is a meal with nowhere named."""
        return bool(self.meal) and not self.is_somewhere


@dataclass(frozen=True)
class Layout:
    starts: tuple[int, ...]
    ways: tuple[int, ...]
    """The minutes that it takes to reach each."""
    effort: float


def way_minutes(a: Point | None, b: Point | None) -> int:
    """On foot if it is near, and otherwise by bus, metro or taxi."""
    if a is None or b is None:
        return UNKNOWN_WAY_MINUTES
    km = km_between(a, b)
    return 5 * ceil((km * 16 if km <= WALKING_KM else 17 + km * 2) / 5)


def within(hours: Hours, bounds: tuple[int, int], minutes: int) -> Hours:
    """The parts of `hours` inside `bounds` that are long enough."""
    parts = ((max(start, bounds[0]), min(end, bounds[1])) for start, end in hours)
    return tuple((start, end) for start, end in parts if end - start >= minutes)


def lay_out(slots: Sequence[Slot], frame: Frame) -> Layout | None:
    """Schedules each slot as early as it can be. None if they do not fit in that order."""
    now, starts, ways, lateness = frame.opens, [], [], 0
    here: Point | None = frame.base
    spare = frame.slack  # idle minutes since `here`, in which part of the way can be made
    for slot in slots:
        way = way_minutes(here, slot.point) if slot.is_somewhere else 0
        ready = now + way if slot.fixture else 15 * ceil((now + way) / 15)
        if slot.start is not None:
            if slot.start < max(now, now + way - spare):
                return None
            ready = slot.start
        fitting = (
            max(ready, opens) for opens, closes in slot.hours if max(ready, opens) + slot.minutes <= closes
        )
        if (start := next(fitting, None)) is None or slot.start not in (None, start):
            return None
        starts.append(start)
        ways.append(way)
        # A long outing, such as a hike, is best begun early.
        lateness += (start - (slot.hours[0][0] if slot.meal else frame.opens)) * (
            6 if slot.minutes >= 180 else 1
        )
        spare = 0 if slot.is_somewhere else spare + start - now
        now, here = start + slot.minutes, slot.point if slot.is_somewhere else here
    home = way_minutes(here, frame.base)
    return (
        Layout(tuple(starts), tuple(ways), sum(ways) + home + lateness / 10)
        if now + home <= frame.closes
        else None
    )


def loosened(slots: Sequence[Slot]) -> list[Slot]:
    return [replace(slot, start=None) for slot in slots]


def inserted(slots: Sequence[Slot], slot: Slot, frame: Frame) -> list[Slot] | None:
    """With `slot` where it adds the least travel and waiting, if it fits anywhere."""
    orders = ([*slots[:index], slot, *slots[index:]] for index in range(len(slots) + 1))
    fitting = [(layout.effort, order) for order in orders if (layout := lay_out(order, frame))]
    return min(fitting, key=lambda pair: pair[0])[1] if fitting else None
