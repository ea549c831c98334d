from fastapi import APIRouter

from backend.engine import Engine


def watch_routes(engine: Engine, demo: bool) -> APIRouter:
    return APIRouter()
