"""The trip graph's state, and what one turn may use."""

import datetime as dt
import operator
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from backend.domain.dialogue import Dialogue
from backend.domain.inquiry import Inquiry
from backend.llm import Models
from backend.memory.memos import Memos
from backend.trip.agents.researcher import Researcher
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.outcome import Edit
from backend.trip.itinerary.plan import Plan, Trip
from backend.trip.itinerary.repair import savings_made
from backend.trip.itinerary.route import Route
from backend.trip.itinerary.verify import Flaw
from backend.trip.itinerary.versions import Saving, Version
from backend.trip.itinerary.wishes import Wishes


@dataclass(frozen=True, kw_only=True)
class TripContext:
    researcher: Researcher
    models: Models
    memos: Memos
    recall: Callable[[], Awaitable[tuple[Plan | None, Notebook]]]
    """The conversation's last plan, and the notebook that it left."""
    recall_version: Callable[[int], Awaitable[tuple[Plan | None, Notebook]]]
    """The same for an earlier version, counted from 1."""
    repeats: Wishes | None = None
    """Given these, the message is not read."""


@dataclass
class TripState:
    plan: Plan
    notebook: Notebook = field(default_factory=Notebook)
    earlier: Plan | None = None
    """The plan that this turn refines."""
    standing: Notebook | None = None
    """The notebook before this turn. It and the earlier plan stand if the change is not made."""
    inquiry: Inquiry | None = None
    """A question that came with the change."""
    is_trial: bool = False
    """The change is only to be priced."""
    is_agreed: bool = False
    """The travellers know what else the change brings, so it is not held back for that."""
    going_back: str = ""
    """How the reply begins, if this turn returns to an earlier plan."""
    accepted: str | None = None
    """The terms of the offer that this turn says "yes" to."""
    kept: Version = field(default_factory=Version)
    """The parts of an earlier plan that this turn leaves alone."""
    changes: tuple[str, ...] = ()
    is_from_a_guide: bool = False
    """The route is worth giving even if nothing is found for its days."""
    replaced: str = ""
    """Says which trip this new one takes the place of."""
    dialogue: Dialogue = field(default_factory=Dialogue)
    """As it will be if this turn makes its plan."""
    wishes: Wishes = field(default_factory=Wishes)
    route: Route = field(default_factory=Route)
    findings: Annotated[Findings, operator.add] = field(default_factory=Findings)
    savings: tuple[Saving, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    round: int = 0

    @property
    def trip(self) -> Trip:
        assert self.plan.trip, "only once it is built"
        return self.plan.trip

    @property
    def edit(self) -> Edit | None:
        """None unless this turn changes an earlier plan."""
        if not (self.earlier and self.earlier.trip and self.standing and self.standing.wishes):
            return None
        return Edit(self.standing.wishes.request, self.wishes.request, self.earlier.trip, self.trip)

    @property
    def new_savings(self) -> list[Saving]:
        last = self.notebook.versions[-1].savings if self.earlier and self.notebook.versions else ()
        return savings_made(self.savings, (*last, *self.kept.savings))

    def builder(self, now: dt.datetime) -> Callable[[tuple[Saving, ...]], Trip]:
        """Makes the trip with the savings that it is given."""
        return partial(assemble, self.route, self.wishes, self.findings, now, kept=self.kept)
