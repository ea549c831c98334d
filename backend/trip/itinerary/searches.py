"""The searches that would price a route."""

import datetime as dt

from backend.domain import words
from backend.domain.request import (
    BusRequest,
    CarRequest,
    FlightRequest,
    Goal,
    HotelRequest,
    TrainRequest,
    Window,
)
from backend.trip.itinerary.overland import overland
from backend.trip.itinerary.route import FURTHEST_OVERLAND_KM, Base, Hop, Route, is_flown, zone_of
from backend.trip.itinerary.wishes import Wishes

Journey = FlightRequest | TrainRequest | BusRequest
Search = Journey | HotelRequest | CarRequest
MOST_ON_A_BOOKING = 9
WORTH_FLYING_KM = 300
BY_DAY = Window(after=dt.time(8, 30))


def rides_for(hop: Hop, wishes: Wishes, every_way: bool = False) -> list[Journey]:
    """The likeliest searches. `every_way` adds the bus, and a flight for a short hop, which may be over water."""
    request, is_thrifty = wishes.request, wishes.request.fare_style == "cheap" or wishes.limit is not None
    is_by_land = hop.by is not None and overland(hop.origin, hop.destination, hop.by) is not None
    shared = _party(wishes) | {
        "origin": hop.origin,
        "destination": hop.destination,
        "start_date": hop.date,
        "end_date": hop.back_on,
        "departs": hop.departs,
        "arrives": hop.arrives,
        "returns": hop.returns,
    }
    searches: list[Journey] = []
    may_fly = is_flown(hop) or every_way or (is_thrifty and hop.km > WORTH_FLYING_KM)
    if hop.can_fly and may_fly and not is_by_land and request.travellers <= MOST_ON_A_BOOKING:
        airlines = request.model_dump(include={"carriers", "avoided_carriers"})
        searches.append(
            FlightRequest.model_validate(shared | airlines | {"max_stops": 0 if request.nonstop else None})
        )
        departs, returns = hop.held[0] or hop.departs, hop.held[1] or hop.returns or _leaving_to_land(hop)
        if any(hop.held) or hop.lands_back:
            searches.append(searches[0].but(departs=departs, returns=returns))
        if any(hop.usual):
            searches.append(searches[0].but(departs=hop.usual[0] or departs, returns=hop.usual[1] or returns))
    is_near = is_by_land or hop.km <= FURTHEST_OVERLAND_KM * (1 if hop.can_fly else 2)
    if is_near and not hop.back_on and not (is_by_land and hop.by == "car"):
        searches.append(TrainRequest.model_validate(shared))
        # Timetable services take one question at a time, and a bus seldom wins unless money is short.
        if every_way or is_thrifty or hop.by == "bus":
            searches.append(BusRequest.model_validate(shared))
    return searches


def _leaving_to_land(hop: Hop) -> Window | None:
    """About when the way back must leave, since no search takes the hour of its landing."""
    if not (hop.lands_back and hop.back_on):
        return None
    flight, home = dt.timedelta(minutes=30 + round(hop.km / 13)), zone_of(hop.origin)
    after, before = (
        lands
        and (dt.datetime.combine(hop.back_on, lands, home) - flight).astimezone(zone_of(hop.destination))
        for lands in (hop.lands_back.after, hop.lands_back.before)
    )
    return Window(after=after and after.time(), before=before and before.time())


def by_day(search: Journey) -> Journey:
    """A source gives only its cheapest few, which may all leave at night."""
    return search.but(
        departs=search.departs or BY_DAY, returns=search.returns or (search.end_date and BY_DAY)
    )


def relaxed(search: Journey) -> Journey:
    """Without the user's times and airlines, for when nothing fits them."""
    return search.but(
        departs=None, arrives=None, returns=None, max_stops=None, carriers=(), avoided_carriers=()
    )


def stay_for(base: Base, wishes: Wishes) -> HotelRequest:
    stay = {"destination": base.place, "start_date": base.first_day, "end_date": base.last_day}
    return HotelRequest.model_validate(_party(wishes) | stay | {"rooms": wishes.room_count})


def car_for(route: Route, wishes: Wishes) -> CarRequest:
    first, last = route.bases[0], route.bases[-1]
    ends = {"destination": first.place, "dropoff": last.place if last is not first else None}
    return CarRequest.model_validate(
        _party(wishes) | ends | {"start_date": first.first_day, "end_date": last.last_day}
    )


def label(request: Search) -> str:
    where = " to ".join(place.name for place in (request.origin, request.destination) if place)
    is_narrowed = not isinstance(request, HotelRequest | CarRequest) and request != relaxed(request)
    limits = request.model_dump_json(include={"departs", "arrives", "returns"}) if is_narrowed else ""
    return f"{request.category}: {where}, {words.dates(request)}{limits}"


def _party(wishes: Wishes) -> dict[str, object]:
    """The request fields that all searches share. The planner chooses among offers itself, so no budget or taste is sent."""
    shared = {"adults", "children", "child_ages", "infants", "country", "currency"}
    return wishes.request.model_dump(include=shared) | {"goal": Goal.BEST_VALUE}
