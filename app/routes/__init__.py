"""The HTTP routes. Whoever holds the token acts as the operator."""

from fastapi import APIRouter

from app.routes.history import history_routes
from app.routes.searches import search_routes
from app.routes.trips import trip_routes
from app.routes.watches import watch_routes
from backend.ask import NotFound
from backend.engine import Engine

ANY_METHOD = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def routes(engine: Engine, demo: bool) -> APIRouter:
    router = APIRouter()

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    router.include_router(search_routes(engine, demo))
    router.include_router(trip_routes(engine, demo))
    router.include_router(history_routes(engine))
    router.include_router(watch_routes(engine, demo))

    async def unknown() -> None:
        raise NotFound("There is no such route, or not with that method.")

    # Left alone, these would fall through to the page, which answers anything with 200.
    for path in ("/api/{rest:path}", "/chat{rest:path}", "/plan{rest:path}"):
        router.add_api_route(path, unknown, methods=ANY_METHOD, include_in_schema=False)
    return router
