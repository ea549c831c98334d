"""What a message that allows hostels does to the request, and why it may still bring none."""

from collections.abc import Iterator, Sequence

from backend.domain import words
from backend.domain.request import StopWishes, TripRequest
from backend.language.claims import Reading
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Trip
from backend.trip.itinerary.stays import hostel_towns, is_a_hostel
from backend.trip.itinerary.wishes import Wishes


def mentions_hostels(reading: Reading) -> bool:
    return "hostels_ok" in {*reading.stated, *(claim.field for claim in reading.idle)}


def with_dorms(request: TripRequest, reading: Reading, towns: Sequence[str]) -> TripRequest:
    """ "Backpacking" alone puts no woman in a dorm. Her own word that dorms will do holds for each stop."""
    is_said = request.hostels_ok and mentions_hostels(reading) and not hostel_towns(request)
    if not (is_said and request.for_women) or Wishes(request=request).has_children:
        return request
    allowed = {
        town: request.at_stops.get(town, StopWishes()).but(hostels_ok=True)
        for town in towns
        if not request.at_stop(town).no_hostels
    }
    return request.but(at_stops={**request.at_stops, **allowed})


def why_no_hostel(trip: Trip, notebook: Notebook) -> Iterator[str]:
    towns = [stop.name for stop in trip.route if stop.stay and not is_a_hostel(stop.stay)]
    listed = {town: kept.stays for town, kept in notebook.alternatives.items()}
    beds = {town: next(filter(is_a_hostel, listed.get(town, ())), None) for town in towns}
    if lacking := [town for town, bed in beds.items() if bed is None]:
        yield f"No hostel is among the best offers in {words.listed(lacking, 'or')}."
    if named := [f"{bed.title} in {town}" for town, bed in beds.items() if bed]:
        has_children = notebook.wishes and notebook.wishes.has_children
        why = (
            "dorms are not chosen for children"
            if has_children
            else "another stay is cheaper or suits you better"
        )
        yield f"I passed over {words.listed(named)}, since {why}. Name one to stay there."
