"""Chooses each journey of a route: within the user's wishes, by day, and weighing the fare against the hours."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from backend.domain import words
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import Style, Window
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.clocks import clock, each_day, is_overnight, minute_of, minutes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import span_of
from backend.trip.itinerary.passages import VERBS, Passage, Way, guessed, ways_for
from backend.trip.itinerary.route import WORTH_SAVING_MINUTES, Hop, Route, first_night
from backend.trip.itinerary.wishes import Wishes

HOUR_WORTH = {"cheap": Decimal("0.03"), "value": Decimal("0.25"), "comfort": Decimal("0.6")}
"""What an hour is worth, as a share of a day's food at home."""
EARLIEST_START = clock(5)
ALIKE_MINUTES = (60, 120, 210)
"""How near to its old hour a journey on a new date is looked for, in turn."""
LATE_ARRIVAL, LITTLE_MORE = clock(21), Decimal("1.3")
"""Those who need ease pay up to that many times the fare to be in by then."""
DAWN, EASY_START, MUCH_THE_SAME = clock(7), clock(8), Decimal("1.15")
"""Anyone pays that much more not to check out before dawn is over, and those who need ease start later still."""
Kept = Collection[tuple[str, dt.datetime]]
"""The last plan's journeys, by title and departure."""


@dataclass(frozen=True)
class Travel:
    out: Passage | None
    transfers: tuple[Passage, ...]
    home: Passage | None

    @property
    def passages(self) -> list[Passage]:
        return [passage for passage in (self.out, *self.transfers, self.home) if passage]


def is_served(hop: Hop, wishes: Wishes, findings: Findings) -> bool:
    """Whether an offer with a fare would do for it."""
    priced = (way for way in ways_for(hop, wishes, findings) if way[0].offer and way[0].offer.total)
    return any(not any(is_too_early(each, wishes) for each in way) for way in priced)


def keeps_held(hop: Hop, wishes: Wishes, findings: Findings) -> bool:
    """Whether an offer has the hours that were asked for, and the flights that are to stay."""
    ways = [way for way in ways_for(hop, wishes, findings) if all(map(_is_surely_as_asked, way))]
    return any(_is_held(way) and (not hop.back_on or _is_easy(way)) for way in ways)


def at_usual_hours(hop: Hop, kept: Kept, span: int) -> Hop:
    """With the hours of the last plan's flights: the same on the same date, and otherwise within `span` minutes."""

    def usual(origin: Place, destination: Place, day: dt.date | None, asked: Window | None) -> Window | None:
        courses = tuple(f"{VERBS['plane']} {a} to {b} " for a in origin.codes for b in destination.codes)
        old = next((departs for title, departs in kept if title.startswith(courses)), None)
        if not (old and day) or (asked and not asked.holds(old.time())):
            return None
        minute, leeway = minute_of(old, old.date()), 0 if old.date() == day else span
        first, last = span_of(asked or Window())
        after, before = max(minute - leeway, first), min(minute + leeway, last, clock(23, 59))
        return (
            Window(after=dt.time(*divmod(after, 60)), before=dt.time(*divmod(before, 60)))
            if after <= before
            else None
        )

    there = None if hop.arrives else usual(hop.origin, hop.destination, hop.date, hop.departs)
    back = None if hop.lands_back else usual(hop.destination, hop.origin, hop.back_on, hop.returns)
    return replace(hop, usual=(there, back))


def keeps_usual(hop: Hop, wishes: Wishes, findings: Findings) -> bool:
    """Whether an offer leaves at the usual hours, if there are any."""
    ways = ways_for(hop, wishes, findings)
    return not any(hop.usual) or any(_leaves_within(way, hop.usual) for way in ways)


def _is_surely_as_asked(passage: Passage) -> bool:
    return passage.is_timed and passage.is_as_asked and not passage.hours_missed


def _is_held(way: Way) -> bool:
    return _leaves_within(way, way[0].hop.held)


def _leaves_within(way: Way, windows: Sequence[Window | None]) -> bool:
    pairs = zip(way, windows, strict=False)
    return all(hours is None or (each.is_timed and hours.holds(each.departs.time())) for each, hours in pairs)


def _is_easy(way: Way) -> bool:
    """Whether its new flight is nonstop and does not get in at dead of night."""
    new = (each for each, held in zip(way, way[0].hop.held, strict=False) if held is None)
    return all(each.title.endswith(words.stops(0)) and _night_penalty(each.gets_in) < 2 for each in new)


def is_too_early(passage: Passage, wishes: Wishes) -> bool:
    """Whether it sets off at night, or before the user's day starts, and they did not ask for that time."""
    earliest = wishes.morning - 60 if wishes.request.day_starts else EARLIEST_START
    is_asked_for = passage.hop.departs and passage.hop.departs.holds(passage.departs.time())
    day = passage.departs.date()
    return passage.is_timed and not is_asked_for and minute_of(passage.sets_off, day) < earliest


def best_first_night(route: Route, wishes: Wishes, findings: Findings, kept: Kept = ()) -> dt.date:
    """The first night of the best outbound journey, among those that leave every stop a night."""
    start, end = wishes.span
    if route.out is None:
        return route.bases[0].first_day
    latest = end - dt.timedelta(min(len(route.bases), wishes.days - 1))
    ways = [
        way for way in ways_for(route.out, wishes, findings) if first_night(way[0].gets_in, start) <= latest
    ]
    # With a budget, the cheapest must stay open to a repair.
    best = _best(ways, route, wishes, findings, "cheap" if wishes.limit else wishes.request.fare_style, kept)
    return first_night(best[0].gets_in, start) if best else route.bases[0].first_day


def choose_travel(route: Route, wishes: Wishes, findings: Findings, kept: Kept = ()) -> Travel:
    def chosen(hop: Hop, fits: Callable[[Passage], bool]) -> Way:
        ways = [way for way in ways_for(hop, wishes, findings) if fits(way[0])]
        return _best(ways, route, wishes, findings, wishes.request.fare_style, kept) or (
            guessed(hop, wishes),
        )

    out = home = None
    if route.out:
        night = route.bases[0].first_day
        out, *back = chosen(route.out, lambda each: first_night(each.gets_in, wishes.span[0]) == night)
        home = back[0] if back else None
    transfers = tuple(chosen(hop, _is_by_day)[0] for hop in route.transfers)
    if route.home and home is None:
        there = transfers[-1] if transfers else out
        home = chosen(route.home, lambda each: not there or each.sets_off > there.gets_in)[0]
    return Travel(out, transfers, home)


def _is_by_day(passage: Passage) -> bool:
    """Whether a transfer avoids the night, since each night between stops already has a room."""
    day = passage.hop.date
    return minute_of(passage.sets_off, day) >= EARLIEST_START and minute_of(passage.gets_in, day) <= clock(24)


def _narrowed(ways: Sequence[Way], wishes: Wishes, style: Style, kept: Kept) -> Sequence[Way]:
    """Each test in turn, unless no way passes it."""
    by_land = [way[0].gets_in - way[0].sets_off for way in ways if way[0].mode != "plane"]
    worth_flying = min(by_land, default=dt.timedelta.max) - minutes(WORTH_SAVING_MINUTES)
    nonstop, flights = words.stops(0), [title for title, _ in kept if title.startswith(VERBS["plane"])]
    was_nonstop = bool(flights) and all(title.endswith(nonstop) for title in flights)
    tests: tuple[Callable[[Way], bool], ...] = (
        lambda way: way[0].hop.by in (None, way[0].mode),
        lambda way: not any(each.hours_missed for each in way),
        lambda way: (
            way[0].is_as_asked and (way[-1].is_timed or not (way[0].hop.returns or way[0].hop.lands_back))
        ),
        _is_held,
        lambda way: (
            not any(
                minute_of(p.sets_off, p.departs.date()) < EARLIEST_START and is_too_early(p, wishes)
                for p in way
            )
        ),
        # An early start is better kept than exchanged for a night without a bed.
        lambda way: not any(is_too_early(each, wishes) or _is_a_new_red_eye(each, kept) for each in way),
        lambda way: all((each.title, each.departs) in kept for each in way),
        lambda way: not any(is_too_early(each, wishes) for each in way),
        lambda way: bool(kept) and all(_night_penalty(each.gets_in) < 2 for each in way),
        lambda way: (way[0].title, way[0].departs) in kept,
        lambda way: (way[-1].title, way[-1].departs) in kept,
        # On another date, a journey stays as like the last as it can.
        lambda way: (
            not was_nonstop or all(each.mode != "plane" or each.title.endswith(nonstop) for each in way)
        ),
        *(
            partial(_is_alike, kept, span, legs)
            for legs in (slice(2), slice(1), slice(1, 2))
            for span in ALIKE_MINUTES
        ),
        lambda way: (
            style == "cheap" or way[0].mode != "plane" or way[0].gets_in - way[0].sets_off <= worth_flying
        ),
    )
    for test in tests:
        ways = [way for way in ways if test(way)] or ways
    return ways


def _is_a_new_red_eye(passage: Passage, kept: Kept) -> bool:
    is_new = bool(kept) and all(title != passage.title for title, _ in kept)
    return is_new and is_overnight(passage.departs, passage.gets_in)


def _is_alike(kept: Kept, span: int, legs: slice, way: Way) -> bool:
    """Whether each of those legs goes as one of the last plan's did, within `span` minutes of its hour."""

    def course(title: str) -> str:
        return re.split(r" with | \(", title)[0]

    def minute(moment: dt.datetime) -> int:
        return minute_of(moment, moment.date())

    return all(
        any(
            course(each.title) == course(title) and abs(minute(each.departs) - minute(departs)) <= span
            for title, departs in kept
        )
        for each in way[legs]
    )


def _late_legs(way: Way) -> int:
    """How many run through the night or get in late."""
    return sum(
        is_overnight(each.departs, each.gets_in)
        or not EARLIEST_START <= minute_of(each.gets_in, each.gets_in.date()) <= LATE_ARRIVAL
        for each in way
    )


def _dawn_legs(way: Way, route: Route, until: int) -> int:
    """How many need a check-out before that minute, unasked."""
    return sum(
        each.hop != route.out
        and not each.hop.departs
        and minute_of(each.sets_off, each.departs.date()) < until
        for each in way
    )


def _best(
    ways: Sequence[Way], route: Route, wishes: Wishes, findings: Findings, style: Style, kept: Kept
) -> Way | None:
    def fare(way: Way) -> Decimal | None:
        total = (way[0].offer and way[0].offer.total) or way[0].estimate
        return total.amount if total and total.currency == wishes.request.currency else None

    fares = sorted(amount for amount in map(fare, ways) if amount is not None)
    food = Money(amount=allowance(wishes.request.country).food["value"], currency="USD")
    day = findings.converted(food, wishes.request.currency)
    hour = HOUR_WORTH[style] * (day.amount * wishes.request.heads if day else fares[0] / 4 if fares else 1)

    def burden(way: Way) -> Decimal:
        hours = sum(_hours_lost(passage, route, wishes) for passage in way)
        catches = len(way[0].offer.catches) if way[0].offer else 0
        # A timetable without a fare is taken to be dear, so it wins only by being much quicker.
        price = fare(way) or (fares[-1] if fares else 0)
        untimed = sum(not passage.is_timed for passage in way)
        return price + hour * Decimal(hours + 2 * catches + (2 if way[0].estimate else 4) * untimed)

    ways = _narrowed(ways, wishes, style, kept)
    best = min(ways, key=burden, default=None)
    if not (best and (paid := fare(best))):
        return best
    needs_ease = wishes.request.needs_ease
    most = max(paid * (LITTLE_MORE if needs_ease else MUCH_THE_SAME), paid + 2 * hour)
    timed = (way for way in ways if all(each.is_timed for each in way))
    near = [way for way in timed if (price := fare(way)) and price <= most]
    if needs_ease:
        return min(
            (best, *near), key=lambda way: (_late_legs(way), _dawn_legs(way, route, EASY_START), burden(way))
        )
    as_late = (way for way in near if _late_legs(way) <= _late_legs(best))
    return min((best, *as_late), key=lambda way: (_dawn_legs(way, route, DAWN), burden(way)))


def _hours_lost(passage: Passage, route: Route, wishes: Wishes) -> float:
    """The hours that a journey costs: those on the way, daylight lost at the destination, and a penalty for night hours."""
    (start, end), hop = wishes.span, passage.hop
    hours = (passage.gets_in - passage.sets_off) / dt.timedelta(hours=1)
    missed = 0
    if hop == route.out:
        missed = sum(_daylight_before(minute_of(passage.gets_in, day)) for day in each_day(start, end))
    elif route.home and hop.destination == route.home.destination:
        missed = 10 * 60 - _daylight_before(minute_of(passage.sets_off, end))
    at_night = sum(map(_night_penalty, (passage.sets_off, passage.gets_in)))
    # On a weekend, an afternoon is a quarter of the trip.
    return hours + missed / 60 * max(1, 6 / wishes.days) + at_night * (8 if wishes.is_careful else 5)


def _night_penalty(moment: dt.datetime) -> float:
    """The penalty for a night hour: greatest at 02:30, and zero from 06:00 to 23:00."""
    hours_from_worst = abs((moment.hour + moment.minute / 60 - 2.5 + 12) % 24 - 12)
    return max(0, 3.5 - hours_from_worst)


def _daylight_before(minute: int) -> int:
    return min(max(minute - clock(9), 0), 10 * 60)
