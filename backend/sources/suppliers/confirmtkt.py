"""ConfirmTkt's own website interface, for Indian trains. It is unofficial, so it is off until turned on.

Its fares are for one adult and come from its own cache. A fare does not mean a seat.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure
from backend.domain.details import Ride, Stop
from backend.domain.listing import Listing, Outcome
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import TrainRequest
from backend.sources.source import (
    Camel,
    Found,
    Query,
    Service,
    ServiceClient,
    Source,
    Wire,
    check_not_moved,
    read_rows,
    shaped,
)
from backend.sources.suppliers.returns import both_ways
from backend.sources.suppliers.stops import located

CONFIRMTKT = Service("confirmtkt", "https://cttrainsapi.confirmtkt.com/api/v1/trains/search")
SEATS = re.compile(r"(?:CURR_)?(?:AVL|AVBL|AVAILABLE)\W*(\d*)")
QUEUE = re.compile(r"WL|RAC|WAIT")
NO_SEAT = re.compile(r"REGRET|NOT |NO ROOM|DEPARTED|CHART")


class Train(Camel):
    train_number: str
    train_name: str = ""
    from_stn_code: str | None = None
    from_stn_name: str = ""
    to_stn_code: str | None = None
    to_stn_name: str = ""
    departure_time: time | None = None
    duration: int | None = None


class Berth(Camel):
    """One class of one train."""

    train: Train
    travel_class: str | None = None
    fare: Decimal | None = None
    availability_display_name: str | None = None


class Trains(Camel):
    train_list: list[dict[str, Any]] = Field(default_factory=list)


class Results(Wire):
    data: dict[str, Any]


async def search(query: Query[TrainRequest], client: ServiceClient) -> Found:
    async def single(request: TrainRequest) -> Found:
        params = {
            "sourceStationCode": _station(request.origin),
            "destinationStationCode": _station(request.destination),
            "dateOfJourney": f"{request.start_date:%d-%m-%Y}",
            "addAvailabilityCache": "true",
        }
        reply = await client.send("GET", params=params)
        data = shaped(Results, reply.data()).data
        check_not_moved(Train, data, "trainList")
        berths = [berth for train in shaped(Trains, data).train_list for berth in _berths(train)]
        found = read_rows(Berth, berths, lambda berth: _listing(berth, request))
        return replace(found, unpriced=all("fare" in berth for berth in berths))

    return await both_ways(query, client, single)


def _station(place: Place | None) -> str:
    if place is None or place.country != "IN" or not place.stations:
        raise SourceFailure(Outcome.SKIPPED, f"No Indian station code is known for {place and place.name}.")
    return place.stations[0]


def _berths(train: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A train whose cache is empty has a fare of None. One that lacks the field has no `fare` at all."""
    classes = train.get("availabilityCache")
    if not (classes and isinstance(classes, dict)):
        yield {"train": train} | ({"fare": None} if "availabilityCache" in train else {})
        return
    for name, given in classes.items():
        berth = given if given and isinstance(given, dict) else {"fare": None}
        fare = {"fare": berth["fare"] or None} if "fare" in berth else {}
        yield berth | fare | {"travelClass": name, "train": train}


def _stop(code: str | None, name: str, place: Place | None) -> Stop:
    """It also lists trains from nearby stations."""
    code = code or _station(place)
    if place and code in place.stations:
        return Stop(name=name.title() or code, code=code)
    return located(name.title() or code, place).but(code=code)


def _listing(berth: Berth, request: TrainRequest) -> Listing:
    train, status = berth.train, (berth.availability_display_name or "").strip().upper()
    day, leaves = request.start_date, train.departure_time
    departs = datetime.combine(day, leaves) if day and leaves else None
    # "GNWL 40/AVAILABLE" is where the queue began, then where it stands.
    seats = SEATS.match(status.rpartition("/")[2].strip())
    ride = Ride(
        modes=("train",),
        operators=("Indian Railways",),
        number=train.train_number,
        origin=_stop(train.from_stn_code, train.from_stn_name, request.origin),
        destination=_stop(train.to_stn_code, train.to_stn_name, request.destination),
        departs=departs,
        arrives=departs + timedelta(minutes=train.duration) if departs and train.duration else None,
        minutes=train.duration or None,
        changes=0,
        travel_class=berth.travel_class,
        seats=int(seats[1]) if seats and seats[1] else None,
        waitlist=status if not seats and QUEUE.search(status) else None,
        cancelled="CANCEL" in status,
    )
    is_understood = seats or ride.waitlist or ride.cancelled or NO_SEAT.search(status)
    children = ("Children are priced as adults",) if request.children else ()
    return Listing(
        title=f"{train.train_number} {train.train_name}".strip(),
        price=Money(amount=berth.fare, currency="INR") if berth.fare else None,
        per="person",
        quote=f"{berth.travel_class}: fare {berth.fare:f}, {status or 'no word on seats'}"
        if berth.fare
        else "",
        lead=bool(berth.fare) and not is_understood,
        available=False if NO_SEAT.search(status) else None,
        details=ride,
        notes=("Seat counts may be out of date", "Booking fees may be added", *children),
    )


SOURCE = Source(CONFIRMTKT, search)
