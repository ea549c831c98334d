"""Turns a request's date phrases and stated length into its first and last day."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from backend.domain import flexible_dates
from backend.domain.request import BOOKINGS, JOURNEYS, Category, Flexible
from backend.language.dates.days import spoken
from backend.language.dates.phrases import DatePhrase
from backend.language.grammar import Match
from backend.language.request.draft import Draft, quoted
from backend.language.request.flexible import NO_FLEXIBILITY, Flexibility, over_period
from backend.language.request.stated_dates import DAYS_IN, LONGEST_STAY_NIGHTS, Length, StatedDates, fault_in

# A date this far off has only just gone by, so say which year it was taken in.
_JUST_MISSED = timedelta(305)
_OUTINGS = ("event", "restaurant")
_QUESTIONS: dict[Category | None, tuple[str, str]] = {
    "hotel": ("What day do you check in?", "What day do you check out?"),
    "car": ("What day do you pick the car up?", "What day do you bring the car back?"),
}
_JOURNEY_QUESTIONS = "What day do you leave?", "What day do you come back?"


@dataclass
class Schedule:
    start: date | None = None
    end: date | None = None
    days: int | None = None
    flexible: Flexible | None = None


def find_lengths(draft: Draft) -> list[Length]:
    return [_length(match) for match in draft.take("duration")]


def one_length(lengths: list[Length]) -> Length | None:
    """How long the stay is. Of "3 nights 4 days", the nights; otherwise the last said."""
    if len(lengths) > 1 and lengths[-2].in_nights and lengths[-1].count == lengths[-2].count + 1:
        return lengths[-2]
    return lengths[-1] if lengths else None


def _length(match: Match) -> Length:
    unit = match.value("unit") or "day"
    count = match.whole("count", 1) * DAYS_IN[unit] + ("and_a_half" in match) * (DAYS_IN[unit] // 2)
    return Length(count, "nights" in match, match.typed, match.start, match.end)


def settle_schedule(
    draft: Draft,
    phrases: list[DatePhrase],
    length: Length | None,
    category: Category | None,
    way: str | None,
    flexibility: Flexibility = NO_FLEXIBILITY,
) -> Schedule:
    """`way` is "single" or "return" where a journey says which."""
    if weekend := _weekend_of_a_period(draft, phrases):
        phrases = [phrase for phrase in phrases if phrase is not weekend]
        is_long = "long" in weekend.text.lower()
        if category in BOOKINGS:
            flexibility = replace(flexibility, kind="weekend", is_long=is_long)
        elif category == "trip":
            length = length or Length(2 + is_long, False, weekend.text, weekend.start, weekend.end)
        else:
            draft.cannot_check(weekend.text)
    if any(
        phrase.grain in ("day", "range") and draft.leg_before(phrase.start) != "end" for phrase in phrases
    ):
        # "A girls' weekend, 8-10 October" is on those days, and not on the coming weekend.
        phrases = [phrase for phrase in phrases if phrase.grain != "weekend" or not _is_unsaid(draft, phrase)]
    length = None if category in _OUTINGS else length
    stated = StatedDates(draft, category, way == "single" or category in _OUTINGS, length)
    for phrase in phrases:
        stated.add(phrase)
    if stated.is_vague and category != "trip" and (day := draft.take_lone_number("date")):
        stated.add_day_of_month(day)
    if category in BOOKINGS and (open_dated := _open_dated(draft, phrases, stated, way, flexibility)):
        return open_dated
    schedule = Schedule(*stated.days)
    _report(draft, stated, schedule)
    if stated.is_backwards:
        return schedule
    if stated.is_vague and schedule.start and schedule.end and schedule.start < draft.today <= schedule.end:
        schedule.start = draft.today
    if length:
        _apply_length(draft, schedule, stated, length)
    if category == "trip":
        if schedule.start and schedule.end and not stated.is_vague:
            schedule.days = (schedule.end - schedule.start).days + 1
    elif category in BOOKINGS:
        _complete_booking(draft, schedule, stated, way)
    elif schedule.end == schedule.start:
        schedule.end = None
    return schedule


def _weekend_of_a_period(draft: Draft, phrases: list[DatePhrase]) -> DatePhrase | None:
    """In "the weekend in Rome in April", the weekend is one of April's and not the coming one."""
    periods = [phrase for phrase in phrases if phrase.grain == "period"]
    for phrase in phrases:
        is_unsaid = phrase.grain == "weekend" and _is_unsaid(draft, phrase)
        if is_unsaid and periods and not any(period.holds(phrase) for period in periods):
            return phrase
    return None


def _is_unsaid(draft: Draft, weekend: DatePhrase) -> bool:
    """Whether its words leave open which weekend it is."""
    said = {draft.sentence.word(at) for at in range(weekend.start, weekend.end)}
    return said <= {"the", "long", "weekend", "week", "end"}


def _open_dated(
    draft: Draft, phrases: list[DatePhrase], stated: StatedDates, way: str | None, flexibility: Flexibility
) -> Schedule | None:
    """ "Any weekend in March", "5 nights in May". A bare "in March" more likely lacks its day, which is asked for."""
    phrase, length = stated.first, stated.length
    if not (phrase and phrase.first and phrase.last and phrase is stated.last and (flexibility or length)):
        return None
    has_own_end = len(phrases) > 1 and any(draft.leg_before(each.start) == "end" for each in phrases)
    is_bookable = length is None or 0 < length.count <= LONGEST_STAY_NIGHTS
    if has_own_end or not is_bookable or not flexibility.bounds(phrase, length) or phrase.last < draft.today:
        return None
    nights = length.count if length and way != "single" else None
    flexible = over_period(draft, flexibility, (phrase.first, phrase.last), nights, stated.category, way)
    if fault := flexible_dates.fault_in(flexible):
        draft.faults.append(fault)
        return Schedule(phrase.first, phrase.last)
    first = flexible.combinations()[0]
    return Schedule(first.start_date, first.end_date, flexible=flexible)


def _span(draft: Draft, start: date, end: date) -> str:
    return f"{spoken(start, draft.today)} to {spoken(end, draft.today)}"


def _report(draft: Draft, stated: StatedDates, schedule: Schedule) -> None:
    for phrase in dict.fromkeys(filter(None, (stated.first, stated.last))):
        # A note such as "read as today" is void once the end has been moved past the start.
        if phrase is stated.first or schedule.end == phrase.last:
            draft.assumptions += phrase.notes
        if fault := fault_in(phrase, draft.today):
            draft.faults.append(fault)
    first_day = stated.first.first if stated.first and not stated.is_vague else None
    if stated.first and first_day and _JUST_MISSED < first_day - draft.today <= timedelta(366):
        draft.assume(f"{stated.first.text} is in {first_day.year}")
    if stated.is_backwards and schedule.start and schedule.end:
        first, last = spoken(schedule.start, draft.today), spoken(schedule.end, draft.today)
        _, end_question = _QUESTIONS.get(stated.category, _JOURNEY_QUESTIONS)
        draft.faults.append(f"That starts on {first} and ends on {last}. {end_question}")


def _apply_length(draft: Draft, schedule: Schedule, stated: StatedDates, length: Length) -> None:
    # A trip's days include its last; a stay's or a rental's do not.
    is_trip = stated.category == "trip"
    days = length.count + (is_trip and length.in_nights)
    nights = timedelta(days - is_trip)
    if length.count == 0:
        draft.faults.append(f'"{length.text}" is no time at all. How long is it for?')
    elif stated.is_vague or not (schedule.start or schedule.end):
        schedule.days = days
    elif schedule.start and schedule.end and stated.last and stated.last.grain != "weekend":
        is_later_answer = length.at > stated.last.start and draft.is_answer(length.at, length.at)
        if length.fits(schedule.start, schedule.end) or (stated.end_was_corrected and not is_later_answer):
            return
        if is_later_answer:
            schedule.end = schedule.start + nights
            draft.assume(f"{length.text}, not the earlier end date")
        else:
            dates = _span(draft, schedule.start, schedule.end)
            draft.faults.append(f'{dates} does not fit "{length.text}". What is the last day?')
    elif schedule.start:
        schedule.end = schedule.start + nights
        if stated.category == "hotel" and not length.in_nights:
            draft.assume(f"{length.count} night{'s' if length.count > 1 else ''}")
    elif schedule.end and stated.first is None and schedule.end - nights >= draft.today:
        schedule.start = schedule.end - nights


def _complete_booking(draft: Draft, schedule: Schedule, stated: StatedDates, way: str | None) -> None:
    """A fare, a room or a car needs exact days."""
    start_question, end_question = _QUESTIONS.get(stated.category, _JOURNEY_QUESTIONS)
    if stated.first and stated.is_vague:
        said = quoted(stated.first.text)
        draft.gaps.append(
            f'"{said}" is more than one day. {start_question} Or say "any day" to compare them all.'
        )
        return
    if stated.first is None or schedule.start is None:
        draft.gaps.append(start_question)
        return
    if stated.last and stated.last.grain == "period":
        draft.gaps.append(end_question)
    elif stated.first.grain == "weekend" and way == "single":
        schedule.end = None
        draft.assume(f"leaving {spoken(schedule.start, draft.today)}")
    elif stated.last and stated.last.grain == "weekend" and schedule.end:
        if schedule.end == schedule.start and stated.category not in JOURNEYS:
            schedule.end += timedelta(1)  # only Sunday is left of it
        draft.assume(_span(draft, schedule.start, schedule.end))
    if stated.category in JOURNEYS:
        _check_way(draft, schedule, way)
    elif schedule.end is None:
        schedule.end = schedule.start + timedelta(1)
        draft.assume("1 night" if stated.category == "hotel" else "1 day")
    elif stated.category == "hotel" and _names_its_nights(draft, stated):
        schedule.end += timedelta(1)
        draft.assume(_span(draft, schedule.start, schedule.end))
    elif (nights := (schedule.end - schedule.start).days) > LONGEST_STAY_NIGHTS:
        draft.faults.append(f"That is {nights} nights, too long to book at once. {end_question}")


def _names_its_nights(draft: Draft, stated: StatedDates) -> bool:
    """ "Friday and Saturday night" ends on Sunday. Claims the word."""
    sentence, (start, end), last = draft.sentence, stated.days, stated.last
    if not (start and last) or end != start + timedelta(1) or stated.length:
        return False
    is_listed = any(sentence.word(at) in ("and", "+", "/") for at in range(last.start - 1, last.end))
    if is_listed and sentence.word(last.end) in ("night", "nights"):
        sentence.claim(last.end, last.end + 1, "date")
        return True
    return False


def _check_way(draft: Draft, schedule: Schedule, way: str | None) -> None:
    if schedule.end is None and way == "return" and draft.says("day_return"):
        schedule.end = schedule.start
    elif schedule.end is None and way == "return":
        draft.gaps.append(_JOURNEY_QUESTIONS[1])
    elif schedule.end is None and way is None:
        draft.assume("one way")
    elif schedule.end and way == "single":
        draft.faults.append(
            'That is one way, but has two dates. What day do you leave, or is it a "round trip"?'
        )
