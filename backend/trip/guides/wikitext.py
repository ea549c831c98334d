"""A Wikivoyage page's wikitext to its listings, districts, towns and pictures."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, get_args

from backend.domain.value import Value
from backend.domain.words import MONTHS
from backend.trip.guides.fees import read_fee
from backend.trip.guides.hours import read_hours
from backend.trip.guides.text import shortened
from backend.trip.itinerary.research import Sight

if TYPE_CHECKING:
    from mwparserfromhell.nodes import Template
    from mwparserfromhell.wikicode import Wikicode

Kind = Literal["see", "do", "eat", "drink", "buy", "event"]
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
TOWN_SECTIONS = ("cities", "cities and towns", "towns", "towns and villages", "municipalities")
LONGEST_SECTION = 200_000

_SECTION = re.compile(r"^==(?!=)(.{1,80}?)==[ \t]*$", re.MULTILINE)
_SUBSECTION = re.compile(r"^===+(.{1,80}?)=+[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_GEO = re.compile(r"\{\{\s*geo\s*\|\s*(-?[\d.]+)\s*\|\s*(-?[\d.]+)", re.IGNORECASE)
_AREA = re.compile(r"\{\{\s*(?:outline|usable|guide|star|extra)(?:country|region|continent)", re.IGNORECASE)
_LINK = re.compile(r"\[\[([^\[\]|#:\n]{1,100})(?:#[^\[\]|]*)?(?:\|([^\[\]]{0,100}))?\]\]")
_PICTURE = re.compile(r"\[\[(?:File|Image):([^\[\]|\n]{1,200}\.jpe?g)\s*\|", re.IGNORECASE)
_DISTRICT = re.compile(r"region\d+name\s*=[^\n]*")
_FESTIVAL = re.compile(r"event|festival", re.IGNORECASE)
_YEARLY = re.compile(r"every year|annual", re.IGNORECASE)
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


class Guide(Value):
    title: str
    point: tuple[float, float] | None = None
    is_area: bool = False
    entries: tuple[Entry, ...] = ()
    districts: tuple[str, ...] = ()
    """The titles of its district pages."""
    towns: tuple[str, ...] = ()
    """Titles too, in the page's order."""
    pictures: tuple[str, ...] = ()
    prose: str = ""
    """What a page with districts says under See and Do, which names the best of their listings."""


def read_guide(title: str, wikitext: str, country: str | None) -> Guide:
    text = _COMMENT.sub("", wikitext)
    sections = dict(_parts(_SECTION, text))
    geo = _GEO.search(text)
    named = " ".join(_DISTRICT.findall(sections.get("districts", "") + sections.get("boroughs", "")))
    subpages = (link[1].strip() for link in _LINK.finditer(text) if link[1].startswith(f"{title}/"))
    districts = [*(link[1].strip() for link in _LINK.finditer(named)), *subpages]
    towns = "\n".join(sections.get(name, "") for name in (*TOWN_SECTIONS, "other destinations"))
    bullets = (_LINK.search(line) for line in towns.splitlines() if line.startswith("*"))
    return Guide(
        title=title,
        point=_point(geo[1], geo[2]) if geo else None,
        is_area=bool(_AREA.search(text)),
        entries=tuple(entry for name, body in sections.items() for entry in _entries(name, body, country)),
        districts=tuple(dict.fromkeys(districts)),
        towns=tuple(dict.fromkeys(link[1].strip() for link in bullets if link)),
        pictures=tuple(dict.fromkeys(name.strip() for name in _PICTURE.findall(text))),
        prose=(sections.get("see", "") + sections.get("do", ""))[:30_000] if districts else "",
    )


def _parts(heading: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    lead, *rest = heading.split(text)
    yield "", lead
    yield from zip((name.strip().lower() for name in rest[::2]), rest[1::2], strict=True)


def _entries(section: str, body: str, country: str | None) -> Iterator[Entry]:
    """Only these sections: a `see` under "Go next" is in another town."""
    import mwparserfromhell

    if (usual := KINDS.get(section.partition(" ")[0])) is None:
        return
    for heading, part in _parts(_SUBSECTION, body[:LONGEST_SECTION]):
        # An unclosed '' would otherwise swallow the listings after it.
        for template in mwparserfromhell.parse(part, skip_style_tags=True).filter_templates(recursive=False):
            fields, name = _fields(template), str(template.name).strip().lower()
            kind = KINDS.get(fields.get("type", usual).lower() if name in ("listing", "marker") else name)
            # A festival is not there on just any day, whichever template lists it.
            is_festival = _FESTIVAL.search(heading) or _YEARLY.search(fields.get("hours", ""))
            if kind and (entry := _entry(fields, "event" if is_festival else kind, country)):
                yield entry


def _fields(template: "Template") -> dict[str, str]:
    fields = ((str(param.name).strip().lower(), param.value) for param in template.params)
    return {name: text for name, value in fields if str(value).strip() and (text := _plain(value))}


def _plain(value: "Wikicode") -> str:
    for template in value.filter_templates(recursive=False):
        name, first = str(template.name).strip(), str(template.params[0]).strip() if template.params else ""
        if re.fullmatch("[A-Z]{3}", name):
            value.replace(template, f"{name} {first}")
        elif name in _MEASURES:
            value.replace(template, f"{first} {name}")
    return " ".join(re.sub("'{2,}", "", str(value.strip_code())).split())


def _entry(fields: dict[str, str], kind: Kind, country: str | None) -> Entry | None:
    name, hours, content = (fields.get(field, "") for field in ("name", "hours", "content"))
    if not (name or fields.get("wikidata")) or _GONE.search(f"{name} {hours} {content}"):
        return None
    point = _point(fields.get("lat", ""), fields.get("long", ""))
    first, last = _event_days(fields) if kind == "event" else (None, None)
    sight = Sight(
        name=shortened(name, 120),
        kind=kind,
        url="",
        summary=shortened(content),
        latitude=point[0] if point else None,
        longitude=point[1] if point else None,
        hours=read_hours(hours),
        hours_text=shortened(hours, 160) or None,
        price=read_fee(fields.get("price", ""), country),
        starts=first and dt.datetime.combine(first, dt.time.min),
        last_day=last,
    )
    return Entry(
        sight=sight,
        wikidata=fields.get("wikidata"),
        wikipedia=fields.get("wikipedia"),
        has_picture="image" in fields,
    )


def _point(latitude: str, longitude: str) -> tuple[float, float] | None:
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
