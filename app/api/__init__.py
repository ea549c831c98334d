"""The HTTP routes. Whoever holds the token acts as the operator."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException
from starlette.types import Lifespan

from app.api.guard import refusal
from app.api.history import history_routes
from app.api.profile import profile_routes
from app.api.runs import run_routes
from app.api.sharing import sharing_routes
from app.api.watches import watch_routes
from app.problems import in_words
from backend import __version__
from backend.core.settings import SettingsError
from backend.engine.engine import Engine
from backend.features.watches import AlreadyWatched
from backend.memory.store import StoreError
from backend.runs.commands import Forbidden, NotFound, Refused, TooBusy

ANY_METHOD = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]
RETRY_AFTER_SECONDS = 5
# A trace begins at its run. FastAPI would add one for each file and poll of the page.
NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False}


def rest_api(engine: Engine, demo: bool, lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    api = FastAPI(
        title="Vouch",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        telemetry=NO_TELEMETRY,
    )
    for kind in (RequestValidationError, HTTPException, Refused, SettingsError, StoreError, Exception):
        api.add_exception_handler(kind, _explain)

    @api.head("/health", include_in_schema=False)
    @api.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    api.include_router(run_routes(engine, demo))
    api.include_router(history_routes(engine))
    api.include_router(watch_routes(engine, demo))
    api.include_router(sharing_routes(engine))
    api.include_router(profile_routes(engine))

    async def unknown() -> None:
        raise NotFound("There is no such route, or not with that method.")

    # Left alone, these would fall through to the page, which answers anything with 200.
    for path in ("/api", "/api/{rest:path}", "/chat{rest:path}", "/plan{rest:path}", "/health"):
        api.add_api_route(path, unknown, methods=ANY_METHOD, include_in_schema=False)
    return api


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            return refusal(422, in_words(error.errors()))
        case HTTPException(status_code=400):  # FastAPI's word for a body that it could not parse at all
            cause = "is not UTF-8" if isinstance(error.__cause__, UnicodeError) else "cannot be read as JSON"
            return refusal(422, f"The body {cause}.")
        case HTTPException():
            return refusal(error.status_code, error.detail, dict(error.headers or {}))
        case Forbidden():
            return refusal(403, str(error))
        case NotFound():
            return refusal(404, str(error))
        case AlreadyWatched():
            return JSONResponse({"error": str(error), "same_as": error.first.id}, 409)
        case TooBusy():
            return refusal(429, str(error), {"Retry-After": str(RETRY_AFTER_SECONDS)})
        case Refused():
            return refusal(422, str(error))
        case SettingsError() | StoreError():
            return refusal(503, str(error))
    return refusal(500, f"Vouch itself failed ({type(error).__name__}). Its log says more.")
