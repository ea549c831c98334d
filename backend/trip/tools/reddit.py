"""Travellers' threads: from Reddit's API with an app's credentials, and otherwise as web-search snippets."""

from datetime import timedelta
from typing import Any

from backend.core import span_names, tracing
from backend.domain.address import web_link
from backend.sources.source import Service, Wire, shaped
from backend.trip.guides.text import shortened
from backend.trip.itinerary.research import Credit, Excerpt, Threads
from backend.trip.tools.arguments import Words
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed, data_of
from backend.trip.tools.web_search import search

REDDIT = Service("reddit", "https://oauth.reddit.com", key_setting="REDDIT_CLIENT_ID")
REDDIT_SITE = Service("reddit_auth", "https://www.reddit.com", key_setting="REDDIT_CLIENT_SECRET")
SUBREDDITS = "travel+solotravel+backpacking+shoestring+TravelNoPics+femaletravels"
MOST_THREADS = 5
API_SECONDS = 5


class Token(Wire):
    access_token: str
    expires_in: int


class Post(Wire):
    title: str
    selftext: str = ""
    permalink: str
    over_18: bool = False


class Child(Wire):
    data: Post


class Children(Wire):
    children: list[Child]


class Listing(Wire):
    data: Children


async def search_reddit(context: ToolContext, query: Words) -> Threads:
    """What travellers say on Reddit's travel forums: tips, warnings and opinions, none of them checked."""
    gaps = Gaps()
    if REDDIT.key(context.settings) or REDDIT_SITE.key(context.settings):
        threads = await gaps.attempt("Reddit", _by_api(context, query), API_SECONDS)
        if threads is not None:
            return Threads(threads=threads, credits=(Credit(name="Reddit", url=REDDIT_SITE.address),))
    tracing.note({span_names.TOOL_FALLBACK: True})
    try:
        found = await search(context, query, site="reddit.com")
    except ToolFailed as failure:
        raise ToolFailed(" ".join([*gaps, str(failure)])) from None
    return Threads(threads=found.hits, are_snippets=True, credits=found.credits, gaps=(*gaps, *found.gaps))


async def _by_api(context: ToolContext, query: str) -> tuple[Excerpt, ...]:
    client = f"{context.address(REDDIT_SITE)} {context.client(REDDIT).key}"
    params: dict[str, Any] = {"q": query, "restrict_sr": 1, "sort": "relevance", "limit": 15, "raw_json": 1}
    headers = {"Authorization": f"Bearer {await _token(context, client)}"}
    reply = await context.send(REDDIT, "GET", f"/r/{SUBREDDITS}/search", params=params, headers=headers)
    if reply.status == 401:
        context.shared.tokens.pop(client, None)
    posts = (child.data for child in shaped(Listing, await data_of(reply)).data.children)
    return tuple(
        Excerpt(title=shortened(post.title, 150), url=url, text=shortened(post.selftext, 500))
        for post in posts
        if not post.over_18
        and post.permalink.startswith("/")
        and post.selftext not in ("[removed]", "[deleted]")
        and (url := web_link(context.address(REDDIT_SITE) + post.permalink.partition("?")[0]))
    )[:MOST_THREADS]


async def _token(context: ToolContext, client: str) -> str:
    if (known := context.shared.tokens.get(client)) and known[1] > context.clock.now():
        return known[0]
    auth = context.client(REDDIT).key, context.client(REDDIT_SITE).key
    grant = {"grant_type": "client_credentials"}
    reply = await context.send(REDDIT_SITE, "POST", "/api/v1/access_token", auth=auth, data=grant)
    token = shaped(Token, await data_of(reply))
    lapses = context.clock.now() + timedelta(seconds=min(token.expires_in, 86400) - 60)
    context.shared.tokens[client] = token.access_token, lapses
    return token.access_token
