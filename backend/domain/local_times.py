"""Puts the dates and times of a finished sentence as the reader's country writes them.

Rules write "Fri 1 Jan" and "17:05" for everyone, and that is what is stored, checked and sent as JSON.
"""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

# Links, quotations and UTC stamps match first, so that they are left as they are.
_WRITTEN = re.compile(
    r"""https?://[^\s)]+ | “[^”]*” | [\d:]{5,8}\ UTC
      | \b (?P<weekday> Mon|Tue|Wed|Thu|Fri|Sat|Sun) \ (?P<day> \d\d?)
        \ (?P<month> Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \b (?P<year> \ 20\d\d\b)?
      | (?<![\w:.+/]) (?P<hour> [01]\d|2[0-4]) : (?P<minute> [0-5]\d) (?! \w | :\d | \ ?[aApP]\.?[mM]\b)""",
    re.VERBOSE,
)


class Custom(NamedTuple):
    month_first: bool
    twelve_hours: bool


@cache
def custom_in(country: str) -> Custom:
    try:
        locale = Locale("en", country)
    except UnknownLocaleError:
        return Custom(month_first=False, twelve_hours=False)
    date, time = locale.date_formats["medium"].pattern, locale.time_formats["short"].pattern
    return Custom(month_first=date.index("M") < date.index("d"), twelve_hours="h" in time)


def localised(text: str, country: str) -> str:
    custom = custom_in(country)

    def rewritten(found: re.Match[str]) -> str:
        if found["day"] and custom.month_first:
            year = f",{found['year']}" if found["year"] else ""
            return f"{found['weekday']}, {found['month']} {found['day']}{year}"
        if found["hour"] and custom.twelve_hours:
            hour = int(found["hour"]) % 24
            return f"{hour % 12 or 12}:{found['minute']}\N{NO-BREAK SPACE}{'am' if hour < 12 else 'pm'}"
        return found[0]

    return _WRITTEN.sub(rewritten, text)
