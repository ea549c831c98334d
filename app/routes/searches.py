"""Routes that start a search, and that read, cancel or revise any run."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.routes.bodies import as_json, permitted, placed
from app.routes.sse import event, streamed
from backend.ask import Ask, Revision
from backend.bus import Message
from backend.engine import Engine
from backend.market.result import Result
from backend.market.trip.plan import Plan
from backend.run import Run


def search_routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(ask: Ask) -> Run:
        permitted(ask.fault, engine.environment.settings(), demo)
        return await engine.search(placed(ask, demo))

    @router.post("/api/search", response_model=Result)
    async def search(ask: Ask) -> Response:
        return as_json(await (await start(ask)).finished())

    @router.post("/api/search/stream")
    async def search_stream(ask: Ask) -> StreamingResponse:
        return streamed(_search_events(await start(ask)))

    @router.get("/api/runs/{run_id}", response_model=Result | Plan)
    async def find(run_id: str) -> Response:
        return as_json((await engine.find(run_id)).result)

    @router.get("/api/runs/{run_id}/messages")
    async def messages(run_id: str) -> list[Message]:
        return list((await engine.find(run_id)).messages)

    @router.post("/api/runs/{run_id}/cancel", response_model=Result | Plan)
    async def cancel(run_id: str) -> Response:
        return as_json(await engine.cancel(run_id))

    @router.post("/api/runs/{run_id}/revise", response_model=Result)
    async def revise(run_id: str, revision: Revision) -> Response:
        return as_json(await (await engine.revise(run_id, revision)).finished())

    return router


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
