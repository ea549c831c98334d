"""Reads the claims of one message about a plan together: those that say the same thing, and those that share a day."""

from dataclasses import replace
from datetime import date, timedelta

from backend.domain import words
from backend.domain.request import Window
from backend.domain.request.trip import MealTime
from backend.language.claims import Claim
from backend.language.dates.phrases import DatePhrase
from backend.language.rules.plan_parts import days_in
from backend.language.rules.scan import Finding, Scan
from backend.language.sentence import tokens_of
from backend.language.values import DAYS_IN, Hours, Length, Step

_DAILY_LIMITS = ("dinner", "lunch", "rest", "day_ends", "most_sights")
_WHICH_DAYS = (
    "I cannot tell whether “{}” is for {} alone or for every day, so nothing has changed. Say it again with "
    "“every day”, or as in “start day 2 at 11”, “dinner at 8pm on day 2” or “make day 2 lighter”."
)
_HEADS = ("adults", "children", "infants", "travellers")


def reconcile(scan: Scan) -> None:
    for step in [claim for claim in scan.claims if claim.op in ("more", "less")]:
        _count_once(scan, step)
    scan.claims = [_for_its_day(scan, _in_its_week(scan, claim)) for claim in scan.claims]


def _count_once(scan: Scan, step: Claim) -> None:
    """ "Two more days, and back on the 11th" is one change. If its halves disagree, it is asked about."""
    for other in (each for each in scan.claims if each is not step):
        if other.op == "set" and step.field in (*_HEADS, "budget", "length"):
            is_total = other.field == "travellers" and step.field in ("adults", "travellers")
            if other.field == step.field or is_total:
                _absorb(scan, step)
                return
        end = "end_date" if step.field in ("length", "end_date") else "start_date"
        is_alike = other.field == end or (other.field, end) == ("dates", "start_date")
        moved, named = _day_after(scan, step, end), _day_after(scan, other, end) if is_alike else None
        if moved and named:
            _absorb(scan, step)
            if moved != named:
                misfit = (
                    f"“{step.quote}” gives {words.day(moved)}, but “{other.quote}” is {words.day(named)}."
                )
                doubt = f"{misfit} Nothing has changed. Which day do you mean?"
                scan.claims.append(replace(step, field="doubt", op="set", value=doubt))
            return


def _absorb(scan: Scan, claim: Claim) -> None:
    scan.claims.remove(claim)
    scan.explain(claim)


def _day_after(scan: Scan, claim: Claim, end: str) -> date | None:
    """What that end of the trip would be after this claim alone."""
    request, said = scan.request, claim.value
    if not (request and request.start_date and (old := getattr(request, end))):
        return None
    days = None
    if isinstance(said, DatePhrase) and said.grain == "day" and said.day:
        near = (old + timedelta(n) for n in sorted(range(-45, 46), key=abs))
        fitting = [day for day in near if said.day.first_from(day) == day]
        return None if said.day.fixed else next(iter(fitting), None)
    if isinstance(said, Length) and claim.op != "set":
        days = said.days
    elif isinstance(said, Step) and said.weekday is None and said.unit in ("day", "week"):
        days = said.count * DAYS_IN[said.unit]
    return old + timedelta(min(days, 3660) * claim.sign) if days else None


def _in_its_week(scan: Scan, claim: Claim) -> Claim:
    """ "Saturday to Tuesday instead" is near the trip's dates, and not near today."""
    said, start = claim.value, scan.request and scan.request.start_date
    if not (start and isinstance(said, DatePhrase) and said.grain == "range" and said.first and said.last):
        return claim
    quoted = range(claim.start, claim.end)
    if scan.says("<month> | #number | #ordinal | #numdate | next | this", quoted) or not scan.says(
        "weekday", quoted
    ):
        return claim
    move = timedelta(weeks=round((start - said.first).days / 7))
    return replace(claim, value=replace(said, first=said.first + move, last=said.last + move, notes=()))


def _for_its_day(scan: Scan, claim: Claim) -> Claim:
    """A wish that would hold on every day is for one, if its sentence names a day that nothing else uses."""
    name = claim.value[0] if claim.field == "limit" else claim.field
    if name not in (*_DAILY_LIMITS, "day_starts", "pace") or claim.op != "set":
        return claim
    stops = [at for at in range(len(scan.sentence)) if scan.word(at) == "."]
    start = max((at + 1 for at in stops if at < claim.start), default=0)
    own = range(start, min((at for at in stops if at >= claim.end), default=len(scan.sentence)))
    fresh, used = Scan.of(scan.sentence.text, scan.situation), tokens_of(*scan.claims)
    taken = {at for each in scan.claims if each is not claim for at in scan.clause_of(each.start)}
    days = [d for d in days_in(fresh, range(len(scan.sentence))) if d.start not in used | taken and d.value]
    if not days or scan.says("<daily> | days | mornings | dinners | evenings | always | any day", own):
        return claim
    is_plain = len(days) == 1 and len(days[0].value) == 1 and days[0].start in own
    if (
        is_plain
        and not scan.says("next | following | (day | morning) after")
        and (one := _on_day(claim, name, days[0].value[0]))
    ):
        scan.unused -= tokens_of(days[0])
        scan.explain(Finding("day", days[0].start, days[0].end, None))
        return replace(claim, field="limit", value=one)
    which = words.listed(scan.sentence.typed(day.start, day.end) for day in days)
    return replace(claim, field="doubt", value=_WHICH_DAYS.format(claim.quote, which))


def _on_day(claim: Claim, name: str, day: int) -> tuple[str, object] | None:
    match claim.value:
        case Hours(moment=at) if at:
            return "starts_on", {day: at}
        case ("dinner" | "lunch", Window(after=at)) if at:
            return "meal_times", MealTime(day=day, meal="Lunch" if name == "lunch" else "Dinner", at=at)
        case ("most_sights", count):
            return "most_on_day", {day: count}
    return None
