"""`vouch parse`: a sentence as a search would read it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache

from pydantic import BaseModel, JsonValue, RootModel

from app.cli.lines import answer_lines
from app.cli.terminal import say, say_json
from backend.agents.reading import read_message
from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.language.claims import Situation
from backend.llm import Models, Router
from backend.runs.commands import Refused, Sentence, sentence

# No search is waiting, so a slow model gets longer than it would there.
MODEL_SECONDS = 20


class Line(BaseModel, frozen=True):
    text: Sentence
    today: date | None = None


class Parsed(RootModel[dict[str, JsonValue]]):
    """The request's fields, and the `question` that a search would ask."""


def parse_one(text: str) -> None:
    try:
        line = Line.model_construct(text=sentence(text))
    except ValueError as error:
        raise Refused(f"the sentence cannot be read: {error}") from None
    with _reader() as read:
        parsed = read(line)
    say_json(parsed.model_dump_json(indent=2))
    if question := parsed.root["question"]:
        say(f"A search would ask: {question}", err=True)


def parse_lines() -> None:
    with _reader() as read:
        answer_lines(Line, read)


@contextmanager
def _reader() -> Iterator[Callable[[Line], Parsed]]:
    settings = Environment().settings()
    clock = Clock(settings.vouch_now)
    router = Router(settings, clock)

    @cache
    def read(line: Line) -> Parsed:
        situation = (
            Situation(settings.buyer, line.today) if line.today else Situation.at(settings.buyer, clock.now())
        )
        models = Models(router.under(settings), Bus(clock, settings.redactor()))
        reading = runner.run(read_message(line.text, situation, models, None, MODEL_SECONDS))
        return Parsed({**reading.request.model_dump(mode="json"), "question": reading.question})

    with asyncio.Runner() as runner:
        try:
            yield read
        finally:
            runner.run(router.aclose())
