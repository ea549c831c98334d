"""Times with a fixed UTC offset, since Python adds to and compares times in one zone by the wall clock."""

import datetime as dt

from backend.domain.request import Window


def local(moment: dt.datetime, zone: dt.tzinfo) -> dt.datetime:
    """As the clocks in `zone` show it. A moment with no zone is taken to be on those clocks already."""
    there = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    return there.replace(tzinfo=dt.timezone(there.utcoffset() or dt.timedelta()))


def at(day: dt.date, minute: int, zone: dt.tzinfo) -> dt.datetime:
    return local(dt.datetime.combine(day, dt.time()) + minutes(minute), zone)


def minutes(count: float) -> dt.timedelta:
    return dt.timedelta(minutes=count)


def minute_of(moment: dt.datetime, day: dt.date) -> int:
    """Minutes by its own clock since `day` began: negative before it, and over 1,440 after."""
    return (moment.replace(tzinfo=None) - dt.datetime.combine(day, dt.time())) // minutes(1)


def clock(hour: int, minute: int = 0) -> int:
    return 60 * hour + minute


def each_day(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + dt.timedelta(n) for n in range((last - first).days + 1)]


def arrives_within(hours: Window, departs: dt.datetime, arrives: dt.datetime) -> bool:
    """A deadline falls on the first day that a start at dawn could make it, so 01:00 is not "before 19:00"."""
    if hours.before is None or (hours.after and hours.after > hours.before):
        return hours.holds(arrives.time())
    soonest = arrives - (departs - departs.replace(hour=5, minute=0))
    due = soonest.date() + dt.timedelta(soonest.time() > hours.before)
    return hours.holds(arrives.time()) and arrives.date() <= due


def is_overnight(departs: dt.datetime, arrives: dt.datetime) -> bool:
    """Whether a journey takes up the small hours. Each time is on its own place's clock."""
    return departs.hour < 5 or (arrives.date() > departs.date() and 1 <= arrives.hour < 13)
