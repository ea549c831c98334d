from fastapi import APIRouter

from backend.engine import Engine


def history_routes(engine: Engine) -> APIRouter:
    return APIRouter()
