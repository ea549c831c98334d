"""Routes that start a search or a trip, and that read, cancel or revise any run."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.api.bodies import ResultOrPlan, accepted, as_json
from app.api.sse import events_of
from backend.core.bus import Message
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.runs.commands import BriefCommand, Revision, SearchCommand, TripMessage
from backend.runs.lifecycle import RunHandle
from backend.trip.itinerary.plan import Brief, Plan


def run_routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(command: SearchCommand | TripMessage) -> RunHandle[Any]:
        return await engine.handle(accepted(command, engine.settings, demo))

    @router.post("/api/search", response_model=Result)
    async def search(command: SearchCommand) -> Response:
        return as_json(await (await start(command)).finished())

    @router.post("/api/search/stream")
    async def search_stream(command: SearchCommand) -> StreamingResponse:
        return events_of(await start(command))

    @router.get("/api/runs/{run_id}", response_model=ResultOrPlan)
    async def find(run_id: str) -> Response:
        return as_json((await engine.find(run_id)).result)

    @router.get("/api/runs/{run_id}/messages")
    async def messages(run_id: str) -> list[Message]:
        return list((await engine.find(run_id)).messages)

    @router.get("/api/runs/{run_id}/stream")
    async def stream(run_id: str) -> StreamingResponse:
        return events_of(await engine.follow(run_id))

    @router.post("/api/runs/{run_id}/cancel", response_model=ResultOrPlan)
    async def cancel(run_id: str) -> Response:
        return as_json(await engine.cancel(run_id))

    @router.post("/api/runs/{run_id}/revise", response_model=Result)
    async def revise(run_id: str, revision: Revision) -> Response:
        return as_json(await (await engine.revise(run_id, revision)).finished())

    @router.post("/chat", response_model=Plan)
    async def chat(command: TripMessage) -> Response:
        return as_json(await (await start(command)).finished())

    @router.post("/chat/stream")
    async def chat_stream(command: TripMessage) -> StreamingResponse:
        return events_of(await start(command))

    @router.post("/plan", response_model=Brief)
    async def plan(command: BriefCommand) -> Response:
        return as_json(await engine.brief(accepted(command, engine.settings, demo)))

    return router
