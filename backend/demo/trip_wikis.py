"""Invented guides, articles and pictures, as Wikivoyage and Wikipedia would send them."""

import gzip
import re
from functools import cache, lru_cache
from html import escape
from urllib.parse import quote, unquote

from backend.demo.prices import PER_DOLLAR, dice, priced
from backend.demo.trip_sights import DISTRICTS, Spot, spots_around
from backend.demo.wire import Call, Json, Reply
from backend.domain.codes import currency_of
from backend.places import candidates
from backend.places.entry import Entry
from backend.places.gazetteer import FILE, ranked

DELAY = 0.15
BIG_CITY_KM = 50
"""From this radius, a city's listings are on district pages."""
MOST_TOWNS = 9
KNOWN_SIGHTS, VIEWS_A_CALL = 8, 7
DAY_TRIP_KM = 90
ADVICE = """==Get around==
===By public transit===
[[File:An invented tram.jpg|thumb|A tram]]
'''Trams''' reach every district, and a day pass pays for itself by the third ride. They stop at midnight.
==Itineraries==
* [[Lantern_Walk|The Lantern Walk]] — two invented hours through the old streets.
"""


def wikivoyage(call: Call) -> Reply:
    if reply := _as_either_wiki(call):
        return reply
    if call.params["prop"] == "pageviews":  # as on Wikivoyage, a call fills in only a few
        places = {title: _place_titled(title) for title in call.params["titles"].split("|")[:VIEWS_A_CALL]}
        return _pages(
            [{"title": t, "pageviews": {"day": round(10 ** (p.fame / 2))}} for t, p in places.items() if p]
        )
    texts = {title: _guide(title, call.now.year) for title in call.params["titles"].split("|")}
    found = {
        title: {"revisions": [{"slots": {"main": {"*": text}}}]} for title, text in texts.items() if text
    }
    return _pages([{"title": title, **found.get(title, {"missing": ""})} for title in texts])


def wikipedia(call: Call) -> Reply:
    if reply := _as_either_wiki(call):
        return reply
    latitude, longitude = map(float, call.params["ggscoord"].split("|"))
    sights = [spot for spot in spots_around(latitude, longitude) if spot.kind == "see"][:KNOWN_SIGHTS]
    college = sights[0]._replace(name="Fablegate University", what="Public university", item="Q999")
    ranked_spots = [*sights, college]
    pages: list[Json] = [
        {
            "title": spot.name,
            "index": number,
            "description": f"{spot.what} in an invented town",
            "extract": spot.text,
            "coordinates": [{"lat": spot.latitude, "lon": spot.longitude}],
            "pageimage": f"{spot.name}.jpg".replace(" ", "_"),
            "pageprops": {"wikibase_item": spot.item},
        }
        for number, spot in enumerate(reversed(ranked_spots))  # as on Wikipedia, this order is not their rank
    ]
    return _pages(pages, geosearch=[{"title": spot.name} for spot in ranked_spots])


def _as_either_wiki(call: Call) -> Reply | None:
    name = unquote(call.path.split("/", 2)[-1]).replace("_", " ")
    if call.path.startswith("/pictures/"):
        return Reply(_picture(name), delay=0, headers={"Content-Type": "image/svg+xml"})
    if call.path != "/w/api.php":
        return notice_page(name)
    if call.params["prop"] == "imageinfo":
        return _pages([_file(title) for title in call.params["titles"].split("|")])
    return None


def notice_page(title: str, body: str = "") -> Reply:
    """Where the links in a demo plan lead."""
    notice = "This page belongs to Vouch's demo market. Everything on it, and all that cites it, is invented."
    heading = escape(title or "Demo market")
    return Reply(
        f"<!doctype html><title>{heading}</title><article><h1>{heading}</h1><p>{notice}</p>{body}</article>",
        delay=0,
    )


def _pages(pages: list[Json], **lists: list[Json]) -> Reply:
    return Reply({"batchcomplete": "", "query": {"pages": dict(enumerate(pages, 1)), **lists}}, delay=DELAY)


def _guide(title: str, year: int) -> str | None:
    page, _, district = title.partition("/")
    place = _place_titled(page)
    if place is None:
        return None
    geo = f"{{{{geo|{place.latitude}|{place.longitude}}}}}"
    if place.kind != "city" and (towns := _towns(place)):
        towns[1:] = sorted(towns[1:], key=lambda town: town.key)  # as Wikivoyage lists them
        pictures = "".join(f"[[File:An invented view of {town.name}.jpg|thumb]]\n" for town in towns[:4])
        bullets = "".join(f"* {{{{marker|type=city|name=[[{_title_of(town)}]]}}}}\n" for town in towns)
        return f"{pictures}==Cities==\n{bullets}{{{{usable{place.kind}}}}}\n{geo}"
    spots, currency = spots_around(place.latitude, place.longitude), currency_of(place.country)
    if district:
        return _listings([spot for spot in spots if spot.district == district], currency) + geo
    festivals = (
        f"==Do==\n* {{{{event|name=Lantern Parade|year={year - 1}|month=January|date=1|endmonth=December"
        "|enddate=31|content=Last year's parade, which the guide still lists.}}\n"
    )
    around = _towns(place._replace(region="", radius_km=DAY_TRIP_KM))
    onward = (
        f"* '''[[{_title_of(t)}|{t.name}]]''' is near enough for a day.\n"
        for t in around
        if t.km_from(place) > 15
    )
    geo = f"{ADVICE}==Go next==\n{''.join(onward)}{geo}"
    if place.radius_km < BIG_CITY_KM:
        return _listings(spots, currency).replace("==Do==\n", festivals) + geo
    return (
        "==Districts==\n"
        + "".join(f"* [[{page}/{name.replace(' ', '_')}]]\n" for name in DISTRICTS)
        + festivals
        + geo
    )


def _title_of(town: Entry) -> str:
    return f"{town.name} ({town.region})" if town.region and len(candidates(town.name)) > 1 else town.name


def _place_titled(title: str) -> Entry | None:
    name, _, qualifier = title.removesuffix(")").partition(" (")
    named = candidates(name)
    if qualifier in ("city", "region", "country"):
        named = [entry for entry in named if entry.kind == qualifier]
    elif qualifier:
        named = candidates(f"{name}, {qualifier}")
    return next(iter(ranked(named)), None)


def _listings(spots: list[Spot], currency: str) -> str:
    def section(kind: str) -> str:
        levels = {"===Budget===\n": (0, 10), "===Mid-range===\n": (11, 40), "===Splurge===\n": (41, 999)}
        parts = (
            heading
            + "".join(
                _listing(s, currency) for s in spots if s.kind == kind and low <= (s.dollars or 0) <= high
            )
            for heading, (low, high) in (levels if kind == "eat" else {"": (0, 999)}).items()
        )
        return f"=={kind.title()}==\n{''.join(parts)}"

    return "".join(map(section, ("see", "do", "buy", "eat", "drink")))


def _listing(spot: Spot, currency: str) -> str:
    """With the gaps, and the ways of wording a price, that real listings have."""

    def money(share: float = 1) -> str:
        # The demo's exchange knows only some currencies, and takes the rest at par with the dollar.
        dollars = (spot.dollars or 0) * share
        return f"{{{{{currency}|{float(f'{priced(dollars, currency):.2g}') if currency in PER_DOLLAR else dollars:.0f}}}}}"

    number = int(spot.item[1:])
    for_a_meal = (money(), f"Mains {money(0.7)} to {money(1.3)}", f"From {money()} per person", "")
    for_entry = (
        money(),
        f"Adults {money()}, children {money(0.5)}, under 5s free",
        f"{money()}; under 18s free",
        "Varies",
    )
    price = (for_a_meal if spot.kind == "eat" else for_entry)[number % 4 if number % 8 != 3 else 0]
    fields = {
        "name": spot.name,
        "wikidata": spot.item if spot.kind == "see" and spot.hours else "",
        "url": f"https://{spot.name.partition(' ')[0].lower()}.example/" if number % 3 else "",
        "address": f"{number + 2} {spot.district} Road" if number % 5 else "",
        "directions": "" if number % 4 else f"tram {number % 9 + 1} to {spot.district}",
        **({} if number % 11 == 10 else {"lat": spot.latitude, "long": spot.longitude}),
        "hours": spot.hours,
        "price": "" if spot.dollars is None else price if spot.dollars else "Free",
        "content": spot.text,
    }
    return f"* {{{{{spot.kind}\n" + "".join(f"| {name}={value}\n" for name, value in fields.items()) + "}}\n"


@cache
def _cities() -> list[str]:
    return re.findall(r"(?m)^\w[^\t\n]*\tname\tcity\t.*", gzip.decompress(FILE.read_bytes()).decode())


@lru_cache(maxsize=4)
def _cities_in(country: str) -> list[Entry]:
    towns = (Entry.from_line(line) for line in _cities() if not country or f"\t{country}\t" in line)
    return [town for town in towns if country in ("", town.country)]  # JP is also Jaipur's station


def _towns(area: Entry) -> list[Entry]:
    """The gazetteer's best-known towns there, leaving out each one's suburbs."""

    def is_within(town: Entry) -> bool:
        if town.region and area.region:
            return town.region == area.region
        return town.km_from(area) <= area.radius_km

    inside = (town for town in _cities_in(area.country) if area.kind == "country" or is_within(town))
    towns: list[Entry] = []
    for town in sorted(inside, key=lambda t: -t.fame):
        if all(town.km_from(other) > min(35, area.radius_km / 5) for other in towns):
            towns.append(town)
        if len(towns) == MOST_TOWNS:
            break
    return towns


def _file(title: str) -> Json:
    name = quote(title.removeprefix("File:").removesuffix(".jpg"))
    credits = {"Artist": {"value": "Vouch's demo market"}, "LicenseShortName": {"value": "CC0"}}
    info = {"thumburl": f"../pictures/{name}", "descriptionurl": f"../wiki/{name}", "extmetadata": credits}
    return {"title": title, "imageinfo": [info]}


def _picture(name: str) -> str:
    roll = dice(name)
    hue = roll.randrange(360)
    hills = "".join(
        f'<polygon fill="hsl({hue + 25 * n},35%,{58 - 14 * n}%)" points="0,400 '
        + " ".join(f"{x},{170 + 55 * n + roll.randrange(-40, 40)}" for x in range(0, 641, 80))
        + ' 640,400"/>'
        for n in range(3)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="400" viewBox="0 0 640 400">'
        f'<rect width="640" height="400" fill="hsl({hue},55%,85%)"/>'
        f'<circle cx="{roll.randrange(80, 560)}" cy="80" r="36" fill="#fff8dc"/>{hills}'
        f'<text x="20" y="376" font-family="sans-serif" font-size="22" fill="#fff">{escape(name)} (invented)</text></svg>'
    )
