"""Routes that make, list, change, check and remove watches."""

from fastapi import APIRouter

from app.api.bodies import with_demo_default
from backend.engine.engine import Engine
from backend.features.watches import Checked, Watch, WatchChange, WatchCommand, Watched, Watches


def watch_routes(engine: Engine, demo: bool) -> APIRouter:
    router, watches = APIRouter(prefix="/api/watches"), Watches(engine)

    @router.post("", status_code=201)
    async def add(command: WatchCommand) -> Watch:
        return await watches.add(with_demo_default(command, demo))

    @router.get("")
    async def every() -> Watched:
        return Watched(watches=tuple(await watches.all()))

    @router.post("/check")
    async def check_all(yes: bool = False) -> Checked:
        return await watches.check(yes=yes)

    @router.get("/{watch_id}")
    async def find(watch_id: str) -> Watch:
        return await watches.find(watch_id)

    @router.post("/{watch_id}/check")
    async def check(watch_id: str, yes: bool = False) -> Checked:
        return await watches.check(watch_id, yes=yes)

    @router.patch("/{watch_id}")
    async def change(watch_id: str, change: WatchChange) -> Watch:
        return await watches.change(watch_id, change)

    @router.post("/{watch_id}/restore")
    async def restore(watch_id: str) -> Watch:
        return await watches.restore(watch_id)

    @router.delete("/{watch_id}")
    async def remove(watch_id: str) -> Watch:
        return await watches.remove(watch_id)

    return router
