"""Server-sent events: one `data:` line each, holding an object whose `type` names it."""

import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from backend.core.bus import Message
from backend.domain.result import Result
from backend.runs.lifecycle import RunHandle
from backend.trip.itinerary.plan import Plan

GATHER_SECONDS = 0.1
"""Messages are sent in batches this far apart, since a socket write costs more than producing a message."""
# JSON allows these inside a string, but some clients split lines on them.
LINE_SEPARATORS = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}


def event(name: str, /, **members: object) -> str:
    data = to_json({"type": name, **members}).decode()
    return f"data: {data if data.isascii() else data.translate(LINE_SEPARATORS)}\n\n"


def events_of(run: RunHandle[Any]) -> StreamingResponse:
    """Streams a run's events from its start, however far it has got."""
    events = _chat_events(run) if isinstance(run.result, Plan) else _search_events(run)
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)


async def _search_events(run: RunHandle[Result]) -> AsyncIterator[str]:
    yield event("run", run_id=run.id)
    async for batch in run.bus.batches(GATHER_SECONDS):
        yield "".join(
            event("message", **news.model_dump())
            if isinstance(news, Message)
            else event("verdict", result=news)
            for news in batch
        )
    failure = event("error", message=run.error) if run.error else ""
    yield failure + event("result", result=run.result) + event("done")


async def _chat_events(run: RunHandle[Plan]) -> AsyncIterator[str]:
    yield event("session", session_id=run.session_id, run_id=run.id)
    async for news in run.bus.follow():
        if not isinstance(news, Message):
            continue
        if news.kind == "thinking":
            yield event("thinking", label=news.text)
        elif news.kind in ("tool_start", "tool_end") and isinstance(news.payload, dict):
            yield event(news.kind, tool=news.payload["tool"], label=news.text)
    if run.error:
        yield event("error", message=run.error)
    yield event("response", text=run.result.response, plan=run.result)
    yield event("done")
