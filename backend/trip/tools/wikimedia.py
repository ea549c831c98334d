"""Wikipedia and Wikivoyage, within Wikimedia's limits."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import Field

from backend import __version__
from backend.core.failure import SourceFailure, brief
from backend.core.threads import off_loop
from backend.domain.codes import country_name
from backend.domain.listing import Outcome
from backend.domain.place import Place, km_between, point_of
from backend.domain.value import Value
from backend.sources.source import Service, Wire, shaped
from backend.trip.guides.wikitext import Guide, read_guide
from backend.trip.itinerary.research import Credit
from backend.trip.tools.context import ToolContext, data_of

WIKIPEDIA = Service("wikipedia", "https://en.wikipedia.org")
WIKIVOYAGE = Service("wikivoyage", "https://en.wikivoyage.org")
LICENCE = "CC BY-SA 4.0"
AT_ONCE = 3
LIFETIME = timedelta(days=7)
MOST_DISTRICTS = 16
MOST_VIEW_CALLS = 3
NEAREST_NAMESAKE_KM = 30


class Point(Wire):
    lat: float
    lon: float


class Page(Wire):
    title: str
    index: int = 0
    coordinates: list[Point] = Field(default_factory=list)
    description: str = ""
    extract: str = ""
    pageimage: str | None = None
    pageprops: dict[str, str] = Field(default_factory=dict)
    revisions: list[dict[str, dict[str, dict[str, str]]]] = Field(default_factory=list)
    pageviews: dict[str, int | None] | None = None
    imageinfo: list[Any] = Field(default_factory=list)

    @property
    def wikitext(self) -> str:
        return self.revisions[0].get("slots", {}).get("main", {}).get("*", "") if self.revisions else ""


class Hit(Wire):
    title: str


class Pages(Wire):
    pages: dict[str, Page] = Field(default_factory=dict)
    geosearch: list[Hit] = Field(default_factory=list)


class Answer(Wire):
    query: Pages = Field(default_factory=Pages)
    """Absent where a search found nothing."""
    error: dict[str, Any] | None = None


class Articles(Value):
    pages: tuple[Page, ...]


class Views(Value):
    by_title: dict[str, int]


class Guides(Value):
    guides: tuple[Guide, ...]


def link(context: ToolContext, site: Service, title: str) -> str:
    return f"{context.address(site)}/wiki/{quote(title.replace(' ', '_'), safe='/:,')}"


def credit(context: ToolContext, site: Service, title: str) -> Credit:
    return Credit(name=f"{site.name.title()}: {title}", url=link(context, site, title), licence=LICENCE)


async def query(context: ToolContext, site: Service, params: Mapping[str, object]) -> list[Page]:
    contact = context.settings.wikimedia_contact
    # The form that its policy asks for. A shared contact would put every installation on one allowance.
    agent = f"Vouch/{__version__} ({contact or 'self-hosted trip planner'}) httpx/{httpx.__version__}"
    params = {"action": "query", "format": "json", **params}
    try:
        async with context.web.pace.turn("wikimedia", gap=0, at_once=AT_ONCE):
            headers = {"User-Agent": agent}
            reply = await context.send(site, "GET", "/w/api.php", params=params, headers=headers)
    except SourceFailure as failure:
        if failure.outcome is Outcome.RATE_LIMITED and not contact:
            raise SourceFailure(
                failure.outcome, f"{failure} Setting WIKIMEDIA_CONTACT raises its limit."
            ) from None
        raise
    if reply.status == 403:
        mend = "Check that WIKIMEDIA_CONTACT is" if contact else "Set WIKIMEDIA_CONTACT to"
        raise SourceFailure(
            Outcome.BLOCKED,
            "HTTP 403: Wikimedia refuses programs whose User-Agent does not say who runs them. "
            f"{mend} your e-mail address or web page.",
        )
    answer = shaped(Answer, await data_of(reply))
    if answer.error:
        raise SourceFailure(Outcome.ERROR, f"It said: {brief(str(answer.error.get('info')))}")
    rank = {hit.title: number for number, hit in enumerate(answer.query.geosearch)}
    return sorted(answer.query.pages.values(), key=lambda page: (rank.get(page.title, len(rank)), page.index))


async def articles_near(context: ToolContext, place: Place) -> Sequence[Page]:
    """Wikipedia's fifty most prominent articles within 10 km, the furthest that it looks."""
    nearby = {"coord": "{}|{}".format(*point_of(place)), "radius": 10_000, "limit": 50, "sort": "relevance"}
    # The generator gives each page's properties, but in the order of their ids. Only the list keeps their rank.
    params = {
        "generator": "geosearch",
        "list": "geosearch",
        **{f"{prefix}{name}": value for prefix in ("ggs", "gs") for name, value in nearby.items()},
        "prop": "coordinates|description|extracts|pageimages|pageprops",
        "colimit": "max",
        "exintro": 1,
        "explaintext": 1,
        "exsentences": 2,
        "piprop": "name",
        "ppprop": "wikibase_item",
    }

    async def ask() -> Articles:
        return Articles(pages=tuple(await query(context, WIKIPEDIA, params)))

    about = (context.address(WIKIPEDIA), *nearby.values())
    return (await context.remembered(Articles, about, LIFETIME, ask)).pages


async def guide_to(context: ToolContext, place: Place) -> Sequence[Guide]:
    """Wikivoyage's guide, or nothing. Every title that it may have is asked for at once, and the map decides."""
    area = {"country": ("country",), "region": ("region", "state", "province")}.get(place.kind, ("city",))
    qualifiers = (place.region, place.country and country_name(place.country), *area)
    titles = [place.name, *(f"{place.name} ({word})" for word in qualifiers if word and word != place.name)]
    reach = max(place.radius_km or 0, NEAREST_NAMESAKE_KM)
    is_area = place.kind in ("country", "region")
    here = [
        (guide.is_area != is_area, km, guide)
        for guide in await _guides(context, titles, place)
        if guide.point and (km := km_between(point_of(place), guide.point)) <= reach
    ]
    return [min(here, key=lambda found: found[:2])[2]] if here else []


async def views_of(context: ToolContext, titles: Sequence[str]) -> Mapping[str, int]:
    """How often each guide was read in the last two months. A call fills in only a few, and some may stay unknown."""

    async def ask() -> Views:
        views: dict[str, int] = {}
        for _ in range(MOST_VIEW_CALLS):
            wanted = [title for title in titles if title not in views]
            pages = await query(context, WIKIVOYAGE, {"titles": "|".join(wanted), "prop": "pageviews"})
            counted = {
                page.title: sum(filter(None, page.pageviews.values())) for page in pages if page.pageviews
            }
            views |= counted
            if not counted or len(counted) >= len(wanted):
                break
        return Views(by_title=views)

    return (await context.remembered(Views, (context.address(WIKIVOYAGE), *titles), LIFETIME, ask)).by_title


async def districts_of(context: ToolContext, guide: Guide, place: Place) -> Sequence[Guide]:
    """A big city keeps its listings on these."""
    return await _guides(context, guide.districts[:MOST_DISTRICTS], place) if guide.districts else ()


async def _guides(context: ToolContext, titles: Sequence[str], place: Place) -> Sequence[Guide]:
    wanted = "|".join(re.sub(r"[|#]", " ", title) for title in titles)
    params = {"titles": wanted, "redirects": 1, "prop": "revisions", "rvprop": "content", "rvslots": "main"}

    async def ask() -> Guides:
        pages = [page for page in await query(context, WIKIVOYAGE, params) if page.wikitext]
        guides = (read_guide(page.title, page.wikitext, place.country) for page in pages)
        return Guides(guides=await off_loop(lambda: tuple(guides)))

    about = (context.address(WIKIVOYAGE), wanted, place.country, *Guide.model_fields)
    return (await context.remembered(Guides, about, LIFETIME, ask)).guides
