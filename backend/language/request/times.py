"""Reads times of day: "after 6pm", "morning", "half past 3 in the afternoon"."""

from dataclasses import dataclass, replace
from datetime import time

from backend.domain.request import Window
from backend.language.grammar import Match
from backend.language.request.draft import Draft, apart_from
from backend.language.request.vocabulary import grammar

RED_EYE = "21:00-05:00"
"""The meaning of that part of the day in the grammar."""

_DAY_MINUTES = 24 * 60
_SLACK_MINUTES = 60
# With no am or pm, hours up to this are taken as afternoon: few people ask for "after 4" meaning dawn.
_LATEST_BARE_AFTERNOON_HOUR = 6


@dataclass(frozen=True)
class TimePhrase:
    text: str
    leg: str
    """`start`, `arrive`, `end`, or "" where no verb says."""
    window: Window
    moment: time | None = None
    """Set when one time was named rather than a stretch."""


def find_times(draft: Draft) -> list[Match]:
    matches = [match for match in grammar().find("window", draft.sentence) if _is_a_time(draft, match)]
    for match in matches:
        match.claim("window")
    return matches


def take_meal_hour(draft: Draft) -> list[Match]:
    """The end of "brunch Sunday 11", before it can be read as a date."""
    match = next(iter(grammar().find("weekday_hour", draft.sentence)), None)
    if match is None or not draft.says("meal") or draft.says("time"):
        return []
    hour = match.parts("hour")[0]
    hour.claim("window")
    return [replace(hour, meaning="at")]


def _is_a_time(draft: Draft, match: Match) -> bool:
    if match.meaning == "part" and match.value("daypart") == RED_EYE:
        return grammar().at("allowed", draft.sentence, match.end) is None
    if "brief_daypart" in match:
        return match.start > 0 and draft.sentence.claims[match.start - 1] == "date"
    if "continental" in match or "." in match.typed:  # but not "under 8h" or "rated 8.50"
        others = (
            other for name in ("time_limit", "rating") for other in grammar().find(name, draft.sentence)
        )
        return all(apart_from([match], other) for other in others)
    return True


def settle_times(draft: Draft, matches: list[Match], *, is_meal: bool = False) -> list[TimePhrase]:
    sentence = draft.sentence
    # "Tonight" and "this evening" were claimed as dates, but they are times too.
    within_dates = [
        m for m in grammar().find("daypart", sentence, claimed=True) if sentence.claims[m.start] == "date"
    ]
    parts = within_dates + [
        m.part("daypart") or m.parts("brief_daypart")[0] for m in matches if m.meaning == "part"
    ]
    is_late = is_meal or any(part.meaning >= "12" for part in parts)
    phrases = [TimePhrase(part.typed, draft.leg_before(part.start), _daypart(part)) for part in parts]
    for match in matches:
        if match.meaning == "part":
            continue
        if window := _window(draft, match, is_late):
            phrases.append(TimePhrase(match.typed, draft.leg_before(match.start), *window))
        else:
            draft.cannot_check(match.typed)
    return phrases


def narrowed(old: Window | None, new: Window) -> Window:
    """ "Before 10 pm" keeps an earlier "after 6 pm", and "before 9 am" replaces it."""
    both = Window(after=new.after or (old and old.after), before=new.before or (old and old.before))
    return both if both.after and both.before and both.after < both.before else new


def _daypart(part: Match) -> Window:
    after, before = map(time.fromisoformat, part.meaning.split("-"))
    return Window(after=after, before=None if before == time(23, 59) else before)


def _window(draft: Draft, match: Match, is_late: bool) -> tuple[Window, time | None] | None:
    if match.meaning == "avoided":
        avoided = _daypart(match.parts("daypart")[0])
        return Window(after=avoided.before, before=avoided.after), None
    if match.meaning == "between":
        high = _minutes(draft, match.parts("high")[0], is_late)
        low = _minutes(draft, match.parts("low")[0], is_late, not_after=high)
        return None if low is None or high is None else (Window(after=_time(low), before=_time(high)), None)
    minutes = _minutes(draft, match, is_late)
    if minutes is None:
        return None
    if match.meaning == "after":
        return Window(after=_time(minutes), before=None if minutes else time(5)), None
    if match.meaning == "before":
        return Window(before=_time(minutes or _DAY_MINUTES - 1)), None
    after, before = max(0, minutes - _SLACK_MINUTES), min(_DAY_MINUTES - 1, minutes + _SLACK_MINUTES)
    return Window(after=_time(after), before=_time(before)), _time(minutes)


def _minutes(draft: Draft, match: Match, is_late: bool, not_after: int | None = None) -> int | None:
    """Since midnight, or None if the clock has no such time."""
    if "noon" in match:
        return match.whole("noon") * 60
    written = match.part("hour") or match
    digits, _, fraction = written.typed.replace(".", ":").partition(":")
    hour, minute = int(digits) if digits.isdigit() else int(written.number or 0), int(fraction or 0)
    minute += match.whole("minute")
    if hour >= 100:
        hour, minute = divmod(hour, 100)
    if hour > 24 or minute > 59:
        return None
    extra = minute + int(match.value("fraction") or 0)
    is_of_24 = digits.startswith("0") or ("continental" in match and not is_late)
    if hour > 12 or (is_of_24 and "meridiem" not in match and "daypart" not in match):
        return (hour * 60 + extra) % _DAY_MINUTES
    if "meridiem" in match:
        is_pm = match.value("meridiem") == "pm"
    elif part := match.value("daypart"):
        is_pm = part >= "12" and not (part >= "19" and hour % 12 < 5)
    elif not_after is not None:
        is_pm = (hour % 12 + 12) * 60 + extra <= not_after
    else:
        is_pm = hour == 12 or hour <= _LATEST_BARE_AFTERNOON_HOUR or (is_late and hour < 11)
        draft.assume(f"{written.typed} read as {'pm' if is_pm else 'am'}")
    return ((hour % 12 + 12 * is_pm) * 60 + extra) % _DAY_MINUTES


def _time(minutes: int) -> time:
    return time(*divmod(minutes, 60))
