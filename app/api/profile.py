"""Routes that read and replace the operator's profile."""

from fastapi import APIRouter

from backend.domain.profile import Profile
from backend.engine.engine import Engine
from backend.features.profile import keep_profile
from backend.memory.profiles import load_profile
from backend.runs.commands import OPERATOR


def profile_routes(engine: Engine) -> APIRouter:
    router = APIRouter(prefix="/api/profile")

    @router.get("")
    async def read() -> Profile:
        return await load_profile(engine.store, OPERATOR)

    @router.put("")
    async def replace(profile: Profile) -> Profile:
        await keep_profile(engine, OPERATOR, profile)
        return await read()

    return router
