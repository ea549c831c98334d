"""Invented trains and buses between any two towns, as FlixBus, ConfirmTkt and Transitous would send them."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from backend.demo.prices import PER_DOLLAR, dice, priced, typical_dollars
from backend.demo.towns import town
from backend.demo.wire import Call, Json, Reply
from backend.domain.place import Place
from backend.places import candidates
from backend.places.gazetteer import by_station

OPERATORS = {"bus": ("Heron Coaches", "Nightjar Travels"), "train": ("Swift Rail", "Copper Line")}
KM_AN_HOUR = {"bus": 60, "train": 95}
TRAIN_NAMES = ("Kingfisher Express", "Monsoon Mail", "Banyan Superfast", "Peacock Express")
# A class's fare, as a share of a typical one.
CLASSES = {"2S": 0.25, "SL": 0.4, "CC": 0.8, "3E": 0.9, "3A": 1, "2A": 1.45, "EC": 1.7, "1A": 2.4}
SOLD_OUT, NEARLY_FULL = 4, 9
"""The departures that play those traps."""


@dataclass(frozen=True)
class Run:
    number: int
    mode: str
    departs: datetime
    arrives: datetime
    changes: int
    share: float

    @property
    def operator(self) -> str:
        return OPERATORS[self.mode][self.number % 2]


def _runs(start: Place, end: Place, day: date, mode: str) -> list[Run]:
    """One an hour, so that any window of time holds one."""
    rolls, runs = dice(start.name, end.name, day, mode), []
    for hour in range(24):
        departs = datetime.combine(day, time(hour, rolls.randrange(0, 30, 5)), _zone(start))
        changes = int(hour % 5 == 3)
        minutes = 20 + 60 * _km(start, end) / KM_AN_HOUR[mode] * rolls.uniform(1, 1.2) + 45 * changes
        arrives = departs.astimezone(UTC) + timedelta(minutes=5 * round(minutes / 5))
        share = 0.7 if hour == NEARLY_FULL else 0.78 + 0.04 * (hour * 3 % 10) + rolls.random() / 50
        runs.append(Run(hour, mode, departs, arrives.astimezone(_zone(end)), changes, share))
    return runs


def flixbus(call: Call) -> Reply:
    asked = call.params
    if call.path.endswith("/cities"):
        return Reply([_city(place) for place in _namesakes(asked["q"], call)], delay=0.1)
    start, end = (Place.model_validate_json(asked[key]) for key in ("from_city_id", "to_city_id"))
    day = datetime.strptime(asked["departure_date"], "%d.%m.%Y").date()
    seats, rate = json.loads(asked["products"])["adult"], PER_DOLLAR.get(asked["currency"], 1)
    results = {}
    for mode, per_km in (("bus", 0.05), ("train", 0.08)):
        usual = (5 + _km(start, end) * per_km) * (0.3 if start.country == "IN" else 1) * seats
        for run in _runs(start, end, day, mode):
            # The service cannot tell a single from half of a return, so a few fares suit half the budget.
            share = run.share * (0.5 if call.budget and run.number % 5 == 1 else 1)
            fare = 0 if run.number == SOLD_OUT else round(typical_dollars(call, usual) * share * rate, 2)
            leg = {
                "means_of_transport": mode,
                "operator_id": "" if run.number % 8 == 6 else run.operator,
                "is_marketplace": run.number % 8 == 6,
                "cheapest_seat": "SLEEPER" if mode == "bus" and run.number % 2 else "SEATER",
            }
            results[f"{mode}-{run.number}"] = {
                "status": "available" if fare else "full",
                "departure": {"date": run.departs.isoformat(), "station_id": "start"},
                "arrival": {"date": run.arrives.isoformat(), "station_id": "end"},
                "price": {"total": round(fare * 0.96, 2), "total_with_platform_fee": fare},
                "available": {"seats": 1 if run.number == NEARLY_FULL else 12 + run.number if fare else 0},
                "legs": [leg] * (1 + run.changes),
            }
    stations = {"start": {"name": f"{start.name} Central"}, "end": {"name": f"{end.name} Central"}}
    operators = {name: {"label": name} for names in OPERATORS.values() for name in names}
    return Reply({"trips": [{"results": results}], "stations": stations, "operators": operators})


def confirmtkt(call: Call) -> Reply:
    codes = call.params["sourceStationCode"], call.params["destinationStationCode"]
    start, end = (_served_by(code, call) for code in codes)
    day = datetime.strptime(call.params["dateOfJourney"], "%d-%m-%Y").date()
    typical = typical_dollars(call, 3 + _km(start, end) * 0.014)

    def berth(run: Run, share: float) -> Json:
        # The service is not told the party's size, so under a budget the fares spread widely.
        dollars = typical * run.share * (0.15 + run.number % 6 / 4 if call.budget else share)
        status = {SOLD_OUT: "REGRET", NEARLY_FULL: "WL 37", 14: "RAC 6"}.get(run.number)
        return {"fare": priced(dollars, "INR"), "availabilityDisplayName": status or f"AVL {8 + run.number}"}

    trains = [
        {
            "trainNumber": str(90100 + run.number),
            "trainName": TRAIN_NAMES[run.number % len(TRAIN_NAMES)],
            "fromStnCode": codes[0],
            "fromStnName": start.name,
            "toStnCode": codes[1],
            "toStnName": end.name,
            "departureTime": f"{run.departs:%H:%M}",
            "duration": int((run.arrives - run.departs).total_seconds()) // 60,
            "availabilityCache": {
                name: berth(run, share) for name, share in list(CLASSES.items())[run.number % 2 :: 2]
            },
        }
        for run in _runs(start, end, day, "train")
        if not run.changes
    ]
    return Reply({"data": {"trainList": trains}})


def transitous(call: Call) -> Reply:
    asked = call.params
    if call.path.endswith("/geocode"):
        return Reply([_point(place) for place in _namesakes(asked["text"], call)], delay=0.1)
    start, end = (Place.model_validate_json(asked[key]) for key in ("fromPlace", "toPlace"))
    mode = "train" if asked["transitModes"] == "RAIL" else "bus"
    day = datetime.fromisoformat(asked["time"]).astimezone(_zone(start)).date()
    legs = (
        {
            "mode": "LONG_DISTANCE" if mode == "train" else "COACH",
            "from": _point(start),
            "to": _point(end),
            "startTime": run.departs.astimezone(UTC).isoformat(),
            "endTime": run.arrives.astimezone(UTC).isoformat(),
            "agencyName": "" if run.number % 8 == 6 else run.operator,
        }
        for run in _runs(start, end, day, mode)
        if not run.changes
    )
    return Reply({"itineraries": [{"legs": [leg]} for leg in legs]})


def _namesakes(name: str, call: Call) -> list[Place]:
    return [entry.place(name) for entry in candidates(name)] or [town(name, call)]


def _served_by(station: str, call: Call) -> Place:
    towns = (entry.place(station) for entry in by_station(station.lower()) if entry.country == "IN")
    return next(towns, None) or town(station, call)


# The market keeps no state, so an id is the place itself.
def _city(place: Place) -> Json:
    location = {"lat": place.latitude, "lon": place.longitude}
    country = (place.country or "").lower()
    return {"id": place.model_dump_json(), "name": place.name, "country": country, "location": location}


def _point(place: Place) -> Json:
    where = {"lat": place.latitude, "lon": place.longitude, "tz": place.timezone}
    return {"id": place.model_dump_json(), "name": f"{place.name} Central", **where}


def _km(start: Place, end: Place) -> float:
    """By road or rail, which is longer than the crow flies."""
    direct = start.km_from(end.latitude, end.longitude) if end.latitude and end.longitude else None
    return 1.2 * direct if direct and start.latitude else 400


def _zone(place: Place) -> ZoneInfo:
    return ZoneInfo(place.timezone or "UTC")
