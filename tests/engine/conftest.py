import pytest

from backend.memory.spans import load_trace
from backend.runs.commands import BriefCommand


def marks(spans, name):
    return {span.attributes[name] for span in spans if name in span.attributes}


@pytest.fixture
def spans_of(world):
    async def load(answer):
        engine = await world.engine()
        engine.exporters.flush()
        return await load_trace(engine.store, answer.trace_id)

    return load


@pytest.fixture
def brief(world):
    async def ask(fault=None, **more):
        asked = BriefCommand.model_validate({"destination": "Lisbon", "demo": True, "fault": fault, **more})
        return await (await world.engine()).brief(asked)

    return ask
