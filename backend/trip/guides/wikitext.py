"""A Wikivoyage page's wikitext to its listings, districts, towns, advice and pictures."""

import re
from collections.abc import Iterator

from backend.domain.value import Value
from backend.trip.guides.listings import Entry, entries_in, point_at, prose_of, subsections
from backend.trip.guides.text import blurb

TOWN_SECTIONS = ("cities", "cities and towns", "towns", "towns and villages", "municipalities")
PRAISING_SECTIONS = ("", "districts", "boroughs", "regions", "see", "do")
LONGEST_SECTION = 200_000
MOST_LINKS = 25

_SECTION = re.compile(r"^==(?!=)(.{1,80}?)==[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_GEO = re.compile(r"\{\{\s*geo\s*\|\s*(-?[\d.]+)\s*\|\s*(-?[\d.]+)", re.IGNORECASE)
_AREA = re.compile(r"\{\{\s*(?:outline|usable|guide|star|extra)(?:country|region|continent)", re.IGNORECASE)
_LINK = re.compile(r"\[\[([^\[\]|#:\n]{1,100})(?:#[^\[\]|]*)?(?:\|([^\[\]]{0,100}))?\]\]")
_PICTURE = re.compile(r"\[\[(?:File|Image):([^\[\]|\n]{1,200}\.jpe?g)\s*\|", re.IGNORECASE)
_DISTRICT = re.compile(r"region\d+(?:name|items)\s*=[^\n]*")
_BOLD_LINK = re.compile("'''" + _LINK.pattern)
_BY = re.compile(r"\bby (\w+)")
_TRANSIT = re.compile(r"public|metro|subway|underground|tram")
_LISTING = re.compile(r"^\*+ *\{\{.*?\}\}[ \t]*$", re.MULTILINE | re.DOTALL)


class Link(Value):
    """A line of a list that leads to another page."""

    title: str
    text: str


class Guide(Value):
    title: str
    point: tuple[float, float] | None = None
    is_area: bool = False
    entries: tuple[Entry, ...] = ()
    districts: tuple[str, ...] = ()
    """The titles of its district pages."""
    towns: tuple[Link, ...] = ()
    itineraries: tuple[Link, ...] = ()
    go_next: tuple[Link, ...] = ()
    ways_in: tuple[str, ...] = ()
    getting_around: str = ""
    pictures: tuple[str, ...] = ()
    prose: str = ""
    """Its opening, its captions and what it says there is to see, which name the best of its sights or towns."""


def read_guide(title: str, wikitext: str, country: str | None) -> Guide:
    text = _COMMENT.sub("", wikitext)
    lead, *rest = _SECTION.split(text)
    names = (name.strip().lower() for name in rest[::2])
    sections = {"": lead} | {
        name: body[:LONGEST_SECTION] for name, body in zip(names, rest[1::2], strict=True)
    }
    geo = _GEO.search(text)
    named = " ".join(_DISTRICT.findall(sections.get("districts", "") + sections.get("boroughs", "")))
    subpages = (page for page in map(_title, _LINK.finditer(text)) if page.startswith(f"{title}/"))
    towns = "\n".join(sections.get(name, "") for name in (*TOWN_SECTIONS, "other destinations"))
    parts = (part for name in ("see", "do") for part in subsections(sections.get(name, "")))
    walks = sections.get("itineraries", "") + "".join(
        part for heading, part in parts if "itinerar" in heading
    )
    praise = [_LISTING.sub("", sections.get(name, "")) for name in PRAISING_SECTIONS]
    captions = [line for line in towns.splitlines() if _PICTURE.match(line)]
    headings = " ".join(heading for heading, _ in subsections(sections.get("get in", "")))
    return Guide(
        title=title,
        point=point_at(geo[1], geo[2]) if geo else None,
        is_area=bool(_AREA.search(text)),
        entries=tuple(entry for name, body in sections.items() for entry in entries_in(name, body, country)),
        districts=tuple(dict.fromkeys((*map(_title, _LINK.finditer(named)), *subpages))),
        towns=tuple(_links(towns)),
        itineraries=tuple(_links(walks)),
        go_next=tuple(_links(sections.get("go next", ""))),
        ways_in=tuple(dict.fromkeys(_BY.findall(headings))),
        getting_around=_getting_around(sections.get("get around", "")),
        pictures=tuple(dict.fromkeys(name.strip() for name in _PICTURE.findall(text))),
        prose="\n".join(captions + praise)[:60_000],
    )


def _title(link: re.Match[str]) -> str:
    return " ".join(link[1].replace("_", " ").split())


def _links(section: str) -> Iterator[Link]:
    """A line is about the page that it links in bold, or else the first."""
    bullets = [line for line in section.splitlines() if line.startswith("*")]
    for line in bullets[:MOST_LINKS]:
        if link := _BOLD_LINK.search(line) or _LINK.search(line):
            yield Link(title=_title(link), text=blurb(prose_of(line.lstrip("* ")), 300))


def _getting_around(section: str) -> str:
    """The first paragraph on public transport, or else the section's first."""
    parts = sorted(subsections(section), key=lambda part: not _TRANSIT.search(part[0]))
    lines = (line for _, part in parts for line in part.splitlines())
    return blurb(prose_of(next((line for line in lines if re.match("[\\w']", line)), "")), 420)
