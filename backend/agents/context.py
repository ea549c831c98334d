"""Everything that one run may use, handed to each of its agents."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from backend.agents.hooks import Hooks
from backend.agents.state import SearchState
from backend.domain.request import BaseRequest
from backend.memory.cache import SearchCache
from backend.memory.memos import Memos
from backend.memory.prices import PriceHistory
from backend.memory.store import Store
from backend.memory.track_record import TrackRecords
from backend.sources.catalogue import Platform, platforms_for
from backend.sources.context import SourceContext
from backend.sources.sharing import SharedCalls

FIRST_ROUND_SHARE = 2 / 3
PROSE_SHARE = 1 / 8


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._start = time.monotonic()
        self._extra = 0.0

    def left(self) -> float:
        return self._until(1)

    def left_for_round(self, number: int) -> float:
        """The time that this round may take. The first leaves time for remediation, and later ones for the explanation."""
        return self._until(FIRST_ROUND_SHARE if number <= 1 else 1 - PROSE_SHARE)

    def allow_extra(self, seconds: float) -> None:
        """Extends the deadline for a browser, which is slow. The time is added once, however many browsers run."""
        self._extra = seconds

    def _until(self, share: float) -> float:
        return max(0, self._start + self._seconds * share + self._extra - time.monotonic())


class PaidCalls:
    """Counts a search's calls to each paid service. A part's count towards those of the `whole` too."""

    def __init__(self, most: int, whole: "PaidCalls | None" = None) -> None:
        self.most, self._whole = most, whole
        self._made: Counter[str] = Counter()

    def take(self, service: str) -> bool:
        is_allowed = self._made[service] < self.most and (self._whole is None or self._whole.take(service))
        self._made[service] += is_allowed
        return is_allowed

    def shares(self, among: int) -> list["PaidCalls"]:
        """Even shares, so that the first part to ask does not take every call."""
        each, extra = divmod(self.most, among)
        return [PaidCalls(each + (number < extra), self) for number in range(among)]


@dataclass(frozen=True, kw_only=True)
class Context(SourceContext):
    store: Store
    cache: SearchCache
    memos: Memos
    track_records: TrackRecords
    prices: PriceHistory | None
    """The price history. None where prices are not real, and so are neither recorded nor compared with it."""
    catalogue: Sequence[Platform]
    deadline: Deadline
    hooks: Hooks
    calls: SharedCalls
    paid_calls: PaidCalls
    is_part: bool = False
    """This is one of the searches that another is made of."""
    ended_parts: list[SearchState] = field(default_factory=list)
    """The searches that this one is made of, as each ended. What they found is stored with the whole."""

    def platforms(self, request: BaseRequest) -> Mapping[str, Platform]:
        """The catalogue by id, with the shops that this request names."""
        return {
            platform.id: platform for platform in (*self.catalogue, *platforms_for(request, self.catalogue))
        }
