"""Request and response helpers that the routes share."""

from typing import TypeVar

from fastapi import Response
from pydantic import BaseModel, RootModel

from backend.core.settings import Settings
from backend.domain.result import Result
from backend.domain.value import Value
from backend.runs.commands import BriefCommand, Forbidden, SearchCommand, TripMessage
from backend.trip.itinerary.plan import Plan

Asked = TypeVar("Asked", bound=Value)
Command = TypeVar("Command", bound=SearchCommand | TripMessage | BriefCommand)


class ResultOrPlan(RootModel[Result | Plan]):
    """A search's result, or a plan."""


def with_demo_default(asked: Asked, demo: bool) -> Asked:
    """Defaults a request to the demo market on a demo server, unless the caller says otherwise."""
    return asked if "demo" in asked.model_fields_set else asked.but(demo=demo)


def accepted(command: Command, settings: Settings, demo: bool) -> Command:
    """The command with the server's demo default. Raises Forbidden for a fault that the server does not accept."""
    if command.fault and not (demo if settings.vouch_faults is None else settings.vouch_faults):
        raise Forbidden(
            "This server does not accept `fault`. Set VOUCH_FAULTS=true, or start it with --demo."
        )
    return with_demo_default(command, demo)


def as_json(value: BaseModel) -> Response:
    return Response(value.model_dump_json(), media_type="application/json")
