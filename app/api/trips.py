"""The trip planner's routes."""

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.api.bodies import accepted, as_json
from app.api.sse import events_of
from backend.engine.engine import Engine
from backend.runs.commands import BriefCommand, TripMessage
from backend.runs.lifecycle import RunHandle
from backend.trip.itinerary.plan import Brief, Plan


def trip_routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(command: TripMessage) -> RunHandle[Plan]:
        return await engine.handle(accepted(command, engine.environment.settings(), demo))

    @router.post("/chat", response_model=Plan)
    async def chat(command: TripMessage) -> Response:
        return as_json(await (await start(command)).finished())

    @router.post("/chat/stream")
    async def chat_stream(command: TripMessage) -> StreamingResponse:
        return events_of(await start(command))

    @router.post("/plan", response_model=Brief)
    async def plan(command: BriefCommand) -> Response:
        return as_json(await engine.brief(accepted(command, engine.environment.settings(), demo)))

    return router
