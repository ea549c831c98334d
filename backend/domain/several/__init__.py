"""Searches made of searches. Each kind is a `Method`: a planner of parts, and a combiner of what they find."""

from typing import Any

from backend.domain.request import BaseRequest, FlightRequest, Request, SeveralRequest
from backend.domain.several.basket import Basket
from backend.domain.several.choice import Choice
from backend.domain.several.journey import Journey
from backend.domain.several.package import Package
from backend.domain.several.parts import Method
from backend.domain.several.tickets import Legs, Singles


def method_for(request: BaseRequest) -> Method[Any] | None:
    if isinstance(request, FlightRequest):
        return Legs() if request.legs else Singles() if request.end_date and not request.flexible else None
    if isinstance(request, SeveralRequest):
        return Choice() if request.category == "compare" else Package() if request.is_package else Basket()
    return Journey() if request.category == "journey" else None


def is_combined(request: BaseRequest) -> bool:
    """Whether its answer rests on its parts. A return's does not: its singles are only extras."""
    return (method := method_for(request)) is not None and not method.is_extra


def searches_in(request: Request) -> list[Request]:
    """The request and every part in it, as far as they are known before any is searched."""
    method = method_for(request)
    parts = method.plan(request, ()) if method and not method.is_extra else ()
    inner = [each for part in parts for each in searches_in(part.request)]
    if isinstance(request, SeveralRequest) and request.is_package and request.flexible:
        inner.append(request.parts[1].on(request.dates))
    return [request, *inner]
