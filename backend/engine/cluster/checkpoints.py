"""LangGraph's checkpoints of queued runs, from which another worker carries on."""

import logging
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph.state import CompiledStateGraph

from backend.engine.cluster.checkpoint_json import JsonSerializer, UnreadableCheckpoint
from backend.engine.cluster.database import Pool
from backend.runs.lifecycle import Graph, streaming

log = logging.getLogger(__name__)


class Checkpoints:
    """The checkpoints of one run."""

    def __init__(self, pool: Pool, run_id: str, may_exist: bool) -> None:
        # A saver of its own, since each takes its callers one at a time.
        self._saver = _Saver(pool)
        self._run_id, self._may_exist = run_id, may_exist
        self._config: RunnableConfig = {"configurable": {"thread_id": run_id}}

    def keeping(self, graph: CompiledStateGraph[Any, Any, Any, Any]) -> Graph:
        """`graph` with checkpoints, resuming from its last one if there is one."""
        kept = graph.copy({"checkpointer": self._saver})

        async def stream(state: Any, *, context: Any) -> AsyncGenerator[tuple[str, Any]]:
            start = None if self._may_exist and await self._reached(kept) else state
            async with aclosing(streaming(kept, self._config)(start, context=context)) as events:
                async for event in events:
                    yield event

        return stream

    async def flush(self) -> None:
        await self._saver.flush()

    async def delete(self) -> None:
        if self._may_exist or self._saver.has_written:
            await self._saver.adelete_thread(self._run_id)

    async def _reached(self, graph: CompiledStateGraph[Any, Any, Any, Any]) -> dict[str, Any]:
        try:
            return dict((await graph.aget_state(self._config)).values)
        except UnreadableCheckpoint:  # another release of Vouch wrote it
            log.warning("A checkpoint could not be read, so its run starts again.")
            await self.delete()
            return {}


class _Writes(NamedTuple):
    """One task's writes, made after the checkpoint that `config` names."""

    config: RunnableConfig
    writes: Sequence[tuple[str, Any]]
    task_id: str
    task_path: str


class _Saver(AsyncPostgresSaver):
    """Holds the latest checkpoint until `flush`, so the many steps that take a millisecond are never written."""

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool, serde=JsonSerializer())
        self.has_written = False
        self._checkpoint: tuple[RunnableConfig, Checkpoint, CheckpointMetadata] | None = None
        self._changed: ChannelVersions = {}
        """The channels that have changed since the last checkpoint to be written."""
        self._writes: list[_Writes] = []

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self._checkpoint, self._changed = (config, checkpoint, metadata), self._changed | new_versions
        self._writes = [
            w for w in self._writes if w.config["configurable"]["checkpoint_id"] >= checkpoint["id"]
        ]
        return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        self._writes.append(_Writes(config, writes, task_id, task_path))

    async def flush(self) -> None:
        """Writes the latest checkpoint. If the database is unreachable, it is kept for the next try."""
        with suppress(psycopg.OperationalError):
            if latest := self._checkpoint:
                self.has_written = True
                await super().aput(*latest, self._changed)
                if self._checkpoint is not latest:
                    return
                self._checkpoint, self._changed = None, {}
            for write in list(self._writes):
                await super().aput_writes(*write)
                self._writes = [other for other in self._writes if other is not write]
