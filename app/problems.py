"""Formats a validation error as one line that names the field and never repeats its value."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from backend.core.settings import complaint
from backend.domain.fields import declared_fields
from backend.domain.request import SHAPES
from backend.runs.commands import Refused


def in_words(problems: Iterable[Mapping[str, Any]]) -> str:
    def one(problem: Mapping[str, Any]) -> str:
        if problem["type"] == "json_invalid":
            return "it is not valid JSON"
        field = ".".join(str(part) for part in problem["loc"] if part != "body")
        message = str(problem["msg"]).removeprefix("Value error, ")
        return f"{field}: {message}" if field else f"expected a JSON object ({message})"

    return "; ".join(map(one, problems))


def by_label(error: ValidationError, labels: Mapping[str, str]) -> str:
    """For the page, where a field is known by its label."""

    def one(problem: Mapping[str, Any]) -> str:
        label = next((labels[part] for part in reversed(problem["loc"]) if part in labels), "That")
        message = complaint(str(problem["msg"])).replace("String should", "it must")
        return f"{label} {message[3:]}." if message.startswith("it ") else f"{label}: {message}."

    return " ".join(map(one, error.errors()))


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refused(in_words(error.errors())) from None


def with_labels(problem: str) -> str:
    """A program is told a field's path, such as "budget.amount: …". A person is told its label."""
    labels = {
        name: field.declared.label
        for shape in SHAPES.values()
        for name, field in declared_fields(shape).items()
    }

    def labelled(path: re.Match[str]) -> str:
        name = path[1] or path[2]
        return labels[name].capitalize() if name in labels else path[0]

    return re.sub(r"^(\w+)(?:\.\w+)*(?=:| must)|`(\w+)`", labelled, problem)
