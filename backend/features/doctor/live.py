"""The live checks. They make real calls, bypass every cache, and leave nothing in the store."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import TypeVar

from pydantic import BaseModel

from backend.core.access import SignIn, sign_in
from backend.core.bus import Bus
from backend.core.failure import SourceFailure
from backend.core.http import Web
from backend.core.settings import Settings, SettingsError
from backend.core.threads import off_loop
from backend.domain import words
from backend.engine.engine import Engine
from backend.features.doctor.models import model_probes
from backend.features.doctor.probe import (
    Finding,
    Probe,
    Unanswered,
    UnexpectedReply,
    Verdict,
    trouble,
    without_secrets,
)
from backend.features.doctor.sources import source_probes
from backend.features.doctor.tools import tool_probes
from backend.llm import Models
from backend.memory.memos import Memos
from backend.sources import slack
from backend.sources.context import SourceContext
from backend.sources.source import Wire, shaped
from backend.trip.tools.context import SharedToolState, ToolContext, ToolFailed, data_of

DEADLINE_SECONDS = 30
M = TypeVar("M", bound=BaseModel)
log = logging.getLogger(__name__)


class _NoMemos(Memos):
    async def recall(self, shape: type[M], about: object) -> M | None:
        return None

    async def keep(self, value: BaseModel, about: object, lifetime: timedelta) -> None:
        pass


class _Endpoints(Wire):
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str


def probes(engine: Engine, web: Web | None = None, settings: Settings | None = None) -> list[Probe]:
    """One for each source, tool, model and service that is set up. None has been asked yet.

    With `settings`, they try those in place of the ones in force.
    """
    usual, memos = engine.tool_context(demo=False), _NoMemos(engine.store, engine.clock, "")
    tool_context = replace(usual, memos=memos, shared=SharedToolState(), web=web or usual.web)
    tool_context = replace(tool_context, settings=settings or usual.settings)
    settings, bus = tool_context.settings, Bus(engine.clock, tool_context.settings.redact)
    context = SourceContext(
        settings=settings,
        clock=tool_context.clock,
        web=tool_context.web,
        fetcher=tool_context.fetcher,
        browsers=engine.browsers,
        bus=bus,
        models=Models(engine.router.under(settings.but(vouch_models=False)), bus),
    )
    models = model_probes(settings, engine.clock, DEADLINE_SECONDS - 1)
    return [*source_probes(context), *tool_probes(tool_context), *models, *_service_probes(tool_context)]


def paid_calls(chosen: Sequence[Probe]) -> str:
    """What these will spend, such as "3 paid calls (2 to serpapi and 1 to Groq)"."""
    counts = Counter(probe.paid for probe in chosen if probe.paid)
    if not counts:
        return "no paid calls"
    shares = words.listed(f"{count} to {name}" for name, count in counts.items())
    return f"{words.count(counts.total(), 'paid call')} ({shares})"


async def try_all(
    chosen: Sequence[Probe],
    settings: Settings,
    seconds: float = DEADLINE_SECONDS,
    landed: Callable[[Finding], None] = lambda _: None,
) -> list[Finding]:
    """Runs the probes concurrently, under one deadline. The findings are in the order of `chosen`."""

    async def one(probe: Probe) -> Finding:
        started = time.monotonic()
        verdict, detail = await _outcome(probe, seconds)
        detail, took = without_secrets(detail, settings), time.monotonic() - started
        finding = Finding(name=probe.name, verdict=verdict, detail=detail, seconds=took)
        landed(finding)
        return finding

    return list(await asyncio.gather(*map(one, chosen)))


async def _outcome(probe: Probe, seconds: float) -> tuple[Verdict, str]:
    try:
        async with asyncio.timeout(seconds):
            return Verdict.WORKS, await probe.ask()
    except TimeoutError:
        return Verdict.COULD_NOT_ASK, f"No answer within {seconds:g} s."
    except (SourceFailure, ToolFailed) as error:
        return trouble(str(error)).verdict, str(error)
    except (UnexpectedReply, Unanswered) as error:
        return error.verdict, str(error)
    except Exception as error:  # a reply that no adapter foresaw is just what this is looking for
        log.debug("%s failed", probe.name, exc_info=True)
        return Verdict.NO_LONGER_FITS, f"Its reply could not be read ({type(error).__name__})."


def _service_probes(tool_context: ToolContext) -> Iterator[Probe]:
    with suppress(SettingsError):  # the check says what is wrong with it
        if google := sign_in(tool_context.settings):
            yield Probe("Google sign-in", "Sign-in", partial(_discover, google, tool_context))
    if slack.SLACK.obstacle(tool_context.settings) is None:
        yield Probe("Slack", "Slack", partial(off_loop, partial(_read_slack, tool_context.settings)))


async def _discover(google: SignIn, tool_context: ToolContext) -> str:
    shaped(_Endpoints, await data_of(await tool_context.web.send("GET", google.metadata_url)))
    return "It names its endpoints. Only signing in can try the client's id and secret."


def _read_slack(settings: Settings) -> str:
    params = {"exclude_archived": "true", "limit": slack.CHANNELS_A_CALL}
    listed = shaped(slack.ChannelList, slack.call(settings, "conversations.list", params))
    count = words.count(len(listed.channels), "channel")
    if joined := next((channel for channel in listed.channels if channel.is_member), None):
        history = slack.call(settings, "conversations.history", {"channel": joined.id, "limit": 1})
        shaped(slack.History, history)
        return f"{count}, and #{joined.name} can be read."
    if listed.response_metadata.next_cursor:
        return f"{count} on the first page. The app is in none of those, so no message was read."
    if not listed.channels:
        raise UnexpectedReply("No channel, though every workspace has one.")
    raise Unanswered(f"{count}, but the app is in none. Add it to one with /invite.")
