from collections.abc import Sequence

from backend.clock import Clock
from backend.market.listing import Report
from backend.market.result import Result
from backend.memory.index import WordingIndex
from backend.memory.store import Store


class PriceHistory:
    def __init__(self, store: Store, index: WordingIndex, clock: Clock) -> None:
        self._store, self._index, self._clock = store, index, clock

    async def record(self, result: Result, reports: Sequence[Report]) -> None:
        pass
