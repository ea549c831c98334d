"""The HTTP routes."""

from collections.abc import AsyncIterator
from typing import TypeVar

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from app.sse import event, streamed
from backend.ask import Ask, BriefAsk, NotFound, Revision, Say
from backend.bus import Message
from backend.engine import Engine
from backend.market.result import Result
from backend.market.trip.plan import Brief, Plan
from backend.run import Run
from backend.trip_run import TripRun

Asked = TypeVar("Asked", Ask, Say, BriefAsk)
ANY_METHOD = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    def placed(asked: Asked) -> Asked:
        """A demo server's callers get the demo, unless they say otherwise."""
        return asked if "demo" in asked.model_fields_set else asked.but(demo=demo)

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @router.post("/api/search", response_model=Result)
    async def search(ask: Ask) -> Response:
        return _json(await (await engine.search(placed(ask))).finished())

    @router.post("/api/search/stream")
    async def search_stream(ask: Ask) -> StreamingResponse:
        return streamed(_search_events(await engine.search(placed(ask))))

    @router.get("/api/runs/{run_id}", response_model=Result | Plan)
    async def find(run_id: str) -> Response:
        return _json((await engine.find(run_id)).result)

    @router.get("/api/runs/{run_id}/messages")
    async def messages(run_id: str) -> list[Message]:
        return list((await engine.find(run_id)).messages)

    @router.post("/api/runs/{run_id}/cancel", response_model=Result | Plan)
    async def cancel(run_id: str) -> Response:
        return _json(await engine.cancel(run_id))

    @router.post("/api/runs/{run_id}/revise", response_model=Result)
    async def revise(run_id: str, revision: Revision) -> Response:
        return _json(await (await engine.revise(run_id, revision)).finished())

    @router.post("/chat", response_model=Plan)
    async def chat(say: Say) -> Response:
        return _json(await (await engine.chat(placed(say))).finished())

    @router.post("/chat/stream")
    async def chat_stream(say: Say) -> StreamingResponse:
        return streamed(_chat_events(await engine.chat(placed(say))))

    @router.post("/plan", response_model=Brief)
    async def plan(ask: BriefAsk) -> Response:
        return _json(await engine.brief(placed(ask)))

    async def unknown() -> None:
        raise NotFound("There is no such route, or not with that method.")

    # Left alone, these would fall through to the page, which answers anything with 200.
    for path in ("/api/{rest:path}", "/chat{rest:path}", "/plan{rest:path}"):
        router.add_api_route(path, unknown, methods=ANY_METHOD, include_in_schema=False)
    return router


def _json(value: BaseModel) -> Response:
    return Response(value.model_dump_json(), media_type="application/json")


async def _search_events(run: Run) -> AsyncIterator[str]:
    yield event("run", run_id=run.id)
    async for news in run.bus.follow():
        yield (
            event("message", **news.model_dump())
            if isinstance(news, Message)
            else event("verdict", result=news)
        )
    if run.error:
        yield event("error", message=run.error)
    yield event("result", result=run.result)
    yield event("done")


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
