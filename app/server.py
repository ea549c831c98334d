"""One process on one port: the routes, with the page mounted beneath them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.routing import Route

from app.api import rest_api
from app.api.guard import Guard
from app.api.mcp import LazyTools
from app.listening import serve_on
from app.page.client import EngineClient
from app.page.main import page_app
from backend.core.settings import SettingsError, is_loopback, revealed
from backend.engine.engine import Engine
from backend.features.canary import keep_sending
from backend.features.watches import keep_watch


def serve_forever(host: str, port: int, demo: bool) -> None:
    engine = Engine(is_server=True)
    serve_on(build_app(engine, host, port, demo), host, port, "Vouch (demo market)" if demo else "Vouch")


def build_app(engine: Engine, host: str, port: int, demo: bool) -> FastAPI:
    settings = engine.settings
    token = revealed(settings.vouch_api_token)
    if not is_loopback(host) and token is None:
        raise SettingsError(
            f"Set VOUCH_API_TOKEN before listening on {host}: anyone who can reach it could spend your keys."
        )
    client = EngineClient(engine, demo, token)
    page = page_app(client, host, port)
    page_lifespan = page.lifespan()
    tools = LazyTools(engine, demo)

    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        async with engine, tools.lifespan(), page_lifespan(api):
            engine.in_background(engine.warm())
            client.loop = asyncio.get_running_loop()
            if not engine.uses_queue:
                engine.in_background(keep_watch(engine))
            engine.in_background(keep_sending(engine))
            yield

    api = rest_api(engine, demo, lifespan)
    api.add_middleware(Guard, token=token, loopback=is_loopback(host), public_url=settings.vouch_public_url)
    api.router.routes.append(Route("/mcp", tools))
    api.mount("/", page)
    return api
