"""The dates and hours that a wish names."""

from dataclasses import replace
from datetime import time, timedelta

from backend.domain.request import Window
from backend.language import values
from backend.language.claims import Op
from backend.language.dates.days import Day
from backend.language.dates.phrases import DatePhrase, find_dates
from backend.language.learned.tags import Tagged
from backend.language.plans.wish import Unread, Wish, needed, one
from backend.language.rules.plan_parts import days_in, loose_hours
from backend.language.sentence import Span
from backend.language.values import Hours


def date_in(wish: Wish, slot: Tagged, near: int) -> DatePhrase:
    """A day that the plan has is that day, and of two the nearer to day `near`. So is a weekday for coming home."""
    phrase, scan, start = one(dates_in(wish, slot)), wish.alone(slot), wish.request.start_date
    days = [day for each in days_in(scan, range(len(scan.sentence))) for day in each.value]
    if not wish.match(slot, "#ordinal | #number | last | final"):
        is_the_end = near > 1 and wish.match(slot, "weekday") and not wish.match(slot, "next | following")
        days = [each for day in days for each in (day, day + 7) if each > 1 and is_the_end]
    if not (days and start):
        return phrase
    day = start + timedelta(min(days, key=lambda each: abs(each - near)) - 1)
    return replace(phrase, first=day, last=day, day=Day(fixed=day), notes=())


def dates_in(wish: Wish, slot: Span) -> list[DatePhrase]:
    return find_dates(wish.alone(slot).sentence, wish.situation.today, wish.situation.buyer.country)


def hours_asked(wish: Wish, *, is_late: bool = False) -> Hours | None:
    """The most exact that it names. A bare 7 is the evening if `is_late`, or beside a word that says so."""
    is_late = is_late or wish.says("evening | night | tonight | afternoon | dinner")
    found = [(slot, hours_in(wish, slot, is_late)) for slot in wish.take("day", "time")]
    if any(
        said is None and slot.tag == "time" and not wish.match(slot, "vague_time") for slot, said in found
    ):
        raise Unread
    ranked = sorted(found, key=lambda each: wish.match(each[0], "#number | #clock | <noon>") is None)
    timed = [said for slot, said in ranked if said and slot.tag == "time"]
    if len(timed) > 1 and wish.match(ranked[1][0], "any_time"):
        low, high = (needed(moment_of(each)) for each in timed[:2])
        return Hours(Window(after=low, before=high)) if low < high else needed(None)
    return next(iter(timed or [said for _, said in found if said]), None)


def hours_in(wish: Wish, slot: Tagged, is_late: bool = False) -> Hours | None:
    if slot.tag == "day":
        part = wish.match(slot, "daypart")
        return Hours(values.part_of_day(part)) if part else None
    if loose := wish.match(slot, "loose_hours"):
        return Hours(loose_hours(loose))
    spanned = wish.match(slot, "rest_hours")
    match = spanned if spanned and spanned.meaning == "between" else wish.match(slot, "window")
    if (match is None or match.meaning in ("at", "part")) and (bare := wish.match(slot, "any_time")):
        is_until = wish.match(slot, "until | till | til | up to")
        bound = "before" if is_until else "after" if wish.match(slot, "from") else "at"
        match = replace(bare, meaning=bound)
    return values.hours_in(match, is_late)[0] if match else None


def direction(wish: Wish) -> Op | None:
    """`more` for later and `less` for earlier, by a word that says so or by the hour that is complained of."""
    if shifts := wish.only(wish.part).find("plan_shift"):
        return "more" if shifts[-1].meaning == "more" else "less"
    for slot in wish.take("time"):
        if bare := wish.match(slot, "early | late"):
            return "more" if (bare.typed.lower() == "late") != wish.is_refused(slot) else "less"
    for slot in wish.take("old"):
        if (said := hours_in(wish, slot)) and (at := moment_of(said)) and not time(10) <= at < time(20):
            return "more" if at < time(10) else "less"
    return None


def moment_of(hours: Hours) -> time | None:
    return hours.moment or hours.window.after or hours.window.before
