"""The HTTP routes."""

import json
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from backend.ask import Ask, NotFound, Revision
from backend.bus import Message
from backend.engine import Engine
from backend.market.result import Result
from backend.run import Run

STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


def routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(ask: Ask) -> Run:
        return await engine.search(ask if "demo" in ask.model_fields_set else ask.but(demo=demo))

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @router.post("/api/search", response_model=Result)
    async def search(ask: Ask) -> Response:
        return _json(await (await start(ask)).finished())

    @router.post("/api/search/stream")
    async def stream(ask: Ask) -> StreamingResponse:
        return StreamingResponse(
            _events(await start(ask)), media_type="text/event-stream", headers=STREAM_HEADERS
        )

    @router.get("/api/runs/{run_id}", response_model=Result)
    async def find(run_id: str) -> Response:
        return _json((await engine.find(run_id)).result)

    @router.get("/api/runs/{run_id}/messages")
    async def messages(run_id: str) -> list[Message]:
        return list((await engine.find(run_id)).messages)

    @router.post("/api/runs/{run_id}/cancel", response_model=Result)
    async def cancel(run_id: str) -> Response:
        return _json(await engine.cancel(run_id))

    @router.post("/api/runs/{run_id}/revise", response_model=Result)
    async def revise(run_id: str, revision: Revision) -> Response:
        return _json(await (await engine.revise(run_id, revision)).finished())

    # Left alone, these would fall through to the page, which answers anything with 200.
    @router.api_route(
        "/api/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"], include_in_schema=False
    )
    async def unknown(path: str) -> None:
        raise NotFound("There is no such route, or not with that method.")

    return router


def _json(result: Result) -> Response:
    return Response(result.model_dump_json(), media_type="application/json")


async def _events(run: Run) -> AsyncIterator[str]:
    yield _event("run", f'"run_id": "{run.id}"')
    async for event in run.bus.follow():
        if isinstance(event, Message):
            yield _event("message", event.model_dump_json()[1:-1])
        else:
            yield _event("verdict", f'"result": {event.model_dump_json()}')
    if run.error:
        yield _event("error", f'"message": {json.dumps(run.error)}')
    yield _event("result", f'"result": {run.result.model_dump_json()}')
    yield _event("done")


def _event(kind: str, members: str = "") -> str:
    # JSON allows these three inside a string, but some clients split lines on them.
    for separator in "\x85\u2028\u2029":
        members = members.replace(separator, json.dumps(separator)[1:-1])
    return f'data: {{"type": "{kind}"{", " if members else ""}{members}}}\n\n'
