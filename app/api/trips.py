"""The trip planner's routes."""

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.api.bodies import as_json, permitted, placed
from app.api.sse import events_of
from backend.engine.engine import Engine
from backend.runs.commands import BriefAsk, Say
from backend.runs.lifecycle import RunHandle
from backend.trip.itinerary.plan import Brief, Plan


def trip_routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    async def start(say: Say) -> RunHandle[Plan]:
        permitted(say.fault, engine.environment.settings(), demo)
        return await engine.chat(placed(say, demo))

    @router.post("/chat", response_model=Plan)
    async def chat(say: Say) -> Response:
        return as_json(await (await start(say)).finished())

    @router.post("/chat/stream")
    async def chat_stream(say: Say) -> StreamingResponse:
        return events_of(await start(say))

    @router.post("/plan", response_model=Brief)
    async def plan(ask: BriefAsk) -> Response:
        permitted(ask.fault, engine.environment.settings(), demo)
        return as_json(await engine.brief(placed(ask, demo)))

    return router
