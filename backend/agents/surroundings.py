"""Adds what lies at a flight's ends: where its airports are, and what the place that it goes to is like."""

import asyncio
from collections import defaultdict
from datetime import date, timedelta

from backend.agents.context import Context
from backend.core import tracing
from backend.core.failure import SourceFailure
from backend.domain.details import Destination, Flight, Stop
from backend.domain.listing import Listing, Report
from backend.domain.place import Place, point_of
from backend.domain.request import AnywhereRequest
from backend.domain.value import Value
from backend.places import airport
from backend.places.coasts import is_by_the_sea
from backend.sources.suppliers.open_meteo import ARCHIVE, CREDIT, last_measured, mean_highs

CLIMATE_SECONDS = 5
CLIMATE_LIFETIME = timedelta(days=90)


class MeanHigh(Value):
    celsius: float


def with_airports(report: Report) -> Report:
    def located(listing: Listing) -> Listing:
        if not isinstance(flight := listing.details, Flight):
            return listing
        first, last = map(_stop, (flight.outbound.first.origin, flight.outbound.last.destination))
        return listing.but(details=flight.but(airports=(first, last)))

    return report.but(listings=tuple(map(located, report.listings)))


async def with_destinations(report: Report, request: AnywhereRequest, context: Context) -> Report:
    """The weather is looked up only if it was asked about. Where it cannot be had, it stays unknown."""
    today = context.clock.now().date()

    def where_and_when(flight: Flight) -> tuple[str, date]:
        return flight.outbound.last.destination, last_measured(flight.outbound.last.arrives.date(), today)

    flights = [listing.details for listing in report.listings if isinstance(listing.details, Flight)]
    highs = await _highs({*map(where_and_when, flights)} if request.setting else set(), context)

    def described(listing: Listing) -> Listing:
        if not isinstance(flight := listing.details, Flight):
            return listing
        code, month = where_and_when(flight)
        place, high = airport(code), highs.get((code, month))
        destination = Destination(
            name=flight.destination.name if flight.destination else place.name if place else code,
            country=place.country if place else None,
            is_by_the_sea=is_by_the_sea(code) if place else None,
            usual_high=high,
            measured_in=None if high is None else month,
        )
        return listing.but(details=flight.but(destination=destination))

    status = report.status.but(credit=CREDIT) if highs else report.status
    return report.but(status=status, listings=tuple(map(described, report.listings)))


def _stop(code: str) -> Stop:
    place = airport(code)
    return Stop(name=code, latitude=place and place.latitude, longitude=place and place.longitude)


async def _highs(wanted: set[tuple[str, date]], context: Context) -> dict[tuple[str, date], float]:
    found: dict[tuple[str, date], float] = {}
    missing: dict[date, dict[str, Place]] = defaultdict(dict)
    for code, month in sorted(wanted):
        if known := await context.memos.recall(MeanHigh, (code, str(month))):
            found[code, month] = known.celsius
        elif place := airport(code):
            missing[month][code] = place

    async def fetch(month: date, places: dict[str, Place]) -> None:
        try:
            with tracing.tool_span("get_climate_data"):
                async with asyncio.timeout(min(CLIMATE_SECONDS, context.deadline.left())):
                    highs = await mean_highs(
                        context.client(ARCHIVE), [*map(point_of, places.values())], month
                    )
        except (SourceFailure, TimeoutError) as failure:
            why = str(failure) or "It did not answer in time."
            context.bus.say("monitor", "you", "warning", f"No weather from Open-Meteo. {why}")
            return
        for code, high in zip(places, highs, strict=True):
            if high is not None:
                found[code, month] = high
                await context.memos.keep(MeanHigh(celsius=high), (code, str(month)), CLIMATE_LIFETIME)

    await asyncio.gather(*(fetch(month, places) for month, places in missing.items()))
    return found
