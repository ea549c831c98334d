"""The search graph's state. All of it is plain values, so a run can be checkpointed."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple, TypeVar

from pydantic import JsonValue

from backend.core.handed_page import HandedPage
from backend.core.threads import off_loop_if
from backend.domain.compare import Ranking
from backend.domain.critic import Doubt
from backend.domain.dialogue import Dialogue
from backend.domain.listing import Report, Tier
from backend.domain.offer import Insight, Offer
from backend.domain.request import Buyer, Dates
from backend.domain.result import Advice, Result
from backend.domain.several.parts import Searched
from backend.domain.slots import slot
from backend.domain.value import Value
from backend.memory.runs import Evidence
from backend.memory.track_record import Attempt

MOST_ROUNDS = 3
QUICK_TO_RANK = 100
T = TypeVar("T")


class Action(StrEnum):
    SEARCH = "search"
    REWORD = "reword"
    DEEPEN = "deepen"
    RECHECK = "recheck"
    OPEN = "open"
    RETRY = "retry"
    READ = "read"
    SETTLE = "settle"
    CHOOSE = "choose"


class Order(Value):
    """An instruction for one platform, such as to search or to open an offer."""

    platform: str
    action: Action = Action.SEARCH
    tiers: tuple[Tier, ...] = ()
    offer: str | None = None
    """The key of the offer to open, to settle, or to choose a price for."""
    hint: str | None = None
    dates: Dates | None = None
    """For a flexible request, the one combination of dates that this order is about."""

    @property
    def slot(self) -> str:
        """The id of the report that it revises."""
        return slot(self.platform, self.dates)

    @property
    def name(self) -> str:
        return f"{self.action} {self.platform} {self.offer or ''}".rstrip()


@dataclass
class PlatformTask:
    """The input of one platform's branch of the graph."""

    order: Order
    result: Result
    round: int
    earlier: dict[str, Report]
    """What this platform has reported so far: one report, or one for each flexible date."""
    page: HandedPage | None = None
    last_read: Report | None = None
    """What the search before read from that page. Its offers stay if the page cannot be read again."""


class Landed(NamedTuple):
    """The reports that a platform's branch streams as soon as it has them."""

    reports: Sequence[Report]
    is_last: bool


class EarlierSearch(Value):
    """The search that a follow-up refers to."""

    result: Result
    evidence: Evidence
    edits: dict[str, JsonValue] | None = None
    """Fields of its request that were set in the form, in place of words."""
    own_buyer: Buyer
    own_demo: bool
    """These two apply if the follow-up turns out to be a new search, which inherits nothing."""
    usual_currency: str


@dataclass
class SearchState:
    result: Result
    buyer: Buyer
    earlier: EarlierSearch | None = None
    """Set until the intent agent has read the follow-up."""
    dialogue: Dialogue = field(default_factory=Dialogue)
    handed: dict[str, HandedPage] = field(default_factory=dict)
    """The pages that the user gave, by the id of the platform that each is read as."""
    thorough: bool = False
    refresh: bool = False
    in_hand: bool = False
    """The reports that it starts with are enough, so no source is asked anything."""
    pages_read: tuple[Report, ...] = ()
    """The user's pages from the search before, which join the first round's reports."""
    overruled: tuple[str, ...] = ()
    tries_singles: bool = False
    """A return is also priced as two singles."""
    has_split: bool = False
    """Its parts have been sent for."""
    round: int = 0
    last_round: int = MOST_ROUNDS
    orders: tuple[Order, ...] = ()
    reserve: tuple[str, ...] = ()
    """Platforms that would serve, but for which there was no slot."""
    tried: Annotated[list[str], operator.add] = field(default_factory=list)
    asked: Annotated[list[str], operator.add] = field(default_factory=list)
    """The platforms that this run searched. `tried` and `reports` may come from an earlier one."""
    reports: Annotated[dict[str, Report], operator.or_] = field(default_factory=dict)
    attempts: Annotated[list[Attempt], operator.add] = field(default_factory=list)
    parts: tuple[Searched, ...] = ()
    offers: tuple[Offer, ...] = ()
    ranking: Ranking = field(default_factory=Ranking)
    insights: tuple[Insight, ...] = ()
    advice: Advice | None = None
    doubts: tuple[Doubt, ...] = ()


async def for_size(reports: Iterable[Report], step: Callable[[], T]) -> T:
    """Runs a step of the decision, in a thread if there are enough listings to hold up the event loop."""
    return await off_loop_if(sum(len(report.listings) for report in reports) > QUICK_TO_RANK, step)


def numbered(pages: Iterable[HandedPage], first: int = 1) -> dict[str, HandedPage]:
    return {f"page_{number}": page for number, page in enumerate(pages, first)}


Update = dict[str, object]
"""The fields of SearchState that a node changes."""
