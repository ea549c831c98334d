"""A section of a Wikivoyage page to its listings."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, get_args

from backend.domain.address import web_link
from backend.domain.request import Style
from backend.domain.value import Value
from backend.domain.words import MONTHS
from backend.trip.guides.fees import read_child_prices, read_fee, read_meal_price
from backend.trip.guides.hours import read_hours
from backend.trip.guides.text import blurb, sentences_of, shortened
from backend.trip.itinerary.research import Sight

if TYPE_CHECKING:
    from mwparserfromhell.nodes import Template
    from mwparserfromhell.wikicode import Wikicode

Kind = Literal["see", "do", "eat", "drink", "buy", "event"]
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
LEVELS: Mapping[str, Style] = {"budget": "cheap", "mid": "value", "moderate": "value", "splurge": "comfort"}
_HEADING = re.compile(r"^(===+)(.{1,80}?)=+[ \t]*$", re.MULTILINE)
_FESTIVAL = re.compile(r"event|festival", re.IGNORECASE)
_GROCERS = re.compile(r"supermarket|grocer|self.catering", re.IGNORECASE)
_YEARLY = re.compile(r"every year|annual", re.IGNORECASE)
_BOOKING = re.compile(
    r"\b(?:reservations?|reserve (?:a|your|ahead|in)|booking|pre-?book|book(?:ed)? (?:\w+ ){0,3}"
    r"(?:ahead|advance|online|early)|by appointment"
    r"|(?:advance|timed)(?:[ -]entry)? tickets?|tickets? (?:\w+ ){0,3}in advance)",
    re.IGNORECASE,
)
_GONE = re.compile(
    r"\b(?:(?:permanently|temporarily|currently|now) closed|closed (?:permanently|indefinitely|until|since"
    r"|for (?:renovation|refurbishment|restoration|repair)))",
    re.IGNORECASE,
)
# Templates that stand for text: {{EUR|12}}, {{km|5}}.
_MEASURES = ("km", "m", "ft", "mi")


class Entry(Value):
    sight: Sight
    """Its name may be blank, where the page takes it from Wikidata. Its `url` is not yet set."""
    wikidata: str | None = None
    wikipedia: str | None = None
    has_picture: bool = False


def entries_in(section: str, body: str, country: str | None) -> Iterator[Entry]:
    """Only some sections have any: a `see` under "Go next" is in another town."""
    if (usual := KINDS.get(section.partition(" ")[0])) is None:
        return
    for headings, part in subsections(body):
        level = next((LEVELS[word] for word in re.findall("[a-z]+", headings) if word in LEVELS), None)
        lead = part.partition("\n*")[0].strip().rpartition("\n")[2]
        is_groceries = _GROCERS.search(headings) or (lead.endswith(":") and _GROCERS.search(lead))
        for template in _parsed(part).filter_templates(recursive=False):
            fields, name = _fields(template), str(template.name).strip().lower()
            kind = KINDS.get(fields.get("type", usual).lower() if name in ("listing", "marker") else name)
            # A festival is not there on just any day, whichever template lists it.
            is_festival = _FESTIVAL.search(headings) or _YEARLY.search(fields.get("hours", ""))
            if (
                kind
                and not is_groceries
                and (entry := _entry(fields, "event" if is_festival else kind, country))
            ):
                yield entry.but(sight=entry.sight.but(price_level=level if kind == "eat" else None))


def subsections(body: str) -> Iterator[tuple[str, str]]:
    """Each part of a section, after its own heading and those above it, in lower case."""
    lead, *rest = _HEADING.split(body)
    yield "", lead
    above: dict[int, str] = {}
    for marks, heading, part in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        above = {depth: name for depth, name in above.items() if depth < len(marks)}
        above[len(marks)] = heading.strip().lower()
        yield " / ".join(above.values()), part


def prose_of(wikitext: str) -> str:
    return _plain(_parsed(wikitext))


def _parsed(wikitext: str) -> "Wikicode":
    import mwparserfromhell

    # An unclosed '' would otherwise swallow the listings after it.
    return mwparserfromhell.parse(wikitext, skip_style_tags=True)


def _fields(template: "Template") -> dict[str, str]:
    fields = ((str(param.name).strip().lower(), param.value) for param in template.params)
    return {name: text for name, value in fields if str(value).strip() and (text := _plain(value))}


def _plain(value: "Wikicode") -> str:
    for template in value.filter_templates(recursive=False):
        name, first = str(template.name).strip(), str(template.params[0]).strip() if template.params else ""
        if re.fullmatch("[A-Z]{3}", name):
            value.replace(template, f"{name} {first}")
        elif name.lower() == "marker" and template.has("name"):
            value.replace(template, template.get("name").value)
        elif name in _MEASURES:
            value.replace(template, f"{first} {name}")
    return " ".join(re.sub("'{2,}", "", str(value.strip_code())).split())


def _entry(fields: dict[str, str], kind: Kind, country: str | None) -> Entry | None:
    name, hours, content = (fields.get(field, "") for field in ("name", "hours", "content"))
    if not (name or fields.get("wikidata")) or _GONE.search(f"{name} {hours} {content}"):
        return None
    if content.endswith(":"):  # an area, which introduces the listings in it
        return None
    price, point = fields.get("price", ""), point_at(fields.get("lat", ""), fields.get("long", ""))
    first, last = _event_days(fields) if kind == "event" else (None, None)
    sight = Sight(
        name=shortened(name, 120),
        kind=kind,
        url="",
        summary=blurb(content, 400),
        latitude=point[0] if point else None,
        longitude=point[1] if point else None,
        hours=read_hours(hours),
        hours_text=shortened(hours, 160) or None,
        price=(read_meal_price if kind == "eat" else read_fee)(price, country),
        child_prices=read_child_prices(price, country),
        price_text=shortened(price, 160) or None,
        address=shortened(fields.get("address", ""), 160) or None,
        directions=shortened(fields.get("directions", ""), 200) or None,
        site=web_link(fields.get("url")),
        booking=next(filter(_BOOKING.search, [*sentences_of(content), hours, price]), None),
        starts=first and dt.datetime.combine(first, dt.time.min),
        last_day=last,
    )
    return Entry(
        sight=sight,
        wikidata=fields.get("wikidata"),
        wikipedia=fields.get("wikipedia"),
        has_picture="image" in fields,
    )


def point_at(latitude: str, longitude: str) -> tuple[float, float] | None:
    with suppress(ValueError):
        point = float(latitude), float(longitude)
        if abs(point[0]) <= 90 and abs(point[1]) <= 180 and any(point):
            return point
    return None


def _event_days(fields: dict[str, str]) -> tuple[dt.date | None, dt.date | None]:
    """Only from a day, a month and a year. "Every May" is no date."""
    year, month = fields.get("year", ""), fields.get("month", "")
    first = _date(year, month, fields.get("date", ""))
    last = _date(fields.get("endyear", year), fields.get("endmonth", month), fields.get("enddate", ""))
    return first, last if first and last and last > first else None


def _date(year: str, month: str, day: str) -> dt.date | None:
    with suppress(ValueError, OverflowError):
        number = int(month) if month.isdecimal() else MONTHS.index(month[:3].title()) + 1
        return dt.date(int(year), number, int(day))
    return None
