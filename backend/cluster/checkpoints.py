"""LangGraph's checkpoints of queued runs, from which another worker carries on."""

import io
import logging
import pickle
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph.state import CompiledStateGraph

from backend.cluster.database import Pool
from backend.lifecycle import Graph

VALUE_MODULES = ("backend.market.", "backend.agents.state.", "backend.agents.trip.state.", "datetime.")
OTHER_VALUES = frozenset(
    {
        "backend.memory.track_record.Attempt",
        "decimal.Decimal",
        "langgraph.types.Send",
        "pydantic_core._pydantic_core.TzInfo",
        "zoneinfo.ZoneInfo",
    }
)
log = logging.getLogger(__name__)


class Checkpoints:
    """Those of one run."""

    def __init__(self, pool: Pool, run_id: str, may_exist: bool) -> None:
        # A saver of its own, since each takes its callers one at a time.
        self._saver = _Saver(pool, serde=_Values())
        self._run_id, self._may_exist = run_id, may_exist
        self._config: RunnableConfig = {"configurable": {"thread_id": run_id}}

    def keeping(
        self,
        graph: CompiledStateGraph[Any, Any, Any, Any],
        restore: Callable[[dict[str, Any]], Awaitable[None]] | None = None,
    ) -> Graph:
        """`graph`, carrying on from its last checkpoint if it has one. `restore` is first given that state."""
        kept = graph.copy({"checkpointer": self._saver})

        async def invoke(state: Any, *, context: Any) -> dict[str, Any]:
            if self._may_exist and (reached := await self._reached(kept)):
                state = None
                if restore:
                    await restore(reached)
            ended: dict[str, Any] = await kept.ainvoke(state, self._config, context=context)
            return ended

        return invoke

    async def delete(self) -> None:
        await self._saver.adelete_thread(self._run_id)

    async def _reached(self, graph: CompiledStateGraph[Any, Any, Any, Any]) -> dict[str, Any]:
        try:
            return dict((await graph.aget_state(self._config)).values)
        except (pickle.UnpicklingError, AttributeError, ImportError):  # another release's
            log.warning("A checkpoint could not be read, so its run starts again.")
            await self.delete()
            return {}


class _Saver(AsyncPostgresSaver):
    """A database that is away costs a run its checkpoints, and not its answer."""

    _has_gap = False
    """Each checkpoint holds only what changed, so none may follow one that was lost."""

    async def aput(self, config: RunnableConfig, checkpoint: Any, *rest: Any) -> RunnableConfig:
        if not self._has_gap:
            with suppress(psycopg.OperationalError):
                return await super().aput(config, checkpoint, *rest)
        self._has_gap = True
        return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}

    async def aput_writes(self, *arguments: Any, **named: Any) -> None:
        if not self._has_gap:
            with suppress(psycopg.OperationalError):
                await super().aput_writes(*arguments, **named)


class _Values:
    """LangGraph's own format turns tuples into lists and unlisted types into dicts, so this one pickles.

    It loads only our value types, so a row in the database cannot name code to run.
    """

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        _Pickler(written := io.BytesIO(), protocol=5).dump(obj)
        return "pickle", written.getvalue()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return _Unpickler(io.BytesIO(data[1])).load()


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, ZoneInfo):  # its own way goes through getattr
            return ZoneInfo, (obj.key,)
        return (str, (type(obj).__name__,)) if isinstance(obj, BaseException) else NotImplemented


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        path = f"{module}.{name}"
        if path == "builtins.str" or path in OTHER_VALUES:
            return super().find_class(module, name)
        if path.startswith(VALUE_MODULES) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{path} is not a value that a checkpoint may hold")
