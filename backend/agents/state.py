"""The search graph's state. All of it is plain values, so a run can be checkpointed."""

import operator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from backend.agents.board import Board
from backend.domain.compare import Ranking
from backend.domain.critic import Doubt
from backend.domain.decision import Steps
from backend.domain.listing import Report, Tier
from backend.domain.offer import Insight
from backend.domain.request import Dates
from backend.domain.result import Result
from backend.domain.slots import slot
from backend.domain.value import Value
from backend.memory.track_record import Attempt

MOST_ROUNDS = 3


class Action(StrEnum):
    SEARCH = "search"
    REWORD = "reword"
    DEEPEN = "deepen"
    RECHECK = "recheck"
    OPEN = "open"
    RETRY = "retry"
    READ = "read"
    SETTLE = "settle"


class Order(Value):
    """One thing for one platform to do."""

    platform: str
    action: Action = Action.SEARCH
    tiers: tuple[Tier, ...] = ()
    offer: str | None = None
    """The key of the offer to open or settle."""
    hint: str | None = None
    dates: Dates | None = None
    """Of a flexible request, the one combination that it is about."""

    @property
    def slot(self) -> str:
        """The id of the report that it revises."""
        return slot(self.platform, self.dates)

    @property
    def name(self) -> str:
        return f"{self.action} {self.platform} {self.offer or ''}".rstrip()


@dataclass
class PlatformTask:
    """What one platform's branch is sent with."""

    order: Order
    result: Result
    round: int
    earlier: Report | None


@dataclass
class SearchState:
    result: Result
    thorough: bool = False
    refresh: bool = False
    in_hand: bool = False
    """The reports that it starts with are enough, so no source is asked anything."""
    pages_read: tuple[Report, ...] = ()
    """The user's pages from the search before, which join the first round's reports."""
    overruled: tuple[str, ...] = ()
    round: int = 0
    orders: tuple[Order, ...] = ()
    reserve: tuple[str, ...] = ()
    """Platforms that would serve, but for which there was no slot."""
    tried: Annotated[list[str], operator.add] = field(default_factory=list)
    reports: Annotated[dict[str, Report], operator.or_] = field(default_factory=dict)
    attempts: Annotated[list[Attempt], operator.add] = field(default_factory=list)
    ranking: Ranking = field(default_factory=Ranking)
    insights: tuple[Insight, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    async def steps(self, board: Board) -> Steps:
        return await board.steps(self.result.request, self.reports, self.overruled)


Update = dict[str, object]
"""The fields of SearchState that a node changes."""
