"""Fills the days at one stop. What the last plan had stays as it was, as far as the wishes and the hours allow."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import ceil, inf

from backend.domain.request import TripRequest
from backend.trip.itinerary import diets, displaced, meals, tastes
from backend.trip.itinerary.choosing import Chooser, drawback, is_paid
from backend.trip.itinerary.clocks import clock, minute_of, minutes
from backend.trip.itinerary.drafts import LIGHT_VISITS, Draft, fixed_on, is_eased, is_freed, pace_of, place
from backend.trip.itinerary.fixtures import appointments_on, fixed_slots, listing_of, span_of
from backend.trip.itinerary.items import items_of
from backend.trip.itinerary.plan import Item
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Frame, Slot, inserted, lay_out, loosened, within

LIGHT_START = clock(11)
TIRED_MINUTES = 105
"""The longest visit after a long journey."""


@dataclass
class DayPlanner:
    chooser: Chooser
    used: set[str]
    """Shared by the stops of a trip, since neighbouring towns list some of the same places."""
    paid_visits: int | None = None
    """How many more may charge for entry, where money is short."""
    earlier: Sequence[Item] = ()
    """What the last plan had here."""
    before: TripRequest = field(default_factory=TripRequest)
    """What it was planned for."""
    events_left: int = 1
    is_away: bool = False
    """On a day trip, there is no room to rest in."""

    def fill(self, frames: Sequence[Frame], kept: Mapping[dt.date, bool]) -> list[Item]:
        """`kept` has the days that were planned before, each with whether it now begins or ends otherwise."""
        wishes = self.chooser.wishes
        self.events_left += "music" in wishes.request.interests
        free = wishes.dates_of(wishes.request.free_days)
        booked = [listing_of(each, self.chooser.listed) for each in wishes.request.appointments]
        self.used.update(sight.name.casefold() for sight in booked if sight)
        drafts = [self._draft(frame, kept.get(frame.day)) for frame in frames if frame.day not in free]
        # The longest days choose first, so that the best sights are not squeezed in after a journey.
        drafts.sort(key=lambda draft: (draft.frame.is_tiring, draft.frame.opens - draft.frame.closes))
        for sight, is_a_must in self._asked_for(len(drafts)):
            if sight not in booked and place(sight, drafts, self.chooser, self.used, is_a_must):
                self._take(sight)
        self._keep_liked(drafts, {frame.day for frame in frames})
        if self.earlier and displaced.displaces(self.before, wishes.request):
            self._rehouse(drafts)
        to_fill = [draft for draft in drafts if draft.room > 0]
        for done, draft in enumerate(to_fill):
            self._top_up(draft, days_left=len(to_fill) - done)
        for draft in (each for each in drafts if each.is_open):
            self._settle_meals(draft)
        by_day = {draft.frame.day: draft for draft in drafts}
        items: list[Item] = []
        for frame in frames:
            draft = by_day.get(frame.day) or Draft(frame, self._fixed(frame, is_free=True))
            if layout := lay_out(draft.slots, draft.frame):
                items += items_of(draft.slots, layout, frame, self.chooser.place, wishes)
        return items

    def _keep_liked(self, drafts: Sequence[Draft], days: set[dt.date]) -> None:
        """The best known sight, or one for an interest, that has lost its place takes a lesser one's.

        That is on a day that changes anyway, unless the stay is now shorter.
        """
        chooser, changing = self.chooser, [draft for draft in drafts if draft.is_open]
        had = {item.title for item in self.earlier if item.kind == "visit"}
        top, unused = tastes.best_known(s for s in chooser.listed if s.name in had), self._unused()
        is_shorter = bool(days) and any(not min(days) <= i.start.date() <= max(days) for i in self.earlier)
        if top and top in unused and self._can_afford(top):
            for among in (changing, drafts if is_shorter else ()):
                if place(top, among, chooser, self.used, is_a_must=True):
                    self._take(top)
                    break
        lost = [sight for sight in self._unused() if sight.name in had and chooser.liking(sight)]
        for sight in sorted(lost, key=chooser.worth, reverse=True):
            if self._can_afford(sight) and place(sight, changing, chooser, self.used, is_a_must=False):
                self._take(sight)

    def _rehouse(self, drafts: Sequence[Draft]) -> None:
        had, chooser = {item.title for item in self.earlier}, self.chooser
        for sight in sorted((s for s in self._unused() if s.name in had), key=chooser.worth, reverse=True):
            if self._can_afford(sight) and displaced.rehouse(sight, drafts, chooser):
                self._take(sight)
        displaced.reseat(had, drafts, chooser, self.used)
        for draft in drafts:
            if displaced.is_emptied(draft, self.earlier, chooser.wishes.request.skipped):
                draft.room = max(draft.room, 1)

    def _fixed(self, frame: Frame, *, is_free: bool = False) -> list[Slot]:
        chooser = self.chooser
        return fixed_slots(
            frame,
            chooser.wishes.request,
            chooser.listed,
            may_rest=not (is_free or self.is_away),
        )

    def _draft(self, frame: Frame, is_moved: bool | None) -> Draft:
        request, listed = self.chooser.wishes.request, {sight.name: sight for sight in self.chooser.listed}
        items = [item for item in self.earlier if item.start.date() == frame.day]
        most, before = pace_of(request, frame)[0], pace_of(self.before, frame)[0]
        if is_moved is None:
            return self._fresh(frame, most)
        is_rearranged = is_moved or fixed_on(frame.day, request) != fixed_on(frame.day, self.before)
        draft = Draft(frame, is_open=is_moved)
        for item in items:
            sight = listed.get(item.title) if item.url else None
            sight = None if sight is None or sight.name.casefold() in self.used else sight
            if item.kind == "meal":
                self._carry_meal(item, sight, draft, is_moved or is_freed(frame.day, self.before, request))
            else:
                self._carry_visit(item, sight, draft)
        cleared = self._clear_free_hours(draft)
        self._make_way(draft)
        number = request.number_of(frame.day)
        if request.starts_on.get(number) != self.before.starts_on.get(number):
            draft.slots, draft.is_open = loosened(draft.slots), True
        draft.is_open |= any(each.day == number for each in {*request.meal_times} - {*self.before.meal_times})
        while most < before and len(draft.visits) > most and self._drop_least(draft):
            pass
        while lay_out(draft.slots, frame) is None:
            draft.is_open = True
            if any(slot.start is not None for slot in draft.slots):
                draft.slots = loosened(draft.slots)
            else:
                had, draft.slots = len(draft.visits), self._reordered(draft)
                draft.room += had - len(draft.visits) if is_rearranged else 0
        for sight in cleared:
            if len(draft.visits) < most and (again := self.chooser.slot(sight, frame)):
                fitted = (inserted(slots, again, frame) for slots in (draft.slots, loosened(draft.slots)))
                draft.slots = next(filter(None, fitted), draft.slots)
        if (
            is_moved
            or most > before
            or is_eased(self.before, request)
            or any(each.day == number for each in {*self.before.kept_free} - {*request.kept_free})
            or (request.day_starts or dt.time.min) < (self.before.day_starts or dt.time.min)
        ):
            draft.room, draft.is_open = most - len(draft.visits), True
        if draft.is_open:
            self._feed(draft)
        return draft

    def _clear_free_hours(self, draft: Draft) -> list[Sight]:
        """Takes out the unpinned visits in hours that are newly kept free, the best first.

        They stay used, so that none takes the place of a sight at another hour.
        """
        request = self.chooser.wishes.request
        number = request.number_of(draft.frame.day)
        new = {*request.kept_free} - {*self.before.kept_free}
        spans = [span_of(each.hours) for each in new if each.day == number]
        cleared = [
            slot.sight
            for slot in draft.slots
            if slot.sight and slot.is_visit and slot.sight.name not in self.chooser.pins
            if slot.start is not None and within(tuple(spans), (slot.start, slot.start + slot.minutes), 1)
        ]
        draft.slots = [slot for slot in draft.slots if slot.sight not in cleared]
        return sorted(cleared, key=self.chooser.worth, reverse=True)

    def _feed(self, draft: Draft) -> None:
        """A sight goes before a meal does, unless it is pinned."""
        frame, wishes = draft.frame, self.chooser.wishes
        draft.slots = meals.with_meals(draft.slots, frame, wishes)
        for meal in (each for each in meals.SHARES if meals.lacks(draft.slots, each, frame, wishes)):
            spare = sorted(
                (s for s in draft.visits if s.name not in self.chooser.pins), key=self.chooser.worth
            )
            for lost in (each for count in range(len(spare)) for each in combinations(spare, count + 1)):
                rest = [slot for slot in draft.slots if slot.sight not in lost]
                if fed := meals.with_meal(rest, meal, frame, wishes):
                    draft.slots = fed
                    self.used.difference_update(sight.name.casefold() for sight in lost)
                    break

    def _make_way(self, draft: Draft) -> None:
        """Puts in the fixed parts. A meal that is booked takes the place of the one that was planned."""
        frame, request = draft.frame, self.chooser.wishes.request
        for fixed in self._fixed(frame):
            rest = [
                slot
                for slot in draft.slots
                if not (fixed.meal and slot.meal == fixed.meal and not slot.fixture)
            ]
            in_order = sorted([*rest, fixed], key=lambda slot: slot.start or slot.hours[0][0])
            draft.slots = inserted(rest, fixed, frame) or in_order
        draft.is_open |= fixed_on(frame.day, request) != fixed_on(frame.day, self.before)

    def _fresh(self, frame: Frame, most: int) -> Draft:
        """With its meals, and an event if one is on, since that cannot be moved."""
        request = self.chooser.wishes.request
        is_timed = appointments_on(frame.day, request) or request.number_of(frame.day) in request.starts_on
        if frame.is_light and not is_timed:
            frame, most = replace(frame, opens=max(frame.opens, LIGHT_START)), min(most, LIGHT_VISITS)
        draft = Draft(frame, self._fixed(frame), room=most, is_open=True)
        events = (
            sight
            for sight in self._unused()
            if sight.kind == "event" and sight.name not in self.chooser.earlier
        )
        for event in events if self.events_left > 0 and not frame.is_tiring else ():
            if (
                (slot := self.chooser.slot(event, frame))
                and self._can_afford(event)
                and (longer := inserted(draft.slots, slot, frame))
            ):
                draft.slots = longer
                self._take(event)
                break
        draft.slots = meals.with_meals(draft.slots, frame, self.chooser.wishes)
        return draft

    def _carry_meal(self, item: Item, sight: Sight | None, draft: Draft, is_rearranged: bool) -> None:
        """Keeps it at its time. One at an odd hour goes back to the usual, if what it made way for has changed."""
        chooser, frame, request = self.chooser, draft.frame, self.chooser.wishes.request
        start, length = minute_of(item.start, frame.day), (item.end - item.start) // minutes(1)
        meal = meals.meal_at(item.start)
        slot = meals.meal_slot(meal, frame, chooser.wishes)
        if meal == "Dinner" and start < slot.hours[0][0]:
            slot = meals.meal_slot(meal, frame, chooser.wishes, before_a_show=True)
        is_retimed = (
            request.dinner != self.before.dinner if meal == "Dinner" else request.lunch != self.before.lunch
        )
        if request.meal_time(meal, frame.day) != self.before.meal_time(meal, frame.day):
            is_retimed, length = True, slot.minutes
        opens, closes = slot.hours[0]
        if not (is_retimed or is_rearranged):
            slot = replace(slot, hours=((min(opens, start), max(closes, start + length)),))
        elif length < meals.MEAL_MINUTES:
            length = meals.MEAL_MINUTES
        slot = replace(slot, minutes=length, start=None if is_retimed else start)
        is_restyled = request.meal_style != self.before.meal_style
        is_in_doubt = sight and diets.unconfirmed(sight, set(request.diet) - set(self.before.diet))
        is_outdone = (is_restyled and request.meal_style == "comfort") or (
            is_in_doubt and item.title not in chooser.pins
        )
        if sight and meals.suits(sight, meal, chooser) and not is_outdone:
            named = meals.at_eatery(slot, sight, frame.day)
            slot = named if named.hours else slot
        if slot.sight:
            self._take(slot.sight)
        is_wish_new = is_restyled or request.diet != self.before.diet
        draft.is_open |= slot.sight is None and (item.url is not None or is_wish_new)
        draft.slots.append(slot)

    def _carry_visit(self, item: Item, sight: Sight | None, draft: Draft) -> None:
        """Keeps it at its time. One that the user dropped by name leaves free time; any other makes room."""
        if (
            sight
            and self.chooser.is_allowed(sight)
            and not (self.chooser.is_too_much(sight) and not self.before.needs_ease)
            and self._can_afford(sight)
            and (visit := self.chooser.as_it_was(sight, draft.frame, minute_of(item.start, draft.frame.day)))
        ):
            draft.slots.append(visit)
            self._take(sight)
        elif item.title not in self.chooser.wishes.request.skipped and item.kind == "visit":
            draft.room, draft.is_open = draft.room + 1, True

    def _reordered(self, draft: Draft) -> list[Slot]:
        """As much of a day as fits in any order: what is pinned, then the meals, then the best of the rest."""

        def worth(slot: Slot) -> float:
            if slot.fixture:
                return inf
            is_pinned = slot.sight and slot.sight.name in self.chooser.pins
            return 99 if is_pinned else 19 if slot.meal or not slot.sight else self.chooser.worth(slot.sight)

        slots: list[Slot] = []
        for slot in sorted(draft.slots, key=worth, reverse=True):
            if longer := inserted(slots, slot, draft.frame):
                slots = longer
                continue
            if slot.sight:
                self.used.discard(slot.sight.name.casefold())
            if slot.meal:
                slots = meals.with_meal(slots, slot.meal, draft.frame, self.chooser.wishes) or slots
        return slots

    def _drop_least(self, draft: Draft) -> bool:
        """It stays used, so that it does not turn up on another day."""
        spare = [sight for sight in draft.visits if sight.name not in self.chooser.pins]
        least = min(spare, key=self.chooser.worth, default=None)
        draft.slots = [slot for slot in draft.slots if least is None or slot.sight is not least]
        return least is not None

    def _asked_for(self, days: int) -> Iterator[tuple[Sight, bool]]:
        """What is pinned or put back, which must go in, and the best few for a new interest."""
        chooser, request = self.chooser, self.chooser.wishes.request
        put_back = set(self.before.skipped) - set(request.skipped)
        musts = [sight for sight in chooser.listed if sight.name in chooser.pins or sight.name in put_back]
        musts.sort(key=lambda sight: not (sight.name in chooser.pins and chooser.pins[sight.name].days))
        yield from ((sight, True) for sight in musts)
        for interest in () if self.earlier else request.interests:  # each gets one before any gets more
            fitting = (s for s in self._unused() if interest in tastes.nature(s) and s.kind != "event")
            if not chooser.seen[interest] and (best := next(filter(self._can_afford, fitting), None)):
                yield best, False
        new = set(request.interests) - set(self.before.interests) if self.earlier else set()
        eateries = (
            sight for sight in chooser.listed if sight.kind == "eat" and meals.suits(sight, "Lunch", chooser)
        )
        suited = [
            s
            for s in (*self._unused(), *eateries)
            if tastes.suits(s, new) and s.name.casefold() not in self.used
        ]
        yield from ((sight, False) for sight in suited[: ceil(days / 2) + 1])

    def _top_up(self, draft: Draft, days_left: int) -> None:
        frame, sights = draft.frame, [sight for sight in self._unused() if sight.kind != "event"]
        share = max(2, ceil(len(sights) / days_left))
        minutes_left = pace_of(self.chooser.wishes.request, frame)[1] - sum(
            s.minutes for s in draft.slots if s.is_visit
        )
        choices = [
            (slot, self.chooser.appeal_on(s, frame.day))
            for s in sights
            if (slot := self.chooser.slot(s, frame))
        ]
        limit = self.chooser.wishes.request.most_sights
        room = min(draft.room, share, limit - len(draft.visits) if limit else share)
        while choices and room > 0:
            choice = max(choices, key=lambda pair: pair[1] - drawback(pair[0], draft.slots, frame))
            choices.remove(choice)
            slot = choice[0]
            assert slot.sight
            longest = (
                TIRED_MINUTES if frame.is_tiring or frame.is_light else minutes_left if draft.visits else inf
            )
            if (
                slot.minutes > longest
                or not (self._can_afford(slot.sight) and self.chooser.is_wanted(slot.sight))
                or drawback(slot, draft.slots, frame) > 1
            ):
                continue
            if longer := inserted(draft.slots, slot, frame):
                draft.slots, room, minutes_left = longer, room - 1, minutes_left - slot.minutes
                self._take(slot.sight)

    def _settle_meals(self, draft: Draft) -> None:
        self._feed(draft)
        for index in (n for n, slot in enumerate(draft.slots) if slot.is_open_meal):
            for eatery in meals.eateries_for(draft.slots, index, draft.frame, self.chooser, self.used):
                if fed := meals.with_eatery(draft.slots, index, eatery, draft.frame):
                    draft.slots = fed
                    self._take(eatery)
                    break

    def _unused(self) -> list[Sight]:
        """The best first."""
        left = (sight for sight in self.chooser.listed if sight.name.casefold() not in self.used)
        return sorted(filter(self.chooser.is_wanted, left), key=self.chooser.appeal, reverse=True)

    def _can_afford(self, sight: Sight) -> bool:
        if self.paid_visits is None or sight.name in self.chooser.pins:
            return True
        return not (is_paid(sight) and self.paid_visits == 0) and sight.kind != "event"

    def _take(self, sight: Sight) -> None:
        self.used.add(sight.name.casefold())
        if sight.kind != "eat":
            self.chooser.note(sight)
            self.events_left -= sight.kind == "event"
            if self.paid_visits and is_paid(sight):
                self.paid_visits -= 1
