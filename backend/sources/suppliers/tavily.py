"""Tavily's web search, with a key or in its keyless mode."""

import json
from collections.abc import Sequence
from contextlib import suppress

import httpx

from backend.core.failure import SourceFailure, brief, refusal
from backend.core.http import Reply, sdk_headers
from backend.core.threads import import_off_loop
from backend.domain.listing import Outcome
from backend.sources.source import Service, ServiceClient, Wire, shaped

TAVILY = Service(
    "tavily",
    "https://api.tavily.com/search",
    key_setting="TAVILY_API_KEY",
    key_is_optional=True,
    metered=True,
)
LONGEST_QUERY = 399
PLAN_LIMITS = (432, 433)
PLAN_REST_SECONDS = 6 * 3600


class Hit(Wire):
    title: str = ""
    url: str
    content: str = ""


class Results(Wire):
    results: list[Hit]


class Complaint(Wire):
    error: str = ""
    message: str = ""
    retry_after_seconds: float | None = None


async def search_web(client: ServiceClient, words: str, domains: Sequence[str] = ()) -> list[Hit]:
    await import_off_loop("tavily")
    from tavily import AsyncTavilyClient

    # The SDK sends this header itself only when it makes its own HTTP client.
    keyless = {} if client.key else {"X-Tavily-Access-Mode": "keyless"}
    async with httpx.AsyncClient(transport=_Transport(client), headers=keyless) as http:
        found = await AsyncTavilyClient(client.key or "", client=http).search(
            words[:LONGEST_QUERY], search_depth="basic", max_results=5, include_domains=list(domains)
        )
    return shaped(Results, found).results


class _Transport(httpx.AsyncBaseTransport):
    """Sends the SDK's request to the service's address, through the shared client.

    It raises failures itself, since the SDK drops Retry-After and takes a missing `results` for an empty one.
    """

    def __init__(self, client: ServiceClient) -> None:
        self._client = client

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        reply = await self._client.send(
            request.method, json=json.loads(request.content), headers=sdk_headers(request.headers)
        )
        if reply.status != 200:
            raise _failure(reply)
        return httpx.Response(200, text=shaped(Results, reply.json()).model_dump_json())


def _failure(reply: Reply) -> SourceFailure:
    said = Complaint()
    with suppress(SourceFailure, AttributeError):
        body = reply.json()
        said = shaped(Complaint, body.get("detail") or body.get("error"))  # the second is the keyless form
    if said.retry_after_seconds or reply.status in PLAN_LIMITS:
        detail = f"Tavily's allowance is spent: {brief(said.message or said.error)}"
        return SourceFailure(Outcome.RATE_LIMITED, detail, said.retry_after_seconds or PLAN_REST_SECONDS)
    return refusal(reply.status, reply.headers, said.message or said.error)
