"""Date arithmetic, so that no model does any."""

import re
from datetime import date, timedelta

from backend.core.threads import off_loop
from backend.language.dates.days import add_months
from backend.language.dates.phrases import DatePhrase, find_dates
from backend.language.sentence import Sentence
from backend.trip.itinerary.research import Dates
from backend.trip.tools.arguments import Day, Words
from backend.trip.tools.context import ToolContext, ToolFailed

DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14}
LONGEST_DAYS = 3660
SHIFT = re.compile(
    r"(\+|(?<=\s)-|\bplus\b|\bminus\b) ?(\d{1,4}) ?(day|night|week|month|year)s?$", re.IGNORECASE
)
# "10 days from 3 May" is a stay of ten days. The date reader alone would take it for one later day.
STAY_FROM = re.compile(r"^(.*?\b(?:day|night|week|fortnight)s?) from (?!now\b|today\b)", re.IGNORECASE)
UNTIL = r"\b(?:until|till|to) (?:the )?"
FILLER = frozenset((
    "a", "an", "the", "for", "in", "on", "of", "from", "starting", "beginning", "start", "leaving", "during",
    "trip", "stay", "and", ",", ".", "what", "is", "date", "when", "how", "many", "days", "between", "until",
    "till", "to",
))  # fmt: skip


async def calendar_math(context: ToolContext, expression: Words, today: Day | None = None) -> Dates:
    """Turns words into exact dates: "next Friday", "3-9 May", "10 days in October", "5 nights from 2 June",
    "2027-03-01 + 6 weeks". Use it for every date; never work one out yourself."""
    first, last = await off_loop(
        lambda: _span(expression, today or context.today(), context.settings.vouch_country)
    )
    if last < first:
        raise ToolFailed(f"{expression!r} ends on {last}, before it starts on {first}.")
    return Dates(start_date=first, end_date=last, days=(last - first).days + 1)


def _span(expression: str, today: date, country: str) -> tuple[date, date]:
    if shift := SHIFT.search(expression):
        first, last = _span(expression[: shift.start()].strip() or "today", today, country)
        count = int(shift[2]) * (1 if shift[1].lower() in ("+", "plus") else -1)
        return _moved(first, count, shift[3].lower()), _moved(last, count, shift[3].lower())
    sentence = Sentence(STAY_FROM.sub(r"\1 starting ", expression))
    phrases = find_dates(sentence, today, country)
    length = _claim_length(sentence)
    free = filter(sentence.is_free, range(len(sentence)))
    unread = [sentence.typed(at, at + 1) for at in free if sentence.word(at) not in FILLER]
    if unread or not phrases or len(phrases) > 2:
        why = f"{' '.join(unread)!r} was not understood" if unread else "it needs one date, or two"
        raise ToolFailed(f'{expression!r} cannot be read as dates: {why}. Try "5 days starting 3 May".')
    (first, _), (_, last) = _bounds(phrases[0]), _bounds(phrases[-1])
    # A lone date after "until" is the last day: "5 nights until 10 July", "how many days to 25 December".
    is_one_day = len(phrases) == 1 and phrases[0].grain not in ("range", "period")
    if is_one_day and re.search(UNTIL + re.escape(phrases[0].text), expression, re.IGNORECASE):
        return today if length is None else last - timedelta(length - 1), last
    if length is None:
        return first, last
    start = max(first, today) if phrases[0].grain == "period" else first
    end = start + timedelta(length - 1)
    if (len(phrases) == 2 or phrases[0].grain == "range") and end != last:
        raise ToolFailed(f"{first} to {last} is {(last - first).days + 1} days, not {length}.")
    return start, end


def _bounds(phrase: DatePhrase) -> tuple[date, date]:
    if phrase.first is None:
        raise ToolFailed(f"{phrase.text!r} is not a real date.")
    if not 2000 <= phrase.first.year < 2200:
        raise ToolFailed("The year must be from 2000 to 2199.")
    return phrase.first, phrase.last or phrase.first


def _claim_length(sentence: Sentence) -> int | None:
    """In days, both ends included: three nights touch four days."""
    for at, token in enumerate(sentence.tokens):
        unit, count = sentence.word(at + 1).removesuffix("s"), 1 if token.word == "a" else token.number
        if count and count % 1 == 0 and unit in DAYS_IN and sentence.is_free(at) and sentence.is_free(at + 1):
            sentence.claim(at, at + 2, "length")
            if (days := int(count) * DAYS_IN[unit] + (unit == "night")) > LONGEST_DAYS:
                raise ToolFailed("That is over ten years.")
            return days
    return None


def _moved(day: date, count: int, unit: str) -> date:
    if abs(count) * (DAYS_IN | {"month": 30, "year": 365})[unit] > LONGEST_DAYS:
        raise ToolFailed("That is over ten years.")
    if unit in DAYS_IN:
        return day + timedelta(count * DAYS_IN[unit])
    return add_months(day, count * (12 if unit == "year" else 1))
