"""The `--jsonl` forms: one line out for each line in."""

import json
import sys
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from app.problems import in_words
from backend.runs.commands import Refused

Line = TypeVar("Line", bound=BaseModel)


def answer_lines(shape: type[Line], answer: Callable[[Line], BaseModel]) -> None:
    for line in sys.stdin:
        try:
            reply = answer(shape.model_validate_json(line.lstrip("\ufeff"))).model_dump(mode="json")
        except ValidationError as error:
            reply = {"error": in_words(error.errors())}
        except Refused as refusal:
            reply = {"error": str(refusal)}
        # ASCII, since some readers take U+2028 inside a string for the end of the line.
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()
