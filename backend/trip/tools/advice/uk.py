"""The UK Foreign Office's advice, which alone covers local laws, health and women's safety."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from backend.core.failure import unreadable
from backend.core.threads import off_loop
from backend.domain.codes import country_name
from backend.places.entry import key_of
from backend.sources.source import Service, Wire, shaped
from backend.trip.guides.text import shortened, text_of
from backend.trip.itinerary.research import Advice, Credit, Notice
from backend.trip.tools.context import ToolContext, data_of

FCDO = Service("fcdo", "https://www.gov.uk/api/content/foreign-travel-advice")
PAGES = "https://www.gov.uk/foreign-travel-advice"
CREDIT = Credit(name="UK Foreign Office", url=PAGES, licence="Open Government Licence v3.0")
LIFETIME = dt.timedelta(hours=6)
# Where the page is not named as the country usually is.
SLUGS = {
    "CD": "democratic-republic-of-the-congo", "CG": "congo", "CI": "cote-d-ivoire", "FM": "federated-states-of-micronesia",
    "GM": "the-gambia", "HK": "hong-kong", "MM": "myanmar", "MO": "macao", "PS": "palestine", "TR": "turkey",
    "US": "usa", "VC": "st-vincent-and-the-grenadines", "SX": "st-maarten", "BQ": "bonaire-st-eustatius-saba",
    "PN": "pitcairn-island", "AQ": "antarctica-british-antarctic-territory",
    **dict.fromkeys(("MF", "BL"), "st-martin-and-st-barthelemy"),
    **dict.fromkeys(("CK", "NU", "TK"), "cook-islands-tokelau-and-niue"),
}  # fmt: skip
# Gravest first. A warning for parts of a country gives the whole no level.
ALERTS = {
    "avoid_all_travel_to_whole_country": ("all travel to {}", 4),
    "avoid_all_but_essential_travel_to_whole_country": ("all but essential travel to {}", 3),
    "avoid_all_travel_to_parts": ("all travel to parts of {}", None),
    "avoid_all_but_essential_travel_to_parts": ("all but essential travel to parts of {}", None),
}
Topic = Literal["safety", "women", "laws", "entry", "health"]
HEADINGS: tuple[tuple[Topic, str], ...] = (
    ("women", r"women|female|sexual (?:assault|harass)|\brape"),
    ("laws", r"\blaws\b"),
    ("entry", r"visa requirements|passport validity"),
    ("safety", r"^crime"),
    ("health", r"emergency medical|vaccin.*health risks"),
)
NOTICE_LENGTH = 700
PASSAGE_LENGTH = 220


class Part(Wire):
    slug: str
    body: str


class Details(Wire):
    alert_status: list[str]
    country: dict[str, object] = Field(default_factory=dict)
    parts: list[Part] = Field(default_factory=list)


class Content(Wire):
    details: Details
    public_updated_at: dt.datetime | None = None


async def notices(context: ToolContext, country: str) -> Sequence[Notice]:
    slug = SLUGS.get(country) or key_of(country_name(country).replace("&", "and")).replace(" ", "-")

    async def ask() -> Advice:
        async with context.web.pace.turn("fcdo", gap=0.1):  # it allows ten calls a second
            reply = await context.send(FCDO, "GET", f"/{slug}")
        if reply.status == 404:
            return Advice(country=country)
        content = shaped(Content, await data_of(reply))
        if content.details.country.get("slug") != slug:
            raise unreadable(f"it is not about {country_name(country)}")
        return Advice(country=country, notices=await off_loop(lambda: tuple(_read(content, country, slug))))

    return (await context.remembered(Advice, (context.address(FCDO), country), LIFETIME, ask)).notices


def _read(content: Content, country: str, slug: str) -> Iterator[Notice]:
    updated = content.public_updated_at.date() if content.public_updated_at else None
    text, level = _advisory(content.details, country_name(country))
    advisory = Notice(topic="advisory", source=CREDIT.name, url=f"{PAGES}/{slug}", updated=updated, text=text)
    yield advisory.but(level=level)
    passages: dict[Topic, list[tuple[str, str]]] = {}
    for part in content.details.parts:
        for topic, passage in _passages(part.body):
            passages.setdefault(topic, []).append((part.slug, passage))
    for topic, found in passages.items():
        # Every subject gets its opening sentences, so that a long first one does not crowd out the rest.
        share = max(NOTICE_LENGTH // len(found), PASSAGE_LENGTH)
        text = shortened(" ".join(shortened(passage, share) for _, passage in found), 2 * NOTICE_LENGTH)
        page = re.sub(r"[^a-z-]", "", found[0][0])
        yield advisory.but(topic=topic, url=f"{PAGES}/{slug}/{page}", text=text)


def _advisory(details: Details, name: str) -> tuple[str, int | None]:
    if not details.alert_status:
        return f"It does not advise against travel to any part of {name}. Its page lists the risks.", None
    alerts = [alert for status, alert in ALERTS.items() if status in details.alert_status]
    against = ", and against ".join(words.format(name) for words, _ in alerts) or f"some travel to {name}"
    warnings = next((part.body for part in details.parts if part.slug == "warnings-and-insurance"), "")
    pattern = r"<p>(?:(?!</p>).)*advises against.*?</p>(?:\s*<ul>.*?</ul>)?"
    blocks = re.findall(pattern, warnings[:30_000], re.DOTALL)
    text = shortened(f"It advises against {against}. {text_of(''.join(blocks))}", NOTICE_LENGTH)
    return text, alerts[0][1] if alerts else None


def _passages(html: str) -> Iterator[tuple[Topic, str]]:
    """A subheading's text belongs to its own topic if it has one, and otherwise to its heading's."""
    _, *rest = re.split(r"<h([2-4])[^>]*>(.{0,400}?)</h\1>", html, flags=re.DOTALL)
    outer: Topic | None = None
    for depth, title, body in zip(rest[::3], map(text_of, rest[1::3]), map(text_of, rest[2::3]), strict=True):
        own = next((topic for topic, pattern in HEADINGS if re.search(pattern, title, re.IGNORECASE)), None)
        outer = own if depth == "2" else outer
        if body and (topic := own or outer):
            yield topic, f"{title}: {body}"
        if own != "women" and outer in ("safety", "laws"):
            sentences = re.split(r"(?<=\.) ", body)
            yield from (
                ("women", line) for line in sentences if re.search(r"\b(?:women|female)\b", line, re.I)
            )
