"""What every SerpApi engine shares: the call, and the errors that it can answer with."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure, brief, changed, refusal, unreadable
from backend.core.threads import import_off_loop
from backend.domain.listing import Outcome
from backend.sources.source import Query, Service, ServiceClient, Wire

SERPAPI = Service("serpapi", "https://serpapi.com/search.json", key_setting="SERPAPI_KEY", metered=True)
QUOTA_REST_SECONDS = 6 * 3600


class Echo(Wire):
    currency: str | None = None
    check_in_date: str | None = None
    check_out_date: str | None = None


class Page(Wire):
    search_metadata: dict[str, Any] = Field(default_factory=dict)
    search_parameters: Echo = Field(default_factory=Echo)


async def ask(
    client: ServiceClient,
    query: Query[Any],
    engine: str,
    params: Mapping[str, object],
    holds: Sequence[str] = (),
) -> Mapping[str, Any]:
    """The engine's reply. Unless that says that Google had nothing, it must have one of the fields in `holds`."""
    country = "uk" if query.request.country == "GB" else query.request.country.lower()
    # SerpApi caches an empty reply for an hour too, so a second try has to go past its cache.
    common = {
        "engine": engine,
        "hl": "en",
        "gl": country,
        "no_cache": (query.fresh or query.reworded) or None,
    }
    sent = {name: value for name, value in {**common, **params}.items() if value is not None}
    await import_off_loop("backend.sources.suppliers.serpapi_client")
    from backend.sources.suppliers.serpapi_client import search

    reply = await search(client, sent)
    if reply.status != 200:
        said = ""
        with suppress(SourceFailure, KeyError, TypeError):
            said = str(reply.json()["error"])
        if "run out of searches" in said:
            raise SourceFailure(
                Outcome.RATE_LIMITED, "This month's SerpApi searches are spent.", QUOTA_REST_SECONDS
            )
        raise refusal(reply.status, reply.headers, said)
    body = reply.json()
    if not isinstance(body, dict) or not body:
        raise unreadable("it is not a search result")
    if (error := body.get("error")) and "returned any results" not in str(error):
        raise SourceFailure(Outcome.ERROR, f"SerpApi said: {brief(str(error))}")
    if holds and not error and body.keys().isdisjoint(holds):
        raise changed(f"{holds[0]} is missing")
    return body
