"""What this set-up can do, and what each missing piece would add. Nothing here contacts a service."""

from collections.abc import Iterator
from typing import Literal

from backend.engine import Engine, catalogue
from backend.market import words
from backend.market.value import Value
from backend.settings import Settings
from backend.sources.source import Service
from backend.sources.suppliers.frankfurter import FRANKFURTER
from backend.sources.suppliers.tavily import TAVILY
from backend.sources.tiers.api import source_of
from backend.threads import off_loop

KEY_PAGES = {
    "SERPAPI_KEY": "https://serpapi.com",
    "TICKETMASTER_API_KEY": "https://developer.ticketmaster.com",
}


class Check(Value):
    area: str
    name: str
    state: Literal["ready", "off"]
    detail: str


async def checkup(engine: Engine) -> list[Check]:
    settings = engine.environment.settings()
    has_index = await off_loop(lambda: engine.index.prepare(download=True))
    market = f"{settings.vouch_country}, {settings.vouch_currency}, {settings.vouch_timezone}"
    store = "DATABASE_URL" if settings.database_url else str(settings.vouch_data_dir)
    index = "Reworded product searches are served from the cache too."
    no_browser = engine.browsers.obstacle(settings)
    return [
        Check(
            area="Set-up",
            name="Your market",
            state="ready",
            detail=f"{market}; home: {settings.vouch_home or 'not set'}",
        ),
        Check(area="Set-up", name="Store", state="ready", detail=store),
        Check(
            area="Set-up",
            name="Semantic cache",
            state="ready" if has_index else "off",
            detail=index if has_index else f"Exact repeats only: {engine.index.problem}.",
        ),
        Check(
            area="Set-up",
            name="Browser",
            state="off" if no_browser else "ready",
            detail=no_browser or engine.browsers.program or "",
        ),
        *_sources(settings),
        *_trip_research(settings),
        *(
            Check(
                area="Models",
                name=provider.label,
                state="ready" if provider.configured else "off",
                detail=provider.detail or ", ".join(model.name for model in provider.models),
            )
            for provider in engine.router.states()
        ),
    ]


def _sources(settings: Settings) -> Iterator[Check]:
    gives: dict[Service, list[str]] = {}
    for platform in catalogue(settings):
        if platform.api and not platform.opt_in:
            gives.setdefault(source_of(platform).service, []).append(platform.name)
    gives[TAVILY] = [
        "leads on shops with no API" + ("" if settings.tavily_api_key else " (keyless, a small allowance)")
    ]
    gives[FRANKFURTER] = ["exchange rates"]
    for service, names in gives.items():
        obstacle, detail = service.obstacle(settings), words.listed(names)
        if obstacle:
            page = None if service.key(settings) else KEY_PAGES.get(service.key_setting or "")
            detail = f"{obstacle} It would add {detail}." + (f" Keys: {page}" if page else "")
        yield Check(area="Sources", name=service.name, state="off" if obstacle else "ready", detail=detail)


def _trip_research(settings: Settings) -> Iterator[Check]:
    has_reddit = settings.reddit_client_id and settings.reddit_client_secret
    for name, ready, otherwise in (
        (
            "Wikimedia contact",
            settings.wikimedia_contact,
            "Without WIKIMEDIA_CONTACT, Wikipedia and Wikivoyage may allow only 10 calls a minute.",
        ),
        (
            "Reddit",
            has_reddit and "travellers' threads",
            "Needs REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET. Snippets from a web search stand in.",
        ),
        ("Passport", settings.vouch_passport, "VOUCH_PASSPORT would add entry rules to every plan."),
    ):
        yield Check(area="Trips", name=name, state="ready" if ready else "off", detail=ready or otherwise)
