"""`vouch parse`: a sentence as the rules read it, with no model."""

from datetime import date, datetime, time
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel

from app.cli.lines import answer_lines
from app.cli.terminal import say, say_json
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.core.settings import Settings
from backend.language.request.reader import read_request
from backend.language.request.reading import Reading
from backend.runs.commands import Refused, sentence


class Line(BaseModel):
    text: Annotated[str, AfterValidator(sentence)]
    today: date | None = None


def parse_one(text: str) -> None:
    try:
        line = Line.model_construct(text=sentence(text))
    except ValueError as error:
        raise Refused(f"the sentence cannot be read: {error}") from None
    reading = _read(line, Environment().settings())
    say_json(reading.request.model_dump_json(indent=2))
    if reading.question:
        say(f"A search would ask: {reading.question}", err=True)


def parse_lines() -> None:
    settings = Environment().settings()
    answer_lines(Line, lambda line: _read(line, settings).request)


def _read(line: Line, settings: Settings) -> Reading:
    zone = ZoneInfo(settings.vouch_timezone)
    now = datetime.combine(line.today, time(9), zone) if line.today else Clock(settings.vouch_now).now()
    return read_request(line.text, settings.buyer, now)
