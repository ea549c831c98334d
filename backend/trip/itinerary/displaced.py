"""Finds another day for what an edit has pushed out of its own, and a sight for a day that it has emptied."""

from collections.abc import Collection, Iterator, Sequence

from backend.domain.request import TripRequest
from backend.trip.itinerary import meals
from backend.trip.itinerary.choosing import Chooser, drawback
from backend.trip.itinerary.drafts import LIGHT_VISITS, Draft, pace_of
from backend.trip.itinerary.plan import Item
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Frame, Slot, inserted, loosened
from backend.trip.itinerary.versions import changed_fields

# An edit to one of these takes a sight's time, and is no wish to see less.
_DISPLACING = {"free_days", "pinned", "dinner", "lunch", "meal_times"}
CLEARLY_BETTER = 0.2
"""How much more a sight must be worth than the one whose place it takes."""
TOO_ALIKE = 2
"""The drawback of a second hike or bar in a day."""
THIN_MINUTES = 60
"""A whole day with less to see than this is as good as empty."""


def displaces(before: TripRequest, now: TripRequest) -> bool:
    return not _DISPLACING.isdisjoint(changed_fields(before, now))


def rehouse(sight: Sight, drafts: Sequence[Draft], chooser: Chooser) -> bool:
    """Puts it on a day with room, or else in the place of the least of the lesser sights. Returns whether it could."""
    options = [(cost, slots, draft) for draft in drafts for cost, slots in _ways_in(sight, draft, chooser)]
    if not options:
        return False
    _, slots, draft = min(options, key=lambda option: option[0])
    draft.room -= len(slots) - len(draft.slots)
    draft.slots = slots
    return True


def _ways_in(sight: Sight, draft: Draft, chooser: Chooser) -> Iterator[tuple[tuple[float, ...], list[Slot]]]:
    """Each with its cost: the worth of what goes, how much the rest is upset, and how badly it suits the day."""
    frame, most = draft.frame, pace_of(chooser.wishes.request, draft.frame)[0]
    if (slot := chooser.slot(sight, frame)) is None:
        return
    has_room = len(draft.visits) + draft.booked < (min(most, LIGHT_VISITS) if frame.is_light else most)
    least = chooser.worth(sight) - CLEARLY_BETTER
    lesser = [each for each in draft.visits if each.name not in chooser.pins and chooser.worth(each) <= least]
    for gone in (*[None] * has_room, *lesser):
        rest = [each for each in draft.slots if gone is None or each.sight is not gone]
        unsuited = drawback(slot, rest, frame)
        for upset, longer in enumerate(_with(slot, rest, frame) if unsuited < TOO_ALIKE else ()):
            if longer:
                yield (chooser.worth(gone) if gone else 0, upset, unsuited), longer
                break


def _with(slot: Slot, slots: list[Slot], frame: Frame) -> Iterator[list[Slot] | None]:
    """The gentlest first: in a gap, with new times, and with another visit elsewhere in the day."""
    yield inserted(slots, slot, frame)
    if frame.is_light:  # it keeps its late start
        return
    yield inserted(loose := loosened(slots), slot, frame)
    for visit in (each for each in loose if each.is_visit):
        others = inserted([each for each in loose if each is not visit], slot, frame)
        yield others and inserted(others, visit, frame)


def reseat(names: Collection[str], drafts: Sequence[Draft], chooser: Chooser, used: set[str]) -> None:
    """Gives those places to eat a meal that has nowhere named, if they are near it."""
    for draft in drafts:
        for index in (n for n, slot in enumerate(draft.slots) if slot.is_open_meal):
            for eatery in meals.eateries_for(draft.slots, index, draft.frame, chooser, used):
                if eatery.name in names and (
                    fed := meals.with_eatery(draft.slots, index, eatery, draft.frame)
                ):
                    draft.slots = fed
                    used.add(eatery.name.casefold())
                    break


def is_emptied(draft: Draft, earlier: Sequence[Item], skipped: Collection[str]) -> bool:
    """Whether a whole day has lost a sight that was not dropped by name, and has next to nothing left."""
    had = {i.title for i in earlier if i.kind == "visit" and i.start.date() == draft.frame.day}
    lost = had.difference(skipped, (sight.name for sight in draft.visits))
    left = sum(slot.minutes for slot in draft.slots if slot.is_visit)
    return bool(lost) and draft.frame.is_whole and not draft.booked and left < THIN_MINUTES
