"""Fills the days at one stop: near places together, while they are open, with time to travel, eat and rest."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, inf

from backend.domain import words
from backend.domain.money import Money
from backend.domain.place import Place, Point, km_between
from backend.trip.itinerary import tastes
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.clocks import at, clock
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Item, ItemKind
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import zone_of
from backend.trip.itinerary.timetable import Frame, Slot, inserted, lay_out, within
from backend.trip.itinerary.wishes import Wishes

DAYTIME, EVENING = (clock(9), clock(18)), (clock(19, 30), clock(23))
LIKELY_OPEN = (clock(10), clock(17))
"""The opening hours to assume where they are not known."""
LUNCH, DINNER = (clock(12), clock(15)), (clock(18, 30), clock(22))
LATE_LUNCH = (clock(13), clock(16))
MEAL_MINUTES = 60
PACES = {"slow": (3, 270), "steady": (4, 390), "full": (6, 500)}
"""The most visits in a day, and the most minutes spent on them."""
TIRED_MINUTES = 105
"""The longest visit after a long journey."""
FURTHEST_MEAL_KM = 3
WET_MM = 8
WORTH_NAMING_MINUTES = 90
FEEDS = re.compile(r"\b(?:with|includes|including) lunch\b|\blunch (?:is )?included\b", re.IGNORECASE)
NOT_FOR_DINNER = re.compile(
    r"\b(bakery|caf[eé]|breakfast|brunch|ice cream|gelat\w+|pastr\w+|lunch)\b", re.IGNORECASE
)


@dataclass
class DayPlanner:
    """Plans the days at one stop. It remembers the sights that it has used, so that none is visited twice."""

    place: Place
    wishes: Wishes
    findings: Findings
    used: set[str]
    """Shared by the stops of a trip, since neighbouring towns list some of the same places."""
    paid_visits: int | None = None
    """How many more may charge for entry, where money is short."""
    earlier: Sequence[Item] = ()
    """What the last plan had here. Its sights come first on the days that must be planned again."""
    events_left: int = 1

    def fill(self, frames: Sequence[Frame], unmoved: Collection[dt.date] = ()) -> list[Item]:
        sights = sorted(filter(self._is_wanted, self._listed()), key=self._appeal, reverse=True)
        self.events_left += "music" in self.wishes.request.interests
        items = list(self._kept(unmoved))
        frames = [frame for frame in frames if frame.day not in unmoved]
        # The longest days choose first, so that the best sights are not squeezed in after a journey.
        by_length = sorted(frames, key=lambda frame: (frame.is_tiring, frame.opens - frame.closes))
        for done, frame in enumerate(by_length):
            left = [sight for sight in sights if sight.name.casefold() not in self.used]
            share = max(2, ceil(len(left) / (len(frames) - done)))
            items += self._items(self._with_eateries(self._day(frame, left, share), frame), frame)
        return items

    def _kept(self, days: Collection[dt.date]) -> Iterator[Item]:
        """Those days as they were, with free time where a sight has been dropped."""
        listed = {sight.name: sight for sight in self._listed()}
        for item in (item for item in self.earlier if item.start.date() in days):
            meal, _, near = item.title.partition(" near ")
            if item.url and item.title in listed:
                self.used.add(item.title.casefold())
                self.events_left -= item.kind == "event" and self.events_left > 0
                yield item.but(url=listed[item.title].url)
            elif item.url:
                kind: ItemKind = "meal" if item.kind == "meal" else "free"
                title = item.note.partition(".")[0] if kind == "meal" else "Free time"
                yield Item(start=item.start, end=item.end, kind=kind, title=title)
            else:
                yield item.but(title=meal) if near and near not in listed else item

    def _listed(self) -> Iterator[Sight]:
        for sight in self.findings.sights.get(self.place.name, ()):
            is_disliked = not tastes.nature(sight).isdisjoint(self.wishes.request.dislikes)
            if not is_disliked and sight.name not in self.wishes.request.skipped:
                yield sight

    def _is_wanted(self, sight: Sight) -> bool:
        themes = tastes.themes(sight)
        if self.wishes.has_children and ("strenuous" in themes or "nightlife" in tastes.nature(sight)):
            return False
        # With nightlife asked for, the evenings are reserved for it.
        if sight.kind == "event" and "nightlife" in self.wishes.request.interests:
            return bool(tastes.suits(sight, self.wishes.request.interests))
        if sight.kind in ("buy", "drink"):
            is_asked_for = (
                tastes.suits(sight, self.wishes.request.interests) or sight.name in self.findings.favourites
            )
            return bool(is_asked_for) or (sight.kind == "buy" and "street food" in themes)
        return sight.kind != "eat"

    def _appeal(self, sight: Sight) -> float:
        is_mentioned = any(sight.name in article.text for article in self.findings.articles)
        return (
            sight.fame
            + 0.7 * bool(tastes.suits(sight, self.wishes.request.interests))
            + 0.3 * (sight.name in self.findings.favourites)
            + 0.15 * is_mentioned
            + any(item.title == sight.name for item in self.earlier)
            + 0.6 * (self.wishes.has_children and "children" in tastes.themes(sight))
            - 0.15 * (tastes.spot(sight) is None)
            - 0.2 * (self.wishes.request.meal_style == "cheap" and _is_paid(sight))
        )

    def _day(self, frame: Frame, sights: list[Sight], share: int) -> list[Slot]:
        slots = self._fixtures(frame, [sight for sight in sights if sight.kind == "event"])
        most, minutes_left = PACES["slow" if frame.is_tiring else self._pace]
        choices = [
            (slot, self._appeal(sight) - 0.5 * self._is_rained_off(sight, frame.day))
            for sight in sights
            if sight.kind != "event" and (slot := self._slot(sight, frame))
        ]
        visits = 0
        while choices and visits < min(most - frame.is_tiring, share):
            choice = max(choices, key=lambda pair: pair[1] - _drawback(pair[0], slots, frame))
            choices.remove(choice)
            slot = choice[0]
            is_too_long = slot.minutes > (
                TIRED_MINUTES if frame.is_tiring else minutes_left if visits else inf
            )
            if is_too_long or not self._can_afford(slot) or _drawback(slot, slots, frame) > 1:
                continue
            if longer := inserted(slots, slot, frame):
                slots, visits, minutes_left = longer, visits + 1, minutes_left - slot.minutes
                self._take(slot)
        feeds = any(slot.sight and FEEDS.search(slot.sight.summary) for slot in slots)
        return [slot for slot in slots if not (feeds and slot.meal == "Lunch")]

    @property
    def _pace(self) -> str:
        return (
            "slow"
            if self.wishes.has_children and self.wishes.request.pace == "steady"
            else self.wishes.request.pace
        )

    def _fixtures(self, frame: Frame, events: list[Sight]) -> list[Slot]:
        """The meals, and an event if one is on, since it cannot be moved."""
        slots: list[Slot] = []
        dinner = (clock(18), clock(20, 30)) if self.wishes.has_children else DINNER
        for event in events if self.events_left and not frame.is_tiring else ():
            if (slot := self._slot(event, frame)) and self._can_afford(slot) and lay_out([slot], frame):
                slots, self.events_left = [slot], self.events_left - 1
                dinner = (clock(17), dinner[1]) if slot.hours[0][0] >= clock(18) else dinner
                self._take(slot)
                break
        lunch = LATE_LUNCH if frame.opens > clock(13) else LUNCH
        # A meal that only just fits before leaving would pin the whole day to the hotel's door.
        with_slack = replace(frame, closes=frame.closes - 45)
        for name, hours in (("Lunch", lunch), ("Dinner", dinner)):
            meal = Slot(MEAL_MINUTES + 15, (hours,), meal=name)
            slots = inserted(slots, meal, frame if slots and slots[-1].sight else with_slack) or slots
        return slots

    def _slot(self, sight: Sight, frame: Frame) -> Slot | None:
        length, hours = tastes.visit_minutes(sight), tastes.open_hours(sight.hours, frame.day)
        if sight.kind == "event":
            if not tastes.is_on(sight, frame.day):
                return None
            if (start := tastes.start_minute(sight)) is not None:
                is_first_day = sight.starts and sight.starts.date() == frame.day
                return Slot(length, ((start, start + length),), sight) if is_first_day else None
        is_bar = sight.kind == "drink" and "coffee" not in tastes.themes(sight)
        known = ((EVENING if is_bar else LIKELY_OPEN),) if hours is None else hours
        if not is_bar and (by_day := within(known, DAYTIME, length)):
            return Slot(length, by_day, sight)
        by_night = within(known, EVENING, length)
        is_asked_for = tastes.suits(sight, self.wishes.request.interests) and not frame.is_tiring
        return Slot(length, by_night, sight) if by_night and is_asked_for else None

    def _is_rained_off(self, sight: Sight, day: dt.date) -> bool:
        forecast = (
            w for w in self.findings.weather.get(self.place.name, ()) if w.date == day and w.is_forecast
        )
        return any((w.rain_mm or 0) >= WET_MM for w in forecast) and bool(
            tastes.nature(sight) & tastes.OUTDOORS
        )

    def _can_afford(self, slot: Slot) -> bool:
        if self.paid_visits is None or slot.sight is None:
            return True
        return not (_is_paid(slot.sight) and self.paid_visits == 0) and slot.sight.kind != "event"

    def _take(self, slot: Slot) -> None:
        assert slot.sight
        self.used.add(slot.sight.name.casefold())
        if self.paid_visits and not slot.meal and _is_paid(slot.sight):
            self.paid_visits -= 1

    def _with_eateries(self, slots: list[Slot], frame: Frame) -> list[Slot]:
        for index, slot in enumerate(slots):
            if not slot.meal:
                continue
            around = [*reversed(slots[:index]), *slots[index + 1 : index + 2]]
            here = next((other.point for other in around if other.point), frame.base)
            near = [here, frame.base] if slot.meal == "Dinner" else [here]
            for eatery in self._eateries(near, slot.meal):
                hours = tastes.open_hours(eatery.hours, frame.day)
                when = slot.hours if hours is None else within(hours, slot.hours[0], MEAL_MINUTES)
                named = replace(slot, minutes=MEAL_MINUTES, hours=when, sight=eatery)
                if lay_out(trial := [*slots[:index], named, *slots[index + 1 :]], frame):
                    slots = trial
                    self._take(named)
                    break
        return slots

    def _eateries(self, near: list[Point], meal: str) -> list[Sight]:
        """Those within reach and within the allowance, the best first."""
        currency, scored = self.wishes.request.currency, []
        food = Money(
            amount=allowance(self.place.country).food[self.wishes.request.meal_style], currency="USD"
        )
        most = self.findings.converted(food, currency)
        for sight in self._listed():
            if sight.kind != "eat" or sight.name.casefold() in self.used or not (point := tastes.spot(sight)):
                continue
            price = sight.price and self.findings.converted(sight.price, currency)
            if price and most and price.amount * 3 > most.amount * 2:
                continue
            km = min(km_between(point, other) for other in near)
            if km <= FURTHEST_MEAL_KM and not (
                meal == "Dinner" and NOT_FOR_DINNER.search(f"{sight.name} {sight.summary}")
            ):
                scored.append((self._appeal(sight) - 0.25 * km, sight))
        return [sight for _, sight in sorted(scored, key=lambda pair: -pair[0])]

    def _items(self, slots: list[Slot], frame: Frame) -> Iterator[Item]:
        zone, layout = zone_of(self.place), lay_out(slots, frame)
        if layout is None:
            return

        def item(start: int, end: int, **fields: object) -> Item:
            return Item.model_validate(
                {"start": at(frame.day, start, zone), "end": at(frame.day, end, zone), **fields}
            )

        has_visits, free_from, last = any(not slot.meal for slot in slots), frame.opens, None
        for slot, start, way in zip(slots, layout.starts, layout.ways, strict=True):
            if not slot.sight and not has_visits and frame.is_whole:
                continue
            if start - way - free_from >= WORTH_NAMING_MINUTES:
                yield item(free_from, start - way, kind="free", title="Free time")
            free_from = start + slot.minutes
            if (sight := slot.sight) is None:
                yield item(
                    start, free_from, kind="meal", title=f"{slot.meal} near {last}" if last else slot.meal
                )
                continue
            last = sight.name if slot is not slots[-1] and start < clock(14) else None
            yield item(
                start,
                free_from,
                kind="meal" if slot.meal else "event" if sight.kind == "event" else "visit",
                title=sight.name,
                url=sight.url,
                note=self._note(slot, sight),
                latitude=sight.latitude,
                longitude=sight.longitude,
            )
        if free_from == frame.opens and frame.is_whole:
            yield item(frame.opens, DAYTIME[1], kind="free", title=f"A free day in {self.place.name}")

    def _note(self, slot: Slot, sight: Sight) -> str:
        liked = tastes.suits(sight, self.wishes.request.interests)
        if sight.kind == "event":
            hours = (
                "Optional; book ahead."
                if tastes.start_minute(sight)
                else "Its source gives the date but no time."
            )
        elif sight.hours:
            hours = ""
        else:
            hours = (
                f"Check the hours: listed as {plain(sight.hours_text, 80)}."
                if sight.hours_text
                else "Hours not listed."
            )
        summary = plain(sight.summary, 150)
        parts = (
            slot.meal and f"{slot.meal}.",
            summary and summary + ("." if summary[-1] not in ".…!?" else ""),
            liked and f"For your interest in {words.listed(liked)}.",
            hours,
        )
        return " ".join(part for part in parts if part)


def _is_paid(sight: Sight) -> bool:
    return bool(sight.price and sight.price.amount)


def _drawback(slot: Slot, slots: Sequence[Slot], frame: Frame) -> float:
    """A sight's penalty: how far it is from the rest of the day, and how much it repeats it."""
    assert slot.sight
    visits = [(other, other.sight) for other in slots if other.sight and not other.meal]
    alike = [tastes.nature(slot.sight) & tastes.nature(sight) - {"children"} for _, sight in visits]
    sameness = sum(2 if "hiking" in shared else 0.2 for shared in alike if shared)
    points = [other.point for other, _ in visits if other.point]
    if slot.point is None:
        return sameness
    if not points:  # a whole day's first choice may be anywhere
        return sameness + min(1, km_between(frame.base, slot.point) * (0.005 if frame.is_whole else 0.08))
    return sameness + 0.15 * min(km_between(point, slot.point) for point in points)
