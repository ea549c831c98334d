"""The `/mcp` route of the main port. The MCP library takes a second to load, so its first caller starts it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from backend.core.threads import off_loop
from backend.engine.engine import Engine
from backend.features.assistants import assistants_server


class LazyTools:
    def __init__(self, engine: Engine, demo: bool) -> None:
        self._engine, self._demo = engine, demo
        self._wanted = asyncio.Event()
        self._app: asyncio.Future[ASGIApp]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._wanted.set()
        await (await asyncio.shield(self._app))(scope, receive, send)

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        self._app = asyncio.Future()
        serving = asyncio.create_task(self._serve())
        try:
            yield
        finally:
            serving.cancel()
            await asyncio.wait([serving])

    async def _serve(self) -> None:
        """Runs the MCP session manager. The library requires one task to both open and close it."""
        await self._wanted.wait()
        try:
            server = await off_loop(lambda: assistants_server(self._engine, self._demo))
            from backend.trip.tools.server import mcp_routes

            app = Router(mcp_routes(server))
        except Exception as error:  # otherwise its callers would wait for ever
            self._app.set_exception(error)
            return
        async with server.session_manager.run():
            self._app.set_result(app)
            await asyncio.Event().wait()
