"""What a message changed in the travellers' wishes, in words."""

from collections.abc import Iterator, Sequence
from datetime import time

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import Pin, TripRequest, Window
from backend.language.phrasing import airline_name
from backend.trip.itinerary.fixtures import hour_meant
from backend.trip.itinerary.wishes import Wishes

STYLES = {"cheap": "cheaper", "value": "good-value", "comfort": "better"}
MORNING = "in the morning"


def changes_asked(before: Wishes, after: Wishes, towns: Sequence[Place]) -> Iterator[str]:
    was, now = _described(before), _described(after)
    if after.request.stops == tuple(towns):
        was["places"] = now["places"]
    for topic in {**now, **was}:
        if (said := now.get(topic)) and said != was.get(topic):
            yield said
        elif topic.startswith("booked") and topic not in now:
            yield f"dropped {was[topic]}"
        elif was.get(topic) and not now.get(topic) and not topic.startswith(("stops", "interest", "nights")):
            yield f"no longer {was[topic]}"
    lost = set(before.request.interests) - {*after.request.interests, *after.request.dislikes}
    yield from (f"no longer looking for {interest}" for interest in sorted(lost))
    for pair in after.request.swapped_days[len(before.request.swapped_days) :]:
        yield f"{words.listed(map(words.day, after.dates_of(pair)))} change places"
    if was == now and after.request.swapped_days == before.request.swapped_days:
        forgotten = (said for said in before.request.unread if said not in after.request.unread)
        yield from (f"no longer noting “{said}”" for said in forgotten)


def _described(wishes: Wishes) -> dict[str, str | None]:
    """Each wish under a key that a later wish about the same thing would have too."""
    request = wishes.request

    def on(days: Sequence[int]) -> str:
        return f" on {words.listed((f'day {number}' for number in days), 'or')}" if days else ""

    def when(hours: Window) -> str:
        """A journey that is booked has one time, of which the hours are a margin."""
        is_booked = request.has_tickets and hours.after and hours.before and _hours(hours) != MORNING
        return f"at about {hour_meant(hours):%H:%M}" if is_booked else _hours(hours)

    extra = request.extra_nights.items()
    nights = [
        f"{'more' if n > 0 else 'less'} time in {name}" + (f" ({n:+d} nights)" if abs(n) > 1 else "")
        for name, n in extra
        if n
    ]
    nights += (f"{words.count(n, 'night')} in {name}" for name, n in request.nights_at.items())
    if request.shares:
        named = {*request.nights_at, *request.extra_nights}
        nights = [
            f"{words.count(n, 'night')} in {name}" for name, n in request.shares.items() if name in named
        ]
    whole = _at_a_stop(request)
    windows = {
        "leaving": request.departs,
        "arriving": request.arrives,
        "leaving for home": request.returns,
        "landing at home": request.lands_home,
    }
    return {
        "places": words.listed(place.name for place in request.stops or wishes.places),
        "dates": f"{words.count(wishes.days, 'day')}, {words.dates(request)}",
        "origin": f"from {request.origin.name}" if request.origin else "no travel there and back",
        "party": words.party(request),
        "budget": f"budget: {_written(wishes.limit, request)}",
        "currency": f"prices in {request.currency}",
        "nights": words.listed(nights),
        "stops": f"{request.city_count} stops" if request.city_count else None,
        "fares": f"{STYLES[request.fare_style]} fares",
        "meals": f"{STYLES[request.meal_style]} meals",
        "pace": f"a {request.pace} pace",
        "women": "advice for a woman alone" if request.for_women else None,
        "passport": request.passport and f"passport: {country_name(request.passport)}",
        "tickets": "with your own tickets there and back" if request.has_tickets else None,
        "car": "with a hire car" if request.hire_car else None,
        "nonstop": "flying nonstop both ways" if request.nonstop else None,
        "airlines": words.listed(request.carriers)
        and f"flying only with {words.listed(map(airline_name, request.carriers), 'or')}",
        "not airlines": words.listed(request.avoided_carriers)
        and f"avoiding {words.listed(map(airline_name, request.avoided_carriers))}",
        "morning": f"starting the days at {request.day_starts:%H:%M}" if request.day_starts else None,
        "diet": words.listed(request.diet) and f"{words.listed(request.diet)} meals",
        "steps": "avoiding steps and climbs" if request.step_free else None,
        **_limits(request),
        **whole,
        **{
            f"{topic} at {town}": _in_town(topic, said, town)
            for town in request.at_stops
            for topic, said in _at_a_stop(request.at_stop(town)).items()
            if (said or None) != (whole[topic] or None)
            or (topic == "rooms" and request.at_stops[town].room_style)
            or (topic == "dorms" and request.at_stops[town].hostels_ok)
        },
        **{what: f"{what} {when(hours)}" for what, hours in windows.items() if hours},
        **{f"interest {each}": f"more {each}" for each in request.interests},
        **{f"without {each}": f"leaving out {each}" for each in (*request.dislikes, *request.skipped)},
        **{f"without {each}": f"fewer {each}" for each in request.fewer},
        **{f"pin {pin.name}": f"pinned {pin.name}{on(pin.days)}{_hours_of(pin)}" for pin in request.pinned},
        **{
            f"day in {each.place.name}": f"a day trip to {each.place.name}{on(each.days)}"
            for each in request.day_trips
        },
        **{f"free {day}": f"keeping day {day} free" for day in request.free_days},
    }


def _limits(request: TripRequest) -> dict[str, str | None]:
    most, rest, dinner, rooms = request.most_sights, request.rest, request.dinner, request.room_count
    return {
        "first": request.first_stop and f"starting in {request.first_stop}",
        "last": request.last_stop and f"finishing in {request.last_stop}",
        "most": f"at most {words.count(most, 'sight')} a day" if most else None,
        "fees": "only sights that list no fee" if request.free_sights else None,
        "rest": f"resting every day, {words.window(rest)}" if rest else None,
        "evening": f"no sights after {request.day_ends:%H:%M}" if request.day_ends else None,
        "dinner": f"dinner {_hours(dinner)}" if dinner else None,
        "room count": f"{words.count(rooms, 'room')} at each stay" if rooms else None,
        "lunch": f"lunch {words.window(request.lunch)}" if request.lunch else None,
        "taxis": "getting about by taxi" if request.by_taxi else None,
        **{f"unwanted {kind}": f"leaving out sights that mention “{kind}”" for kind in request.unwanted},
        **{f"uneaten {food}": f"avoiding places to eat that mention {food}" for food in request.not_eaten},
        **{
            f"most on {day}": f"at most {words.count(n, 'sight')} on day {day}"
            for day, n in request.most_on_day.items()
        },
        **{
            f"free {each}": f"keeping day {each.day} free {_hours(each.hours, 'until')}"
            for each in request.kept_free
        },
        **{f"start {day}": f"starting day {day} at {at:%H:%M}" for day, at in request.starts_on.items()},
        **{
            f"{m.meal} {m.day}": f"{m.meal.lower()} at {m.at:%H:%M} on day {m.day}"
            for m in request.meal_times
        },
        "there": "already there when the days begin" if request.is_there else None,
        **{f"one {kind}": f"only one {kind}" for kind in request.only_one},
        **{
            f"for {town}": f"leaving for {town} {words.window(hours)}"
            for town, hours in request.sets_off_for.items()
        },
        **{
            f"booked {each.name}": f"your booking: {each.name}, {words.day(each.date)} at {each.at:%H:%M}"
            for each in request.appointments
        },
    }


def _at_a_stop(request: TripRequest) -> dict[str, str | None]:
    return {
        "nightly": f"rooms: {_written(request.room_limit, request)} a night",
        "rooms": f"{STYLES[request.room_style]} rooms",
        "central": "staying near the centre" if request.central_stay else None,
        "hostels": "no hostels" if request.no_hostels else None,
        "dorms": "allowing hostels" if request.hostels_ok else None,
        "hotel": request.hotel and f"your own choice of hotel, {request.hotel}",
        "not hotels": words.listed(request.avoided_hotels)
        and f"avoiding {words.listed(request.avoided_hotels)}",
        "amenities": words.listed(request.amenities) and f"a stay with {words.listed(request.amenities)}",
        "own stay": request.own_stay and f"staying at {request.own_stay}",
        "by": request.travel_by and f"going by {request.travel_by}",
    }


def _in_town(topic: str, said: str | None, town: str) -> str:
    if topic == "by":
        return f"{said or 'going the usual way'} to {town}"
    if not said:
        return f"the usual choice of stay in {town}"
    return f"a {said.removesuffix('s')} in {town}" if topic == "rooms" else f"{said} in {town}"


def _hours_of(pin: Pin) -> str:
    return f", for {pin.meal}" if pin.meal else f", {_hours(pin.hours)}" if pin.hours else ""


def _hours(hours: Window, up_to: str = "before") -> str:
    if hours.after and hours.after >= time(22) and hours.before == time(23, 59):
        return f"at about {hour_meant(hours):%H:%M}"
    if hours.after and hours.after == hours.before:
        return f"at {hours.after:%H:%M}"
    if hours.after and hours.before and hours.after <= time(6) and hours.before <= time(12):
        return MORNING if hours.before >= time(11, 59) else f"{up_to} {hours.before:%H:%M}"
    return words.window(hours.but(before=None) if hours.after and hours.before == time(23, 59) else hours)


def _written(money: Money | None, request: TripRequest) -> str:
    return money.written(request.country) if money else "no limit"
