"""A request while a message's claims are being written into it, and what it begins as."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from backend.domain.dialogue import Question
from backend.domain.fields import FieldInfo, declared_fields
from backend.domain.request import BOOKINGS, JOURNEYS, SHAPES, Buyer, Category, Goal, Request
from backend.language.claims import Claim, Situation

_PARTY = ("adults", "children", "child_ages", "infants")
_COMMON = ("destination", "start_date", "end_date", "days", "unread", *_PARTY)


@dataclass
class Form:
    request: Request
    situation: Situation
    stated: set[str] = field(default_factory=set)
    """The fields that were spoken of, whether or not that changed them."""
    notes: dict[str, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    unused: list[Claim] = field(default_factory=list)
    """The claims that no field can hold."""

    @property
    def fields(self) -> Mapping[str, FieldInfo]:
        return declared_fields(type(self.request))

    @property
    def is_change(self) -> bool:
        return self.situation.request is not None

    def get(self, name: str) -> Any:
        return getattr(self.request, name, None)

    def write(self, name: str, value: object) -> None:
        self.put(**{name: value})

    def put(self, **values: object) -> None:
        self.imply(**values)
        self.stated |= values.keys()

    def imply(self, **values: object) -> None:
        """Changes fields that the user did not speak of."""
        self.request = self.request.but(**values)

    def note(self, name: str, text: str) -> None:
        if text and text not in self.notes.get(name, ""):
            self.notes[name] = "; ".join(filter(None, (self.notes.get(name), text)))

    def ask(self, name: str, text: str, about: str = "") -> None:
        self.questions.append(Question(field=name, text=text, about=about, lasts=True))

    def refuse(self, name: str, text: str) -> None:
        self.questions.append(Question(field=name, text=text, is_fault=True, lasts=True))


def blank(category: Category | None, like: Buyer | Request) -> Request:
    goal = Goal.CHEAPEST if category == "product" else Goal.BEST_VALUE
    return SHAPES[category](country=like.country, currency=like.currency, goal=goal)


def as_a(category: Category | None, old: Request) -> Request:
    """ "What about the train?" keeps what the two have in common. A budget for one thing is none for another."""
    if category == old.category:
        return old
    new = blank(category, old)
    names = {*_COMMON, *(("origin", "goal") if category in (*JOURNEYS, "trip") else ())}
    if category in JOURNEYS and old.category in JOURNEYS:
        names |= {"departs", "arrives", "returns"}
    if old.category in (None, "journey", "anywhere"):
        names |= declared_fields(type(old)).keys() & declared_fields(type(new)).keys() - {"origin"}
    new = new.but(**{name: getattr(old, name) for name in names if category != "product" or name == "budget"})
    if category in ("hotel", "car") and old.start_date and not old.nights:
        new = new.but(end_date=old.start_date + timedelta(1) if old.end_date else None)
    return new.but(flexible=old.flexible if category in (*BOOKINGS, "trip") else None)
