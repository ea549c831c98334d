"""The trip planner's routes."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.routes.bodies import as_json, permitted, placed
from app.routes.sse import event, streamed
from backend.ask import BriefAsk, Say
from backend.bus import Message
from backend.engine import Engine
from backend.market.trip.plan import Brief, Plan
from backend.trip_run import TripRun


def trip_routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(say: Say) -> TripRun:
        permitted(say.fault, engine.environment.settings(), demo)
        return await engine.chat(placed(say, demo))

    @router.post("/chat", response_model=Plan)
    async def chat(say: Say) -> Response:
        return as_json(await (await start(say)).finished())

    @router.post("/chat/stream")
    async def chat_stream(say: Say) -> StreamingResponse:
        return streamed(_chat_events(await start(say)))

    @router.post("/plan", response_model=Brief)
    async def plan(ask: BriefAsk) -> Response:
        permitted(ask.fault, engine.environment.settings(), demo)
        return as_json(await engine.brief(placed(ask, demo)))

    return router


async def _chat_events(run: TripRun) -> AsyncIterator[str]:
    yield event("session", session_id=run.session_id, run_id=run.id)
    async for news in run.bus.follow():
        if isinstance(news, Message) and news.kind == "thinking":
            yield event("thinking", label=news.text)
        elif (
            isinstance(news, Message)
            and news.kind in ("tool_start", "tool_end")
            and isinstance(news.payload, dict)
        ):
            yield event(news.kind, tool=news.payload["tool"], label=news.text)
    if run.error:
        yield event("error", message=run.error)
    yield event("response", text=run.result.response, plan=run.result)
    yield event("done")
