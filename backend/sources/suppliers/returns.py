"""A return journey from a supplier that sells singles: each way out, with the best way back that fits it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from backend.domain.categories.ride import way_back
from backend.domain.critic import ranking_of
from backend.domain.details import Ride
from backend.domain.listing import Fee, Listing
from backend.domain.offer import Offer
from backend.domain.request import JourneyRequest
from backend.sources.source import Found, Query, ServiceClient

J = TypeVar("J", bound=JourneyRequest)


async def both_ways(query: Query[J], client: ServiceClient, single: Callable[[J], Awaitable[Found]]) -> Found:
    out = await single(query.request)
    if query.request.end_date is None or not out.listings:
        return out
    request, platform = way_back(query.request), query.platform
    singles = [row.but(seller=row.seller or platform.name) for row in (await single(request)).listings]
    backs = ranking_of(request, singles, client.clock.now()).offers
    pairs = tuple(_paired(listing, backs) for listing in out.listings)
    # If the way out had fares, a pair lacks one only because its way back does.
    return replace(out, listings=pairs, unpriced=out.unpriced or any(row.price for row in out.listings))


def _paired(listing: Listing, backs: Sequence[Offer]) -> Listing:
    ride = listing.details
    for back in backs:
        if not (isinstance(ride, Ride) and isinstance(home := back.details, Ride)):
            continue
        if ride.arrives and home.departs and home.departs <= ride.arrives:
            continue
        paired = listing.but(title=f"{listing.title}, back on {back.title}", details=ride.but(back=home))
        if back.total is None:  # the fare out would pass for the whole
            return paired.but(
                price=None, quote="", details=ride.but(back=home, timetable_only=home.timetable_only)
            )
        return paired.but(
            quote=f"{listing.quote}; back: {back.receipt.quote}",
            fees=(*listing.fees, Fee(label="the way back, for everyone", amount=back.total)),
            notes=(*listing.notes, "Two singles: book each way"),
        )
    return listing
