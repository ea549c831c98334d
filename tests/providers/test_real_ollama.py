"""Against a running Ollama: `OLLAMA_HOST=127.0.0.1:11434 pytest -m optin tests/providers`.

It checks the protocol, not the answers, so the smallest chat model will do.
"""

import os
from typing import Literal

import pytest
from pydantic import BaseModel

from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.llm import Failure, NoAnswer, Router, Task, Turn
from backend.providers.questions import ChatQuestion, ValueQuestion

pytestmark = [
    pytest.mark.optin,
    pytest.mark.skipif(not os.getenv("OLLAMA_HOST"), reason="they need OLLAMA_HOST"),
]


class Wish(BaseModel):
    category: Literal["flight", "hotel", "product"]
    wants_cheap: bool | None


@pytest.fixture
async def router():
    settings = Settings(ollama_host=os.environ["OLLAMA_HOST"], llm_planner="ollama:never-pulled")
    router = Router(settings, Clock())
    yield router
    await router.aclose()


async def test_a_model_that_is_not_pulled_gives_way_to_one_that_is(router):
    attempts = []
    turns = [Turn("user", "Classify this wish: a cheap hotel in Porto")]
    wish = await router.answer(
        Task.PLANNER, ValueQuestion(turns, Wish, 1024), timeout=240, observe=attempts.append
    )
    assert isinstance(wish, Wish)
    assert (attempts[0].failure, attempts[-1].failure) == (Failure.MODEL_GONE, None)
    assert attempts[-1].input_tokens > 0 and attempts[-1].output_tokens > 0


async def test_a_reply_that_hits_the_cap_is_cut_off(router):
    with pytest.raises(NoAnswer) as raised:
        await router.answer(Task.INTENT, ChatQuestion([Turn("user", "Tell a long story.")], (), 3), 240)
    assert (raised.value.attempts[0].failure, raised.value.attempts[0].output_tokens) == (Failure.CUT_OFF, 3)
