"""The planner's answers, as every interface shows them: a plan, and the quick brief."""

import datetime as dt
from typing import Literal, Self

from pydantic import AwareDatetime

from backend.domain.answer import Answer, Status
from backend.domain.money import Amount
from backend.domain.offer import Offer
from backend.domain.request import TripRequest
from backend.domain.value import Value
from backend.trip.itinerary.markup import text
from backend.trip.itinerary.research import Credit, Image, Video, WeatherDay

ItemKind = Literal["visit", "event", "meal", "travel", "stay", "free"]
Spending = Literal["travel", "stays", "food", "local transport", "entry"]

DEMO_TRIP_LABEL = "Demo market, invented places and prices."
CANCELLED_PLAN = "Cancelled. Nothing has changed."
INTERRUPTED = "Vouch stopped before this plan was made. Send the message again."


class Item(Value):
    """Each time is on the clock of the place where it happens. A check-in is a moment."""

    start: AwareDatetime
    end: AwareDatetime
    kind: ItemKind
    title: str
    url: str | None = None
    """Always http(s). A meal without one names no venue."""
    note: str = ""
    latitude: float | None = None
    longitude: float | None = None
    address: str | None = None
    directions: str | None = None
    price: str | None = None
    """As its source words it."""
    booking: str | None = None
    site: str | None = None
    map_url: str | None = None
    is_own: bool = False
    """The travellers arranged it, so no source need list it."""


class Day(Value):
    date: dt.date
    place: str
    """The stop where the day ends."""
    items: tuple[Item, ...] = ()
    day_trip: str | None = None
    """The place where it is spent, if not at the stop."""


class Stop(Value):
    name: str
    country: str | None
    latitude: float
    longitude: float
    first_day: dt.date
    last_day: dt.date
    nights: int
    arrives: AwareDatetime
    leaves: AwareDatetime
    """When the traveller reaches the town, and must set off from it."""
    stay: Offer | None = None
    own_stay: str | None = None
    """Where the traveller sleeps, if they have arranged it themselves."""


class Line(Value):
    label: str
    amount: Amount
    basis: Literal["quote", "estimate"]
    category: Spending
    detail: str
    """Who quoted it, or what the estimate rests on."""
    url: str | None = None
    offer: Offer | None = None
    """For a quote, with its receipt."""


class Costs(Value):
    lines: tuple[Line, ...]
    total: Amount
    currency: str
    unknown: tuple[str, ...] = ()
    """Costs that are not in the total, since no price was found."""
    lacks_essentials: bool = False
    """A fare or a stay is among the unknown."""
    limit: Amount | None = None
    """The user's budget, for the whole party and trip."""

    @property
    def lacks_allowances(self) -> bool:
        """Food and local transport are reckoned in dollars, so they are unknown where no rate could be had."""
        return all(line.category != "food" for line in self.lines)


class Check(Value):
    name: str
    passed: bool
    detail: str


class Trip(Value):
    stops: tuple[str, ...]
    route: tuple[Stop, ...]
    """The same stops, with their positions, dates and stays."""
    days: tuple[Day, ...]
    budget: Costs
    checks: tuple[Check, ...] = ()
    repairs: tuple[str, ...] = ()
    """What was changed so that the checks would pass."""
    unmet: tuple[str, ...] = ()
    """The wishes that could not be met, each with its reason."""
    rescue: str | None = None
    """For a trip that cannot work as asked, the smallest change that would let it."""

    @property
    def items(self) -> list[Item]:
        return [item for day in self.days for item in day.items]


class Option(Value):
    name: str
    country: str
    domestic: bool
    why: str


class StopWeather(Value):
    place: str
    days: tuple[WeatherDay, ...]


class Plan(Answer):
    """`response` is Markdown in which others' words are escaped. Every other text is plain, and must be shown so."""

    kind = "trip"
    demo_label = DEMO_TRIP_LABEL

    session_id: str
    message: str = ""
    """What the user said."""
    title: str = ""
    request: TripRequest = TripRequest()
    question: str | None = None
    answer: str | None = None
    """To a question about the plan, which then stays as it was."""
    changes: tuple[str, ...] = ()
    """A line for each thing that this turn changed."""
    reply: str = ""
    """What this turn did, in a few sentences for a conversation. `response` has the whole plan."""
    offer: str | None = None
    """What a "yes" would do."""
    offer_terms: str = ""
    """The words in which that was offered, which may have been some turns ago."""
    response: str = ""
    options: tuple[Option, ...] = ()
    trip: Trip | None = None
    """After a message that changed nothing, the trip as it stood."""
    weather: tuple[StopWeather, ...] = ()
    images: tuple[Image, ...] = ()
    video: Video | None = None
    credits: tuple[Credit, ...] = ()
    gaps: tuple[str, ...] = ()
    """What the plan lacks, and why."""

    @property
    def is_version(self) -> bool:
        """Whether this turn made a plan. One that changed nothing still carries the trip, but says only a line."""
        return self.trip is not None and self.question is None and self.answer is None

    def cancelled(self) -> Self:
        return self.but(status=Status.CANCELLED, response=text(CANCELLED_PLAN))

    def interrupted(self) -> Self:
        return self.but(status=Status.FAILED, response=INTERRUPTED)

    def warned(self, warning: str) -> Self:
        return self.but(gaps=(*self.gaps, warning), response=f"{self.response}\n\n{text(warning)}")


class BriefWeather(Value):
    response: str


class BriefEvent(Value):
    name: str
    type: str
    venue: str
    url: str


class BriefFlight(Value):
    airline: str
    price_usd: float
    stops: int
    url: str | None


class BriefFlights(Value):
    flights: tuple[BriefFlight, ...] = ()


class BriefCurrency(Value):
    converted: float
    """What 100 USD buys."""
    to_currency: str
    source: str


class Brief(Value):
    """Here alone, amounts are JSON numbers. All its text is plain."""

    destination: str
    weather: BriefWeather | None = None
    events: tuple[BriefEvent, ...] = ()
    flights: BriefFlights | None = None
    currency: BriefCurrency | None = None
    recommendation: str = ""
    partial: bool = False
    errors: tuple[str, ...] = ()
    demo: bool = False
    injected: bool = False
    trace_id: str | None = None
    credits: tuple[Credit, ...] = ()
