from datetime import UTC, datetime
from importlib import import_module

import pytest

from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.llm import NoAnswer, Router, Task
from backend.providers.questions import ChatQuestion, ValueQuestion
from tests.providers.wires import ASK, Verdict, settings_for


class Rig:
    """A router whose chain is the given providers, in order, each on a scripted server."""

    def __init__(self, servers, overrides):
        self.servers = servers
        self.clock = Clock(datetime(2027, 2, 10, 12, tzinfo=UTC))
        self.attempts = []
        values, chain = {"vouch_offline": True, "base_urls": {}}, []
        for provider, server in servers.items():
            if provider in (
                "gemini",
                "bedrock",
                "ollama",
            ):  # or importing its SDK counts against the time limit
                import_module(f"backend.providers.{provider}")
            given, entry = settings_for(provider, server.url)
            values |= given
            chain.append(entry)
            if provider not in ("gateway", "ollama"):
                values["base_urls"][provider] = server.url
        self.settings = Settings(**values | {"llm_chain": ",".join(chain)} | overrides)
        self.router = Router(self.settings, self.clock)

    async def ask(self, schema=Verdict, turns=ASK, timeout=30, max_tokens=1024):
        question = ValueQuestion(turns, schema, max_tokens)
        return await self.router.answer(Task.INTENT, question, timeout, self.attempts.append)

    async def chat(self, turns=ASK, tools=()):
        return await self.router.answer(
            Task.PLANNER, ChatQuestion(turns, tools, 1024), 30, self.attempts.append
        )

    async def fail(self, **options):
        with pytest.raises(NoAnswer) as raised:
            await self.ask(**options)
        return raised.value

    def sent(self, provider):
        return [call.body for call in self.servers[provider].calls if call.method == "POST"]

    def failures(self):
        return [(attempt.provider, attempt.failure) for attempt in self.attempts]

    def state(self, provider):
        return next(state for state in self.router.states() if state.name == provider)


@pytest.fixture
async def rig(serve):
    """`rig({"groq": answer, ...}, any_setting=...)`."""
    rigs = []

    def build(answers, **overrides):
        rigs.append(Rig({provider: serve(answer) for provider, answer in answers.items()}, overrides))
        return rigs[-1]

    yield build
    for each in rigs:
        await each.router.aclose()
