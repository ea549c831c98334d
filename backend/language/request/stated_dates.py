"""Decides which date phrase is the start and which the end. A later phrase replaces a faulty one."""

from dataclasses import dataclass, replace
from datetime import date

from backend.domain.request import Category
from backend.language.dates.days import Day, spoken
from backend.language.dates.phrases import DatePhrase
from backend.language.request.draft import Draft, quoted

LONGEST_STAY_NIGHTS = 90
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}


@dataclass(frozen=True)
class Length:
    count: int
    in_nights: bool
    text: str
    at: int
    end: int
    """Its tokens."""

    def fits(self, start: date, end: date) -> bool:
        """A count of days may or may not include the last."""
        return self.count - (end - start).days in ((0,) if self.in_nights else (0, 1))


@dataclass
class StatedDates:
    draft: Draft
    category: Category | None
    is_one_day: bool
    length: Length | None
    first: DatePhrase | None = None
    last: DatePhrase | None = None
    """The same phrase as `first` when one range gave both."""
    end_was_corrected: bool = False

    @property
    def days(self) -> tuple[date | None, date | None]:
        start = self.first.first if self.first else None
        if start and self.last and self.last.day:
            return start, self.last.day.following(start, self.draft.today)
        return start, self.last.last if self.last else None

    @property
    def is_vague(self) -> bool:
        return self.first is not None and self.first.grain == "period"

    @property
    def is_backwards(self) -> bool:
        start, end = self.days
        is_no_night = (
            end == start and self.category == "hotel" and self.last and self.last.grain in ("day", "range")
        )
        return bool(start and end and (end < start or is_no_night))

    @property
    def is_too_long(self) -> bool:
        start, end = self.days
        return bool(
            start and end and self.category in ("hotel", "car") and (end - start).days > LONGEST_STAY_NIGHTS
        )

    def add(self, phrase: DatePhrase) -> None:
        leg, is_answer = self.draft.leg_before(phrase.start), self.draft.is_answer(phrase.start, phrase.end)
        if leg == "end" and self.first is None and self.draft.says("day_return"):
            leg = ""
        has_start = (
            self.first is not None and not self.is_vague and not fault_in(self.first, self.draft.today)
        )
        if self.category == "hotel" and leg == "start" and has_start and self.last is None:
            leg = "end"  # "arriving Monday, leaving Friday"
        if has_start and self.draft.sentence.word(phrase.start - 1) == "or":
            self.draft.cannot_check(f"or {phrase.text}")
        elif has_start and self.draft.before("correction", phrase.start):
            self._correct(phrase)
        elif leg == "end" and (has_start or phrase.grain == "day"):
            if self.last in (None, self.first) or self._end_fails() or is_answer:
                self._set_end(phrase)
        elif phrase.grain != "day":
            if not has_start or self._end_fails() or (is_answer and phrase.grain != "period"):
                self.first = self.last = phrase
            elif self.first and not phrase.holds(self.first):
                self.draft.cannot_check(phrase.text)
        elif not has_start or (leg == "start" and (is_answer or self._end_fails())):
            self._set_start(phrase)
        elif self.is_one_day and is_answer:
            self.first, self.last = phrase, None
        elif self._end_fails() or (self.last is None and phrase.first != self.days[0] and leg != "arrive"):
            self._set_end(phrase)
        elif phrase.first not in self.days:
            self.draft.cannot_check(phrase.text)

    def add_day_of_month(self, day: int) -> None:
        """A bare "12" in answer to "what day in August?"."""
        self._set_start(DatePhrase(0, 0, str(day), "day", None, None, Day(day=day)))

    def _correct(self, phrase: DatePhrase) -> None:
        """The phrase replaces the one said last: "3 March, sorry, 4 March"."""
        if phrase.grain != "day":
            self.first = self.last = phrase
        elif self.last is None or self.last.grain == "weekend":
            self.first, self.last = phrase, None
        elif self.first and self.first.start > self.last.start:
            self._set_start(phrase)
        else:
            self._set_end(phrase)

    def _end_fails(self) -> bool:
        if self.last is None:
            return False
        start, end = self.days
        misfits = bool(start and end and self.length and not self.length.fits(start, end))
        return bool(fault_in(self.last, self.draft.today)) or self.is_backwards or self.is_too_long or misfits

    def _set_start(self, phrase: DatePhrase) -> None:
        old = self.first
        if old and old.first and self.is_vague and phrase.day and not phrase.day.month:
            # "In August", then "the 12th".
            day = phrase.day.first_from(max(old.first, self.draft.today))
            phrase = replace(phrase, first=day, last=day)
        if old and self.last is old:
            keeps_end = old.grain == "range" and old.last and old.last >= self.draft.today
            self.last = _only(old, old.last) if keeps_end else None
        self.first = phrase

    def _set_end(self, phrase: DatePhrase) -> None:
        self.end_was_corrected = self.last is not None
        if self.first and self.first is self.last and self.first.grain != "period":
            self.first = _only(self.first, self.first.first)
        self.last = phrase


def _only(phrase: DatePhrase, day: date | None) -> DatePhrase:
    """One end of a range whose other end has been replaced."""
    return replace(phrase, grain="day", first=day, last=day)


def fault_in(phrase: DatePhrase, today: date) -> str | None:
    """The question that a phrase raises by itself."""
    text = quoted(phrase.text)
    if phrase.first is None or phrase.last is None:
        fault = "is not in the calendar"
    elif (phrase.last if phrase.grain == "period" else phrase.first) < today:
        fault = "is in the past"
    elif phrase.day and phrase.day.weekday not in (None, phrase.first.weekday()):
        fault = f"does not agree with the calendar, which has {spoken(phrase.first, today)}"
    else:
        return None
    return f'"{text}" {fault}. What {"dates" if phrase.grain == "range" else "date"} do you mean?'
