"""The state of one follow-up being parsed, and the checks that any edited request must pass."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from backend.domain import flexible_dates, words
from backend.domain.changes import LABELS
from backend.domain.request import BOOKINGS, JOURNEYS, UNCHECKED, Request, Window
from backend.domain.totals import MOST
from backend.language.grammar import Grammar, Match
from backend.language.request.draft import Draft
from backend.language.request.party import (
    ADULT_FROM,
    INFANT_BELOW,
    MOST_ON_A_FLIGHT,
    MOST_OTHERWISE,
    MOST_ROOMS,
)
from backend.language.request.resolver import Resolver
from backend.language.request.stated_dates import LONGEST_STAY_NIGHTS
from backend.language.request.vocabulary import GRAMMAR_FILES

FURTHEST = timedelta(3660)
BOUNDS: Mapping[str, tuple[float, float]] = {
    "adults": (1, MOST_OTHERWISE),
    "children": (0, MOST_OTHERWISE),
    "infants": (0, MOST_OTHERWISE),
    "rooms": (1, MOST_ROOMS),
    "max_stops": (0, 5),
    "checked_bags": (0, 20),
    "max_minutes": (1, 10_000),
    "min_stars": (1, 5),
    "min_rating": (0.1, 5),
    "max_km": (0.01, 1000),
    "driver_age": (16, 99),
}
UNLIMITED: Mapping[str, tuple[str, ...]] = {
    "budget": ("budget",),
    "stops": ("max_stops",),
    "carriers": ("carriers", "avoided_carriers"),
    "times": ("departs", "arrives", "returns", "arrival_date", "at"),
    "red_eye": ("no_red_eye",),
    "duration": ("max_minutes",),
    "airports": ("avoided_airports",),
    "stars": ("min_stars",),
    "rating": ("min_rating",),
    "refundable": ("refundable",),
    "bags": ("checked_bags",),
    "area": ("area", "max_km"),
    "lodging": ("lodging", "avoided_lodging", "name", "avoided_names"),
    "class": ("travel_class", "car_class", "sleeper", "air_conditioned"),
    "gearbox": ("transmission",),
    "sellers": ("sellers", "avoided_sellers"),
    "brand": ("avoided",),
    "amenities": ("amenities",),
    "cuisine": ("cuisine",),
    "genre": ("keyword", "kind", "venue"),
    "flexible": ("flexible",),
}
_NO_FILTERS = ("bags", "cuisine", "genre", "flexible")


class Unclear(Exception):
    """The follow-up cannot be carried out. The message says why."""


class NotUnderstood(Unclear):
    """None of its words could be read."""


@dataclass(frozen=True)
class Edit:
    request: Request
    unread: tuple[str, ...] = ()
    """The wishes that no field can hold."""
    refresh: bool = False
    """The user asked for the prices again."""


@cache
def grammar() -> Grammar:
    return Grammar(*GRAMMAR_FILES, Path(__file__).with_name("follow_up.toml"))


@dataclass
class Editor:
    draft: Draft
    request: Request
    """As edited so far."""
    stated: set[str] = field(default_factory=set)
    """The fields that were spoken of, whether or not that changed them."""

    def has(self, name: str) -> bool:
        return name in type(self.request).model_fields

    def get(self, name: str) -> Any:
        return getattr(self.request, name)

    def put(self, **fields: object) -> None:
        self.request = self.request.but(**fields)
        self.stated |= fields.keys()

    def find(self, name: str) -> list[Match]:
        return list(grammar().find(name, self.draft.sentence))

    def take(self, name: str) -> list[Match]:
        return grammar().take(name, self.draft.sentence)

    def take_unlimited(self) -> None:
        """ "Drop the budget", "any airline"."""
        tokens, fields = self.draft.sentence.tokens, type(self.request).model_fields
        for match in self.find("unlimited"):
            if match.meaning == "stops" and match.start and tokens[match.start - 1].number is not None:
                continue  # "one stop is fine"
            if match.meaning == "return" and self.request.category in JOURNEYS:
                match.claim("edit")
                self.put(end_date=None, returns=None)
            every = (topic for topic in UNLIMITED if topic not in _NO_FILTERS)
            topics = every if match.meaning == "everything" else [match.meaning]
            if names := [name for topic in topics for name in UNLIMITED.get(topic, ()) if name in fields]:
                match.claim("edit")
                self.put(**{name: fields[name].default for name in names})

    def take_names(self, names: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """The values of those `names` that are wanted, and of those that are ruled out."""
        sentence, found = self.draft.sentence, []
        for name in sorted(names, key=len, reverse=True):
            spelt = [
                token.word for token in Draft.of(name, self.draft.buyer, self.draft.today).sentence.tokens
            ]
            for at in range(len(sentence) if spelt else 0):
                if all(sentence.is_free(n) and sentence.word(n) == w for n, w in enumerate(spelt, at)):
                    found.append(Match(sentence, at, at + len(spelt), names[name], ()))
                    found[-1].claim("name")
        wanted, refused = self.draft.sift(found, lists_by_comma=True)
        return [match.meaning for match in wanted], [match.meaning for match, _ in refused]

    def choose(self, only: str, never: str, wanted: list[str], refused: list[str], is_allowing: bool) -> None:
        """Keeps a pair of lists, such as the carriers wanted and those avoided, from contradicting each other."""
        if not (wanted or refused):
            return
        chosen = self.get(only)
        if wanted and not is_allowing:
            chosen = wanted
        elif chosen:  # with no list, everything is allowed already
            chosen = (*chosen, *wanted)
        self.put(**{only: _without(chosen, refused), never: _without((*self.get(never), *refused), wanted)})


def take_asides(editor: Editor) -> None:
    """Words such as "sorry". The n of "3n" is not one."""
    sentence = editor.draft.sentence
    for match in editor.find("aside"):
        if not sentence.tokens[match.start].glued:
            match.claim("edit")


def _without(names: tuple[str, ...], others: list[str]) -> tuple[str, ...]:
    gone = {name.casefold() for name in others}
    return tuple(name for name in sorted(set(names)) if name.casefold() not in gone)


def checked(old: Request, new: Request, draft: Draft) -> Request:
    """`new`, with only the assumptions that still hold. Raises Unclear if it cannot be searched."""
    if fault := next(chain(draft.faults, draft.gaps, _faults(new, draft)), None):
        raise Unclear(fault)
    still_true = {
        "one way": new.end_date is None and new.category in JOURNEYS,
        "1 adult": new.travellers == 1,
        "new": getattr(new, "condition", None) == "new",
    }
    kept = [said for said in old.assumptions if still_true.get(said, said.startswith(UNCHECKED))]
    return new.but(assumptions=tuple(dict.fromkeys((*kept, *draft.assumptions))))


def _faults(request: Request, draft: Draft) -> Iterator[str]:
    for name, (least, most) in BOUNDS.items():
        if (value := getattr(request, name, None)) is not None and not least <= value <= most:
            yield f"{LABELS[name].capitalize()} must be from {least:g} to {most:g}, not {value}."
    if request.budget and not 0 < request.budget.amount < MOST:
        yield "A budget must be an amount above 0."
    for name, value in request:
        moments = (value.after, value.before) if isinstance(value, Window) else (value,)
        if not any(moments) and isinstance(value, Window):
            yield f"`{name}` needs `after` or `before`."
        if any(isinstance(moment, time) and moment.tzinfo for moment in moments):
            yield f"`{name}` is on the local clock, so it takes no time zone."
    if request.category == "product":
        if not request.product.strip():
            yield "Say which product."
        return
    yield from _party_faults(request)
    yield from _place_faults(request, draft)
    yield from _date_faults(request, draft.today)


def _party_faults(request: Request) -> Iterator[str]:
    most = MOST_ON_A_FLIGHT if request.category == "flight" else MOST_OTHERWISE
    if request.travellers > most:
        yield f"I can search for 1 to {most} people, not {request.travellers}."
    if request.category == "flight" and request.infants > request.adults:
        yield "Each infant needs an adult's lap."
    if getattr(request, "rooms", 1) > request.adults:
        yield "Each room needs an adult."
    ages = request.child_ages
    if len(ages) > request.children or not all(INFANT_BELOW <= age < ADULT_FROM for age in ages):
        yield f"Give at most one age for each child, from {INFANT_BELOW} to {ADULT_FROM - 1}."


def _place_faults(request: Request, draft: Draft) -> Iterator[str]:
    origin, destination = request.origin, request.destination
    if destination is None:
        yield "Say where."
    elif request.category in JOURNEYS and origin is None:
        yield 'Say where from, as in "from Boston".'
    elif origin and Resolver(draft, request.category).goes_nowhere(origin, destination):
        yield f"That would start and end at {destination.name}."
    elif origin and request.category == "flight" and not (origin.codes and destination.codes):
        yield f"That leaves no airport for {(destination if origin.codes else origin).name}."


def _date_faults(request: Request, today: date) -> Iterator[str]:
    start, end, is_stay = request.start_date, request.end_date, request.category in ("hotel", "car")
    if start is None:
        if request.category in BOOKINGS or end:
            yield "Say which day."
        return
    if max(start, end or start) > today + FURTHEST:
        yield "That is too far ahead to search."
    if request.flexible and (fault := flexible_dates.fault_in(request.flexible)):
        yield fault
    last_chance = request.flexible.latest if request.flexible else start
    if (last_chance if request.category in BOOKINGS else end or start) < today:
        yield f"{words.day(start)} {start.year} is in the past."
    if is_stay and end is None:
        yield "Say the last day."
    if end and (end < start or (end == start and request.category == "hotel")):
        yield f"That would start on {words.day(start)} and end on {words.day(end)}."
    if is_stay and request.nights > LONGEST_STAY_NIGHTS:
        yield f"That is {request.nights} nights, too long to book at once."
