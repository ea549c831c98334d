"""One process on one port: the routes, with the page mounted beneath them."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import typer
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.telemetry import TelemetryConfig

from app.guard import Guard, refusal
from app.page.desk import Desk
from app.page.main import page_app
from app.problems import explained
from app.routes import routes
from backend import __version__
from backend.ask import Forbidden, NotFound, Refused, TooBusy
from backend.engine import Engine
from backend.memory.store import StoreError
from backend.settings import SettingsError, is_loopback
from backend.tools.server import mcp_routes
from backend.watches import keep_watch

RETRY_AFTER_SECONDS = 5
# A trace begins at its run. FastAPI would add one for each file and poll of the page.
NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False}


def serve_forever(host: str, port: int, demo: bool) -> None:
    engine = Engine()
    api = build_app(engine, host, port, demo)
    listener = listen(host, port)
    shown = f"[{host}]" if ":" in host else host
    typer.echo(
        f"Vouch{' (demo market)' if demo else ''} is at http://{shown}:{port}  Ctrl-C stops it.", err=True
    )
    uvicorn.Server(uvicorn.Config(api, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


def build_app(engine: Engine, host: str, port: int, demo: bool) -> FastAPI:
    secret = engine.environment.settings().vouch_api_token
    token = secret.get_secret_value() if secret else None
    if not is_loopback(host) and token is None:
        raise SettingsError(
            f"Set VOUCH_API_TOKEN before listening on {host}: anyone who can reach it could spend your keys."
        )
    desk = Desk(engine, demo, token)
    page = page_app(desk, host, port)
    page_lifespan = page.lifespan()
    tools = engine.tool_server(demo)

    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        async with engine, tools.session_manager.run(), page_lifespan(api):
            await engine.warm()
            desk.loop = asyncio.get_running_loop()
            engine.in_passing(keep_watch(engine))
            gc.freeze()  # a full collection would otherwise stop every search to walk all that was imported
            yield

    api = FastAPI(
        title="Vouch",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        telemetry=NO_TELEMETRY,
    )
    api.add_middleware(Guard, token=token, loopback=is_loopback(host))
    for kind in (RequestValidationError, Refused, SettingsError, StoreError):
        api.add_exception_handler(kind, _explain)
    api.include_router(routes(engine, demo))
    api.router.routes.extend(mcp_routes(tools))
    api.mount("/", page)
    return api


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            return refusal(422, explained(error.errors()))
        case Forbidden():
            return refusal(403, str(error))
        case NotFound():
            return refusal(404, str(error))
        case TooBusy():
            return refusal(429, str(error), {"Retry-After": str(RETRY_AFTER_SECONDS)})
        case Refused():
            return refusal(422, str(error))
    return refusal(503, str(error))


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with `--port`."
        ) from None
