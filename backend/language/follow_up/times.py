"""Edits a request's times of day: "later", "an hour earlier", "morning is fine too"."""

from datetime import date, datetime, time, timedelta

from backend.domain.details import Flight, Ride
from backend.domain.request import Window
from backend.domain.result import Result
from backend.language.follow_up.edit import Editor, Unclear
from backend.language.grammar import Match
from backend.language.request.times import narrowed

_MINUTE = timedelta(minutes=1)
_DAY_MINUTES = 24 * 60
# The fields that hold a time: by the leg that is spoken of, the first that the request has.
_CLOCKS = {"end": ("returns", "dropoff_time"), "arrive": ("arrives", "at")}
_FIRST_CLOCKS = ("at", "pickup_time", "departs")


def take_clock_shifts(editor: Editor, earlier: Result) -> None:
    """ "An hour later" moves the time asked for, or else counts from when the pick leaves."""
    for match in editor.find("clock_shift"):
        names = _CLOCKS.get(editor.draft.leg_before(match.start), _FIRST_CLOCKS)
        if (name := next(filter(editor.has, names), None)) is None:
            continue
        match.claim("edit")
        step = timedelta(minutes=_minutes(match) * (1 if match.meaning == "later" else -1))
        old = editor.get(name)
        if old is None and name == "departs" and (leaves := _leaves(earlier)):
            old = Window(after=leaves.time()) if match.meaning == "later" else Window(before=leaves.time())
        if old is None:
            raise Unclear('This search has no time to move. Give one, as in "at 8 pm".')
        if isinstance(old, Window):
            after, before = (bound and _moved(bound, step) for bound in (old.after, old.before))
            editor.put(**{name: Window(after=after, before=before)})
        else:
            editor.put(**{name: _moved(old, step)})


def _minutes(match: Match) -> int:
    each = 60 if "span_of_hours" in match else 1
    return min(_DAY_MINUTES, match.whole("count", 30) * each + (30 if "and_a_half" in match else 0))


def _moved(moment: time, step: timedelta) -> time:
    start = datetime.combine(date(2000, 1, 1), moment)
    if (start + step).date() != start.date():
        raise Unclear('That runs into another day. Give the day and time, as in "Friday at 8 pm".')
    return (start + step).time()


def take_time_shift(editor: Editor, earlier: Result) -> None:
    """A bare "later" or "earlier" counts from when the pick leaves."""
    leaves = _leaves(earlier)
    if leaves is None or not editor.has("departs") or editor.stated & {"departs", "start_date", "end_date"}:
        return
    for match in editor.take("time_shift"):
        after, before = (leaves + _MINUTE).time(), (leaves - _MINUTE).time()
        editor.put(departs=Window(after=after) if match.meaning == "later" else Window(before=before))


def _leaves(result: Result) -> datetime | None:
    details = result.pick.details if result.pick else None
    if isinstance(details, Flight):
        return details.outbound.first.departs
    return details.departs if isinstance(details, Ride) else None


def merged(old: Window | None, new: Window, is_added: bool) -> Window | None:
    """A time that will do as well widens the window to take in both, which may leave no limit."""
    if not (is_added and old):
        return narrowed(old, new)
    first, last = sorted((old, new), key=lambda window: window.after or time.min)
    if not (first.before and last.after and first.before <= last.after):
        return narrowed(old, new)
    return Window(after=first.after, before=last.before) if first.after or last.before else None
