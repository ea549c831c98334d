"""Edits a request's dates: "a day later", "one more night", "return on the 14th", "give or take 2 days"."""

from dataclasses import dataclass
from datetime import date, timedelta

from backend.domain import flexible_dates
from backend.domain.request import BOOKINGS, JOURNEYS, Flexible, Request
from backend.language.dates.days import add_months
from backend.language.dates.phrases import DatePhrase
from backend.language.follow_up.edit import FURTHEST, Editor, Unclear
from backend.language.grammar import Match
from backend.language.request.draft import Draft
from backend.language.request.findings import Findings
from backend.language.request.flexible import Flexibility, over_period, slack_of
from backend.language.request.stated_dates import DAYS_IN, fault_in

THURSDAY, SATURDAY = 3, 5


def take_moves(editor: Editor) -> None:
    """What is said relative to the dates in hand. It comes first, or "a day later" would be tomorrow."""
    keeps_end = bool(editor.take("keep_end"))
    for match in editor.take("stretch"):
        start, end = _dates(editor)
        if end is None:
            raise Unclear('This search has no last day to move. Give one, as in "back on Sunday".')
        editor.put(end_date=end + _days(match) * (1 if match.meaning == "longer" else -1))
    for match in editor.take("beside_dates") + editor.take("shift"):
        start, end = _dates(editor)
        step, leg = 1 if match.meaning == "later" else -1, _leg(editor, match.start)
        leg = "start" if keeps_end else leg
        move = _days_from((end or start) if leg == "end" else start, match, step) * step
        if match.value("unit") == "month":
            move = add_months(start, step * match.whole("count", 1)) - start
        if leg == "end":
            editor.put(end_date=(end or start) + move)
        else:
            editor.put(start_date=start + move, end_date=end if leg == "start" else end and end + move)
            if (period := editor.request.flexible) and not period.give_or_take:
                weekdays = tuple(sorted((day + move.days) % 7 for day in period.weekdays))
                bounds = {"earliest": period.earliest + move, "latest": period.latest + move}
                editor.put(flexible=period.but(**bounds, weekdays=weekdays))


def _dates(editor: Editor) -> tuple[date, date | None]:
    if editor.request.start_date is None:
        raise Unclear('This search has no date to move. Give one, as in "on Friday".')
    return editor.request.start_date, editor.request.end_date


def _days(match: Match) -> timedelta:
    return min(FURTHEST, timedelta(match.whole("count", 1) * DAYS_IN[match.value("unit") or "day"]))


def _days_from(start: date, match: Match, step: int) -> timedelta:
    if "weekday" in match:
        return timedelta((match.whole("weekday") - start.weekday()) * step % 7 or 7)
    if (
        "weekend" in match and start.weekday() < THURSDAY
    ):  # from then on, a stay is taken to be for its weekend
        return timedelta((SATURDAY - start.weekday()) * step % 7)
    return _days(match) if "unit" in match else timedelta(7)


def _leg(editor: Editor, at: int) -> str:
    """`start`, `end`, or "" for both. One arrives at a hotel first, and leaves it last."""
    leg, sentence = editor.draft.leg_before(at), editor.draft.sentence
    if editor.request.category == "hotel" and any(sentence.word(at - n).startswith("leav") for n in (1, 2)):
        return "end"
    return "start" if leg == "arrive" else leg


@dataclass
class Scheduler:
    """Applies the dates that a follow-up states outright."""

    editor: Editor
    found: Findings
    flexibility: Flexibility
    way: str | None

    def settle(self, old: Request) -> None:
        editor, length = self.editor, self.found.length
        is_booking = editor.request.category in BOOKINGS
        if self.way == "single":
            editor.put(end_date=None, returns=None)
        period = None
        for phrase in self.found.dates:
            if is_booking and self.flexibility.bounds(phrase, length):
                period = _real(phrase, editor.draft)
            else:
                self._apply(phrase)
        if length and is_booking and (start := editor.request.start_date):
            editor.put(end_date=start + min(FURTHEST, timedelta(length.count)))
        elif length:
            editor.draft.cannot_check(length.text)
        if self.way == "return" and editor.request.end_date is None:
            raise Unclear('Say which day you come back, as in "return on the 14th".')
        if is_booking:
            self._loosen(old, period)

    def _apply(self, phrase: DatePhrase) -> None:
        editor, today = self.editor, self.editor.draft.today
        start, end, leg = editor.request.start_date, editor.request.end_date, _leg(editor, phrase.start)
        first, last = _real(phrase, editor.draft)
        if phrase.grain != "day":
            if start and phrase.grain == "range" and not _names_month(phrase, editor.draft):
                moved = _in_month_of(start, first, today)
                first, last = moved, last + (moved - first)
            is_single = phrase.grain == "weekend" and editor.request.category in JOURNEYS and end is None
            editor.put(start_date=max(first, today), end_date=None if is_single else last, flexible=None)
        elif start and (
            leg == "end" or (phrase is not self.found.dates[0] and "start_date" in editor.stated)
        ):
            editor.put(end_date=(phrase.day and phrase.day.following(start, today)) or first)
        else:
            day = nearest(phrase, start, today) if start else first
            is_kept = end and leg == "start" and day < end
            if editor.request.category not in BOOKINGS:
                end = None
            elif start and end and not is_kept:
                end += day - start
            editor.put(start_date=day, end_date=end, flexible=None)

    def _loosen(self, old: Request, period: tuple[date, date] | None) -> None:
        editor, draft, request = self.editor, self.editor.draft, self.editor.request
        slack, nights = slack_of(draft, self.flexibility), request.nights if request.end_date else None
        was = old.flexible if old.flexible and not old.flexible.give_or_take else None
        if self.flexibility.kind not in ("", "time", "loose") and not (period or was):
            raise Unclear('Say within what time, as in "any day next week" or "any weekend in March".')
        if was and not period and self.flexibility.kind not in ("", "time", "loose"):
            period = was.earliest, was.last_day
        if period:
            flexibility = (
                self.flexibility if self.flexibility.kind or not was else Flexibility(weekdays=was.weekdays)
            )
            way = "single" if nights is None and not self.found.length and self.way != "return" else self.way
            nights = None if flexibility.kind == "weekend" and not self.found.length else nights
            editor.request = spanning(
                request, over_period(draft, flexibility, period, nights, request.category, way)
            )
            editor.stated.add("flexible")
        elif slack is not None:
            editor.put(flexible=flexible_dates.around(request, min(slack, FURTHEST.days), draft.today))
        else:
            editor.request = refitted(request, draft.today)


def spanning(request: Request, flexible: Flexible) -> Request:
    """The request over that period, with its first combination as its own dates."""
    first = None if flexible_dates.fault_in(flexible) else flexible.combinations()[0]
    return request.on(first).but(flexible=flexible)


def refitted(request: Request, today: date) -> Request:
    """With its flexible dates brought into line with its own, which may have moved."""
    if (flexible := request.flexible) is None:
        return request
    if flexible.give_or_take:
        return request.but(flexible=flexible_dates.around(request, flexible.give_or_take, today))
    nights = request.nights if request.end_date else None
    # The last day of the period stays where it was, however long the stay.
    longer = 0 if flexible.weekdays else (nights or 0) - (flexible.nights or 0)
    earliest = max(flexible.earliest, today)
    latest = max(flexible.latest - timedelta(longer), min(earliest, flexible.latest))
    return spanning(request, flexible.but(earliest=earliest, latest=latest, nights=nights))


def _real(phrase: DatePhrase, draft: Draft) -> tuple[date, date]:
    if (fault := fault_in(phrase, draft.today)) or not (phrase.first and phrase.last):
        raise Unclear(fault)
    return phrase.first, phrase.last


def _names_month(phrase: DatePhrase, draft: Draft) -> bool:
    """Whether it has more than days of the month, as "14th to 16th" has not."""
    tokens = draft.sentence.tokens[phrase.start : phrase.end]
    joints = ("the", "to", "from", "till", "until", "and", "between", "through")
    return not all(token.kind in ("number", "ordinal") or token.word in joints for token in tokens)


def _in_month_of(start: date, day: date, today: date) -> date:
    """That day of the month, as near to `start` as it can be."""
    months = (add_months(start.replace(day=1), n) + timedelta(day.day - 1) for n in (0, 1, -1))
    real = [each for each in months if each.day == day.day and each >= today]
    in_month = [each for each in real if each.month == start.month and (start - each).days < 20]
    return next(iter(in_month), None) or min(real, key=lambda each: abs(each - start), default=day)


def nearest(phrase: DatePhrase, start: date, today: date) -> date:
    """Beside a search for March, "the 12th" and "Saturday" are in March."""
    said, plain = phrase.day, phrase.first or start
    if said is None or said.fixed or said.month or said.days_on is not None:
        return plain
    if said.day:
        return plain if said.weekday is not None else _in_month_of(start, plain, today)
    if said.is_next or len(phrase.text.split()) > 1:
        return plain
    near = start + timedelta((plain.weekday() - start.weekday() + 3) % 7 - 3)
    return near if near >= today else near + timedelta(7)
