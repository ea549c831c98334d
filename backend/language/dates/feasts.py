"""Works out the date of a named holiday."""

import calendar
from datetime import date, timedelta
from functools import lru_cache

# Holidays whose day depends on who is asking; "" is everyone else.
_BY_COUNTRY = {
    "independence": {"IN": "08-15", "PK": "08-14", "MX": "09-16", "BR": "09-07", "NG": "10-01", "": "07-04"},
    "labour": {"US": "09/0/1", "CA": "09/0/1", "": "05-01"},
    "mothers": {"GB": "easter -21", "IE": "easter -21", "": "05/6/2"},
    "thanksgiving": {"CA": "10/0/2", "": "11/3/4"},
}


def holiday_in(year: int, rule: str, country: str) -> date | None:
    """`rule` is a key of the holiday table in dates.toml. None where the calendar does not reach that year."""
    if rules := _BY_COUNTRY.get(rule):
        rule = rules.get(country, rules[""])
    if ":" in rule:
        return _listed(year, *rule.split(":"))
    rule, _, shift = rule.partition(" ")
    day: date | None
    if rule == "easter":
        day = _listed(year, "GB", "Good Friday")
        day = day and day + timedelta(2)
    elif "/" in rule:
        day = nth_weekday(year, *map(int, rule.split("/")))
    else:
        day = date(year, *map(int, rule.split("-")))
    return day and day + timedelta(int(shift or 0))


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date | None:
    """The last one if `nth` is -1; None if the month has too few."""
    first, length = calendar.monthrange(year, month)
    days = range(1 + (weekday - first) % 7, length + 1, 7)
    return date(year, month, days[nth - 1 if nth > 0 else -1]) if nth <= len(days) else None


@lru_cache(maxsize=128)
def _listed(year: int, country: str, name: str) -> date | None:
    import holidays  # slow to import, and few requests need it

    categories = ("public", "optional") if country == "IN" else None
    listed = holidays.country_holidays(country, years=year, language="en_US", categories=categories)
    names = [(each, day) for day in sorted(listed) for each in listed.get_list(day)]
    exact = (day for each, day in names if each.removesuffix(" (estimated)") == name)
    return next(exact, None) or next((day for each, day in names if each.startswith(name)), None)
