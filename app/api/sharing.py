"""Routes that make and withdraw links, and the page that a link opens, which needs no token or sign-in."""

from html import escape

from fastapi import APIRouter, Request, Response

from backend.engine.engine import Engine
from backend.features.export.html import POLICY, framed
from backend.features.sharing import PATH, Share, Shares, shared_page
from backend.memory.store import StoreError
from backend.runs.commands import OPERATOR, NotFound

HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # or a withdrawn link would live on in a cache
    "Referrer-Policy": "no-referrer",  # or each shop that it links to would learn the link
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def sharing_routes(engine: Engine) -> APIRouter:
    router = APIRouter()

    def shares(request: Request) -> Shares:
        return Shares(engine.store, [OPERATOR], engine.settings.vouch_public_url or str(request.base_url))

    @router.post("/api/runs/{run_id}/share", status_code=201)
    async def share(run_id: str, request: Request) -> Share:
        return await shares(request).add(run_id, engine.clock.now())

    @router.delete("/api/runs/{run_id}/share")
    async def withdraw(run_id: str, request: Request) -> dict[str, list[str]]:
        return {"withdrawn": await shares(request).withdraw(run_id)}

    @router.get("/api/shares")
    async def every(request: Request) -> dict[str, list[Share]]:
        return {"shares": await shares(request).all()}

    @router.get(PATH + "/{token:path}", response_class=Response)
    async def read(token: str) -> Response:
        try:
            page = await shared_page(engine.store, token)
        except NotFound as gone:
            return _sorry(404, str(gone))
        except StoreError:  # its words are for the operator
            return _sorry(503, "This page cannot be read just now. Try again later.")
        return Response(page.data, headers=HEADERS, media_type=page.media_type)

    return router


def _sorry(status: int, message: str) -> Response:
    body = framed("Nothing to show", f"<h1>Nothing to show</h1>\n<p>{escape(message)}</p>\n")
    return Response(body, status, HEADERS, "text/html")
