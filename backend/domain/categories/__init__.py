"""The categories that can be searched. A new one is a file here and a line below."""

from collections.abc import Mapping
from typing import Any

from backend.domain import words
from backend.domain.categories.base import Rules
from backend.domain.categories.car import CarRules
from backend.domain.categories.event import EventRules
from backend.domain.categories.ferry import FerryRules
from backend.domain.categories.flight import FlightRules
from backend.domain.categories.hotel import HotelRules
from backend.domain.categories.product import ProductRules
from backend.domain.categories.restaurant import RestaurantRules
from backend.domain.categories.ride import BusRules, TrainRules
from backend.domain.request import BaseRequest

RULES: Mapping[str | None, Rules[Any]] = {
    "flight": FlightRules(),
    "hotel": HotelRules(),
    "product": ProductRules(),
    "train": TrainRules(),
    "bus": BusRules(),
    "ferry": FerryRules(),
    "event": EventRules(),
    "restaurant": RestaurantRules(),
    "car": CarRules(),
}


def rules_for(request: BaseRequest) -> Rules[Any]:
    return RULES[request.category]


def understood(request: BaseRequest) -> str:
    """The request in one line, such as "Flight · BLR → DEL · Fri 1 Jan · 1 adult · economy · INR"."""
    if (rules := RULES.get(request.category)) is None:
        return ""
    limit = f"up to {words.budget(request.budget, request.country)}" if request.budget else ""
    return " · ".join(filter(None, (rules.label, *rules.describe(request), limit, request.currency)))
