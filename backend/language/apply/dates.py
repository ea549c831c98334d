"""Works out a request's days from what is said of them, and from the days that it had."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from backend.domain import flexible_dates, words
from backend.domain.request import BOOKINGS, JOURNEYS, AirRequest, Flexible, Request
from backend.language.apply.form import Form
from backend.language.apply.places import km_apart
from backend.language.claims import Claim
from backend.language.dates.days import add_months, spoken
from backend.language.dates.phrases import DatePhrase
from backend.language.values import DAYS_IN, Flexibility, Length, Step

FIELDS = ("dates", "start_date", "end_date", "length", "way", "flexibility", "flexible", "arrival_date")
FURTHEST = timedelta(3660)
DAY = timedelta(1)
THURSDAY, FRIDAY, SATURDAY, SUNDAY = 3, 4, 5, 6
_OUTINGS = ("event", "restaurant")
_QUESTIONS: dict[str | None, tuple[str, str]] = {
    "hotel": ("What day do you check in?", "What day do you check out?"),
    "car": ("What day do you pick the car up?", "What day do you bring the car back?"),
}
_NO_LAST_DAY = 'This search has no last day to move. Give one, as in "back on Sunday".'
_TWO_DATES = 'That is one way, but has two dates. What day do you leave, or is it a "round trip"?'
_NO_PERIOD = 'Say within what time, as in "any day next week" or "any weekend in March".'
# A date this far off has only just gone by, so say which year it was taken in.
_JUST_MISSED = timedelta(305)
_LONGEST_WEEKEND_NIGHTS = 4
# Generous on purpose: the day is moved only where no timetable could meet the deadline.
_FIRST_DEPARTURE, _KM_AN_HOUR, _TAXI_AND_CLIMB = time(4), 850, timedelta(minutes=30)


def questions_of(category: str | None) -> tuple[str, str]:
    """For the first day, and for the last."""
    return _QUESTIONS.get(category, ("What day do you leave?", "What day do you come back?"))


def apply_dates(form: Form, claims: Sequence[Claim]) -> None:
    old = form.request
    schedule = _Schedule(form, claims)
    for claim in claims:
        if claim.field in ("dates", "start_date", "end_date"):
            schedule.take(claim)
    schedule.finish()
    if isinstance(form.request, AirRequest) and isinstance(old, AirRequest):
        _settle_arrival(form, old, [claim for claim in claims if claim.field == "arrival_date"])
    else:
        form.unused += [claim for claim in claims if claim.field == "arrival_date" and claim.value]


class _Schedule:
    """A request's days while they are being changed."""

    def __init__(self, form: Form, claims: Sequence[Claim]) -> None:
        old, self.form, self.today = form.request, form, form.situation.today
        self.category, self.anchor = old.category, old.start_date
        self.start, self.end, self.period = old.start_date, old.end_date, None
        self.nights = old.nights if old.end_date else None
        self.flexibility: Flexibility | None = None
        self.slack = old.flexible.give_or_take if old.flexible else None
        if old.flexible and not self.slack:
            self.start, self.end, self.period = None, None, (old.flexible.earliest, old.flexible.last_day)
            self.nights = old.flexible.nights
            self.flexibility = Flexibility("day", weekdays=old.flexible.weekdays)
        if old.days is not None and not self.start:
            self.nights = old.days - (old.category == "trip")
        self.way = next((claim.value for claim in reversed(claims) if claim.field == "way"), None)
        self.length = next((claim for claim in claims if claim.field == "length"), None)
        self.has_own_end = False
        self.said: Claim | None = None
        for claim in (each for each in claims if each.field in ("flexibility", "flexible")):
            self._loosen(claim)

    def _loosen(self, claim: Claim) -> None:
        self.form.stated.add("flexible")
        if claim.op == "drop":
            self.start, self.end = self.form.request.start_date, self.form.request.end_date
            self.slack = self.period = None
        elif claim.value.slack is not None:
            self.slack = min(claim.value.slack, FURTHEST.days)
            if claim.value.kind == "loose":
                self.form.note("flexible", f"give or take {self.slack} days")
        elif self.said is None or self.said.value.kind in ("time", "day"):
            self.said, self.flexibility = claim, claim.value

    def take(self, claim: Claim) -> None:
        self.form.stated.add("end_date" if claim.field == "end_date" else "start_date")
        if claim.op == "drop":
            self.way = "single" if self.category in JOURNEYS else self.way
        elif isinstance(claim.value, Step):
            self._move(claim, claim.value)
        elif claim.op != "set":
            self.form.unused.append(claim)
        elif self._is_real(claim, claim.value):
            (self._end_on if claim.field == "end_date" else self._start_on)(claim, claim.value)

    def _is_real(self, claim: Claim, phrase: DatePhrase) -> bool:
        name, first = "end_date" if claim.field == "end_date" else "start_date", phrase.first
        if first is None or phrase.last is None:
            fault = "is not in the calendar"
        elif phrase.grain == "open" or (phrase.grain == "period" and name == "end_date"):
            question = questions_of(self.category)[name == "end_date"]
            self.form.ask(name, f'"{claim.quote}" leaves the day open. {question}')
            self.form.stated.discard(name)
            return False
        elif (phrase.last if phrase.grain == "period" else first) < self.today:
            fault = "is in the past"
        elif phrase.day and phrase.day.weekday not in (None, first.weekday()):
            fault = f"does not agree with the calendar, which has {spoken(first, self.today)}"
        else:
            return True
        wanted = "dates" if phrase.grain == "range" else "date"
        self.form.refuse(name, f'"{phrase.text[:60]}" {fault}. What {wanted} do you mean?')
        return first is not None and phrase.last is not None

    def _start_on(self, claim: Claim, phrase: DatePhrase) -> None:
        assert phrase.first and phrase.last
        first, last = phrase.first, phrase.last + DAY * phrase.includes_last_night
        for note in phrase.notes:
            self.form.note("start_date", note)
        if phrase.grain == "period" or self._is_to_choose_in(phrase):
            self.start, self.end, self.period = None, None, (first, last)
            return
        if _JUST_MISSED < first - self.today <= timedelta(366):
            self.form.note("start_date", f"{phrase.text} is in {first.year}")
        if self.anchor and "flexible" not in self.form.stated:
            self.slack = None
        is_one_way = self.way == "single" or (self.anchor and self.nights is None)
        if phrase.grain == "day":
            self.start = nearest(phrase, self.anchor, self.today) if self.anchor else first
            # A trip moves as a whole, unless only a weekday is named: "leave on Friday".
            may_stay = self.category != "trip" or (phrase.day and not (phrase.day.day or phrase.day.fixed))
            is_alone = may_stay and (claim.field == "start_date" or self.form.situation.asked)
            if not (is_alone and self.end and self.start < self.end):
                nights = None if self.category in _OUTINGS else self.nights
                self.end = None if nights is None else self.start + DAY * nights
        elif phrase.grain == "weekend" and self.category in JOURNEYS and is_one_way:
            self.start = first
            self.form.note("start_date", f"leaving {spoken(first, self.today)}")
        else:
            anchor = self.anchor if phrase.lacks_month else None
            moved = _in_month_of(anchor, first, self.today) if anchor else first
            self.start, self.end, self.has_own_end = moved, last + (moved - first), phrase.grain == "range"
            self.form.stated.add("end_date")
            if phrase.grain == "weekend" and self.category in BOOKINGS:
                if self.end == self.start and self.category not in JOURNEYS:  # only Sunday is left
                    self.end += DAY
                self.form.note("start_date", "" if self.length else self._span())
        self.period = None

    def _is_to_choose_in(self, phrase: DatePhrase) -> bool:
        """Whether a range is a time to choose in, and not the first and last day themselves."""
        if phrase.grain != "range" or not (phrase.first and phrase.last):
            return False
        kind, width = self.said.value.kind if self.said else "", (phrase.last - phrase.first).days
        is_roomy = self.length is not None and self.length.value.days < width
        if kind == "weekend" and width <= _LONGEST_WEEKEND_NIGHTS:
            return False
        if "between" in phrase.text.lower().split() or (self.said and self.said.end == phrase.start):
            return bool(kind) or is_roomy
        return kind not in ("", "time") or (bool(kind) and is_roomy)

    def _end_on(self, claim: Claim, phrase: DatePhrase) -> None:
        if self.period and self.category in BOOKINGS:
            self.form.ask("start_date", questions_of(self.category)[0])
            return
        following = phrase.day.following(self.start, self.today) if phrase.day and self.start else None
        self.end, self.has_own_end = following or phrase.last, True
        self.end = self.end and self.end + DAY * phrase.includes_last_night
        self.form.note("end_date", "; ".join(phrase.notes) if self.end == phrase.last else "")

    def _move(self, claim: Claim, step: Step) -> None:
        sign, is_end = claim.sign, claim.field == "end_date"
        if (origin := (self.end if is_end else None) or self.start or self.anchor) is None:
            self.form.refuse("start_date", 'This search has no date to move. Give one, as in "on Friday".')
            return
        if step.weekday is not None:
            move = sign * timedelta((step.weekday - origin.weekday()) * sign % 7 or 7)
        elif step.unit == "weekend":  # from Thursday on, a stay is taken to be for its weekend
            days = (SATURDAY - origin.weekday()) * sign % 7 if origin.weekday() < THURSDAY else 7
            move = sign * timedelta(days)
        elif step.unit == "month":
            move = add_months(origin, sign * min(step.count, 120)) - origin
        else:
            move = sign * min(FURTHEST, timedelta(step.count * DAYS_IN[step.unit]))
        if self.period and self.flexibility:
            weekdays = tuple(sorted((day + move.days) % 7 for day in self.flexibility.weekdays))
            self.period = self.period[0] + move, self.period[1] + move
            self.flexibility = Flexibility("day", weekdays=weekdays)
        elif is_end:
            self.end = origin + move
        else:
            self.start, self.end = origin + move, self.end and self.end + move * (claim.field == "dates")

    def _span(self) -> str:
        assert self.start and self.end
        return f"{spoken(self.start, self.today)} to {spoken(self.end, self.today)}"

    def _last(self, claim: Claim, length: Length) -> None:
        """A trip's days include its last; a stay's or a rental's do not."""
        self.form.stated |= {"length", "end_date"}
        nights = min(length.days, FURTHEST.days)
        had = (self.end - self.start).days if self.start and self.end else self.nights
        if claim.op in ("more", "less"):
            if had is None:
                self.form.refuse("length", _NO_LAST_DAY)
            else:
                self._last_for(had + nights * claim.sign)
        elif not nights:
            self.form.refuse("length", f'"{claim.quote}" is no time at all. How long is it for?')
        elif self.has_own_end and self.start and self.end:
            if had not in ((nights,) if length.in_nights else (nights, nights - 1)):
                misfit = f'{self._span()} does not fit "{claim.quote}".'
                self.form.refuse("end_date", f"{misfit} What is the last day?")
        else:
            self._last_for(nights - 1 if self.category == "trip" and not length.in_nights else nights)
            if self.category == "hotel" and not length.in_nights:
                self.form.note("length", words.count(nights, "night"))

    def _last_for(self, nights: int) -> None:
        self.nights = nights
        if self.start:
            self.end = self.start + DAY * nights
        elif self.end and self.end - DAY * nights >= self.today:
            self.start = self.end - DAY * nights

    def finish(self) -> None:
        form, flexible = self.form, None
        if self.length and self.category in _OUTINGS:
            form.unused.append(self.length)
        elif self.length:
            self._last(self.length, self.length.value)
        if self.way == "single":
            self._one_way()
        self._loosen_without_period()
        if self.period and self.category in BOOKINGS:
            flexible = self._over_period(self.period)
            if not flexible_dates.fault_in(flexible):
                self.start, self.end = dict(flexible.combinations()[0]).values()
        elif self.period:
            self.start, self.end = max(self.period[0], min(self.today, self.period[1])), self.period[1]
            flexible = None if self.category in _OUTINGS else Flexible(earliest=self.start, latest=self.end)
        elif self.start:
            self._complete(self.start)
        is_exact = self.start and self.end and not self.period
        nights = (self.end - self.start).days if self.start and self.end and is_exact else self.nights
        if nights is not None and self.category == "trip":
            nights += 1
        elif self.start and (is_exact or self.category):
            nights = None  # the dates say how long it is
        form.imply(start_date=self.start, end_date=self.end, days=nights, flexible=flexible)
        if self.slack and not self.period and self.category in BOOKINGS:
            form.imply(flexible=flexible_dates.around(form.request, self.slack, self.today))

    def _one_way(self) -> None:
        if self.has_own_end:
            self.form.refuse("start_date", _TWO_DATES)
        self.end = self.nights = None
        self.form.put(returns=None)
        self.form.stated |= {"way", "end_date", "length"}

    def _loosen_without_period(self) -> None:
        """ "A weekend" gives a trip its length, and "any time" lifts the hours. The rest need a time to choose in."""
        form, kind = self.form, self.said.value.kind if self.said else ""
        has_length = self.length or self.has_own_end
        if self.said and kind == "weekend" and self.category == "trip" and not has_length:
            self.nights, form.stated = 1 + self.said.value.is_long, form.stated | {"length"}
            if start := self.start:
                self.start, self.end, self.period = None, None, (start - DAY, start + 8 * DAY)
        elif kind == "time" and not self.period:
            form.put(**dict.fromkeys(form.fields.keys() & {"departs", "arrives", "returns", "at"}))
        elif kind and not self.period and self.anchor and "start_date" not in form.stated:
            form.refuse("start_date", _NO_PERIOD)
        elif self.said and self.period and self.category in _OUTINGS and kind not in ("time", "day"):
            form.unused.append(self.said)

    def _over_period(self, period: tuple[date, date]) -> Flexible:
        flexibility, nights, form = self.flexibility or Flexibility("day"), self.nights, self.form
        weekdays, is_stated = flexibility.weekdays, bool(form.stated & {"start_date", "flexible"})
        is_one_way = self.way == "single" or (self.anchor and nights is None and self.way != "return")
        if flexibility.kind == "weekend" and is_one_way:
            weekdays, nights = (SATURDAY, SUNDAY), None
        elif flexibility.kind == "weekend":
            nights = nights if self.length else 3 if flexibility.is_long else 1
            weekdays = (SATURDAY if nights == 1 else FRIDAY,)
            form.note("flexible", "a weekend is Saturday to Sunday" if nights == 1 else "")
        elif nights is None and is_stated and (self.category not in JOURNEYS or self.way == "return"):
            unit = "days" if self.category == "car" else "nights"
            form.ask("length", f"For how many {unit}? Or give the exact dates.")
        form.note("flexible", "" if self.flexibility else "any day then will do")
        return flexible_dates.within(*period, nights, weekdays, self.today)

    def _complete(self, start: date) -> None:
        """A fare, a room or a car needs exact days."""
        if self.end is None and self.category in ("hotel", "car"):
            self.end = start + DAY
            self.form.note("end_date", "1 night" if self.category == "hotel" else "1 day")
        elif self.end is None and self.way == "day_return":
            self.end = start
        elif self.end is None and self.way == "return":
            self.form.ask("end_date", questions_of(self.category)[1])
        elif self.end == start and self.category in (*_OUTINGS, None):
            self.end = None


def nearest(phrase: DatePhrase, start: date, today: date) -> date:
    """Beside a search for March, "the 12th" and "Saturday" are in March."""
    said, plain = phrase.day, phrase.first or start
    if said is None or said.fixed or said.month:
        return plain
    if said.days_on is not None:
        return plain if phrase.text.lower().startswith("in ") else start + DAY * said.days_on
    if said.day:
        return plain if said.weekday is not None else _in_month_of(start, plain, today)
    if said.is_next or "this" in phrase.text.lower():
        return plain
    near = start + timedelta((plain.weekday() - start.weekday() + 3) % 7 - 3)
    return near if near >= today else near + timedelta(7)


def _in_month_of(start: date, day: date, today: date) -> date:
    """That day of the month, as near to `start` as it can be."""
    months = (add_months(start.replace(day=1), n) + timedelta(day.day - 1) for n in (0, 1, -1))
    real = [each for each in months if each.day == day.day and each >= today]
    in_month = [each for each in real if each.month == start.month and (start - each).days < 20]
    return next(iter(in_month), None) or min(real, key=lambda each: abs(each - start), default=day)


def _settle_arrival(form: Form, old: AirRequest, claims: list[Claim]) -> None:
    """Settles which day a flight's arrival time speaks of."""
    day, phrase = form.request.start_date, next((claim.value for claim in claims if claim.op == "set"), None)
    if day is None or any(claim.op == "drop" for claim in claims):
        form.put(arrival_date=None)
        return
    today = form.situation.today
    lands = phrase and phrase.day and (day if phrase.first == day else phrase.day.following(day, today))
    if lands and DAY <= lands - day <= 2 * DAY:
        form.put(arrival_date=lands)
    elif lands and lands != day:
        form.unused += claims
    elif old.arrival_date and old.start_date and "arrives" not in form.stated:
        form.put(arrival_date=old.arrival_date + (day - old.start_date))
    elif (arrives := form.get("arrives")) and arrives.before is not None:
        _meet_deadline(form, day, arrives.before, is_day_to_land=bool(lands))


def _meet_deadline(form: Form, day: date, deadline: time, *, is_day_to_land: bool) -> None:
    today, earliest, by = form.situation.today, _earliest_landing(form.request, day), f"by {deadline:%H:%M}"
    late = earliest.date() - day + DAY * (earliest.time() > deadline)
    if late < DAY:
        form.put(arrival_date=None)
    elif is_day_to_land and day - late >= today:
        form.note("start_date", f"leaving {spoken(day - late, today)}, to land {by} on {spoken(day, today)}")
        form.put(start_date=day - late, arrival_date=day)
    else:
        form.note("arrives", f"landing {by} on {spoken(day + late, today)}, as no flight could sooner")
        form.put(arrival_date=day + late)


def _earliest_landing(request: Request, day: date) -> datetime:
    """On the destination's clock."""
    origin, end, departs = request.origin, request.destination, getattr(request, "departs", None)
    leaves = datetime.combine(day, (departs and departs.after) or _FIRST_DEPARTURE)
    if not (origin and end and origin.timezone and end.timezone):
        return leaves
    flown = timedelta(hours=km_apart(origin, end) / _KM_AN_HOUR) + _TAXI_AND_CLIMB
    lands = leaves.replace(tzinfo=ZoneInfo(origin.timezone)).astimezone(UTC) + flown
    return lands.astimezone(ZoneInfo(end.timezone))
