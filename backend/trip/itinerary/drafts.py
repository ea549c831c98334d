"""A day while it is being planned, and how a sight that was asked for is fitted in among such days."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from backend.domain.request import TripRequest
from backend.trip.itinerary import meals
from backend.trip.itinerary.choosing import Chooser, drawback
from backend.trip.itinerary.fixtures import appointments_on
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.tastes import Hours
from backend.trip.itinerary.timetable import Frame, Slot, inserted, lay_out, loosened

PACES = {"slow": (3, 270), "steady": (4, 390), "full": (6, 500)}
"""The most visits in a day, and the most minutes spent on them."""
LIGHT_VISITS = 2
ODD_LUNCH = 20
"""How much a lunch outside its hours disturbs a day: more than the loss of a sight or two."""


@dataclass
class Draft:
    frame: Frame
    slots: list[Slot] = field(default_factory=list)
    room: int = 0
    """How many more visits it may be given."""
    is_open: bool = False
    """Its meals are still to be settled."""

    @property
    def visits(self) -> list[Sight]:
        return [slot.sight for slot in self.slots if slot.sight and slot.is_visit]

    @property
    def booked(self) -> int:
        """How many outings of the travellers' own it has."""
        return sum(bool(slot.fixture and not (slot.fixture.is_rest or slot.meal)) for slot in self.slots)


def pace_of(request: TripRequest, frame: Frame) -> tuple[int, int]:
    is_slow = frame.is_tiring or (request.travellers > request.adults and request.pace == "steady")
    most, length = PACES["slow" if is_slow else request.pace]
    today = request.most_on_day.get(request.number_of(frame.day), most)
    return min(most - frame.is_tiring, request.most_sights or most, today), length


def fixed_on(day: dt.date, request: TripRequest) -> tuple[object, ...]:
    """The wishes that a day is planned around."""
    number = request.number_of(day)
    free = [each.hours for each in request.kept_free if each.day == number]
    return appointments_on(day, request), free, request.rest


def is_freed(day: dt.date, before: TripRequest, now: TripRequest) -> bool:
    """Whether something that the day was planned around has moved or gone."""
    number = now.number_of(day)
    return (
        before.rest not in (None, now.rest)
        or any(each not in appointments_on(day, now) for each in appointments_on(day, before))
        or any(each.day == number for each in {*before.kept_free} - {*now.kept_free})
    )


def is_eased(before: TripRequest, now: TripRequest) -> bool:
    """Whether a limit on every day has been lifted, which leaves room for more."""
    return any(
        getattr(before, name) and not getattr(now, name) for name in ("rest", "day_ends", "free_sights")
    )


def place(sight: Sight, drafts: Sequence[Draft], chooser: Chooser, used: set[str], is_a_must: bool) -> bool:
    """Puts it where it disturbs least. If it fits on no day that was asked for, it stays where it was.

    Returns whether it was newly placed.
    """
    pin, wishes = chooser.pins.get(sight.name), chooser.wishes
    days = [
        draft for draft in drafts if not (pin and pin.days) or draft.frame.day in wishes.dates_of(pin.days)
    ]
    now = next((draft for draft in drafts if any(slot.sight is sight for slot in draft.slots)), None)
    if now in days and now and (not (pin and pin.hours) or _is_in_its_hours(sight, now, chooser)):
        return False
    options = [(*option, draft) for draft in days if (option := _fitted(sight, draft, chooser, is_a_must))]
    if not options:
        return False
    _, slots, draft = min(options, key=lambda option: option[0])
    if now and now is not draft:
        now.slots = _without(now.slots, sight)
        now.is_open |= sight.kind == "eat"
    # What it displaces is free to fill the gap that it leaves.
    for displaced in (
        slot.sight for slot in draft.slots if slot.sight and all(s.sight is not slot.sight for s in slots)
    ):
        used.discard(displaced.name.casefold())
        if (
            now
            and now is not draft
            and (slot := chooser.slot(displaced, now.frame))
            and displaced.kind != "eat"
        ):
            now.slots = inserted(now.slots, slot, now.frame) or now.slots
        if now and displaced in now.visits:
            used.add(displaced.name.casefold())
    draft.is_open |= any(slot.is_open_meal and slot not in loosened(draft.slots) for slot in loosened(slots))
    draft.slots, draft.room = slots, draft.room - (sight.kind != "eat")
    draft.is_open |= not any(slot.meal for slot in slots)
    if now and now is not draft:
        _even_out(draft, now, chooser)
    return now is None


def _even_out(full: Draft, other: Draft, chooser: Chooser) -> None:
    """A day that a move has overfilled gives its least sight to the day that the move left."""
    if len(full.visits) <= max(pace_of(chooser.wishes.request, full.frame)[0], len(other.visits) + 1):
        return
    for sight in sorted((each for each in full.visits if each.name not in chooser.pins), key=chooser.worth):
        if (slot := chooser.slot(sight, other.frame)) and (
            longer := inserted(other.slots, slot, other.frame)
        ):
            full.slots, other.slots = _without(full.slots, sight), longer
            return


def _is_in_its_hours(sight: Sight, draft: Draft, chooser: Chooser) -> bool:
    hours, layout = chooser.pins[sight.name].hours, lay_out(draft.slots, draft.frame)
    starts = (
        start
        for slot, start in zip(draft.slots, layout.starts if layout else (), strict=False)
        if slot.sight is sight
    )
    return hours is not None and any(hours.holds(dt.time(*divmod(start, 60))) for start in starts)


def _fitted(sight: Sight, draft: Draft, chooser: Chooser, is_a_must: bool) -> tuple[float, list[Slot]] | None:
    """The day with that sight, and how much that disturbs it: by nothing, by other times, or by visits lost."""
    frame, trial = draft.frame, replace(draft, slots=_without(draft.slots, sight))
    if sight.kind == "eat":
        return _as_a_meal(sight, trial, chooser)
    if (slot := chooser.slot(sight, frame)) is None:
        return None
    most = pace_of(chooser.wishes.request, frame)[0]
    spare = sorted((each for each in trial.visits if each.name not in chooser.pins), key=chooser.worth)
    if not is_a_must:  # one sight for an interest does not push out another that is as well liked
        spare = [each for each in spare if chooser.liking(each) < max(1, chooser.liking(sight))]
    # A limit that the travellers set holds even for a pin. One that comes from their pace does not.
    request = chooser.wishes.request
    limit = request.most_on_day.get(request.number_of(frame.day), request.most_sights)
    least_lost = max(0, len(trial.visits) + trial.booked + 1 - limit) if limit else 0
    if meals.FEEDS.search(sight.summary):
        trial.slots = [each for each in trial.slots if not _is_a_spare_lunch(each, chooser)]
    for lost in range(least_lost, len(spare) + 1 if is_a_must else 2):
        is_full = len(trial.visits) - lost >= most
        for dropped in combinations(spare, lost) if is_a_must or not is_full else ():
            rest = [each for each in trial.slots if each.sight not in dropped]
            for cost, longer in enumerate(_ways_in(slot, rest, frame, chooser)):
                if longer:
                    missed = 4 * lost + 3 * sum(map(chooser.liking, dropped))
                    return missed + cost + is_full + frame.is_tiring + drawback(slot, rest, frame), longer
    for dropped in (each for lost in range(least_lost, len(spare) + 1) for each in combinations(spare, lost)):
        rest = [each for each in trial.slots if each.sight not in dropped]
        if longer := _with_lunch_moved(slot, rest, frame, chooser, (meals.ANY_HOUR["Lunch"],)):
            return ODD_LUNCH + 4 * len(dropped), longer
    return None


def _ways_in(slot: Slot, slots: list[Slot], frame: Frame, chooser: Chooser) -> Iterator[list[Slot] | None]:
    """The gentlest first: in a gap, with new times, and for a pin with lunch moved within its hours."""
    yield inserted(slots, slot, frame)
    yield inserted(loosened(slots), slot, frame)
    usual = meals.meal_slot("Lunch", frame, chooser.wishes)
    yield _with_lunch_moved(slot, slots, frame, chooser, usual.hours)


def _with_lunch_moved(
    slot: Slot, slots: list[Slot], frame: Frame, chooser: Chooser, hours: Hours
) -> list[Slot] | None:
    """Only for a pin, and never a lunch that has its own hour that day. It is eaten wherever the day has got to."""
    unfed = [each for each in slots if not _is_a_spare_lunch(each, chooser)]
    is_pinned = slot.sight and slot.sight.name in chooser.pins
    if not is_pinned or len(unfed) == len(slots) or chooser.wishes.request.meal_time("Lunch", frame.day):
        return None
    fed = (
        inserted([*others[:index], slot, *others[index:]], Slot(length, hours, meal="Lunch"), frame)
        for length in (meals.MEAL_MINUTES, meals.QUICK_MINUTES)
        for others in (unfed, loosened(unfed))
        for index in range(len(unfed) + 1)
    )
    return next(filter(None, fed), None)


def _is_a_spare_lunch(slot: Slot, chooser: Chooser) -> bool:
    return slot.meal == "Lunch" and not (slot.fixture or (slot.sight and slot.sight.name in chooser.pins))


def _as_a_meal(eatery: Sight, draft: Draft, chooser: Chooser) -> tuple[float, list[Slot]] | None:
    """Dinner before lunch, and never in the place of a restaurant that is pinned."""
    pin = chooser.pins.get(eatery.name)
    asked = pin and pin.hours and meals.meal_at(dt.datetime.combine(draft.frame.day, pin.hours.middle))
    for cost, slots in enumerate((draft.slots, loosened(draft.slots))):
        for index, slot in reversed(list(enumerate(slots))):
            is_free = (
                slot.meal
                and not slot.fixture
                and asked in (None, slot.meal)
                and not (slot.sight and slot.sight.name in chooser.pins)
            )
            if (
                is_free
                and meals.suits(eatery, slot.meal, chooser)
                and (fed := meals.with_eatery(slots, index, eatery, draft.frame))
            ):
                return cost + 0.5 * (slot.sight is not None), fed
    return None


def _without(slots: Sequence[Slot], sight: Sight) -> list[Slot]:
    """A meal stays, with nowhere named."""
    kept = (slot for slot in slots if slot.sight is not sight or slot.meal)
    return [replace(slot, sight=None) if slot.sight is sight else slot for slot in kept]
