"""Which of a town's sights suit the travellers, how much, and when in a day each can be visited."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from backend.domain.categories.names import mentions
from backend.domain.place import Place, km_between
from backend.domain.request import Pin, TripRequest
from backend.trip.itinerary import tastes
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.plan import Item
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Frame, Slot, within
from backend.trip.itinerary.wishes import Wishes

DAYTIME, EVENING = (clock(9), clock(18)), (clock(19, 30), clock(23))
LIKELY_OPEN = (clock(10), clock(17))
"""The opening hours to assume where they are not known."""
LATE, LONG_HIKE_MINUTES = clock(21), 150
_TICKET = re.compile(r"\b(?:ticket|admission|entry)\b", re.IGNORECASE)
_GENTLE = re.compile(r"\b(?:gentle|easy|short)\b", re.IGNORECASE)
WET_MM = 8
ONE_WILL_DO, MOST_OF_A_KIND = ("aquarium", "zoo", "planetarium"), 2
"""Kinds of sight that are much the same in every town, and how many of each a trip gets unasked."""
WELL_KNOWN = 0.55
"""The fame from which a sight is worth a visit whatever kind of thing it is."""


def sight_named(name: str, sights: Iterable[Sight]) -> Sight | None:
    """The best known of those that have all its words."""
    named = [sight for sight in sights if mentions(sight.name, name)]
    return max(named, key=lambda sight: (sight.name == name, sight.kind != "eat", sight.fame), default=None)


def pins_by_town(wishes: Wishes, findings: Findings) -> dict[str, dict[str, Pin]]:
    """Each pin under its town and its sight's own name. One that no source lists is left out."""
    found: dict[str, dict[str, Pin]] = {}
    for pin in wishes.request.pinned:
        if sight := sight_named(pin.name, (sight for listed in findings.sights.values() for sight in listed)):
            town = next(town for town, listed in findings.sights.items() if sight in listed)
            found.setdefault(town, {})[sight.name] = pin
    return found


@dataclass
class Chooser:
    place: Place
    wishes: Wishes
    findings: Findings
    pins: Mapping[str, Pin]
    earlier: Collection[str] = ()
    """What the last plan had here, which comes first."""
    seen: Counter[str] = field(default_factory=Counter)
    """The kinds of sight that the trip has so far."""
    elsewhere: Collection[str] = ()
    """What another stop has kept, in lower case."""
    spared: Collection[str] = ()
    """What stays of the kinds that there are to be fewer of."""

    @property
    def listed(self) -> Sequence[Sight]:
        return self.findings.sights.get(self.place.name, ())

    @property
    def last_minute(self) -> int:
        ends = self.wishes.request.day_ends
        return clock(ends.hour, ends.minute) if ends else clock(24)

    def note(self, sight: Sight) -> None:
        """Counts a sight that the trip now has."""
        self.seen.update(tastes.nature(sight))
        self.seen.update(f"one {kind}" for kind in self._kinds(sight))

    def _kinds(self, sight: Sight) -> list[str]:
        """Those of which one may be enough."""
        kinds = dict.fromkeys((*ONE_WILL_DO, *self.wishes.request.only_one))
        return [kind for kind in kinds if kind in sight.name.lower() and mentions(sight.name, kind)]

    def is_allowed(self, sight: Sight) -> bool:
        """Whether nothing that the travellers said rules it out."""
        request, themes, nature = self.wishes.request, tastes.themes(sight), tastes.nature(sight)
        if sight.name in self.pins or sight.name in request.skipped:
            return sight.name in self.pins
        if self.wishes.has_children and (
            {"strenuous", "adults", "junction"} & themes or "nightlife" in nature
        ):
            return sight.kind == "eat" and "adults" not in themes
        is_uneven = {"strenuous", "steps"} & themes or {"hiking", "cycling", "adventure"} & nature
        if request.step_free and is_uneven and "level" not in themes:
            return False
        if sight.kind != "eat" and request.free_sights and (sight.kind == "event" or _lists_a_fee(sight)):
            return False
        if sight.kind != "eat" and any(
            self.seen[f"one {k}"] for k in self._kinds(sight) if k in request.only_one
        ):
            return False
        if sight.kind != "eat" and any(mentions(tastes.described(sight), kind) for kind in request.unwanted):
            return False
        disliked = nature.intersection(request.dislikes)
        return not disliked or (sight.name in self.spared and disliked.issubset(request.fewer))

    def is_too_much(self, sight: Sight) -> bool:
        """Whether it is a late event or a long hike, which those who need ease have not asked for."""
        request = self.wishes.request
        if not request.needs_ease or sight.name in self.pins:
            return False
        length, start = tastes.visit_minutes(sight), tastes.start_minute(sight)
        if sight.kind == "event":
            return start is not None and start + length > LATE and not tastes.suits(sight, request.interests)
        is_long = length >= LONG_HIKE_MINUTES and not _GENTLE.search(sight.summary)
        is_hard = "strenuous" in tastes.themes(sight) or ("hiking" in tastes.nature(sight) and is_long)
        return is_hard and "hiking" not in request.interests

    def is_wanted(self, sight: Sight) -> bool:
        """Whether to visit it unasked."""
        themes, interests = tastes.themes(sight), self.wishes.request.interests
        is_asked_for = bool(tastes.suits(sight, interests)) or sight.name in self.findings.favourites
        if sight.kind == "eat" or sight.name.casefold() in self.elsewhere or not self.is_allowed(sight):
            return False
        if self.is_too_much(sight):
            return False
        # With nightlife asked for, the evenings are reserved for it.
        if sight.kind == "event":
            return is_asked_for or "nightlife" not in interests
        if "adults" in themes:
            return "nightlife" in interests
        if sight.kind in ("buy", "drink"):
            return is_asked_for or (sight.kind == "buy" and "street food" in themes)
        if any(self.seen[f"one {kind}"] >= MOST_OF_A_KIND for kind in self._kinds(sight)):
            return False
        is_everyday = "junction" in themes or "pastime" in tastes.nature(sight)
        return not is_everyday or is_asked_for or sight.fame >= WELL_KNOWN

    def appeal(self, sight: Sight) -> float:
        is_mentioned = any(sight.name in article.text for article in self.findings.articles)
        return (
            sight.fame
            + (0, 0.7, 1)[self.liking(sight)]
            + 0.3 * (sight.name in self.findings.favourites)
            + 0.15 * is_mentioned
            + (sight.name in self.earlier)
            + 0.6 * (self.wishes.has_children and "children" in tastes.themes(sight))
            + 0.3 * (self.wishes.request.step_free and "level" in tastes.themes(sight))
            - 0.15 * (tastes.spot(sight) is None)
            - 0.2 * (self.wishes.request.meal_style == "cheap" and is_paid(sight))
        )

    def liking(self, sight: Sight) -> int:
        """1 if it suits an interest, and 2 if it is also of the very kind that was named."""
        request = self.wishes.request
        if not tastes.suits(sight, request.interests):
            return 0
        return 1 + any(mentions(sight.name, kind) for kind in request.liked_kinds)

    def worth(self, sight: Sight) -> float:
        """When something has to go, the least goes first: so a sight for an interest goes last."""
        top = tastes.best_known(each for each in self.listed if each.name in self.earlier)
        return self.appeal(sight) + 2 * self.liking(sight) + 1.5 * (sight is top)

    def appeal_on(self, sight: Sight, day: dt.date) -> float:
        """Less for rain, and for a kind of sight that the trip has had much of."""
        forecast = (
            w for w in self.findings.weather.get(self.place.name, ()) if w.date == day and w.is_forecast
        )
        is_wet = any((w.rain_mm or 0) >= WET_MM for w in forecast) and tastes.nature(sight) & tastes.OUTDOORS
        unasked = tastes.nature(sight).difference(self.wishes.request.interests)
        repeats = max((self.seen[kind] for kind in unasked), default=0)
        again = sum(self.seen[f"one {kind}"] for kind in self._kinds(sight))
        return self.appeal(sight) - 0.5 * bool(is_wet) - min(0.25, 0.06 * repeats) - again

    def slot(self, sight: Sight, frame: Frame) -> Slot | None:
        """None if it cannot be visited that day."""
        slot = self._at_any_hour(sight, frame)
        if slot is None or sight.name in self.pins or not self.wishes.request.day_ends:
            return slot
        hours = within(slot.hours, (0, self.last_minute), slot.minutes)
        return replace(slot, hours=hours) if hours else None

    def as_it_was(self, sight: Sight, frame: Frame, start: int) -> Slot | None:
        """A visit may keep an hour that we would not choose, if it is open then."""
        slot, hours = self.slot(sight, frame), tastes.open_hours(sight.hours, frame.day)
        end = start + tastes.visit_minutes(sight)
        if slot and any(opens <= start and end <= closes for opens, closes in slot.hours):
            return replace(slot, start=start)
        pin = self.pins.get(sight.name)
        is_open = hours is None or any(opens <= start and end <= closes for opens, closes in hours)
        if not pin and end > self.last_minute:
            return slot
        if is_open and sight.kind != "event" and not (pin and pin.hours):
            return Slot(end - start, ((start, end),), sight, start=start)
        return slot or (Slot(end - start, ((start, end),), sight, start=start) if is_open and pin else None)

    def _at_any_hour(self, sight: Sight, frame: Frame) -> Slot | None:
        length, hours = tastes.visit_minutes(sight), tastes.open_hours(sight.hours, frame.day)
        pin = self.pins.get(sight.name)
        if sight.kind == "event":
            if not tastes.is_on(sight, frame.day):
                return None
            if (start := tastes.start_minute(sight)) is not None:
                is_first_day = sight.starts and sight.starts.date() == frame.day
                return Slot(length, ((start, start + length),), sight) if is_first_day else None
        themes = tastes.themes(sight)
        is_bar = sight.kind == "drink" and ("coffee" not in themes or "nightlife" in themes)
        is_nightly = is_bar or "adults" in themes or (sight.kind == "do" and "evening" in themes)
        is_nightly |= hours is None and mentions(sight.hours_text or "", "nights")
        if pin and pin.hours:
            after, before = (
                clock(t.hour, t.minute)
                for t in (pin.hours.after or dt.time(8), pin.hours.before or dt.time(23))
            )
            asked = within(
                ((clock(8), clock(23)),) if hours is None else hours, (after, before + length), length
            )
            return Slot(length, asked, sight) if asked else None
        known = ((EVENING if is_nightly else LIKELY_OPEN),) if hours is None else hours
        if not is_nightly and (by_day := within(known, DAYTIME, length)):
            return Slot(length, by_day, sight)
        by_night = within(known, EVENING, length)
        is_asked_for = tastes.suits(sight, self.wishes.request.interests) and not frame.is_tiring
        return Slot(length, by_night, sight) if by_night and (is_asked_for or pin) else None


def is_paid(sight: Sight) -> bool:
    return bool(sight.price and sight.price.amount)


def _lists_a_fee(sight: Sight) -> bool:
    return is_paid(sight) or (sight.price is None and any(map(str.isdigit, sight.price_text or "")))


def spared_of(
    listed: Sequence[Sight], earlier: Sequence[Item], now: TripRequest, before: TripRequest
) -> set[str]:
    """Of the kinds to have fewer of, the best known half stays, and one on any day that has nothing else."""
    alike = [
        sight for sight in listed if sight.kind != "eat" and tastes.nature(sight).intersection(now.fewer)
    ]
    names = [sight.name for sight in sorted(alike, key=lambda sight: -sight.fame)]
    days = {item.title: item.start.date() for item in earlier if item.kind != "meal"}
    planned = [name for name in names if name in days]
    if not earlier or set(now.fewer) <= set(before.fewer):
        return set(planned if earlier else names[:1])
    half = len(planned) // 2
    filled = {day for name, day in days.items() if name not in planned[half:]}
    alone = {days[name]: name for name in reversed(planned) if days[name] not in filled}
    return {*planned[:half], *alone.values()}


def _share_a_ticket(a: Sight, b: Sight) -> bool:
    return any(
        other.name in each.summary and _TICKET.search(each.summary) for each, other in ((a, b), (b, a))
    )


def drawback(slot: Slot, slots: Sequence[Slot], frame: Frame) -> float:
    """A sight's penalty: how far it is from the rest of the day, and how much it repeats it, less for a shared ticket."""
    assert slot.sight
    visits = [(other, other.sight) for other in slots if other.sight and not other.meal]
    alike = [tastes.nature(slot.sight) & tastes.nature(sight) - {"children"} for _, sight in visits]
    sameness = sum(2 if "hiking" in shared else 0.2 for shared in alike if shared)
    sameness += 2 * sum(slot.sight.kind == sight.kind == "drink" for _, sight in visits)
    sameness -= any(_share_a_ticket(slot.sight, sight) for _, sight in visits)
    points = [other.point for other, _ in visits if other.point]
    if slot.point is None:
        return sameness
    if not points:  # a whole day's first choice may be anywhere
        return sameness + min(1, km_between(frame.base, slot.point) * (0.005 if frame.is_whole else 0.08))
    return sameness + 0.15 * min(km_between(point, slot.point) for point in points)
