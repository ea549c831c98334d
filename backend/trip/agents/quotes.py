"""Fares, transfers and stays, each from a run of the search graph."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from langgraph.runtime import Runtime

from backend.agents.state import Update
from backend.domain import words
from backend.domain.details import Flight
from backend.domain.offer import Offer
from backend.domain.place import Place
from backend.places import airport
from backend.trip.agents.researcher import Researcher
from backend.trip.agents.state import TripContext, TripState
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.passages import land_for
from backend.trip.itinerary.route import Hop, Route, a_night_later, arriving, on_two_tickets
from backend.trip.itinerary.searches import (
    MOST_ON_A_BOOKING,
    Search,
    by_day,
    car_for,
    label,
    relaxed,
    rides_for,
    stay_for,
)
from backend.trip.itinerary.travel import (
    ALIKE_MINUTES,
    Kept,
    at_usual_hours,
    best_first_night,
    is_served,
    keeps_held,
    keeps_usual,
)
from backend.trip.itinerary.wishes import Wishes
from backend.trip.tools.client import ToolFailed

WANTED = {"flight": "Flights", "train": "Trains", "bus": "Buses", "hotel": "Stays", "car": "Hire cars"}


async def quotes(state: TripState, runtime: Runtime[TripContext]) -> Update:
    """Stays are searched for at once, for the likely days of arrival, and again only if the flight says otherwise."""
    researcher, wishes, route = runtime.context.researcher, state.wishes, state.route
    async with asyncio.TaskGroup() as group:
        searches = Searches(researcher, wishes, group)
        group.create_task(searches.price(route))
        if later := a_night_later(route):
            group.create_task(searches.price_stays(later))
        way_out = await searches.price_hop(route.out) if route.out else Findings()
        is_paired = route.out and (any(route.out.held) or route.out.lands_back)
        if route.out and is_paired and not keeps_held(route.out, wishes, way_out):
            route = await searches.try_two_tickets(route) or route
        route = await searches.near_the_last(route, state.kept.journeys)
        way_out = await searches.price_hop(route.out) if route.out else way_out
        route = arriving(route, best_first_night(route, wishes, way_out, state.kept.journeys))
        found = await searches.price(route)
    return {"route": route, "findings": replace(found, gaps=(*found.gaps, *_unsought(route, wishes)))}


@dataclass
class Searches:
    """Runs each search once, however many times it is wanted."""

    researcher: Researcher
    wishes: Wishes
    group: asyncio.TaskGroup
    started: dict[str, asyncio.Task[Findings]] = field(default_factory=dict)

    async def price(self, route: Route) -> Findings:
        car = self._all([car_for(route, self.wishes)] if self.wishes.request.hire_car else [])
        return sum(
            await asyncio.gather(*map(self.price_hop, route.hops), self.price_stays(route), car), Findings()
        )

    async def try_two_tickets(self, route: Route) -> Route | None:
        """Where no return ticket pairs the new flight with the one that is to stay, two singles may."""
        apart = on_two_tickets(route)
        hops = [hop for hop in (apart.out, apart.home) if hop]
        found = sum(await asyncio.gather(*map(self.price_hop, hops)), Findings())
        return apart if all(keeps_held(hop, self.wishes, found) for hop in hops) else None

    async def near_the_last(self, route: Route, kept: Kept) -> Route:
        """A source gives only its cheapest few, so the last plan's hours are asked for if those lack them."""

        async def near(hop: Hop | None) -> Hop | None:
            if hop is None or hop not in route.hops or not kept:
                return hop
            found = await self.price_hop(hop)
            for usual in (at_usual_hours(hop, kept, span) for span in ALIKE_MINUTES):
                if keeps_usual(usual, self.wishes, found):
                    break
                if keeps_usual(usual, self.wishes, await self.price_hop(usual)):
                    return usual
            return hop

        out, home = await asyncio.gather(near(route.out), near(route.home))
        return replace(route, out=out, home=home)

    async def price_stays(self, route: Route) -> Findings:
        needed = (
            base
            for base in route.bases
            if base.nights and not self.wishes.request.at_stop(base.place.name).own_stay
        )
        return await self._all([stay_for(base, self.wishes) for base in needed])

    async def price_hop(self, hop: Hop) -> Findings:
        rides = rides_for(hop, self.wishes)
        if not is_served(hop, self.wishes, found := await self._all(rides)):
            again = [
                by_day(ride) for ride in rides if any(offer.total for offer in found.offers[label(ride)])
            ]
            rides = [*rides_for(hop, self.wishes, every_way=True), *(again or map(relaxed, rides))]
            found = await self._all(rides)
        # Where a train was found, finding no bus is not a gap.
        fruitful = await self._all([ride for ride in dict.fromkeys(rides) if found.offers[label(ride)]])
        found = fruitful if fruitful.offers else found
        # Nor is finding no train, where a bus was asked for.
        if asked := [ride for ride in rides if ride.category == hop.by]:
            wanted = (await self._all(asked)).gaps
            return replace(found, gaps=tuple(gap for gap in found.gaps if gap in wanted))
        return found

    async def _all(self, requests: Sequence[Search]) -> Findings:
        for request in requests:
            if label(request) not in self.started:
                self.started[label(request)] = self.group.create_task(_search(request, self.researcher))
        return sum([await self.started[label(request)] for request in dict.fromkeys(requests)], Findings())


def _said(request: Search) -> str:
    where = " to ".join(place.name for place in (request.origin, request.destination) if place)
    return f"{WANTED[request.category]} {'from' if request.origin else 'in'} {where}, {words.dates(request)}"


async def _search(request: Search, researcher: Researcher) -> Findings:
    try:
        result = await researcher.search("quotes", _said(request), request)
    except ToolFailed as failure:
        return Findings(offers={label(request): ()}, gaps=(f"{_said(request)}: missing. {failure}",))
    silent = words.listed(status.name for status in result.platforms if status.outcome.failed)
    gap = f"{silent} did not answer." if silent else "" if result.offers else "nothing was on offer."
    return Findings(
        offers={label(request): result.offers},
        airports=_airports(result.offers),
        gaps=(f"{_said(request)}: {gap}",) if gap else (),
    )


def _airports(offers: Iterable[Offer]) -> dict[str, Place]:
    legs = (leg for offer in offers if isinstance(offer.details, Flight) for leg in offer.details.legs)
    codes = {code for leg in legs for code in (leg.first.origin, leg.last.destination)}
    return {code: place for code in codes if (place := airport(code))}


def _unsought(route: Route, wishes: Wishes) -> Iterator[str]:
    for hop in route.hops:
        if not (rides_for(hop, wishes, every_way=True) or land_for(hop, Findings())):
            is_crowd = wishes.request.travellers > MOST_ON_A_BOOKING
            why = (
                f"airlines sell at most {MOST_ON_A_BOOKING} seats at once"
                if is_crowd
                else "no airport is known near one end"
            )
            yield f"No fare from {hop.origin.name} to {hop.destination.name} was looked for, since {why}."
