"""What a checkpoint holds comes back as it was."""

import json
import pickle

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from backend.engine.cluster.checkpoint_json import JsonSerializer, UnreadableCheckpoint
from backend.runs.commands import SearchCommand, TripMessage
from backend.runs.lifecycle import streaming


class Comparing(JsonSerializer):
    def __init__(self):
        self.pairs = []

    def dumps_typed(self, obj):
        written = super().dumps_typed(obj)
        self.pairs.append((obj, self.loads_typed(written)))
        return written


@pytest.mark.parametrize(
    "command",
    [
        SearchCommand(query="flight from London to Lisbon 11-14 June", demo=True),
        SearchCommand(query="Google Pixel 8 128GB", demo=True),
        TripMessage(message="5 days in Portugal from London from 11 June under $900", demo=True),
    ],
)
async def test_every_value_of_a_run_comes_back_equal(world, monkeypatch, command):
    engine, serializer = await world.engine(), Comparing()
    start, saver = engine.start, InMemorySaver(serde=serializer)

    def checkpointed(graph):
        return streaming(graph.copy({"checkpointer": saver}), {"configurable": {"thread_id": "1"}})

    monkeypatch.setattr(engine, "start", lambda job, settings=None: start(job, settings, checkpointed))

    answer = await (await engine.handle(command)).finished()

    assert answer.status in ("complete", "partial") and len(serializer.pairs) > 20
    assert [before for before, after in serializer.pairs if before != after] == []


@pytest.mark.parametrize(
    "written",
    [
        pickle.dumps(()),
        json.dumps(["time.sleep", 1]).encode(),
        json.dumps(["backend.core.settings.Settings", {}]).encode(),
        json.dumps(["backend.domain.result.Result", {"run_id": []}]).encode(),
        b"[1]",
    ],
)
def test_anything_else_is_unreadable(written):
    with pytest.raises(UnreadableCheckpoint):
        JsonSerializer().loads_typed(("json", written))
