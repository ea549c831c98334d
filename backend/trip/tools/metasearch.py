"""Web and video search through ddgs, a blocking scraper of several engines. It is only ever the fallback."""

from collections.abc import Callable, Coroutine
from typing import Any, Literal

from backend.core.failure import SourceFailure
from backend.core.threads import off_loop
from backend.domain.listing import Outcome
from backend.trip.itinerary.research import Excerpt

Kind = Literal["text", "videos"]
Metasearch = Callable[[Kind, str], Coroutine[Any, Any, list[Excerpt]]]
Rows = list[dict[str, object]]
MOST_ROWS = 8
ENGINE_SECONDS = 5


async def ddgs_search(kind: Kind, query: str) -> list[Excerpt]:
    return [
        Excerpt(
            title=str(row.get("title") or ""),
            url=str(row.get("href" if kind == "text" else "content") or ""),
            text=str(row.get("body") or ""),
        )
        for row in await off_loop(lambda: _rows(kind, query))
    ]


def _rows(kind: Kind, query: str) -> Rows:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    engines = DDGS(timeout=ENGINE_SECONDS)
    search: Callable[..., Rows] = engines.text if kind == "text" else engines.videos
    try:
        return search(query, max_results=MOST_ROWS, safesearch="moderate")
    except DDGSException:
        # It raises the same for both, so "nothing there" cannot be claimed.
        raise SourceFailure(Outcome.ERROR, "Its engines refused, or found nothing.") from None
