"""Turns a request's date phrases and stated length into its first and last day."""

from dataclasses import dataclass
from datetime import date, timedelta

from backend.market.request import Category
from backend.reading.dates import DatePhrase
from backend.reading.dates.days import spoken
from backend.reading.dates.grammar import Match
from backend.reading.request.draft import Draft, quoted

JOURNEYS = ("flight", "train", "bus")
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_LONGEST_STAY_NIGHTS = 90
_START_QUESTIONS = {"hotel": "What day do you check in?", "car": "What day do you pick the car up?"}
_END_QUESTIONS = {"hotel": "What day do you check out?", "car": "What day do you bring the car back?"}


@dataclass(frozen=True)
class Length:
    count: int
    in_nights: bool
    text: str
    at: int


@dataclass
class Schedule:
    start: date | None = None
    end: date | None = None
    days: int | None = None


@dataclass
class _Stated:
    """The phrases that stand for the start and the end, once later ones have replaced faulty ones."""

    first: DatePhrase | None = None
    last: DatePhrase | None = None

    def days(self, today: date) -> tuple[date | None, date | None]:
        start = self.first.first if self.first else None
        if self.last is None:
            return start, None
        return start, self.last.day.following(start, today) if start and self.last.day else self.last.last


def find_length(draft: Draft) -> Length | None:
    """How long the stay is. Of "3 nights 4 days", the nights; otherwise the last said."""
    lengths = [_length(match) for match in draft.take("duration")]
    if len(lengths) > 1 and lengths[-2].in_nights and lengths[-1].count == lengths[-2].count + 1:
        return lengths[-2]
    return lengths[-1] if lengths else None


def _length(match: Match) -> Length:
    unit = match.value("unit") or ("week" if "wk" in match.typed.lower() else "day")
    return Length(match.whole("count", 1) * _DAYS_IN[unit], "nights" in match, match.typed, match.start)


def settle_schedule(
    draft: Draft, phrases: list[DatePhrase], length: Length | None, category: Category | None, way: str | None
) -> Schedule:
    """`way` is "single" or "return" where a journey says which."""
    stated = _choose(draft, phrases, category, way, length)
    schedule = Schedule(*stated.days(draft.today))
    for phrase in dict.fromkeys(filter(None, (stated.first, stated.last))):
        draft.assumptions += phrase.notes
        if fault := _fault(phrase, draft.today):
            draft.faults.append(fault)
    if schedule.start and schedule.end and _is_backwards(schedule.start, schedule.end, category):
        first, last = spoken(schedule.start, draft.today), spoken(schedule.end, draft.today)
        question = _END_QUESTIONS.get(category or "", "What day do you come back?")
        draft.faults.append(f"That starts on {first} and ends on {last}. {question}")
        return schedule
    is_vague = stated.first is not None and stated.first.grain == "period"
    if is_vague and schedule.start and schedule.end and schedule.start < draft.today <= schedule.end:
        schedule.start = draft.today
    if length and category not in ("event", "restaurant"):
        _apply_length(draft, schedule, stated, length, category)
    if category == "trip":
        if schedule.start and schedule.end and not is_vague and not schedule.days:
            schedule.days = (schedule.end - schedule.start).days + 1
    elif category in (*JOURNEYS, "hotel", "car"):
        _complete_booking(draft, schedule, stated, category or "", way)
    elif schedule.end == schedule.start:
        schedule.end = None
    return schedule


def _choose(
    draft: Draft, phrases: list[DatePhrase], category: Category | None, way: str | None, length: Length | None
) -> _Stated:
    stated, today = _Stated(), draft.today
    has_one_day = way == "single" or category in ("event", "restaurant")
    for phrase in phrases:
        start, end = stated.days(today)
        first, last = stated.first, stated.last
        start_fails = first is None or first.grain == "period" or bool(_fault(first, today))
        end_fails = last is not None and (
            bool(_fault(last, today))
            or bool(
                start
                and end
                and (_is_backwards(start, end, category) or _differs(length, start, end, category))
            )
        )
        leg = draft.leg_before(phrase.start)
        if category == "hotel" and leg == "start" and not start_fails and last is None:
            leg = "end"  # "arriving Monday, leaving Friday"
        is_answer = draft.is_answer(phrase.start, phrase.end)
        if not start_fails and draft.sentence.word(phrase.start - 1) == "or":
            draft.cannot_check(f"or {phrase.text}")
        elif phrase.grain != "day":
            if first and leg == "end" and not start_fails:
                stated.last = phrase
            elif start_fails or end_fails or (is_answer and phrase.grain != "period"):
                stated = _Stated(phrase, phrase)
        elif leg == "end":
            stated.last = phrase if last is None or last is first or end_fails or is_answer else last
        elif start_fails:
            keeps_end = last is not first or (last and last.grain == "range" and last.last and not last.first)
            stated = _Stated(phrase, last if keeps_end else None)
        elif leg == "start" and (is_answer or end_fails):
            stated.first = phrase
        elif has_one_day and is_answer:
            stated = _Stated(phrase)
        elif end_fails or (last is None and phrase.first != start and leg != "arrive"):
            stated.last = phrase
        elif phrase.first not in (start, end):
            draft.cannot_check(phrase.text)
    if stated.last and stated.last is not stated.first and stated.last.first is None and stated.last.last:
        # Only the end of that range was sound, and its start has since been replaced.
        stated.last = DatePhrase(0, 0, stated.last.text, "day", stated.last.last, stated.last.last)
    elif (
        stated.first
        and stated.first is not stated.last
        and stated.first.grain == "range"
        and stated.first.first
    ):
        stated.first = DatePhrase(0, 0, stated.first.text, "day", stated.first.first, stated.first.first)
    return stated


def _fault(phrase: DatePhrase, today: date) -> str | None:
    text = quoted(phrase.text)
    if phrase.first is None or phrase.last is None:
        return f'"{text}" is not in the calendar. What {"dates" if phrase.grain == "range" else "date"} do you mean?'
    if (phrase.last if phrase.grain == "period" else phrase.first) < today:
        return f'"{text}" is in the past. What date do you mean?'
    if phrase.day and phrase.day.weekday not in (None, phrase.first.weekday()):
        return f'"{text}" does not agree with the calendar, which has {spoken(phrase.first, today)}. What date do you mean?'
    return None


def _is_backwards(start: date, end: date, category: Category | None) -> bool:
    return end < start or (end == start and category == "hotel")


def _differs(length: Length | None, start: date, end: date, category: Category | None) -> bool:
    """Whether a stated length contradicts the dates. "3 days" may or may not count the last."""
    if length is None or category in ("event", "restaurant"):
        return False
    return length.count - (end - start).days not in ((0,) if length.in_nights else (0, 1))


def _apply_length(
    draft: Draft, schedule: Schedule, stated: _Stated, length: Length, category: Category | None
) -> None:
    if length.count == 0:
        draft.faults.append(f'"{length.text}" is no time at all. How long is it for?')
        return
    is_trip = category == "trip"
    days = length.count + (is_trip and length.in_nights)
    nights = timedelta(days - is_trip)
    first, last = stated.first, stated.last
    if first and first.grain == "period":
        schedule.days = days
    elif schedule.start and schedule.end and last and last.grain != "weekend" and length.at < last.start:
        _check_length(draft, schedule.start, schedule.end, length, category)
    elif schedule.start and schedule.end and last and last.grain != "weekend":
        if draft.is_answer(length.at, length.at) or draft.sentence.word(length.at - 1) == ",":
            if _differs(length, schedule.start, schedule.end, category):
                schedule.end = schedule.start + nights
                draft.assume(f"{length.text}, not the earlier end date")
        else:
            _check_length(draft, schedule.start, schedule.end, length, category)
    elif schedule.start:
        schedule.end = schedule.start + nights
    elif schedule.end and first is None:
        schedule.start = schedule.end - nights
    else:
        schedule.days = days
    if category == "hotel" and not length.in_nights and last is None:
        draft.assume(f"{length.count} night{'s' * (length.count > 1)}")


def _check_length(draft: Draft, start: date, end: date, length: Length, category: Category | None) -> None:
    if _differs(length, start, end, category):
        dates = f"{spoken(start, draft.today)} to {spoken(end, draft.today)}"
        draft.faults.append(f'{dates} does not fit "{length.text}". What is the last day?')


def _complete_booking(
    draft: Draft, schedule: Schedule, stated: _Stated, category: str, way: str | None
) -> None:
    """A fare, a room or a car needs exact days."""
    start_question = _START_QUESTIONS.get(category, "What day do you leave?")
    if stated.first and stated.first.grain == "period":
        draft.gaps.append(f'"{quoted(stated.first.text)}" is more than one day. {start_question}')
        return
    if schedule.start is None:
        draft.gaps.append(start_question)
        return
    if stated.last and stated.last.grain == "period":
        draft.gaps.append(_END_QUESTIONS.get(category, "What day do you come back?"))
    elif stated.first and stated.first.grain == "weekend" and way == "single":
        schedule.end = None
        draft.assume(f"leaving {spoken(schedule.start, draft.today)}")
    elif stated.last and stated.last.grain == "weekend" and schedule.end:
        draft.assume(f"{spoken(schedule.start, draft.today)} to {spoken(schedule.end, draft.today)}")
    if category not in JOURNEYS:
        if schedule.end is None:
            schedule.end = schedule.start + timedelta(1)
            draft.assume("1 night" if category == "hotel" else "1 day")
        elif (nights := (schedule.end - schedule.start).days) > _LONGEST_STAY_NIGHTS:
            draft.faults.append(
                f"That is {nights} nights, too long to book at once. {_END_QUESTIONS[category]}"
            )
    elif schedule.end is None and way == "return":
        draft.gaps.append("What day do you come back?")
    elif schedule.end is None and way is None:
        draft.assume("one way")
    elif schedule.end and way == "single":
        draft.faults.append(
            'That is one way, but has two dates. What day do you leave, or is it a "round trip"?'
        )
