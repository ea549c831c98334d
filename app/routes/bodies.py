"""What the routes do alike with what comes in and goes out."""

from typing import TypeVar

from fastapi import Response
from pydantic import BaseModel

from backend.market.value import Value

Asked = TypeVar("Asked", bound=Value)


def placed(asked: Asked, demo: bool) -> Asked:
    """A demo server's callers get the demo, unless they say otherwise."""
    return asked if "demo" in asked.model_fields_set else asked.but(demo=demo)


def as_json(value: BaseModel, status: int = 200) -> Response:
    return Response(value.model_dump_json(), status, media_type="application/json")
