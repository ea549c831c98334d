"""Three places that suit a month: one at home, and two abroad in different parts of the world."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.trip.itinerary.plan import Option
from backend.trip.itinerary.route import km_apart
from backend.trip.itinerary.wishes import CITY_DAYS, Wishes

FILE = Path(__file__).with_name("data") / "seasons.tsv"
KM_WORTH_A_DAY = 1000
"""How much further it is worth going for each day of a trip."""
NO_NOTES = "Close to home, with no border to cross. Vouch has no notes on its seasons, so check the weather in the plan."


@dataclass(frozen=True)
class Idea:
    name: str
    country: str
    part: str
    months: tuple[int, ...]
    themes: tuple[str, ...]
    why: str


@cache
def ideas() -> tuple[Idea, ...]:
    rows = (line.split("\t") for line in FILE.read_text("utf-8").splitlines() if not line.startswith("#"))
    return tuple(
        Idea(name, country, part, tuple(map(int, months.split())), tuple(themes.split(",")), why)
        for name, country, part, months, themes, why in rows
    )


def suggest(
    wishes: Wishes,
    months: Sequence[int],
    locate: Callable[[str, str], Place | None],
    seen: Collection[str] = (),
) -> tuple[Option, ...]:
    """`locate` takes a name and its country."""
    request = wishes.request
    country = (request.origin and request.origin.country) or request.country
    home = request.origin or locate(country_name(country), country)
    reach = KM_WORTH_A_DAY * (request.days or 2 * CITY_DAYS)

    def merit(idea: Idea) -> float:
        place = locate(idea.name, idea.country)
        km = km_apart(home, place) if home and place else reach
        is_home = request.origin is not None and km < 100
        return (
            len(set(idea.themes) & set(request.interests))
            - len(set(idea.themes) & set(wishes.request.dislikes))
            + sum(month in idea.months for month in months) / len(months)
            - max(km / reach, 0.5)
            - len(idea.months) / 40  # one with a short season is at its best
            - 20 * (idea.name in seen or is_home)
        )

    ranked = sorted((idea for idea in ideas() if months[0] in idea.months), key=merit, reverse=True)
    near = next((idea for idea in ranked if idea.country == country), None)
    first = next(idea for idea in ranked if idea.country != country)
    second = next(
        idea for idea in ranked if idea.country not in (country, first.country) and idea.part != first.part
    )
    domestic = Option(
        name=near.name if near else country_name(country),
        country=country,
        domestic=True,
        why=_why(near, request.interests) if near else NO_NOTES,
    )
    return domestic, *(
        Option(name=i.name, country=i.country, domestic=False, why=i.why) for i in (first, second)
    )


def _why(idea: Idea, interests: Sequence[str]) -> str:
    """The reason for a suggestion. One is always at home, even where home has nothing of the kind that month."""
    noted = [interest for interest in interests if any(interest in other.themes for other in ideas())]
    if noted and set(noted).isdisjoint(idea.themes):
        return f"{idea.why} Not picked for {words.listed(noted, 'or')}."
    return idea.why
