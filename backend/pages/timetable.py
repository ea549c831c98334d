"""What a journey's card on a results page says of its times, number, stops and seats."""

import re
from datetime import time

from backend.domain.value import Value

CLOCK = re.compile(r"(?<![\d:.,])([01]?\d|2[0-3]):([0-5]\d)(?![\d:])(?:\s?([ap])\.?m\b)?", re.IGNORECASE)
DURATION = re.compile(
    r"\b(?:(?<!\+)(?P<days>\d)\s?d(?:ays?)?,?\s?)?(?P<hours>\d{1,2})\s?h(?:rs?|ours?)?(?![a-z])\.?"
    r"(?:\s?(?P<minutes>\d{1,2})\s?m(?:ins?|inutes?)?\b|(?P<bare_minutes>[0-5]\d)\b)?",
    re.IGNORECASE,
)
FLIGHT_NUMBER = re.compile(r"\b(?![AP]M\b)([A-Z][A-Z\d]|\d[A-Z])[ -]?(\d{2,4})\b(?![:.,]\d)")
DIRECT = re.compile(r"\b(non[- ]?stop|direct)\b", re.IGNORECASE)
CHANGES = re.compile(r"\b(\d) (?:stops?|changes?|transfers?)\b", re.IGNORECASE)
SEATS = re.compile(
    r"\b(\d{1,3}) (?:seats?|tickets?)(?: left| available)?\b|\b(?:AVL|available)[ -]0*(\d{1,3})\b",
    re.IGNORECASE,
)
WAITLIST = re.compile(r"\b(?:[A-Z]{0,2}WL|RAC) ?\d+\b")
TRAIN_CLASS = re.compile(r"\b(1A|2A|3A|3E|SL|CC|EC|2S)\b|\b([Ff]irst|[Ss]tandard) [Cc]lass\b")


class Timetable(Value):
    departs: time
    arrives: time
    minutes: int | None
    changes: int | None
    flight_number: str | None
    seats: int | None
    waitlist: str | None
    train_class: str | None


def read_timetable(text: str) -> Timetable | None:
    """None unless the card shows exactly two times, since with more it is not clear which are the journey's."""
    times = [_clock(*found) for found in CLOCK.findall(text)]
    if len(times) != 2:
        return None
    duration, number, changes = DURATION.search(text), FLIGHT_NUMBER.search(text), CHANGES.search(text)
    seats, waitlist = SEATS.search(text), WAITLIST.search(text)
    classes = {code or word.lower() for code, word in TRAIN_CLASS.findall(text)}
    return Timetable(
        departs=times[0],
        arrives=times[1],
        minutes=_minutes(duration) if duration else None,
        changes=int(changes[1]) if changes else 0 if DIRECT.search(text) else None,
        flight_number=f"{number[1]} {number[2]}" if number else None,
        seats=int(seats[1] or seats[2]) if seats else None,
        waitlist=waitlist[0] if waitlist else None,
        train_class=classes.pop() if len(classes) == 1 else None,
    )


def _minutes(duration: re.Match[str]) -> int:
    hours = int(duration["days"] or 0) * 24 + int(duration["hours"])
    return hours * 60 + int(duration["minutes"] or duration["bare_minutes"] or 0)


def _clock(hour: str, minute: str, half: str) -> time:
    return time(int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour), int(minute))
