"""Request and response helpers that the routes share."""

from typing import TypeVar

from fastapi import Response
from pydantic import BaseModel, RootModel

from backend.core.faults import Faults
from backend.core.settings import Settings
from backend.domain.result import Result
from backend.domain.value import Value
from backend.runs.commands import Forbidden
from backend.trip.itinerary.plan import Plan

Asked = TypeVar("Asked", bound=Value)


class ResultOrPlan(RootModel[Result | Plan]):
    """A search's result, or a plan."""


def permitted(fault: Faults | None, settings: Settings, demo: bool) -> None:
    if fault and not (demo if settings.vouch_faults is None else settings.vouch_faults):
        raise Forbidden(
            "This server does not accept `fault`. Set VOUCH_FAULTS=true, or start it with --demo."
        )


def placed(asked: Asked, demo: bool) -> Asked:
    """Defaults a request to the demo market on a demo server, unless the caller says otherwise."""
    return asked if "demo" in asked.model_fields_set else asked.but(demo=demo)


def as_json(value: BaseModel, status: int = 200) -> Response:
    return Response(value.model_dump_json(), status, media_type="application/json")
