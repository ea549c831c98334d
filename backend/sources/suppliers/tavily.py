"""Tavily's web search, with a key or in its keyless mode."""

from collections.abc import Sequence
from contextlib import suppress

from backend.core.failure import SourceFailure, brief, refusal
from backend.core.http import Reply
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
    access = {"Authorization": f"Bearer {client.key}"} if client.key else {"X-Tavily-Access-Mode": "keyless"}
    body = {
        "query": words[:LONGEST_QUERY],
        "search_depth": "basic",
        "max_results": 5,
        "include_domains": domains,
    }
    reply = await client.send("POST", json=body, headers=access)
    if reply.status != 200:
        raise _failure(reply)
    return shaped(Results, reply.json()).results


def _failure(reply: Reply) -> SourceFailure:
    said = Complaint()
    with suppress(SourceFailure, AttributeError):
        body = reply.json()
        said = shaped(Complaint, body.get("detail") or body.get("error"))  # the second is the keyless form
    if said.retry_after_seconds or reply.status in PLAN_LIMITS:
        detail = f"Tavily's allowance is spent: {brief(said.message or said.error)}"
        return SourceFailure(Outcome.RATE_LIMITED, detail, said.retry_after_seconds or PLAN_REST_SECONDS)
    return refusal(reply.status, reply.headers, said.message or said.error)
