"""The set-up checks: what works, and what each missing piece would add. They contact only Vouch's own storage."""

from collections.abc import Iterator
from typing import Literal
from urllib.parse import urlsplit

from backend.core import extras
from backend.core.access import sign_in
from backend.core.settings import Settings, SettingsError
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.value import Value
from backend.engine.engine import Engine
from backend.engine.exporters import LANGFUSE, langfuse_host
from backend.engine.retention import kept_days, retention_in_words
from backend.engine.services import catalogue
from backend.features.doctor.probe import without_secrets
from backend.features.doctor.storage import count_workers, store_trouble
from backend.features.doctor.tools import TRIALS
from backend.llm import model_title
from backend.memory.embeddings import has_model
from backend.memory.store import StoreError
from backend.runs.commands import OPERATOR
from backend.sources.slack import SLACK
from backend.sources.source import Service
from backend.sources.suppliers.frankfurter import FRANKFURTER
from backend.sources.suppliers.tavily import TAVILY
from backend.sources.tiers.api import source_of

KEY_PAGES = {
    "SERPAPI_KEY": "https://serpapi.com",
    "TAVILY_API_KEY": "https://app.tavily.com",
    "TICKETMASTER_API_KEY": "https://developer.ticketmaster.com",
}
PROVIDER_PAGES = {
    "groq": ("a fast hosted model, with a free tier", "https://console.groq.com/keys"),
    "gemini": ("a hosted model with room for trips, and a free tier", "https://aistudio.google.com/apikey"),
    "cerebras": ("a fast, paid model for pages and the browser", "https://cloud.cerebras.ai"),
    "gateway": ("the models of any OpenAI-compatible gateway that you run or rent", None),
    "bedrock": ("a paid model in your own AWS account", "https://console.aws.amazon.com/bedrock"),
    "ollama": ("a model on your own machine, with no key", "https://ollama.com/download"),
}
State = Literal["ready", "off", "unusable"]


class Check(Value):
    area: str
    name: str
    state: State
    """Ready means set up but not tried. Unusable means set up wrongly."""
    detail: str
    link: str | None = None
    """Where to get what is missing."""


async def checkup(engine: Engine, owner: str = OPERATOR, *, download: bool = True) -> list[Check]:
    """With `download`, it fetches and tries the embedding model, and reads SQLite's file through."""
    settings = await engine.settings_of(owner)
    no_index = await off_loop(lambda: _index_obstacle(engine, thorough=download))
    checks = (
        *_basics(engine, settings, no_index),
        *_sources(settings),
        *_trip_research(settings),
        *_tools(settings),
        *_models(engine),
        _sign_in(settings),
        *_services(settings),
        await off_loop(lambda: _store(engine, settings, thorough=download)),
        await _retention(engine),
        await off_loop(lambda: _queue(engine, settings)),
        _chroma_server(settings, no_index),
    )
    return [check.but(detail=without_secrets(check.detail, settings)) for check in checks]


def _check(area: str, name: str, state: State, detail: str, link: str | None = None) -> Check:
    return Check(area=area, name=name, state=state, detail=detail, link=link)


def _either(area: str, name: str, ready: str | None, otherwise: str, link: str | None = None) -> Check:
    return _check(area, name, "ready", ready) if ready else _check(area, name, "off", otherwise, link)


def _index_obstacle(engine: Engine, thorough: bool) -> str | None:
    if not thorough:
        return engine.index.obstacle()
    engine.index.prepare(download=True)
    problem, settings = engine.index.problem, engine.settings
    is_about_model = "embedding model" in (problem or "")
    if not is_about_model or settings.embeddings_backend != "onnx" or has_model(settings):
        return problem
    if settings.vouch_offline:
        return "the embedding model is not on this machine, and VOUCH_OFFLINE forbids downloading it"
    return "the embedding model could not be downloaded. Check your connection, then run this again"


def _basics(engine: Engine, settings: Settings, no_index: str | None) -> Iterator[Check]:
    file = engine.environment.file
    yield _check(
        "Basics", "Settings file", "ready", f"{file}{'' if file.is_file() else ', which is not there yet'}"
    )
    market = f"{settings.vouch_country}, {settings.vouch_currency}, {settings.vouch_timezone}"
    yield _check("Basics", "Your market", "ready", f"{market}; home: {settings.vouch_home or 'not set'}")
    served = f"Reworded product searches are served from the cache too. {engine.index.news() or ''}"
    index = None if no_index else served.strip()
    yield _either("Basics", "Semantic cache", index, f"Exact repeats only: {no_index}.")
    no_browser = engine.browsers.obstacle(settings)
    program = None if no_browser else engine.browsers.program or "Chromium"
    yield _either("Basics", "Browser", program, no_browser or "")
    no_pdf = extras.PDF.obstacle()
    is_here = extras.PDF.is_installed()
    pdf = "Searches and trips export as PDF." if is_here else "It is installed when first used."
    yield _either("Basics", "PDF", None if no_pdf else pdf, no_pdf or "")


def _sources(settings: Settings) -> Iterator[Check]:
    gives: dict[Service, list[str]] = {}
    for platform in catalogue(settings):
        if platform.api and not platform.opt_in:
            gives.setdefault(source_of(platform).service, []).append(platform.name)
    keyless = "" if settings.tavily_api_key else " (keyless, a small allowance that TAVILY_API_KEY raises)"
    gives[TAVILY] = [f"web search and leads on shops with no API{keyless}"]
    gives[FRANKFURTER] = ["exchange rates"]
    for service, names in gives.items():
        obstacle, detail = service.obstacle(settings), words.listed(names)
        link = None if service.key(settings) else KEY_PAGES.get(service.key_setting or "")
        if obstacle:
            yield _check("Sources", service.name, "off", f"{obstacle} It would add {detail}.", link)
        else:
            yield _check("Sources", service.name, "ready", f"It adds {detail}.", link)
    if sites := [p for p in catalogue(settings) if p.tiers and not p.api and not p.opt_in]:
        shops = [site.name for site in sites if settings.may_contact(site.search_url or "")]
        named = words.listed(shops) if len(shops) < 6 else f"{', '.join(shops[:4])} and {len(shops) - 4} more"
        read = f"{named}, read from their pages where they allow it." if shops else None
        yield _either(
            "Sources", "Sites with no API", read, "VOUCH_OFFLINE is set, so no site's page is read."
        )


def _trip_research(settings: Settings) -> Iterator[Check]:
    limited = "Without WIKIMEDIA_CONTACT, Wikipedia and Wikivoyage may allow only 10 calls a minute."
    yield _either("Trips", "Wikimedia contact", settings.wikimedia_contact, limited)
    threads = "travellers' threads" if settings.reddit_client_id and settings.reddit_client_secret else None
    adds = "REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET would add travellers' threads. Web snippets stand in."
    yield _either("Trips", "Reddit", threads, adds, "https://www.reddit.com/prefs/apps")
    adds = "A passport in your profile, or VOUCH_PASSPORT, would add entry rules to every plan."
    yield _either("Trips", "Passport", settings.profile.passport or settings.vouch_passport, adds)


def _tools(settings: Settings) -> Iterator[Check]:
    usable = [trial for trial in TRIALS if trial.is_usable(settings)]
    count = f"{len({t.tool for t in usable})} of {len({t.tool for t in TRIALS})} research tools"
    why = "" if len(usable) == len(TRIALS) else " The rest need the network, and VOUCH_OFFLINE is set."
    where = (
        f" The planner calls those at {_host(settings.mcp_server_url)}." if settings.mcp_server_url else ""
    )
    yield _check("Trips", "Tools", "ready", f"{count}.{why}{where}")


def _models(engine: Engine) -> Iterator[Check]:
    for provider in engine.router.states():
        adds, link = PROVIDER_PAGES.get(provider.name, ("another model to fail over to", None))
        models = ", ".join(model_title(model.name) for model in provider.models) or "the models that it lists"
        ready = ". ".join(filter(None, (models, provider.detail))) if provider.configured else None
        link = link if provider.detail.endswith("is not set") else None
        yield _either("Models", provider.label, ready, f"{provider.detail}. It would add {adds}.", link)


def _sign_in(settings: Settings) -> Check:
    try:
        is_on = sign_in(settings) is not None
    except SettingsError as error:
        return _check("Services", "Sign-in", "unusable", f"It will not serve. {error}")
    operators = words.listed(settings.vouch_operators) or "none, so nobody sees Operations or Setup"
    ready = f"Google, for {words.listed(settings.vouch_allowed_users)}. Operators: {operators}."
    adds = "GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET would give each listed person their own searches and trips."
    link = "https://console.cloud.google.com/apis/credentials"
    return _either("Services", "Sign-in", ready if is_on else None, adds, link)


def _services(settings: Settings) -> Iterator[Check]:
    no_slack = " ".join(filter(None, (SLACK.obstacle(settings), extras.SLACK.obstacle())))
    viewer = None if no_slack else "A read-only channel viewer, for operators."
    adds = f'{no_slack} It would add a channel viewer, with "Search this" on each message.'
    link = None if settings.slack_bot_token else "https://api.slack.com/apps"
    yield _either("Services", "Slack", viewer, adds, link)
    alerts = "VOUCH_NOTIFY_URL is set." if settings.vouch_notify_url else None
    adds = "VOUCH_NOTIFY_URL would send the alerts of watches to your phone, mail or chat."
    yield _either("Services", "Alerts", alerts, adds, "https://github.com/caronc/apprise/wiki")
    collector = settings.otel_exporter_otlp_traces_endpoint or settings.otel_exporter_otlp_endpoint
    adds = "OTEL_EXPORTER_OTLP_ENDPOINT would send traces to a collector too, such as Jaeger or OpenSearch."
    yield _export("Traces by OTLP", collector, settings, adds)
    has_keys = settings.langfuse_public_key and settings.langfuse_secret_key
    adds = "LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY together would send traces to Langfuse too."
    yield _export("Langfuse", langfuse_host(settings) if has_keys else None, settings, adds, LANGFUSE)


def _export(name: str, url: str | None, settings: Settings, adds: str, link: str | None = None) -> Check:
    if url and not settings.may_contact(url):
        return _check(
            "Services", name, "off", f"Nothing is sent to {_host(url)}, since VOUCH_OFFLINE is set."
        )
    return _either("Services", name, url and f"Sent to {_host(url)}.", adds, link)


def _store(engine: Engine, settings: Settings, thorough: bool) -> Check:
    if trouble := store_trouble(engine.store, thorough):
        return _check("Storage", "Store", "unusable", trouble)
    store = f"SQLite in {settings.vouch_data_dir}. DATABASE_URL would let several servers share PostgreSQL."
    store = " ".join(filter(None, (store, extras.POSTGRES.obstacle())))
    return _check("Storage", "Store", "ready", "DATABASE_URL is set." if settings.database_url else store)


async def _retention(engine: Engine) -> Check:
    try:
        kept = retention_in_words(await kept_days(engine.store))
    except StoreError as error:
        return _check("Storage", "History", "unusable", f"It cannot be read: {error}")
    return _check("Storage", "History", "ready", f"{kept} `vouch keep` changes that.")


def _queue(engine: Engine, settings: Settings) -> Check:
    if settings.vouch_queue and not settings.database_url:
        return _check("Storage", "Queue", "unusable", "VOUCH_QUEUE needs DATABASE_URL.")
    if not settings.vouch_queue:
        adds = "VOUCH_QUEUE, with DATABASE_URL, would hand runs to `vouch worker` processes."
        return _check("Storage", "Queue", "off", adds)
    workers = count_workers(engine.store)
    ready = f"Runs are handed to {words.count(workers, 'worker')}." if workers else None
    idle = "VOUCH_QUEUE is set, and no worker is running. Start one with `vouch worker`."
    return _either("Storage", "Queue", ready, idle)


def _chroma_server(settings: Settings, no_index: str | None) -> Check:
    if not settings.chroma_url:
        adds = "CHROMA_URL would let several processes share the semantic cache."
        return _check("Storage", "Chroma server", "off", adds)
    host = _host(settings.chroma_url)
    unused = f"{host} is not in use: {no_index}."
    return _either("Storage", "Chroma server", None if no_index else f"At {host}.", unused)


def _host(url: str) -> str:
    """Only the host of an address, since a password can come before it and a key can be in the path."""
    return urlsplit(url).netloc.rpartition("@")[2]
