"""Invented fares for any route, as Google Flights and Kiwi would send them."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from operator import itemgetter
from zoneinfo import ZoneInfo

from backend.demo.prices import demand, dice, priced, typical_dollars
from backend.demo.wire import Call, Json
from backend.domain.place import km_between
from backend.places import airport

AIRLINES = {"X1": "Kestrel Air", "X2": "Monsoon Airways", "X3": "Lark", "X4": "Meridian Jet"}
HUBS = (
    "BOM", "DEL", "HYD", "DXB", "DOH", "IST", "FRA", "AMS", "MAD", "ORD", "DFW", "ATL", "DEN", "SIN", "HKG",
    "SYD", "GRU",
)  # fmt: skip
CABINS = (("Economy", 1), ("Premium Economy", 1.7), ("Business Class", 3.5), ("First Class", 6))
RESORTS = (
    *HUBS, "DUB", "CDG", "BCN", "LIS", "FAO", "TFS", "RAK", "FCO", "MLA", "ATH", "LCA", "HRG", "PRG", "OSL", "MIA", "CUN",
    "SJU", "LAX", "LAS", "HNL", "JFK", "GOI", "CMB", "MLE", "HKT", "DPS",
)  # fmt: skip
MOST_ITINERARIES = 15
DEPARTURE_HOURS = (5, 6, 8, 10, 12, 14, 17, 19, 20, 22)


@dataclass(frozen=True)
class Hop:
    start: str
    end: str
    departs: datetime
    arrives: datetime
    airline: str
    number: int

    @property
    def minutes(self) -> int:
        return minutes_between(self, self)


@dataclass(frozen=True)
class Trip:
    """The flight search that was asked for, independent of any supplier's format."""

    start: str
    end: str
    out: date
    back: date | None
    seats: int
    cabin: int

    def ways(self, homeward: bool = False) -> list[tuple[list[Hop], float]]:
        """Each way of going, with its price as a share of a typical one."""
        start, end, day = (
            (self.end, self.start, self.back) if homeward and self.back else (self.start, self.end, self.out)
        )
        rolls = dice(start, end, day)
        hub = min(set(HUBS) - {start, end}, key=lambda code: _km(start, code) + _km(code, end))
        ways = []
        for index, hour in enumerate(DEPARTURE_HOURS):
            route = (start, hub, end) if index % 3 == 2 else (start, end)
            leaves = datetime.combine(day, time(hour, rolls.randrange(0, 60, 5)), _zone(start))
            airline, hops = rolls.choice(list(AIRLINES)), []
            for here, there in pairwise(route):
                aloft = timedelta(minutes=5 * round((40 + _km(here, there) / 13.5) / 5))
                lands = (leaves.astimezone(UTC) + aloft).astimezone(_zone(there))
                hops.append(Hop(here, there, leaves, lands, airline, rolls.randrange(100, 999)))
                leaves = lands + timedelta(minutes=rolls.randrange(60, 200, 5))
            share = 0.84 + 0.05 * (index * 7 % 10) + rolls.random() / 50
            ways.append((hops, share * (0.92 if len(hops) > 1 else 1)))
        return ways

    def dollars(self, call: Call) -> float:
        km, (_, comfort) = _km(self.start, self.end), CABINS[self.cabin]
        one_seat = (35 + km * 0.02 + km**2 * 4e-6) * comfort
        usual = one_seat * self.seats * (1.8 if self.back else 1)
        return typical_dollars(call, usual) * demand(self.out, self.back)


def google_flights(call: Call) -> Json:
    asked = call.params
    if "multi_city_json" in asked:
        return _multi_city(call)
    trip = Trip(
        asked["departure_id"][:3],
        asked["arrival_id"][:3],
        date.fromisoformat(asked["outbound_date"]),
        date.fromisoformat(asked["return_date"]) if "return_date" in asked else None,
        int(asked["adults"]) + int(asked.get("children", 0)),
        int(asked["travel_class"]) - 1,
    )
    typical = priced(trip.dollars(call), asked["currency"])
    if token := asked.get("booking_token"):
        sellers = (("Farefox", 1), ("Ticket Turtle", 1.04))
        return {
            "booking_options": [
                {"together": {"book_with": name, "price": round(int(token) * more)}} for name, more in sellers
            ]
        }
    if token := asked.get("departure_token"):
        ways = trip.ways(homeward=True)[::3]
        return {
            "other_flights": [
                _option(trip, hops, round(int(token) * (1 + n / 25)), "booking_token")
                for n, (hops, _) in enumerate(ways)
            ]
        }
    options = [
        _option(trip, hops, round(typical * share), "departure_token" if trip.back else "booking_token")
        for hops, share in trip.ways()
    ]
    del options[-3]["price"]  # Google does list flights with no fare
    return {
        "search_metadata": {"google_flights_url": "https://flights.example/demo"},
        "best_flights": options[1:4],
        "other_flights": options[:1] + options[4:],
        "price_insights": {"typical_price_range": [round(typical * 0.9), round(typical * 1.25)]},
    }


def _multi_city(call: Call) -> Json:
    """First legs, each priced as the whole trip."""
    asked = call.params
    seats, cabin = int(asked["adults"]) + int(asked.get("children", 0)), int(asked["travel_class"]) - 1
    first, *_ = legs = [
        Trip(
            leg["departure_id"][:3],
            leg["arrival_id"][:3],
            date.fromisoformat(leg["date"]),
            None,
            seats,
            cabin,
        )
        for leg in json.loads(asked["multi_city_json"])
    ]
    typical = priced(sum(leg.dollars(call) for leg in legs), asked["currency"])
    options = [
        _option(first, hops, round(typical * share), "departure_token") for hops, share in first.ways()[:4]
    ]
    return {
        "search_metadata": {"google_flights_url": "https://flights.example/demo"},
        "other_flights": [option | {"type": "Multi-city"} for option in options],
    }


def kiwi(call: Call, asked: Json) -> Json:
    def day(name: str) -> date:
        return datetime.strptime(asked[name], "%d/%m/%Y").date()

    party = {kind: asked.get(kind, 0) for kind in ("adults", "children", "infants")}
    seats, cabin = party["adults"] + party["children"], "MWCF".index(asked["cabinClass"])
    first = day("departureDate")
    more_days = (day("departureDateTo") - first).days if "departureDateTo" in asked else 0
    days = [first + timedelta(n) for n in range(more_days + 1)]

    def back(out: date) -> date | None:
        if "nights_in_dst_to" in asked:
            return out + timedelta(asked["nights_in_dst_to"])
        return day("returnDate") if "returnDate" in asked else None

    start, days = (
        asked["flyFrom"][:3],
        [out for out in days if f"{out:%w}" in asked.get("fly_days", "0123456")],
    )
    if is_open := asked["flyTo"] == "anywhere":
        call, ends = replace(call, budget=None), [code for code in RESORTS if _km(start, code) > 300]
        outings = [(end, dice(start, end).choice(days)) for end in ends]
    else:
        outings = [(asked["flyTo"][:3], out) for out in days]
    trips = [Trip(start, end, out, back(out), seats, cabin) for end, out in outings]
    bags = sum(asked.get("adults_hold_bags", []) + asked.get("children_hold_bags", []))
    itineraries: list[Json] = [
        {
            "id": _kiwi_id([*hops, *home] if trip.back else hops),
            "price": priced(trip.dollars(call) * share * (0.97 if index % 2 else 1.05) + 12 * bags, "EUR"),
            "bookingUrl": f"https://kiwi.example/demo/{index}",
            "baggage": {"checkedBag": bags},
            "outbound": _kiwi_way(trip, hops),
            "inbound": _kiwi_way(trip, home) if trip.back else None,
        }
        for trip in trips
        for index, ((hops, share), (home, _)) in enumerate(
            zip(trip.ways(), trip.ways(homeward=True), strict=True)
        )
        if not is_open or index == 3
    ]
    if more_days or is_open:
        order = (
            (lambda row: row["outbound"]["durationSeconds"])
            if asked["sort"] == "duration"
            else itemgetter("price")
        )
        itineraries = sorted(itineraries, key=order)[: None if is_open else MOST_ITINERARIES]
    # In euros whatever was asked for, as the real one has been seen to answer.
    return {"currency": "EUR", "passengers": party, "itineraries": itineraries, "error": None}


def _option(trip: Trip, hops: list[Hop], price: int, token_name: str) -> Json:
    flights = [
        {
            "departure_airport": {"id": hop.start, "time": f"{hop.departs:%Y-%m-%d %H:%M}"},
            "arrival_airport": {"id": hop.end, "time": f"{hop.arrives:%Y-%m-%d %H:%M}"},
            "duration": hop.minutes,
            "airline": AIRLINES[hop.airline],
            "flight_number": f"{hop.airline} {hop.number}",
            "travel_class": CABINS[trip.cabin][0],
        }
        for hop in hops
    ]
    return {
        "flights": flights,
        "total_duration": minutes_between(hops[0], hops[-1]),
        "price": price,
        "type": "Round trip" if trip.back else "One way",
        "extensions": ["Checked baggage for a fee"],
        token_name: str(price),
    }


def _kiwi_id(hops: list[Hop]) -> str:
    """Each airline sells its own ticket."""
    return "|".join(f"{hop.airline}_{number}" for number, hop in enumerate(hops))


def _kiwi_way(trip: Trip, hops: list[Hop]) -> Json:
    segments = [
        {
            "from": hop.start,
            "to": hop.end,
            "departureTime": f"{hop.departs:%Y-%m-%dT%H:%M:%S}",
            "arrivalTime": f"{hop.arrives:%Y-%m-%dT%H:%M:%S}",
            "durationSeconds": hop.minutes * 60,
            "carrierName": AIRLINES[hop.airline],
            "flightNumber": f"{hop.airline}{hop.number}",
            "cabinClass": CABINS[trip.cabin][0],
        }
        for hop in hops
    ]
    return {"durationSeconds": minutes_between(hops[0], hops[-1]) * 60, "segments": segments}


def minutes_between(first: Hop, last: Hop) -> int:
    return round((last.arrives.timestamp() - first.departs.timestamp()) / 60)


def _zone(code: str) -> ZoneInfo:
    place = airport(code)
    return ZoneInfo(place.timezone if place and place.timezone else "UTC")


def _km(start: str, end: str) -> float:
    here, there = (
        (place.latitude or 0, place.longitude or 0) if (place := airport(code)) else (0, 0)
        for code in (start, end)
    )
    return km_between(here, there)
