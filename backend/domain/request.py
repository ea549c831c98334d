"""What the user asked for: one type for each category."""

from collections.abc import Mapping
from datetime import date, time, timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, computed_field

from backend.domain.fields import Declared
from backend.domain.money import Amount, Money
from backend.domain.place import Place
from backend.domain.profile import Profile
from backend.domain.value import Value

Category = Literal[
    "flight", "hotel", "product", "train", "bus", "event", "restaurant", "car", "trip",
    "journey", "ferry", "anywhere", "compare", "basket",
]  # fmt: skip
JOURNEYS = ("flight", "train", "bus", "ferry", "journey", "anywhere")
BOOKINGS = (*JOURNEYS, "hotel", "car")
"""The categories that are priced for exact days."""
REMARKS = ("assumptions", "unread", "language")
"""The fields that say how a request was read, and not what it asks for."""
UNCHECKED = "not checked: "
"""The prefix of an assumption that quotes a wish which no rule checks."""
INFANT_BELOW, ADULT_FROM = 2, 18
MOST_PEOPLE = 20
MOST_STOPS = 4
MOST_PARTS = 6
Style = Literal["cheap", "value", "comfort"]
TravelMode = Literal["train", "bus", "plane", "car"]
Mode = Literal["flight", "train", "bus", "ferry"]
Setting = Literal["warm", "hot", "beach"]
Diet = Literal["vegetarian", "vegan", "halal", "kosher", "gluten-free"]
Lodging = Literal["hostel", "apartment", "resort"]
Amenity = Literal["wifi", "pool", "breakfast", "parking", "gym", "spa", "pets"]
CarClass = Literal["mini", "economy", "compact", "midsize", "fullsize", "suv", "van", "luxury"]


class Goal(StrEnum):
    CHEAPEST = "cheapest"
    FASTEST = "fastest"
    BEST_RATED = "best_rated"
    BEST_VALUE = "best_value"


class Cabin(StrEnum):
    ECONOMY = "economy"
    PREMIUM_ECONOMY = "premium_economy"
    BUSINESS = "business"
    FIRST = "first"


class Condition(StrEnum):
    NEW = "new"
    USED = "used"
    REFURBISHED = "refurbished"
    ANY = "any"


class Buyer(Value):
    """Who is asking: what a bare $, "04/05" or a missing origin means to them."""

    country: str = "US"
    currency: str = "USD"
    timezone: str = "UTC"
    home: str | None = None
    profile: Profile = Profile()


class Budget(Value):
    """A ceiling, or a price, as the user stated it. "$200 a night each" is per night and per person."""

    amount: Amount
    currency: str
    per: Literal["total", "night", "day"] = "total"
    per_person: bool = False


class Window(Value):
    """A stretch of local clock time, ends included. It wraps midnight if `after` is later than `before`."""

    after: time | None = None
    before: time | None = None

    def holds(self, moment: time) -> bool:
        after, before = self.after or time.min, self.before or time.max
        return after <= moment <= before if after <= before else moment >= after or moment <= before

    @property
    def middle(self) -> time:
        """The time that "at 3 pm" meant. With one end only, that end."""
        ends = [60 * end.hour + end.minute for end in (self.after, self.before) if end] or [0]
        return time(*divmod(sum(ends) // len(ends), 60))


class Dates(Value):
    """One combination of dates for a booking."""

    start_date: date
    end_date: date | None = None


class Flexible(Value):
    """The range of dates that the user would accept."""

    earliest: date
    latest: date
    """The bounds of the first day."""
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    """If any, the first day is one of these. Monday is 0."""
    nights: int | None = None
    """From the first day to the last. None for one way."""
    give_or_take: int | None = None
    """Set where the bounds lie this many days around the request's own dates."""
    returns: tuple[date, ...] = ()
    """The days to come back on, where that moves apart from the way out. They then overrule `nights`."""

    @property
    def last_day(self) -> date:
        """The end of the period that was asked for. A stay ends inside it, while a weekend need only begin there."""
        return self.latest + timedelta(0 if self.weekdays else self.nights or 0)

    def combinations(self) -> list[Dates]:
        days = (self.earliest + timedelta(n) for n in range((self.latest - self.earliest).days + 1))
        starts = [day for day in days if not self.weekdays or day.weekday() in self.weekdays]
        if self.returns:
            # A trip that was to last a night or more is not cut to a day trip.
            least = timedelta(min(1, self.nights or 0))
            pairs = ((start, end) for start in starts for end in self.returns if end - start >= least)
            return [Dates(start_date=start, end_date=end) for start, end in pairs]
        length = None if self.nights is None else timedelta(self.nights)
        return [Dates(start_date=day, end_date=None if length is None else day + length) for day in starts]


class RouteLeg(Value):
    """One flight of several that are neither one way nor a plain return."""

    origin: Place | None
    destination: Place | None
    date: date | None


class Spec(Value):
    """A bound on a product's size, such as at least 16 GB of RAM."""

    attribute: str
    op: Literal[">=", "<=", "="]
    value: Amount
    unit: str


class Pin(Value):
    """A sight or a restaurant that a trip must have."""

    name: str
    days: tuple[int, ...] = ()
    """The days that would do, counted from 1. With none, any."""
    hours: Window | None = None


class Appointment(Value):
    """Something that the travellers have arranged themselves. It keeps its date if the trip moves."""

    name: str
    date: date
    at: time
    minutes: int
    is_meal: bool = False


class DayTrip(Value):
    place: Place
    days: tuple[int, ...] = ()


class StopWishes(Value):
    """Where one stop differs from the rest of a trip. Each field is the trip's of that name."""

    room_style: Style | None = None
    room_limit: Money | None = None
    hotel: str | None = None
    avoided_hotels: tuple[str, ...] | None = None
    own_stay: str | None = None
    travel_by: TravelMode | None = None
    amenities: tuple[str, ...] | None = None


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
_WAIT = "[a] (!(stop | stops) <change> | wait | waits | waiting) {of | time | is | to | be | must | should}"
Area = Annotated[str | None, Declared("district", "<central>", "<area_word>", hint='or "city centre"')]


class BaseRequest(Value):
    category: Category | None
    origin: Annotated[Place | None, Declared("from")] = None
    destination: Annotated[
        Place | None, Declared("where", hint="also a hotel's, car's, event's or table's city")
    ] = None
    start_date: Annotated[date | None, Declared("first day")] = None
    end_date: Annotated[
        date | None, Declared("last day", topic="(return | way back) [flight | trip | leg]")
    ] = None
    """The return, check-out, drop-off or last day."""
    days: int | None = None
    flexible: Annotated[Flexible | None, Declared("flexible dates", topic="flexibility | flexible dates")] = (
        None
    )
    """With it, `start_date` and `end_date` are only one of the combinations: those named, or else the first."""
    adults: Annotated[int, Declared("adults", bounds=(1, MOST_PEOPLE))] = 1
    children: Annotated[int, Declared("children", bounds=(0, MOST_PEOPLE))] = 0
    child_ages: Annotated[tuple[int, ...], Declared("children's ages")] = ()
    """The ages that the user gave, for some or all of `children`."""
    infants: Annotated[int, Declared("infants", bounds=(0, MOST_PEOPLE), hint="under two")] = 0
    """Under two, and not counted in `children`."""
    budget: Annotated[
        Budget | None, Declared("budget", topic="budget | price | cost | money | limit | cap")
    ] = None
    seen_price: Annotated[
        Budget | None,
        Declared("price seen", keys_cache=False, hint="one that they ask about; no budget", in_form=False),
    ] = None
    wants_advice: Annotated[
        bool, Declared("asks whether to book now", "<book_or_wait>", keys_cache=False, in_form=False)
    ] = False
    goal: Annotated[Goal, Declared("pick", "<goal>", hint="only if they ask for it")] = Goal.BEST_VALUE
    country: str = "US"
    """The buyer's market, not the destination."""
    currency: Annotated[str, Declared("currency", hint="ISO code, if they ask to see prices in one")] = "USD"
    """Totals are compared in this."""
    assumptions: tuple[str, ...] = ()
    language: str = "en"
    unread: tuple[str, ...] = ()
    """The user's own words that nothing holds offers to."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def travellers(self) -> int:
        return self.heads + self.infants

    @property
    def heads(self) -> int:
        """Those who need a seat, a bed or a ticket: everyone but the infants."""
        return self.adults + self.children

    @property
    def nights(self) -> int:
        return (self.end_date - self.start_date).days if self.start_date and self.end_date else 0

    @property
    def dates(self) -> Dates | None:
        return Dates(start_date=self.start_date, end_date=self.end_date) if self.start_date else None

    @property
    def is_swept(self) -> bool:
        """Whether each of its flexible dates is searched apart."""
        return self.flexible is not None and self.category not in ("anywhere", "compare", "basket")

    def on(self, dates: Dates | None) -> Self:
        """The same request for exactly those dates. With none, it is left as it is."""
        if dates is None:
            return self
        return self.but(start_date=dates.start_date, end_date=dates.end_date, flexible=None)


class UnknownRequest(BaseRequest):
    """Dates and places were read, but not what the user wants there."""

    category: Literal[None] = None  # the discriminator needs a Literal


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
        "longest layover in minutes", f"{_WAIT} <time_limit> | <time_limit> {_WAIT} | <at_most> {_WAIT} <clock_span>",
        "<change> (length | time | limit)", "layovers under {}", narrows="lower", bounds=(1, 10_000), unit="minutes",
    )] = None
    min_layover_minutes: Annotated[int | None, Declared(
        "shortest layover in minutes",
        f"<at_least> <clock_span> [to | for | between flights] {_WAIT} | {_WAIT} (at least | minimum) <clock_span>",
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


class TripRequest(BaseRequest):
    """With only a month or season named, the dates bound it and `days` is shorter than they are."""

    category: Literal["trip"] = "trip"
    interests: Annotated[tuple[str, ...], Declared("interests", "<interest>", merge="add", opposite="dislikes")] = ()
    dislikes: Annotated[tuple[str, ...], Declared("dislikes")] = ()
    city_count: Annotated[int | None, Declared("number of cities", "<city_count>")] = None
    also_visiting: tuple[Place, ...] = ()
    """Further places that the user named after `destination`, in their order."""
    stops: Annotated[tuple[Place, ...], Declared("stops", hint="a town to add to the route, or to avoid")] = ()
    """The route's towns, once the user has edited them. Until then the planner chooses."""
    avoided: tuple[str, ...] = ()
    """Towns that the planner may not choose."""
    nights_at: Mapping[str, int] = Field(default_factory=dict)
    """How long the user asked for at a stop, by its name."""
    extra_nights: Mapping[str, int] = Field(default_factory=dict)
    """More or fewer than a stop's fair share, by its name."""
    first_stop: str | None = None
    last_stop: str | None = None
    sets_off_for: Mapping[str, Window] = Field(default_factory=dict)
    """When to leave for a stop from the one before, by its name."""
    fewer: tuple[str, ...] = ()
    """Those of `dislikes` that are only to be thinned out."""
    only_one: tuple[str, ...] = ()
    """Kinds of sight, such as "aquarium", of which one is enough."""
    most_sights: int | None = None
    """In a day."""
    free_sights: bool = False
    rest: Window | None = None
    """Kept free every day."""
    day_ends: time | None = None
    """No sight or event goes on after this."""
    dinner: Window | None = None
    """When it may begin."""
    room_count: int | None = None
    amenities: Annotated[tuple[str, ...], Declared("amenities", merge="add", hint="of the hotel")] = ()
    skipped: tuple[str, ...] = ()
    """The sights that are left out."""
    pinned: tuple[Pin, ...] = ()
    appointments: tuple[Appointment, ...] = ()
    day_trips: tuple[DayTrip, ...] = ()
    free_days: tuple[int, ...] = ()
    swapped_days: tuple[tuple[int, int], ...] = ()
    """Each pair that was asked for, the latest last."""
    room_style: Annotated[Style, Declared("rooms", "<room_style>")] = "value"
    hotel: Annotated[str | None, Declared("hotel", hint="one to stay at, by name")] = None
    avoided_hotels: tuple[str, ...] = ()
    own_stay: Annotated[str | None, Declared(
        "a stay that needs no booking", hint='"with friends", "at a booked hotel", or "at" and its name',
    )] = None
    """Where they sleep, as in "your friends' home". Empty at a stop that needs a hotel after all."""
    travel_by: Annotated[TravelMode | None, Declared("travel by", hint="car only if it is their own")] = None
    at_stops: Mapping[str, StopWishes] = Field(default_factory=dict)
    hire_car: Annotated[bool, Declared("hire car", "<hire_car>")] = False
    has_tickets: Annotated[bool, Declared("the way there and back is booked")] = False
    departs: Annotated[Window | None, Declared("leaving home", topic="<time_word>")] = None
    arrives: Annotated[Window | None, Declared("arriving", topic="<time_word>")] = None
    returns: Annotated[Window | None, Declared("leaving for home", topic="<time_word>")] = None
    nonstop: Annotated[bool, Declared("nonstop flights", "<nonstop>")] = False
    carriers: Annotated[tuple[str, ...], Declared(
        "only airlines", topic="<airline_word>", opposite="avoided_carriers", hint="by name",
    )] = ()
    avoided_carriers: Annotated[tuple[str, ...], Declared("avoided airlines")] = ()
    day_starts: Annotated[time | None, Declared("nothing before", hint="10 am, for no early starts")] = None
    diet: Annotated[tuple[Diet, ...], Declared("diet", "<diet>", merge="add")] = ()
    step_free: Annotated[bool, Declared("step-free", "<step_free>")] = False
    fare_style: Annotated[Style, Declared("fares", "<fare_style>")] = "value"
    meal_style: Annotated[Style, Declared("meals", "<meal_style>")] = "value"
    room_limit: Money | None = None
    """The most to pay for one room for a night."""
    pace: Annotated[Literal["slow", "steady", "full"], Declared("pace", "<pace>")] = "steady"
    for_women: Annotated[bool, Declared("a woman travelling alone", "<woman_alone>")] = False
    passport: Annotated[str | None, Declared(
        "passport",
        "<nationality> <passport_word> | (passport is | im | i am | we are | were) <nationality> &(!#word | and | so)",
        hint="its country",
    )] = None

    def at_stop(self, town: str) -> Self:
        """As it applies to one stop."""
        return self.but(**{name: value for name, value in self.at_stops.get(town, ()) if value is not None})
# fmt: on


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
