import pytest

from backend.runs.commands import TripMessage
from backend.trip.tools.client import RESULTS, Toolbox, shaped


class Chat:
    """One conversation with the demo market."""

    def __init__(self, world):
        self.world, self.session_id, self.run = world, None, None

    async def start(self, message):
        self.run = await (await self.world.engine()).handle(
            TripMessage(message=message, session_id=self.session_id, demo=True)
        )
        self.session_id = self.run.session_id
        return self.run

    async def say(self, message):
        plan = await (await self.start(message)).finished()
        assert self.run.error is None
        return plan

    @property
    def called(self):
        """The tools that the last turn called, with their labels."""
        return [(m.payload["tool"], m.text) for m in self.run.bus.messages if m.kind == "tool_start"]


@pytest.fixture
def chat(world):
    return Chat(world)


@pytest.fixture
def tamper(monkeypatch):
    """`tamper(between)` puts `between(call, name, arguments)` between the planner and its tools."""
    real = Toolbox.fetch

    def install(between):
        async def fetch(self, name, arguments):
            async def call(name, arguments):
                return shaped(name, await real(self, name, arguments), RESULTS[name])

            return await between(call, name, dict(arguments))

        monkeypatch.setattr(Toolbox, "fetch", fetch)

    return install
