"""Invented events in any town, as Ticketmaster and Google's events box would send them."""

import re
from datetime import date, datetime, timedelta

from backend.demo.goods import title_for
from backend.demo.prices import dice, priced, typical_dollars
from backend.demo.towns import town
from backend.demo.wire import Call, Json, Reply
from backend.domain import geohash

# Name, segment, genre and venue.
BILL = (
    ("The Paper Moons", "Music", "Rock", "Lantern Hall"),
    ("Harbour Owls v Valley Foxes", "Sports", "Basketball", "Riverside Arena"),
    ("The Clockmaker's Daughter", "Arts & Theatre", "Theatre", "Old Corn Exchange"),
    ("Late Laughs", "Arts & Theatre", "Comedy", "The Cellar Door"),
    ("Films on the Roof", "Film", "Drama", "Skylight Terrace"),
)
# What Ticketmaster is asked for a venue, it cannot tell from a performer.
VENUE_WORDS = re.compile(
    r"\b(arena|hall|garden|stadium|cent(re|er)|theat(re|er)|park|club|bowl|o2|dome)\b", re.IGNORECASE
)
SHARES = (0.9, 0.2, 1.3, 0.45)


def ticketmaster(call: Call) -> Reply:
    asked = call.params
    latitude, longitude = geohash.decode(asked["geoPoint"]) if "geoPoint" in asked else (0, 0)
    keyword, rolls = asked.get("keyword", ""), dice(asked.get("keyword"), latitude)
    first = datetime.fromisoformat(asked["startDateTime"]) + timedelta(hours=12)  # that day, in any zone
    days = (datetime.fromisoformat(asked["endDateTime"]) - first).days + 1 if "endDateTime" in asked else 0
    dates = [first.date() + timedelta(days=n * days // 4 if days else 3 + 6 * n) for n in range(4)]
    typical, is_venue = typical_dollars(call, rolls.uniform(30, 70)), VENUE_WORDS.search(keyword)
    act = "" if is_venue else title_for(keyword)

    def event(row: tuple[str, ...], name: str, day: date, share: float, status: str = "onsale") -> Json:
        _, segment, genre, hall = row
        venue: Json = {"name": keyword if is_venue else hall}
        venue["location"] = {"latitude": latitude, "longitude": longitude}
        if "city" in asked:
            venue["city"] = {"name": asked["city"]}
        return {
            "name": name,
            "url": "https://tickets.example/demo",
            "dates": {"start": {"localDate": str(day), "localTime": "20:00:00"}, "status": {"code": status}},
            "classifications": [{"segment": {"name": segment}, "genre": {"name": genre}}],
            "priceRanges": [{"min": priced(typical * share, call.currency), "currency": call.currency}],
            "_embedded": {"venues": [venue]},
        }

    kind = asked.get("classificationName", "music" if act else "")
    bill = [row for row in BILL if kind in (row[2] if "&" in row[1] else row[1]).lower()]
    name = act or BILL[0][0]
    events = [
        event(BILL[0], f"Parking: {name}", dates[0], 0.1),
        event(BILL[0], f"{name}, Matinee", dates[0], 0.15, "canceled"),
        *([event(BILL[0], f"Echoes: A Tribute to {act}", dates[0], 0.12)] if act else ()),
        *(
            event(row, act or row[0], day, share * rolls.uniform(0.95, 1.05))
            for row in bill
            for day, share in zip(dates, SHARES, strict=True)
        ),
    ]
    return Reply({"_embedded": {"events": events}})


def google(call: Call) -> Json:
    asked = re.fullmatch(r"(.*?) ?events(?: at (.+?))?(?: in (.+?))?(?: (\w+ \d{4}))?", call.params["q"])
    if asked is None:
        return {"organic_results": []}
    subject, venue, city, month = asked.groups()
    first = call.now.date() + timedelta(days=5)
    if month:
        first = datetime.strptime(f"{month} +0000", "%B %Y %z").date()
    last, place = first + timedelta(days=34), town(city or "Demo Town", call)
    elsewhere = "Reykjavik, Iceland" if place.country != "IS" else "Lima, Peru"

    def row(title: str, where: str) -> Json:
        return {
            "title": title,
            "date": {"when": " – ".join(f"{day:%a, %b} {day.day}" for day in (first, last))},
            "address": [f"{venue or 'Juniper Gardens'}, 1 Demo Street", where],
            "link": "https://events.example/demo",
        }

    name = title_for(subject) or "Lantern"
    return {"events_results": [row(f"{name} Season", place.name), row(f"{name} Abroad", elsewhere)]}
