"""The categories that can be searched. A new one is a file here and a line below."""

from collections.abc import Mapping
from typing import Any

from backend.market import words
from backend.market.request import BaseRequest
from backend.market.rules.base import Rules
from backend.market.rules.car import CarRules
from backend.market.rules.event import EventRules
from backend.market.rules.flight import FlightRules
from backend.market.rules.hotel import HotelRules
from backend.market.rules.product import ProductRules
from backend.market.rules.restaurant import RestaurantRules
from backend.market.rules.ride import BusRules, TrainRules

RULES: Mapping[str | None, Rules[Any]] = {
    "flight": FlightRules(),
    "hotel": HotelRules(),
    "product": ProductRules(),
    "train": TrainRules(),
    "bus": BusRules(),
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
