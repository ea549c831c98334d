"""The MCP server that other assistants use: the planner's tools, and those for past runs and watches.

No tool takes an address for alerts, since text on a page could talk an assistant into giving a stranger's.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from backend.core.settings import complaint
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.features.history import past_runs
from backend.features.watches import Watch, WatchChange, WatchCommand, Watches
from backend.features.watches.messages import subject, wished
from backend.features.watches.values import IfWatched
from backend.runs.commands import OPERATOR, NotFound, Refused, Sentence, SessionId
from backend.trip.itinerary.plan import Plan
from backend.trip.tools.briefs import OFFER, Digest, Full, filled, told
from backend.trip.tools.context import ToolContext
from backend.trip.tools.effects import with_effect

if TYPE_CHECKING:
    from mcp.server import MCPServer

Tools = tuple[Callable[..., Awaitable[BaseModel]], ...]
Below = Annotated[str | float | None, Field(description="A total, in the search's currency")]
Drop = Annotated[str | float | None, Field(description="A percentage under today's total")]
LATEST_ALERTS = 3
M = TypeVar("M", bound=BaseModel)


def assistants_server(engine: Engine, demo: bool) -> "MCPServer":
    return engine.tool_server(demo, *_history_tools(engine), *_watch_tools(Watches(engine), demo))


def _history_tools(engine: Engine) -> Tools:
    async def list_runs(
        context: ToolContext,
        text: Annotated[str, Field(max_length=200, description="Words that were asked")] = "",
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
        cursor: Annotated[str | None, Field(max_length=200, description="An earlier answer's `next`")] = None,
    ) -> BaseModel:
        """The user's past searches and trips, newest first."""
        return await past_runs(engine, OPERATOR, limit=limit, cursor=cursor, text=text)

    async def get_run(
        context: ToolContext,
        run_id: SessionId,
        offer: Annotated[str | None, Field(description="Only this offer of a search, such as o1")] = None,
        day: Annotated[int | None, Field(ge=1, description="Only this day of a trip, from 1")] = None,
        full: Full = False,
    ) -> BaseModel:
        """A stored search or trip, or one offer or day of it in full. It asks no source, so prices are as they were."""
        answer = (await engine.find(run_id)).result
        if offer is None and day is None:
            return told(answer, full)
        marks = answer.model_dump(mode="json", include={"run_id", "demo"})
        return Digest(marks | _part(answer, offer, day).model_dump(mode="json"))

    return list_runs, get_run


def _part(answer: Result | Plan, offer_id: str | None, day: int | None) -> BaseModel:
    if isinstance(answer, Result):
        if offer := answer.offer(offer_id or ""):
            return offer
        raise NotFound("That run is a search. Give `offer` the id of one of its offers.")
    days = answer.trip.days if answer.trip else ()
    if day is None or day > len(days):
        raise NotFound(f"That run is a trip of {len(days)} days. Give `day` the number of one.")
    return days[day - 1]


def _watch_tools(watches: Watches, demo: bool) -> Tools:
    @with_effect("adds")
    async def add_watch(
        context: ToolContext,
        query: Annotated[Sentence | None, Field(description="A search, or a product page's address")] = None,
        run_id: Annotated[str | None, Field(description="Or a finished search")] = None,
        below: Below = None,
        drop: Drop = None,
        if_watched: IfWatched = "ask",
    ) -> BaseModel:
        """Watch a price on a schedule. With no condition, it alerts at a new low or a return to stock.
        If the search is watched already, it fails and says so, unless `if_watched` is `change` or `add`."""
        given = {"query": query, "run_id": run_id, "below": below, "drop": drop, "if_watched": if_watched}
        return Digest(_brief(await watches.add(_checked(WatchCommand, given | {"demo": demo}))))

    async def list_watches(context: ToolContext, full: Full = False) -> BaseModel:
        """The user's watches, each with its last price and latest alerts."""
        found = await watches.all()
        return Digest({"watches": [w.model_dump(mode="json") if full else _brief(w) for w in found]})

    @with_effect("alters")
    async def change_watch(
        context: ToolContext,
        watch_id: str,
        paused: bool | None = None,
        below: Below = None,
        drop: Drop = None,
        new_low: bool | None = None,
        in_stock: bool | None = None,
        clear: tuple[Literal["below", "drop"], ...] = (),
    ) -> BaseModel:
        """Pause or resume a watch, or change its conditions. What is not given stays; `clear` takes one away."""
        given = {"paused": paused, "below": below, "drop": drop, "new_low": new_low, "in_stock": in_stock}
        change = _checked(WatchChange, dict.fromkeys(clear) | filled(given))
        return Digest(_brief(await watches.change(watch_id, change)))

    @with_effect("alters")
    async def remove_watch(context: ToolContext, watch_id: str, undo: bool = False) -> BaseModel:
        """Remove a watch. With `undo`, bring back one that was removed in the last day."""
        watch = await (watches.restore if undo else watches.remove)(watch_id)
        return Digest(_brief(watch) | ({} if undo else {"status": "removed", "next_check_at": None}))

    return add_watch, list_watches, change_watch, remove_watch


def _checked(shape: type[M], given: dict[str, Any]) -> M:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        problems = (
            ": ".join((*map(str, each["loc"][:1]), complaint(each["msg"]))) for each in error.errors()
        )
        raise Refused(f"{'; '.join(problems)}.") from None


def _brief(watch: Watch) -> dict[str, Any]:
    names = {"id", "status", "demo", "detail", "lowest", "notify", "checked_at", "next_check_at", "same_as"}
    alerts = watch.alerts[:LATEST_ALERTS]
    said = {
        "watching": subject(watch),
        "assumptions": list(watch.request.assumptions),
        "alerts_when": wished(watch.wish, watch.request.country),
        "offer": watch.offer and filled(watch.offer.model_dump(mode="json", include=OFFER - {"id"})),
        "alerts": [alert.model_dump(mode="json", include={"at", "title", "delivery"}) for alert in alerts],
    }
    return filled(watch.model_dump(mode="json", include=names) | said)
