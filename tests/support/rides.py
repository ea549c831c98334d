"""Invented replies from the suppliers of trains and buses."""

from datetime import datetime, timedelta

CITIES = {
    "Berlin": [{"id": "ber", "name": "Berlin", "country": "de", "location": {"lat": 52.52, "lon": 13.4}}],
    "Prague": [
        {"id": "okl", "name": "Prague", "country": "us", "location": {"lat": 35.49, "lon": -96.69}},
        {"id": "prg", "name": "Prague", "country": "cz", "location": {"lat": 50.08, "lon": 14.43}},
    ],
}


def coach(leaves, fare, minutes=270, day="2027-06-11", seats=30, modes=("bus",), **leg):
    departs = datetime.fromisoformat(f"{day}T{leaves}+02:00")
    return {
        "status": "available" if fare else "full",
        "departure": {"date": departs.isoformat()},
        "arrival": {"date": (departs + timedelta(minutes=minutes)).isoformat()},
        "price": {"total": max(fare - 1, 0), "total_with_platform_fee": fare},
        "available": {"seats": seats},
        "legs": [{"means_of_transport": mode, **leg} for mode in modes],
    }


def flixbus(*out, back=()):
    def answer(call):
        if call.path == "/search/autocomplete/cities":
            return CITIES.get(call.params["q"], [])
        rows = out if call.params["from_city_id"] == "ber" else back
        return {"trips": [{"results": {f"id{n}": row for n, row in enumerate(rows)}}]}

    return answer


def timetable(*itineraries):
    def answer(call):
        if call.path == "/api/v1/geocode":
            return [stop(city) for city in CITIES[call.params["text"]]]
        return {"itineraries": [{"legs": legs} for legs in itineraries]}

    return answer


def stop(city):
    return {"id": city["id"], "name": f"{city['name']} main station", **city["location"]}


def leg(leaves, arrives, mode="LONG_DISTANCE", **more):
    """Its times are UTC, two hours behind both towns."""
    return {
        "mode": mode,
        "from": stop(CITIES["Berlin"][0]),
        "to": stop(CITIES["Prague"][1]),
        "startTime": f"2027-06-11T{leaves}:00Z",
        "endTime": f"2027-06-11T{arrives}:00Z",
        "agencyName": "Elbe Rail",
        **more,
    }
