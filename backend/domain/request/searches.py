"""The request of each category that is searched."""

from datetime import date, time
from typing import Annotated, Literal, Self

from backend.domain.fields import Declared
from backend.domain.place import Place
from backend.domain.request.base import BaseRequest
from backend.domain.request.terms import (
    MOST_PEOPLE,
    Amenity,
    Cabin,
    CarClass,
    Condition,
    Dates,
    Lodging,
    Mode,
    RouteLeg,
    Setting,
    Spec,
    Window,
)

Refundable = Annotated[bool, Declared("refundable", "<refundable>", phrase="refundable", narrows="higher")]
MinRating = Annotated[
    float | None,
    Declared(
        "lowest rating", "<rating>", "rating | ratings | reviews", "rated {} or more", narrows="higher",
        bounds=(0.1, 5), unit="rating", hint="what guests or buyers gave it, out of 5 or of 10",
    ),
]  # fmt: skip
Near = Annotated[
    Place | None,
    Declared("near", topic="<area_word>", hint="a landmark, airport or station", in_form=False),
]
MaxKm = Annotated[
    float | None,
    Declared(
        "most km away",
        "<distance>",
        "<area_word>",
        "within {} km",
        keys_cache=False,
        bounds=(0.01, 1000),
        unit="km",
    ),
]
"""From `near`, or else from the centre of the destination, as the crow flies."""
Area = Annotated[str | None, Declared("district", "<central>", "<area_word>", hint='or "city centre"')]


# fmt: off
class JourneyRequest(BaseRequest):
    max_stops: Annotated[int | None, Declared(
        "stops", "<stops>", "<change> | nonstop | non stop | direct", "at most {} stops", narrows="lower", bounds=(0, 5),
    )] = None
    departs: Annotated[Window | None, Declared("leaving", topic="<time_word>", phrase="leaving {}", narrows="subset")] = None
    arrives: Annotated[Window | None, Declared(
        "arriving", topic="<time_word>", phrase="arriving {}", narrows="subset",
    )] = None
    returns: Annotated[Window | None, Declared(
        "leaving back", topic="<time_word>", phrase="back {}", narrows="subset",
    )] = None
    """When the way back leaves."""
    carriers: Annotated[tuple[str, ...], Declared(
        "only carriers", "<operator>", "<airline_word> | carrier | carriers | operator | operators", "only {}",
        opposite="avoided_carriers", narrows="subset", hint="an airline or operator, by name",
    )] = ()
    """Only these airlines (by IATA code) or operators (by name)."""
    avoided_carriers: Annotated[tuple[str, ...], Declared("avoided carriers", phrase="not {}", narrows="superset")] = ()
    refundable: Refundable = False
    max_minutes: Annotated[int | None, Declared(
        "most minutes each way", "[<travel_time>] <time_limit> [<travel_time>]", "duration | length", "under {}",
        narrows="lower", bounds=(1, 10_000), unit="minutes", hint="the whole journey",
    )] = None
    """For each way, waits included."""


class AirRequest(JourneyRequest):
    cabin: Annotated[Cabin, Declared("cabin", "<cabin>", phrase="{} class")] = Cabin.ECONOMY
    checked_bags: Annotated[int, Declared(
        "checked bags", "<bags>", "[<checked>] <bag_noun>", "{} checked bags", bounds=(0, 20), hint='"2", or "1 each"',
    )] = 0
    """For the whole party."""
    avoided_airports: Annotated[tuple[str, ...], Declared(
        "avoided airports", topic="airport", phrase="avoid {}", merge="add", narrows="superset",
    )] = ()
    """Not to leave from, land at or change in, by IATA code."""
    max_layover_minutes: Annotated[int | None, Declared(
        "longest layover in minutes", "<longest_wait>",
        "<change> (length | time | limit)", "layovers under {}", narrows="lower", bounds=(1, 10_000), unit="minutes",
    )] = None
    min_layover_minutes: Annotated[int | None, Declared(
        "shortest layover in minutes",
        "<shortest_wait>",
        "<change> (length | time | limit)", "layovers at least {}", narrows="higher", bounds=(1, 1440), unit="minutes",
    )] = None
    no_basic_economy: Annotated[bool, Declared(
        "no basic economy", "(no | not | without | except | avoid) basic [economy | fare | fares]",
        phrase="no basic economy", narrows="unsent",
    )] = False
    no_red_eye: Annotated[bool, Declared("no red-eye", phrase="no red-eye", narrows="higher")] = False
    same_day_arrival: Annotated[bool, Declared(
        "lands the same day", "<same_day>", phrase="same-day arrival", narrows="higher",
    )] = False
    seated_infants: Annotated[int, Declared(
        "infants with a seat", phrase="{} infants in their own seats", bounds=(0, MOST_PEOPLE),
        hint="count them in infants too",
    )] = 0
    arrival_date: Annotated[date | None, Declared("landing by", topic="<time_word>", phrase="landing on {}")] = None
    """The day that `arrives` speaks of, if not `start_date`."""

    def on(self, dates: Dates | None) -> Self:
        moved = super().on(dates)
        if not (dates and self.arrival_date and self.start_date):
            return moved
        return moved.but(arrival_date=self.arrival_date + (dates.start_date - self.start_date))


class FlightRequest(AirRequest):
    category: Literal["flight"] = "flight"
    legs: tuple[RouteLeg, ...] = ()
    """With any, the places and the day of the request are the first leg's."""


class AnywhereRequest(AirRequest):
    """A flight whose destination is left open."""

    category: Literal["anywhere"] = "anywhere"
    avoided_countries: Annotated[tuple[str, ...], Declared(
        "avoided countries", phrase="not {}", keys_cache=False, hint="by English name", in_form=False,
    )] = ()
    setting: Annotated[tuple[Setting, ...], Declared(
        "kind of place", "<setting>", "weather | climate", "{}", merge="add",
    )] = ()


class AnyModeRequest(JourneyRequest):
    category: Literal["journey"] = "journey"
    modes: Annotated[tuple[Mode, ...], Declared(
        "only by", topic="mode | modes | transport", opposite="avoided_modes", narrows="subset",
    )] = ()
    avoided_modes: Annotated[tuple[Mode, ...], Declared("ruled out", phrase="no {}", narrows="superset")] = ()


class FerryRequest(JourneyRequest):
    category: Literal["ferry"] = "ferry"


class TrainRequest(JourneyRequest):
    category: Literal["train"] = "train"
    travel_class: Annotated[str | None, Declared(
        "class", "<train_class>", "class", "{} class", narrows="unsent",
        hint="first or standard; in India AC, 1A, 2A, 3A, 3E, SL, CC, EC or 2S",
    )] = None


class BusRequest(JourneyRequest):
    category: Literal["bus"] = "bus"
    sleeper: Annotated[bool | None, Declared("sleeper", "<berth>", "class | type", "sleeper", narrows="unsent")] = None
    air_conditioned: Annotated[bool | None, Declared(
        "air-conditioned", "<cooling>", "class | type", "AC", narrows="unsent",
    )] = None


class HotelRequest(BaseRequest):
    category: Literal["hotel"] = "hotel"
    rooms: Annotated[int, Declared("rooms", "<rooms>", phrase="{} rooms", bounds=(1, 10))] = 1
    min_stars: Annotated[int | None, Declared(
        "fewest stars", "<stars>", "(star | stars) [rating]", "{} stars and up", narrows="higher", bounds=(1, 5),
    )] = None
    min_rating: MinRating = None
    """Guests' rating, out of 5."""
    refundable: Refundable = False
    lodging: Annotated[Lodging | None, Declared(
        "lodging", "<lodging>", "hotel | kind of place | property", "{}", opposite="avoided_lodging",
    )] = None
    name: Annotated[str | None, Declared(
        "name", "<chain>", "hotel | chain", opposite="avoided_names", hint="one hotel or chain",
    )] = None
    area: Area = None
    """A district or landmark inside the destination."""
    near: Near = None
    amenities: Annotated[tuple[Amenity, ...], Declared(
        "amenities", "<amenity>", "amenities", "with {}", merge="add", narrows="superset",
    )] = ()
    avoided_names: Annotated[tuple[str, ...], Declared("avoided names", phrase="not {}", keys_cache=False)] = ()
    avoided_lodging: Annotated[tuple[Lodging, ...], Declared("avoided lodging", phrase="no {}", keys_cache=False)] = ()
    max_km: MaxKm = None


class ProductRequest(BaseRequest):
    category: Literal["product"] = "product"
    product: Annotated[str, Declared("product", hint="their own words for the thing, with its model, size and colour")] = ""
    """The user's words for the thing, model and size included, without budget, condition or filler."""
    model: str | None = None
    size: str | None = None
    specs: tuple[Spec, ...] = ()
    """These three are read from `product`."""
    quantity: Annotated[int, Declared("how many", bounds=(1, 999), hint="not a pack's size", keys_cache=False)] = 1
    preferred: Annotated[tuple[str, ...], Declared(
        "suggested specs", topic="[your] (suggestion | suggestions | suggested specs)", keys_cache=False,
    )] = ()
    """Our suggestions for the use that they named, such as "at least 16 GB RAM". They only add points."""
    condition: Annotated[Condition, Declared(
        "condition", "<condition>", topic="condition", phrase="{} condition",
    )] = Condition.NEW
    avoided: Annotated[tuple[str, ...], Declared(
        "avoided words", topic="brand | make", phrase="not {}", merge="add", hint="a brand or feature",
    )] = ()
    """Brands, models or features that a listing must not name."""
    sellers: Annotated[tuple[str, ...], Declared(
        "only shops", "<from_shop>", "seller | sellers | shop | shops | store | stores | retailer", "from {}",
        opposite="avoided_sellers",
    )] = ()
    avoided_sellers: Annotated[tuple[str, ...], Declared("avoided shops", phrase="not from {}")] = ()
    min_rating: MinRating = None
    """Buyers' rating, out of 5."""


class EventRequest(BaseRequest):
    category: Literal["event"] = "event"
    keyword: Annotated[str | None, Declared(
        "performer or genre", "<sport> | <genre>", "genre | event | artist", hint="or team or show",
    )] = None
    kind: Annotated[Literal["music", "sports", "theatre", "comedy", "film"] | None, Declared(
        "kind", "<event_kind>", "kind | event", "{}",
    )] = None
    venue: Annotated[str | None, Declared("venue", topic="venue", phrase="at {}")] = None
    near: Near = None
    max_km: MaxKm = None


class RestaurantRequest(BaseRequest):
    category: Literal["restaurant"] = "restaurant"
    cuisine: Annotated[str | None, Declared("cuisine", "<cuisine>", "cuisine | food", "{}")] = None
    name: Annotated[str | None, Declared("name", hint="one restaurant")] = None
    area: Area = None
    near: Near = None
    max_km: MaxKm = None
    at: Annotated[time | None, Declared("time", topic="<time_word>", phrase="at {}")] = None
    min_rating: MinRating = None


class CarRequest(BaseRequest):
    category: Literal["car"] = "car"
    dropoff: Annotated[Place | None, Declared("drop-off place", phrase="drop off in {}")] = None
    """Where the car is left, if not at `destination`."""
    pickup_time: Annotated[time | None, Declared("pick-up time", phrase="pick up at {}")] = None
    dropoff_time: Annotated[time | None, Declared("drop-off time", phrase="drop off at {}")] = None
    car_class: Annotated[CarClass | None, Declared(
        "class", "<car_class>", "class | car | size | type", "{}", narrows="unsent",
    )] = None
    transmission: Annotated[Literal["automatic", "manual"] | None, Declared(
        "gearbox", "<transmission>", "transmission | gearbox", "{}", narrows="unsent",
    )] = None
    driver_age: Annotated[int | None, Declared("driver's age", phrase="driver aged {}", bounds=(16, 99))] = None
    refundable: Refundable = False
# fmt: on
