"""Probes each research tool, through a real MCP client and a server with no cache."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from backend.core.settings import Settings
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.result import Result
from backend.features.doctor.probe import Probe, UnexpectedReply, trouble
from backend.runs.commands import Refused
from backend.sources.source import Service
from backend.sources.suppliers.frankfurter import FRANKFURTER
from backend.sources.suppliers.open_meteo import ARCHIVE
from backend.sources.suppliers.photon import PHOTON, look_up
from backend.sources.suppliers.tavily import TAVILY
from backend.trip.itinerary.research import Advice, Dates, Researched, Sights
from backend.trip.tools.advice import canada, uk, us, visas
from backend.trip.tools.client import RESULTS, open_toolbox
from backend.trip.tools.context import ToolContext
from backend.trip.tools.locate import GEOCODER
from backend.trip.tools.reddit import REDDIT
from backend.trip.tools.weather import FORECAST
from backend.trip.tools.wikimedia import WIKIPEDIA, WIKIVOYAGE, link

if TYPE_CHECKING:
    from mcp.server import MCPServer

TOWN = "Salzburg, Austria"
"""Its guide is one page, which keeps within the few calls that Wikimedia allows an anonymous client."""
VILLAGE = "Gimmelwald, Switzerland"
"""Too small for the gazetteer, so the geocoder is asked."""


SEARCH_THE_WEB = ("search_web", "search_reddit", "search_media")


@dataclass(frozen=True)
class Trial:
    tool: str
    services: tuple[Service, ...]
    arguments: Mapping[str, object] | Callable[[ToolContext], Mapping[str, object]]
    found: Callable[[Any, ToolContext], str | None]
    """What the result holds, in a few words. None if it lacks what this call always finds."""
    check: str = "Tools"
    part: str = ""

    def is_usable(self, settings: Settings) -> bool:
        return not self.services or any(service.obstacle(settings) is None for service in self.services)


def _counted(field: str, noun: str) -> Callable[[Any, ToolContext], str | None]:
    return lambda result, _: words.count(len(rows), noun) if (rows := getattr(result, field)) else None


def _far_off(context: ToolContext) -> dict[str, object]:
    day = context.today() + timedelta(90)
    return {"place": TOWN, "start_date": day, "end_date": day + timedelta(2)}


def _advice(advice: Advice, context: ToolContext) -> str:
    asked = ((uk.FCDO, uk), (us.STATE, us), (canada.CANADA, canada), (visas.INDEX, visas))
    heard = {credit.name for credit in advice.credits}
    expected = [source.CREDIT.name for service, source in asked if service.obstacle(context.settings) is None]
    if silent := [name for name in expected if name not in heard]:
        raise UnexpectedReply(f"{words.listed(silent)} had nothing on Japan, which is always listed.")
    return f"{words.count(len(advice.notices), 'notice')} from {words.count(len(heard), 'source')}"


def _sights(found: Sights, context: ToolContext) -> str | None:
    """Wikipedia's part shows in the pictures, which come from its landmarks."""
    has_guide = any(sight.url.startswith(f"{context.address(WIKIVOYAGE)}/") for sight in found.sights)
    is_whole = has_guide or WIKIVOYAGE.obstacle(context.settings)
    return words.count(len(found.sights), "sight") if found.sights and is_whole else None


def _week(dates: Dates, context: ToolContext) -> str | None:
    return "The right date" if dates.start_date == date(2030, 3, 8) else None


CALENDAR = Trial("calendar_math", (), {"expression": "2030-03-01 + 1 week"}, _week)
TRIALS = (
    Trial(
        "search_web",
        (TAVILY,),
        {"query": "things to do in Salzburg"},
        _counted("hits", "result"),
        check=TAVILY.name,
    ),
    Trial(
        "convert_currency",
        (FRANKFURTER,),
        {"amount": 100, "from_currency": "USD", "to_currency": "EUR"},
        lambda result, _: f"The rate of {result.rate.date}",
        check=FRANKFURTER.name,
    ),
    Trial(
        "read_webpage",
        (WIKIVOYAGE,),
        lambda context: {"url": link(context, WIKIVOYAGE, "Salzburg")},
        lambda result, _: words.count(len(result.page.text), "character"),
    ),
    Trial(
        "search_reddit",
        (REDDIT, TAVILY),
        {"query": "Salzburg tips"},
        _counted("threads", "thread"),
        check="Reddit",
    ),
    Trial("search_media", (WIKIPEDIA,), {"place": TOWN}, _counted("images", "picture")),
    Trial("fetch_weather_api", (FORECAST,), {"place": TOWN}, _counted("days", "day")),
    Trial("fetch_weather_api", (GEOCODER,), {"place": VILLAGE}, _counted("days", "day"), part="geocoder"),
    Trial("get_climate_data", (ARCHIVE,), _far_off, _counted("days", "day")),
    Trial("fetch_events_api", (WIKIVOYAGE, WIKIPEDIA), {"place": TOWN}, _sights),
    Trial(
        "get_travel_advice",
        (uk.FCDO, us.STATE, canada.CANADA),
        {"country": "Japan", "passport": "IN"},
        _advice,
    ),
    CALENDAR,
)


def tool_probes(context: ToolContext) -> Iterator[Probe]:
    settings = context.settings
    server = _Server(context)
    for trial in TRIALS:
        if trial.is_usable(settings):
            name = f"{trial.tool} ({trial.part})" if trial.part else trial.tool
            paid = TAVILY.name if trial.tool in SEARCH_THE_WEB and not TAVILY.obstacle(settings) else None
            yield Probe(name, trial.check, partial(_call, trial, context, server), paid)
    if PHOTON.obstacle(settings) is None:
        yield Probe("Photon (landmarks)", "Tools", partial(_landmark, context))
    if context.metasearch:
        yield Probe("ddgs (web search's fallback)", "Tools", partial(_fall_back, context))
    if settings.mcp_server_url and settings.may_contact(settings.mcp_server_url):
        yield Probe("MCP_SERVER_URL", "Tools", partial(_call, CALENDAR, context, None))


class _Server:
    """The tool server, built once by whichever probe needs it first: importing mcp is slow."""

    def __init__(self, context: ToolContext) -> None:
        self._context, self._lock = context, threading.Lock()
        self._built: MCPServer | None = None

    def built(self) -> "MCPServer":
        with self._lock:
            from backend.trip.tools.server import build_server

            self._built = self._built or build_server(lambda: self._context, _no_search)
            return self._built


async def _no_search(ask: object) -> Result:
    raise Refused("A check-up runs no whole search: it asks each source by itself.")


async def _call(trial: Trial, context: ToolContext, server: _Server | None) -> str:
    async with open_toolbox(await off_loop(server.built) if server else None, context.settings) as toolbox:
        arguments = trial.arguments(context) if callable(trial.arguments) else trial.arguments
        result = await toolbox.call(trial.tool, arguments, RESULTS[trial.tool])
    # A tool carries on without a source that fails, and says so. One that VOUCH_OFFLINE forbids has not failed.
    gaps = result.gaps if isinstance(result, Researched) else ()
    failures = [gap for gap in gaps if "VOUCH_OFFLINE" not in gap and not gap.startswith("No entry rules")]
    if failures:
        raise trouble(" ".join(failures))
    if (found := trial.found(result, context)) is None:
        raise UnexpectedReply("It lacks what this call always finds.")
    return f"{found}."


async def _landmark(context: ToolContext) -> str:
    if spots := await look_up(context.client(PHOTON), "Colosseum", None):
        return f"{words.count(len(spots), 'place')}."
    raise UnexpectedReply("It did not find the Colosseum.")


async def _fall_back(context: ToolContext) -> str:
    assert context.metasearch
    if hits := [hit for hit in await context.metasearch("text", "things to do in Salzburg") if hit.url]:
        return f"{words.count(len(hits), 'result')}."
    raise UnexpectedReply("Nothing for a search that always has results.")
