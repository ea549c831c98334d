"""Invented sailings between any two places, as Ferryhopper would send them."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from backend.demo.prices import PER_DOLLAR, demand, dice, typical_dollars
from backend.demo.towns import town
from backend.demo.wire import Call, Json
from backend.domain.place import Place, km_between
from backend.places import candidates

# Operator, vessel, km an hour, and its fare as a share of a typical one.
LINES = (("PELICAN LINES", "MORNING STAR", 35, 0.85), ("SPINDRIFT JETS", "SKIMMER 2", 60, 1.25))
HOURS = (7, 9, 12, 15, 18, 22)
VEHICLES_ONLY = 12
BARGAINS = (9, 18)
"""The service is told neither the party nor the way back, so under a budget these suit four people's return."""


def ferryhopper(call: Call, asked: Json) -> Json:
    (leg,) = asked["legs"]
    names, day = (leg["departureLocation"], leg["arrivalLocation"]), date.fromisoformat(leg["departureDate"])
    # It is sent bare names, so of several namesakes the two nearest to each other are meant.
    starts, ends = ([entry.place(name) for entry in candidates(name)] or [town(name, call)] for name in names)
    start, end = min(((a, b) for a in starts for b in ends), key=lambda pair: _km(*pair))
    km, rolls, options = _km(start, end), dice(*names, day), []
    euros = typical_dollars(call, 12 + km * 0.22) * demand(day) * PER_DOLLAR["EUR"]
    for index, hour in enumerate(HOURS):
        operator, vessel, speed, share = LINES[index % 2]
        share *= 0.09 if call.budget and hour in BARGAINS else 0.3 if hour == VEHICLES_ONLY else 1
        share *= rolls.uniform(1, 1.1)
        departs = datetime.combine(
            day, time(hour, rolls.randrange(0, 60, 15)), ZoneInfo(start.timezone or "UTC")
        )
        arrives = departs.astimezone(UTC) + timedelta(minutes=5 * round((20 + 60 * km / speed) / 5))
        fares = {"PET_KENNEL": 0.2, "LOUNGE_DECK": 1, "SEAT_NUMBERED": 1.15, "CABIN_FULL": 2.6}
        sailing = {
            "departurePort": {"name": names[0].upper()},
            "arrivalPort": {"name": names[1].upper()},
            "departureDateTime": f"{departs:%Y-%m-%dT%H:%M:%S}Z",
            "arrivalDateTime": f"{arrives.astimezone(ZoneInfo(end.timezone or 'UTC')):%Y-%m-%dT%H:%M:%S}Z",
            "ownerCompany": {"name": operator},
            "vessel": {"name": vessel},
            "vehicleIsMandatory": hour == VEHICLES_ONLY,
            "accommodations": [
                {"type": kind, "expectedPrice": {"totalPriceInCents": 50 * round(2 * euros * share * part)}}
                for kind, part in fares.items()
            ],
        }
        options.append({"segments": [sailing]})
    return {"legs": [{"options": options}]}


def _km(start: Place, end: Place) -> float:
    return km_between(*((place.latitude or 0, place.longitude or 0) for place in (start, end)))
