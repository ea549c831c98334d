"""What there is to see and do: Wikivoyage's listings and Wikipedia's landmarks, merged, and dated events."""

import asyncio
import datetime as dt
from collections.abc import Iterator, Sequence

from backend.core.threads import off_loop
from backend.domain.categories.event import NOT_ADMISSION
from backend.domain.details import Show
from backend.domain.place import Place
from backend.domain.request import EventRequest
from backend.sources.catalogue import Platform
from backend.sources.source import Query
from backend.sources.suppliers import ticketmaster
from backend.trip.guides.landmarks import Landmark, is_landmark
from backend.trip.guides.merging import QUALIFIER, merge_sights
from backend.trip.guides.text import blurb, shortened
from backend.trip.guides.towns import by_appeal, towns_listed
from backend.trip.guides.wikitext import Guide, Link
from backend.trip.itinerary.notebook import Span
from backend.trip.itinerary.research import Credit, Excerpt, Sight, Sights, TownGuide
from backend.trip.tools import wikimedia
from backend.trip.tools.arguments import Day, PlaceName
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed
from backend.trip.tools.locate import locate
from backend.trip.tools.tours import tour_leads
from backend.trip.tools.wikimedia import LICENCE, WIKIPEDIA, WIKIVOYAGE, credit, districts_of, guide_to, link

TICKETS = Platform(
    id="ticketmaster", name="Ticketmaster", category=("event",), tiers=("api",), api="ticketmaster"
)
TICKETS_CREDIT = Credit(name="Ticketmaster", url="https://www.ticketmaster.com")
MOST = {"see": 50, "do": 20, "eat": 45, "drink": 8, "buy": 8, "event": 15}
MOST_EVENTS_A_DAY = 3
SMALL_AREA_KM = 100
VIEWS_SECONDS = 3
FURTHEST_ARTICLE_KM = 15


async def fetch_events_api(
    context: ToolContext, place: PlaceName, start_date: Day | None = None, end_date: Day | None = None
) -> Sights:
    """Sights, activities and places to eat in a town, with positions, hours and prices. With dates, also the
    events confirmed for them, and some tours. For a country or region, the towns worth a stay instead."""
    first, last = start_date or end_date, end_date or start_date
    if first and last and last < first:
        raise ToolFailed(f"The span ends on {last}, before it starts on {first}.")
    span = (first, last) if first and last else None
    found, gaps = await locate(context, place), Gaps()
    if found.kind in ("country", "region"):
        area = await gaps.require("Wikivoyage", guide_to(context, found))
        if area and (listed := await off_loop(lambda: towns_listed(area[0], found))):
            # The guide's own words are enough to rank by, so a failure here is no gap.
            counting = wikimedia.views_of(context, [town.title for town in listed])
            towns = by_appeal(listed, area[0], await Gaps().attempt("Views", counting, VIEWS_SECONDS) or {})
            return Sights(place=found, towns=towns, credits=(credit(context, WIKIVOYAGE, area[0].title),))
        # An island or a city state may have no towns to list, and is then visited like one.
        if (found.radius_km or 0) > SMALL_AREA_KM:
            return Sights(place=found)
    guides, landmarks, shows, tours = await asyncio.gather(
        _guides(context, found, gaps),
        gaps.attempt("Wikipedia", landmarks_near(context, found)),
        _shows(context, found, span, gaps),
        tour_leads(context, found, span),
    )
    if guides is None and landmarks is None and not shows:
        raise gaps.failure()
    pages = [(guide, link(context, WIKIVOYAGE, guide.title)) for guide in guides or ()]
    merged = await off_loop(lambda: merge_sights(found, pages, landmarks or ()))
    sights = tuple(_leading([*merged, *shows], span))
    credits = _credits(context, sights, guides or (), shows)
    advice = (_advice(context, guides[0]) if guides else TownGuide()).but(tours=tours)
    return Sights(place=found, guide=advice, sights=sights, credits=credits, gaps=tuple(gaps))


def _advice(context: ToolContext, guide: Guide) -> TownGuide:
    def excerpt(line: Link) -> Excerpt:
        return Excerpt(
            title=QUALIFIER.sub("", line.title), url=link(context, WIKIVOYAGE, line.title), text=line.text
        )

    around = excerpt(Link(title=guide.title, text=guide.getting_around))
    return TownGuide(
        ways_in=guide.ways_in,
        getting_around=around.but(url=f"{around.url}#Get_around") if around.text else None,
        itineraries=tuple(map(excerpt, guide.itineraries)),
        go_next=tuple(map(excerpt, guide.go_next)),
    )


async def landmarks_near(context: ToolContext, place: Place) -> list[Landmark]:
    return [
        Landmark(
            title=page.title,
            url=link(context, WIKIPEDIA, page.title),
            summary=blurb(page.extract or page.description),
            point=(page.coordinates[0].lat, page.coordinates[0].lon),
            wikidata=page.pageprops.get("wikibase_item"),
            picture=page.pageimage,
            is_sight=is_landmark(page.title, page.description or page.extract, place.name),
        )
        for page in await wikimedia.articles_near(context, place)
        if page.coordinates
        and (place.km_from(page.coordinates[0].lat, page.coordinates[0].lon) or 0) < FURTHEST_ARTICLE_KM
    ]


async def _guides(context: ToolContext, place: Place, gaps: Gaps) -> Sequence[Guide] | None:
    if not (guides := await gaps.attempt("Wikivoyage", guide_to(context, place))):
        return guides
    districts = await gaps.attempt("Wikivoyage's district pages", districts_of(context, guides[0], place))
    return [*guides, *(districts or ())]


async def _shows(context: ToolContext, place: Place, span: Span | None, gaps: Gaps) -> list[Sight]:
    if span is None or ticketmaster.TICKETMASTER.key(context.settings) is None:
        return []

    async def ask() -> list[Sight]:
        request = EventRequest(destination=place, start_date=span[0], end_date=span[1])
        found = await ticketmaster.search(Query(request, TICKETS), context.client(ticketmaster.TICKETMASTER))
        return [
            Sight(
                name=shortened(listing.title, 120),
                kind="event",
                url=listing.url,
                summary=shortened(", ".join(filter(None, (show.venue, *show.genres)))),
                latitude=show.latitude,
                longitude=show.longitude,
                fame=0.3,
                starts=show.starts,
                last_day=show.last_day,
            )
            for listing in found.listings
            if isinstance(show := listing.details, Show)
            and listing.url
            and not (show.status or NOT_ADMISSION.search(listing.title))
            and _is_in(show, place)
        ]

    return await gaps.attempt("Ticketmaster", ask()) or []


def _is_in(show: Show, place: Place) -> bool:
    if show.latitude is None or show.longitude is None:
        return (show.city or "").casefold() == place.name.casefold()
    return (place.km_from(show.latitude, show.longitude) or 0) <= (place.radius_km or 50)


def _leading(sights: list[Sight], span: Span | None) -> Iterator[Sight]:
    """The most prominent of each kind. An event is kept once, and only if its own date falls in the span."""
    room = dict(MOST)
    events: dict[str, dt.date] = {}
    # The best known restaurants are the dearest, and would leave no room for the rest.
    for sight in sorted(sights, key=lambda sight: 0.15 * (sight.price_level == "comfort") - sight.fame):
        if sight.kind == "event":
            if not (span and sight.starts) or sight.name.casefold() in events:
                continue
            if sight.starts.date() > span[1] or (sight.last_day or sight.starts.date()) < span[0]:
                continue
            day = max(sight.starts.date(), span[0])
            if list(events.values()).count(day) == MOST_EVENTS_A_DAY:
                continue
            events[sight.name.casefold()] = day
        if room[sight.kind]:
            room[sight.kind] -= 1
            yield sight


def _credits(
    context: ToolContext, sights: Sequence[Sight], guides: Sequence[Guide], shows: list[Sight]
) -> tuple[Credit, ...]:
    """Each sight's `url` is the article that its text came from."""
    credits = [credit(context, WIKIVOYAGE, guide.title) for guide in guides[:1]]
    if any(sight.url.startswith(f"{context.address(WIKIPEDIA)}/") for sight in sights):
        credits.append(Credit(name="Wikipedia", url=context.address(WIKIPEDIA), licence=LICENCE))
    return (*credits, TICKETS_CREDIT) if any(show in sights for show in shows) else tuple(credits)
