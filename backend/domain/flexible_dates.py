"""Builds the sets of dates that a flexible request may ask for."""

from datetime import date, timedelta

from backend.domain.request import JOURNEYS, BaseRequest, Flexible

MOST_DAYS_EITHER_WAY = 15
MOST_COMBINATIONS = 100
# Beyond this, every way out with every way back is too many, so the trip keeps its length.
WIDEST_GRID = 3


def around(request: BaseRequest, days: int, today: date) -> Flexible | None:
    """Nearby dates. A journey's two ends vary separately; a stay or rental keeps its length, so that totals compare."""
    if request.start_date is None or not days:
        return None
    slack, end, returns = timedelta(days), request.end_date, list[date]()
    if end and request.category in JOURNEYS and days <= WIDEST_GRID:
        returns = [day for n in range(-days, days + 1) if (day := end + timedelta(n)) >= today]
    return Flexible(
        earliest=max(today, request.start_date - slack),
        latest=request.start_date + slack,
        nights=request.nights if end else None,
        give_or_take=days,
        returns=tuple(returns),
    )


def within(first: date, last: date, nights: int | None, weekdays: tuple[int, ...], today: date) -> Flexible:
    """The whole stay lies inside the period where it can. A weekend need only begin there."""
    earliest = max(first, today)
    fitting = last if weekdays else last - timedelta(nights or 0)
    return Flexible(
        earliest=earliest, latest=fitting if fitting >= earliest else last, nights=nights, weekdays=weekdays
    )


def fault_in(flexible: Flexible) -> str | None:
    if (flexible.give_or_take or 0) > MOST_DAYS_EITHER_WAY:
        return f"I can look up to {MOST_DAYS_EITHER_WAY} days either way. How many days, give or take?"
    is_vast = (flexible.latest - flexible.earliest).days > 366 or len(flexible.returns) > MOST_COMBINATIONS
    if is_vast or len(combinations := flexible.combinations()) > MOST_COMBINATIONS:
        return f"That is over {MOST_COMBINATIONS} dates to compare. Which month do you mean?"
    return None if combinations else "No such day is left in that time. What dates do you mean?"
