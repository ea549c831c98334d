"""Reads how far a booking's dates may move: "give or take 2 days", "any weekend in March"."""

from dataclasses import dataclass, replace
from datetime import date

from backend.domain import flexible_dates as rules
from backend.domain.request import JOURNEYS, Category, Flexible
from backend.language.dates.phrases import DatePhrase
from backend.language.grammar import Match
from backend.language.request.draft import Draft
from backend.language.request.stated_dates import DAYS_IN, Length
from backend.language.request.vocabulary import grammar

USUAL_SLACK = 3
_FRIDAY, _SATURDAY, _SUNDAY = 4, 5, 6

_LONGEST_WEEKEND_NIGHTS = 4


@dataclass(frozen=True)
class Flexibility:
    slack: int | None = None
    """Days either way."""
    kind: str = ""
    """The meaning in the grammar of a wish that needs a period, such as `weekend` or `day`."""
    weekdays: tuple[int, ...] = ()
    is_long: bool = False

    def __bool__(self) -> bool:
        return self.slack is not None or bool(self.kind)

    def bounds(self, phrase: DatePhrase, length: Length | None) -> bool:
        """Whether the phrase is a time to choose in, and not the first and last day themselves."""
        if phrase.grain != "range" or not (phrase.first and phrase.last):
            return phrase.grain == "period"
        if self.kind == "cheapest":
            return replace(self, kind="").bounds(phrase, length)
        if self.kind == "weekend" and (phrase.last - phrase.first).days <= _LONGEST_WEEKEND_NIGHTS:
            return False
        is_roomy = length is not None and length.count < (phrase.last - phrase.first).days
        if "between" in phrase.text.lower().split():
            return bool(self.kind) or is_roomy
        return self.kind not in ("", "time", "loose") or (bool(self.kind) and is_roomy)


NO_FLEXIBILITY = Flexibility()


def take_flexibility(draft: Draft) -> Flexibility:
    sentence, flexibility = draft.sentence, Flexibility()
    matches = list(grammar().find("flexibility", sentence))
    for at in range(1, len(sentence)):
        is_led = sentence.word(at - 1) in ("cheapest", "best")
        if is_led and (match := grammar().at("cheapest_of", sentence, at)):
            matches.append(match)
    for match in matches:
        match.claim("flexibility")
        if match.meaning == "slack":
            flexibility = replace(flexibility, slack=_days(match))
        elif flexibility.kind in ("", "time", "day", "loose"):
            named = tuple(sorted({int(day.meaning) for day in match.parts("weekday")}))
            weekdays = tuple(range(_SATURDAY)) if match.meaning == "workday" else named
            flexibility = replace(
                flexibility, kind=match.meaning, weekdays=weekdays, is_long="long_weekend" in match
            )
    return flexibility


def _days(match: Match) -> int:
    return match.whole("most", match.whole("count")) * DAYS_IN[match.value("unit") or "day"]


def slack_of(draft: Draft, flexibility: Flexibility) -> int | None:
    if flexibility.slack is None and flexibility.kind == "loose":
        draft.assume(f"give or take {USUAL_SLACK} days")
        return USUAL_SLACK
    return flexibility.slack


def over_period(
    draft: Draft,
    flexibility: Flexibility,
    period: tuple[date, date],
    nights: int | None,
    category: Category | None,
    way: str | None,
) -> Flexible:
    """`way` is "single" or "return" where a journey says which."""
    weekdays = flexibility.weekdays
    if flexibility.kind == "weekend" and way == "single":
        weekdays, nights = (_SATURDAY, _SUNDAY), None
    elif flexibility.kind == "weekend":
        nights = nights or (3 if flexibility.is_long else 1)
        weekdays = (_SATURDAY if nights == 1 else _FRIDAY,)
        if nights == 1:
            draft.assume("a weekend is Saturday to Sunday")
    elif nights is None and category not in JOURNEYS:
        nights = 1
        draft.assume("1 night" if category == "hotel" else "1 day")
    elif nights is None and way == "return":
        draft.gaps.append("How many nights are you away?")
    elif nights is None and way is None:
        draft.assume("one way")
    return rules.within(*period, nights, weekdays, draft.today)
