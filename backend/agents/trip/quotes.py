"""Fares, transfers and stays, each from a run of the search graph."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from langgraph.runtime import Runtime

from backend.agents.state import Update
from backend.agents.trip.desk import Desk
from backend.agents.trip.state import TripContext, TripState
from backend.market import words
from backend.market.details import Flight
from backend.market.offer import Offer
from backend.market.place import Place
from backend.market.request import HotelRequest
from backend.market.trip.findings import Findings
from backend.market.trip.passages import best_first_night, offers_for
from backend.market.trip.route import MOST_ON_A_BOOKING, Ride, Route, arriving, label, rides_for, stay_for
from backend.market.trip.wishes import Wishes
from backend.reading.places import airport
from backend.tools.client import ToolFailed

WANTED = {"flight": "Flights", "train": "Trains", "bus": "Buses", "hotel": "Stays"}


async def quotes(state: TripState, runtime: Runtime[TripContext]) -> Update:
    """Stays are searched for at once, on a guess at the day of arrival, and again only if the guess was wrong."""
    desk, wishes, route = runtime.context.desk, state.wishes, state.route
    found = await _search(_needed(route, wishes), desk)
    by_air = [
        ride
        for hop in route.hops
        if not offers_for(hop, wishes, found)
        for ride in rides_for(hop, wishes, by_air=True)
    ]
    found += await _search([ride for ride in by_air if label(ride) not in found.offers], desk)
    route = arriving(route, best_first_night(route, wishes, found))
    found += await _search(
        [request for request in _needed(route, wishes) if label(request) not in found.offers], desk
    )
    return {"route": route, "findings": replace(found, gaps=_gaps(route, wishes, found))}


def _needed(route: Route, wishes: Wishes) -> list[Ride | HotelRequest]:
    rides = [ride for hop in route.hops for ride in rides_for(hop, wishes)]
    return [*rides, *(stay_for(base, wishes) for base in route.bases if base.nights)]


def _said(request: Ride | HotelRequest) -> str:
    where = " to ".join(place.name for place in (request.origin, request.destination) if place)
    return f"{WANTED[request.category]} {'from' if request.origin else 'in'} {where}, {words.dates(request)}"


async def _search(requests: Sequence[Ride | HotelRequest], desk: Desk) -> Findings:
    async def one(request: Ride | HotelRequest) -> Findings:
        try:
            result = await desk.search("quotes", _said(request), request)
        except ToolFailed as failure:
            return Findings(offers={label(request): ()}, gaps=(f"{_said(request)}: missing. {failure}",))
        silent = words.listed(standing.name for standing in result.platforms if standing.outcome.failed)
        gap = f"{silent} did not answer." if silent else "" if result.offers else "nothing was on offer."
        return Findings(
            offers={label(request): result.offers},
            airports=_airports(result.offers),
            gaps=(f"{_said(request)}: {gap}",) * bool(gap),
        )

    return sum(await asyncio.gather(*map(one, requests)), Findings())


def _airports(offers: Iterable[Offer]) -> dict[str, Place]:
    legs = (leg for offer in offers if isinstance(offer.details, Flight) for leg in offer.details.legs)
    codes = {code for leg in legs for code in (leg.first.origin, leg.last.destination)}
    return {code: place for code in codes if (place := airport(code))}


def _gaps(route: Route, wishes: Wishes, found: Findings) -> tuple[str, ...]:
    """Only of the searches that the route still rests on. Where a train was found, no bus is no lack."""
    matter: list[Ride | HotelRequest] = [stay_for(base, wishes) for base in route.bases]
    for hop in route.hops:
        rides = rides_for(hop, wishes, by_air=True)
        matter += [ride for ride in rides if found.offers.get(label(ride))] or rides
    unsought = (
        f"No fare from {hop.origin.name} to {hop.destination.name} could be looked for: it is too far overland, and "
        f"flights need an airport near each end and a party of at most {MOST_ON_A_BOOKING}."
        for hop in route.hops
        if not rides_for(hop, wishes, by_air=True)
    )
    return (*(gap for gap in found.gaps if gap.startswith(tuple(map(_said, matter)))), *unsought)
