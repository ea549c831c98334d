"""Probes each model with a one-line question, through a separate router so that no real pauses change."""

from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel

from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.features.doctor.probe import Probe, Unanswered, UnexpectedReply
from backend.llm import Attempt, Failure, NoAnswer, Router, Task, Turn, model_title
from backend.providers.questions import ValueQuestion

QUESTION = 'Which city does this sentence name? "A hotel in Lisbon for two."'
MISFITS = (Failure.INVALID, Failure.UNREADABLE, Failure.FORMAT_REFUSED, Failure.CUT_OFF)
FREE = ("ollama",)


class Place(BaseModel):
    city: str


def model_probes(settings: Settings, clock: Clock, seconds: float) -> Iterator[Probe]:
    for provider in Router(settings, clock).states():
        if not provider.configured:
            continue
        for model in [model.name for model in provider.models] or [""]:
            choice = f"{provider.name}:{model}" if model else provider.name
            alone = settings.but(llm_chain=(choice,), llm_provider=(), llm_intent=())
            yield Probe(
                f"{provider.label} ({model_title(model)})" if model else provider.label,
                provider.label,
                partial(_ask, provider.name, alone, clock, seconds),
                None if provider.name in FREE else provider.label,
            )


async def _ask(provider: str, settings: Settings, clock: Clock, seconds: float) -> str:
    router, silence = Router(settings, clock), ""
    attempts: list[Attempt] = []
    try:
        question = ValueQuestion([Turn("user", QUESTION)], Place, max_tokens=60)
        await router.answer(Task.INTENT, question, seconds, attempts.append)
    except NoAnswer as error:
        silence = str(error).removeprefix("No model answered: ")
    finally:
        await router.aclose()
    # An installed Ollama ends every chain, and its answer says nothing of this provider.
    own = [attempt for attempt in attempts if attempt.provider == provider]
    if not own:
        raise Unanswered(silence or "It did not list its models.")
    last = own[-1]
    if last.failure:
        raise UnexpectedReply(last.detail) if last.failure in MISFITS else Unanswered(last.detail)
    return (
        f"{model_title(last.model)} gave a valid reply, for {last.input_tokens + last.output_tokens} tokens."
    )
