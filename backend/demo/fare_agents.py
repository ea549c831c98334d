"""The demo market's flights again, at other prices, as OctoTrip and lastminute.com would send them."""

from datetime import date

import airportsdata

from backend.demo.flights import AIRLINES, Hop, Trip, minutes_between
from backend.demo.prices import PER_DOLLAR
from backend.demo.wire import Call, Json
from backend.domain import words

AGENCIES = ("Farefox", "Wingding Travel")
LASTMINUTE_CABINS = ("ECONOMY", "PREMIUM_ECONOMY", "BUSINESS", "FIRST_CLASS")


def octotrip(call: Call, asked: Json) -> Json:
    trip = Trip(
        asked["origin"],
        asked["destination"],
        date.fromisoformat(asked["departure_date"]),
        date.fromisoformat(asked["return_date"]) if "return_date" in asked else None,
        asked["adults"] + asked["children"],
        2 if asked["trip_class"] == "C" else 0,
    )
    results = [
        {
            "flight_numbers": [f"{hop.airline}{hop.number}" for hop in (*out, *back)],
            "outbound": _way(out),
            "return": _way(back) if back else None,
            "price": round(dollars * 1.02 * PER_DOLLAR.get(asked["currency"], 1), 2),
            "currency": asked["currency"],
            "baggage": "No checked bag, Cabin bag: 1 piece(s)",
            "gate": AGENCIES[index % 2],
            "booking_url": f"https://fares.example/demo/{index}",
        }
        for index, (out, back, dollars) in enumerate(_cheapest(trip, call, 4))
    ]
    return {"results": results, "query": asked}


def lastminute(call: Call, asked: Json) -> Json:
    trip = Trip(
        _airport_of(asked["departure"]),
        _airport_of(asked["arrival"]),
        date.fromisoformat(asked["start_date"]),
        date.fromisoformat(asked["end_date"]) if "end_date" in asked else None,
        asked["adults"] + len(asked.get("children_ages", "").replace(",", " ").split()),
        LASTMINUTE_CABINS.index(asked["flight_class"]),
    )
    flights = []
    for index, (out, back, dollars) in enumerate(_cheapest(trip, call, 3)):
        pence = round(dollars * 1.06 * PER_DOLLAR["GBP"] * 100)
        fare = {
            "airline": AIRLINES[out[0].airline],
            "carrier_id": out[0].airline,
            "price": f"£{pence / 100:.2f}",
            "price_amount": pence,
            "price_format": "single",
            "deeplink": f"https://lastminute.example/demo/{index}",
        }
        flights.append(fare | (_return_summary(out, back) if back else _single_summary(out)))
    return {"success": True, "currency": "GBP", "flights": flights}


def _airport_of(code: str) -> str:
    """It is sent a town's code, such as LON, where the town has one."""
    town = airportsdata.load_iata_macs().get(code)
    return next(iter(town["airports"])) if town else code


def _cheapest(trip: Trip, call: Call, most: int) -> list[tuple[list[Hop], list[Hop], float]]:
    """The way out, the way back if there is one, and the usual price in dollars."""
    pairs = zip(trip.ways(), trip.ways(homeward=True), strict=True)
    fares = [
        (out, back if trip.back else [], trip.dollars(call) * share) for (out, share), (back, _) in pairs
    ]
    return sorted(fares, key=lambda fare: fare[2])[:most]


def _way(hops: list[Hop]) -> Json:
    legs = [
        {
            "flight_number": f"{hop.airline}{hop.number}",
            "carrier": AIRLINES[hop.airline],
            "departure": hop.start,
            "arrival": hop.end,
            "departure_date": f"{hop.departs:%Y-%m-%d}",
            "departure_time": f"{hop.departs:%H:%M}",
            "arrival_date": f"{hop.arrives:%Y-%m-%d}",
            "arrival_time": f"{hop.arrives:%H:%M}",
            "duration_minutes": hop.minutes,
        }
        for hop in hops
    ]
    return {"stops": len(hops) - 1, "legs": legs}


def _single_summary(hops: list[Hop]) -> Json:
    departure, arrival = _ends(hops)
    stops = words.count(len(hops) - 1, "stop") if len(hops) > 1 else "Direct"
    return {"departure": departure, "arrival": arrival, "duration": _duration(hops), "stops": stops}


def _return_summary(out: list[Hop], back: list[Hop]) -> Json:
    is_direct = len(out) == len(back) == 1
    return {
        "outbound": " → ".join(_ends(out)),
        "return": " → ".join(_ends(back)),
        "duration_out": _duration(out),
        "duration_ret": _duration(back),
        "stops": "Both Direct" if is_direct else f"Out: {len(out) - 1} | Ret: {len(back) - 1}",
    }


def _ends(hops: list[Hop]) -> tuple[str, str]:
    return f"{hops[0].start} {hops[0].departs:%H:%M}", f"{hops[-1].end} {hops[-1].arrives:%H:%M}"


def _duration(hops: list[Hop]) -> str:
    return "{} hours and {} min".format(*divmod(minutes_between(hops[0], hops[-1]), 60))
