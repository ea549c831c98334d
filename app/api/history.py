"""Routes that list, repeat, delete and export past runs."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.api.bodies import ResultOrPlan, as_json
from backend.engine.engine import Engine
from backend.features.export import Format, export_run
from backend.features.history import PAGE_SIZE, Page, delete_run, past_runs, repeat_run
from backend.runs.commands import OPERATOR, SessionId


def history_routes(engine: Engine) -> APIRouter:
    router = APIRouter()

    @router.get("/api/runs", response_model=Page)
    async def runs(
        limit: Annotated[int, Query(ge=1, le=100)] = PAGE_SIZE,
        cursor: Annotated[str | None, Query(max_length=200)] = None,
        text: Annotated[str, Query(max_length=200)] = "",
        session_id: SessionId | None = None,
    ) -> Response:
        page = past_runs(engine, OPERATOR, limit=limit, cursor=cursor, text=text, session_id=session_id)
        return as_json(await page)

    @router.delete("/api/runs/{run_id}")
    async def delete(run_id: str, session: bool = False) -> dict[str, list[str]]:
        return {"deleted": await delete_run(engine, OPERATOR, run_id, whole_session=session)}

    @router.post("/api/runs/{run_id}/repeat", response_model=ResultOrPlan)
    async def repeat(run_id: str) -> Response:
        return as_json(await (await repeat_run(engine, OPERATOR, run_id)).finished())

    @router.get("/api/runs/{run_id}/export", response_class=Response)
    async def export(run_id: str, kind: Annotated[Format, Query(alias="format")]) -> Response:
        file = await export_run(engine.store, OPERATOR, run_id, kind, engine.clock.now())
        disposition = f'attachment; filename="{file.name}"'
        headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
        return Response(file.data, media_type=file.media_type, headers=headers)

    return router
