"""The tools that run a whole search or plan, which the engine hands down to them."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from backend.domain.codes import country_code, currency_code
from backend.domain.result import Result
from backend.runs.commands import SearchCommand, Sentence, SessionId, TripMessage
from backend.trip.itinerary.plan import Plan
from backend.trip.tools.arguments import Day, Words
from backend.trip.tools.briefs import Full, told
from backend.trip.tools.context import ToolContext, ToolFailed
from backend.trip.tools.effects import with_effect

Search = Callable[[SearchCommand], Awaitable[Result]]
Country = Annotated[str, AfterValidator(country_code), Field(description="The buyer's, such as IN")]
Currency = Annotated[str, AfterValidator(currency_code), Field(description="For totals, such as EUR")]


def price_tools(search: Search) -> tuple[Callable[..., Awaitable[BaseModel]], ...]:
    async def compare_prices(
        context: ToolContext,
        query: Sentence,
        session_id: SessionId | None = None,
        country: Country | None = None,
        currency: Currency | None = None,
        full: Full = False,
    ) -> BaseModel:
        """Searches many platforms for one sentence ("iPhone 15 under $600", "hotel in Porto 11-14 June for 2")
        and gives the best offers, with their totals. Also trains, buses, cars, events and restaurants.
        To follow up ("only nonstop") or answer a question, send the earlier result's session_id."""
        command = SearchCommand(query=query, session_id=session_id, country=country, currency=currency)
        return told(await search(command), full)

    async def fetch_flights_api(
        context: ToolContext,
        origin: Words,
        destination: Words,
        date: Day,
        return_date: Day | None = None,
        adults: Annotated[int, Field(ge=1, le=9)] = 1,
        full: Full = False,
    ) -> BaseModel:
        """Real fares between two cities or airport codes, cheapest first. Totals are for the whole party."""
        if return_date and return_date < date:
            raise ToolFailed(f"The return on {return_date} is before the departure on {date}.")
        back = f"returning {return_date}" if return_date else "one way"
        query = f"cheapest flight from {origin} to {destination} on {date} {back} for {adults} adults"
        result = await search(SearchCommand(query=query))
        read = result.request
        asked = ("flight", date, return_date, adults)
        if result.question is None and (read.category, read.start_date, read.end_date, read.adults) != asked:
            raise ToolFailed("Give only a city or an airport code as the origin and the destination.")
        return told(result, full)

    return fetch_flights_api, compare_prices


def planning_tool(chat: Callable[[TripMessage], Awaitable[Plan]]) -> Callable[..., Awaitable[BaseModel]]:
    """`plan_trip`, for other assistants. The planner itself is never shown it."""

    @with_effect("adds")
    async def plan_trip(
        context: ToolContext, message: Sentence, session_id: SessionId | None = None, full: Full = False
    ) -> BaseModel:
        """Plan a trip from one sentence: a checked day-by-day itinerary with a budget on real prices.
        It gives an outline. To change it, or to answer its `question`, call again with its `session_id`.
        """
        return told(await chat(TripMessage(message=message, session_id=session_id)), full)

    return plan_trip
