"""The quick brief: the weather and events agents in parallel, with fares, an exchange rate and rule-based advice."""

import asyncio
import datetime as dt
from collections.abc import Awaitable, Callable
from decimal import Decimal
from functools import partial
from typing import TypeVar

from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.address import web_link
from backend.domain.codes import currency_of
from backend.domain.details import Flight
from backend.domain.money import Money
from backend.domain.place import Place, is_wide
from backend.domain.request import FlightRequest, Goal
from backend.runs.commands import BriefCommand
from backend.trip.agents import questions
from backend.trip.agents.research import ask_all
from backend.trip.agents.researcher import Researcher
from backend.trip.itinerary import tastes
from backend.trip.itinerary.briefing import RAINY_MM, weather_said
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import (
    Brief,
    BriefCurrency,
    BriefEvent,
    BriefFlight,
    BriefFlights,
    BriefWeather,
)
from backend.trip.itinerary.research import Sight, WeatherDay
from backend.trip.itinerary.route import zone_of
from backend.trip.messages.names import Unclear, locate
from backend.trip.tools.client import ToolFailed

FARES_AHEAD = dt.timedelta(14)
FURTHEST_AHEAD = dt.timedelta(730)
MOST_EVENTS, MOST_FLIGHTS = 8, 5
DOLLARS = Money(amount=Decimal(100), currency="USD")
TYPES = {"see": "sight", "do": "activity", "event": "event"}
DEMO_LABEL = "Demo market, invented data."
T = TypeVar("T")


async def brief(command: BriefCommand, researcher: Researcher) -> Brief:
    empty = Brief(destination=command.destination, demo=command.demo, partial=True)
    try:
        place = await off_loop(lambda: locate(command.destination, researcher.settings.vouch_country))
        today = researcher.clock.now().astimezone(zone_of(place)).date()
        if command.date and not min(today, researcher.today) <= command.date <= today + FURTHEST_AHEAD:
            raise Unclear(
                f"{command.date} is {'in the past' if command.date < today else 'over two years away'}. "
                "Which day do you mean?"
            )
    except Unclear as unclear:
        return empty.but(recommendation=str(unclear), errors=(str(unclear),))
    day = max(command.date or today, today)
    (weather, sky), (sights, seen), (flights, flown), (money, changed) = await asyncio.gather(
        _part("weather", partial(_weather, place, day, researcher), researcher),
        _part("events", partial(_sights, place, day, researcher), researcher),
        _part("quotes", partial(_flights, command, place, researcher), researcher),
        _part("figures", partial(_currency, place, researcher), researcher),
    )
    sights = sights or []
    notes = sky + seen + flown + changed
    said = f"{place.name}. {weather_said([weather], researcher.settings.vouch_country)}" if weather else ""
    advice = (
        DEMO_LABEL if command.demo else "",
        said,
        _what_to_see(sights, weather),
        _fare_said(flights, command, researcher),
    )
    lacking = "Some of this brief is missing; see its errors." if notes.gaps else ""
    return empty.but(
        weather=BriefWeather(response=said) if said else None,
        events=tuple(
            BriefEvent(name=s.name, type=TYPES.get(s.kind, "town"), venue=place.name, url=s.url)
            for s in sights
        ),
        flights=flights,
        currency=money,
        recommendation=" ".join(filter(None, (*advice, lacking))),
        partial=bool(notes.gaps),
        errors=notes.gaps,
        credits=tuple(credit for credit in dict.fromkeys(notes.credits) if web_link(credit.url)),
    )


async def _part(
    agent: str, work: Callable[[], Awaitable[tuple[T, Findings]]], researcher: Researcher
) -> tuple[T | None, Findings]:
    found = await researcher.delegate(agent, work)
    return (None, found) if isinstance(found, Findings) else found


async def _weather(place: Place, day: dt.date, researcher: Researcher) -> tuple[WeatherDay | None, Findings]:
    asked = [questions.weather(place, (day, day), researcher.today)]
    (found,), notes = await ask_all(researcher, "weather", asked)
    return found.days[0] if found else None, notes


async def _sights(place: Place, day: dt.date, researcher: Researcher) -> tuple[list[Sight], Findings]:
    """The sights of a place. For a country or region, those of its main town."""
    notes = Findings()
    if is_wide(place):
        (area,), notes = await ask_all(researcher, "events", [questions.towns(place)])
        place = area.towns[0] if area and area.towns else place
    asked = [questions.sights(place, (day, day))]
    (found,), more = await ask_all(researcher, "events", asked)
    listed = [
        s
        for s in (found.sights if found else ())
        if s.kind in TYPES and tastes.open_hours(s.hours, day) != ()
    ]
    listed.sort(key=lambda sight: (sight.kind != "event", -sight.fame))
    nothing = (f"The sources list nothing to see in {place.name} that day.",) if found and not listed else ()
    return listed[:MOST_EVENTS], notes + more + Findings(gaps=nothing)


async def _flights(
    command: BriefCommand, place: Place, researcher: Researcher
) -> tuple[BriefFlights | None, Findings]:
    settings, day = researcher.settings, command.date or researcher.today + FARES_AHEAD
    if not (start := command.origin or settings.vouch_home):
        return BriefFlights(), Findings()
    try:
        origin = await off_loop(lambda: locate(start, settings.vouch_country))
        if not (origin.codes and place.codes and set(origin.codes).isdisjoint(place.codes)):
            raise ToolFailed(f"No flight is known between {origin.name} and {place.name}.")
        request = FlightRequest(
            origin=origin,
            destination=place,
            start_date=day,
            goal=Goal.CHEAPEST,
            country=settings.vouch_country,
        )
        result = await researcher.search("quotes", f"Flights from {origin.name} to {place.name}", request)
    except (Unclear, ToolFailed) as failure:
        return None, Findings(gaps=(f"Flights: missing. {failure}",))
    flights = [
        BriefFlight(
            airline=plain(
                words.listed(dict.fromkeys(s.carrier_name for s in offer.details.outbound.segments))
            ),
            price_usd=float(offer.total.amount),
            stops=offer.details.outbound.stops,
            url=web_link(offer.url),
        )
        for offer in result.offers
        if isinstance(offer.details, Flight) and offer.total and offer.total.currency == DOLLARS.currency
    ]
    nothing = (f"Flights: nothing was on offer for {words.day(day)}.",) if not flights else ()
    return BriefFlights(flights=tuple(flights[:MOST_FLIGHTS])), Findings(gaps=nothing)


async def _currency(place: Place, researcher: Researcher) -> tuple[BriefCurrency | None, Findings]:
    if place.country is None:
        return None, Findings(gaps=(f"{place.name} has more than one currency.",))
    (found,), notes = await ask_all(
        researcher, "figures", [questions.rate(DOLLARS.currency, currency_of(place.country))]
    )
    if found is None:
        return None, notes
    source = f"{found.credits[0].name}, {found.rate.date}" if found.credits else "No conversion needed"
    converted = found.rate.convert(DOLLARS)
    return BriefCurrency(
        converted=float(converted.amount), to_currency=converted.currency, source=source
    ), notes


def _what_to_see(sights: list[Sight], weather: WeatherDay | None) -> str:
    is_wet = weather is not None and weather.is_forecast and (weather.rain_mm or 0) >= RAINY_MM
    indoors = [sight for sight in sights if "museums" in tastes.nature(sight)]
    if is_wet and indoors:
        return f"With rain about, try {words.listed((sight.name for sight in indoors[:2]), 'or')}."
    return f"Start with {words.listed(sight.name for sight in sights[:2])}." if sights else ""


def _fare_said(flights: BriefFlights | None, command: BriefCommand, researcher: Researcher) -> str:
    if not (command.origin or researcher.settings.vouch_home):
        return "No fares were looked for, since no origin was given."
    if not (flights and flights.flights):
        return ""
    best, day = flights.flights[0], words.day(command.date or researcher.today + FARES_AHEAD)
    fare = f"{best.price_usd:,.2f} USD with {best.airline}, {words.stops(best.stops)}"
    return f"The cheapest one-way fare found for {day} is {fare}."
