"""`vouch mcp`: the tools alone, over standard input and output or over HTTP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette

from app.api.guard import Guard
from app.listening import serve_on
from backend.core.settings import revealed
from backend.engine.engine import Engine
from backend.features.assistants import assistants_server
from backend.trip.tools.server import mcp_routes

HOST = "127.0.0.1"


def run_mcp(port: int | None, demo: bool) -> None:
    engine = Engine(is_server=True)
    if port := port or engine.settings.mcp_port:
        _over_http(engine, port, demo)
    else:
        asyncio.run(_over_stdio(engine, demo))


async def _over_stdio(engine: Engine, demo: bool) -> None:
    async with engine:
        await assistants_server(engine, demo).run_stdio_async()


def _over_http(engine: Engine, port: int, demo: bool) -> None:
    server, secret = assistants_server(engine, demo), engine.settings.vouch_api_token

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with engine, server.session_manager.run():
            await engine.warm()
            yield

    app = Guard(Starlette(routes=mcp_routes(server), lifespan=lifespan), revealed(secret), loopback=True)
    serve_on(app, HOST, port, "Vouch's tool server (demo market)" if demo else "Vouch's tool server", "/mcp")
