"""What the user asked for: one type for each category."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from backend.domain.fields import Declared
from backend.domain.request.base import BaseRequest, UnknownRequest
from backend.domain.request.searches import (
    AirRequest,
    AnyModeRequest,
    AnywhereRequest,
    BusRequest,
    CarRequest,
    EventRequest,
    FerryRequest,
    FlightRequest,
    HotelRequest,
    JourneyRequest,
    ProductRequest,
    RestaurantRequest,
    TrainRequest,
)
from backend.domain.request.terms import (
    ADULT_FROM,
    BOOKINGS,
    IN_ONE_TOWN,
    INFANT_BELOW,
    JOURNEYS,
    MOST_PARTS,
    MOST_PEOPLE,
    MOST_STOPS,
    REMARKS,
    UNCHECKED,
    Budget,
    Buyer,
    Cabin,
    CarClass,
    Category,
    Condition,
    Dates,
    Flexible,
    Goal,
    Mode,
    RouteLeg,
    Setting,
    Spec,
    Style,
    TravelMode,
    Window,
)
from backend.domain.request.trip import Appointment, DayTrip, Pin, StopWishes, TripRequest

__all__ = [
    "ADULT_FROM", "BOOKINGS", "INFANT_BELOW", "IN_ONE_TOWN", "JOURNEYS", "MOST_PARTS", "MOST_PEOPLE", "MOST_STOPS",
    "REMARKS", "SHAPES", "UNCHECKED", "AirRequest", "AnyModeRequest", "AnywhereRequest", "Appointment",
    "BaseRequest", "Budget", "BusRequest", "Buyer", "Cabin", "CarClass", "CarRequest", "Category",
    "Condition", "Dates", "DayTrip", "EventRequest", "FerryRequest", "Flexible", "FlightRequest", "Goal",
    "HotelRequest", "JourneyRequest", "Mode", "Pin", "ProductRequest", "Request", "RestaurantRequest",
    "RouteLeg", "Setting", "SeveralRequest", "SingleRequest", "Spec", "StopWishes", "Style", "TrainRequest",
    "TravelMode", "TripRequest", "UnknownRequest", "Window",
]  # fmt: skip

SingleRequest = Annotated[
    FlightRequest
    | HotelRequest
    | ProductRequest
    | TrainRequest
    | BusRequest
    | EventRequest
    | RestaurantRequest
    | CarRequest
    | TripRequest
    | AnyModeRequest
    | FerryRequest
    | AnywhereRequest
    | UnknownRequest,
    Field(discriminator="category"),
]


class SeveralRequest(BaseRequest):
    """ "A or B?" and "A and B"."""

    category: Literal["compare", "basket"]
    parts: tuple[SingleRequest, ...] = ()
    one_shop: Annotated[bool, Declared("from one shop", in_form=False)] = False

    @property
    def is_package(self) -> bool:
        """Whether it is a flight with a stay."""
        return [part.category for part in self.parts] == ["flight", "hotel"]

    def aligned(self) -> Self:
        """With every part in the whole's market and currency, so that their totals can be added or compared."""
        return self.but(
            parts=tuple(part.but(country=self.country, currency=self.currency) for part in self.parts)
        )


Request = Annotated[SingleRequest | SeveralRequest, Field(discriminator="category")]
SHAPES: Mapping[Category | None, type[SingleRequest]] = {
    shape.model_fields["category"].default: shape for shape in get_args(get_args(SingleRequest)[0])
}
