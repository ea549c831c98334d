"""Searches the web, by Tavily or else by ddgs, and reads a page."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated
from urllib.parse import urljoin, urlsplit

from pydantic import AfterValidator, Field

from backend.core import span_names, tracing
from backend.core.failure import SourceFailure, refusal
from backend.core.settings import web_address
from backend.core.threads import off_loop
from backend.domain.address import web_link
from backend.domain.listing import Outcome
from backend.pages.prices import Market
from backend.pages.reader import read_page
from backend.sources.suppliers import tavily
from backend.trip.guides.text import shortened
from backend.trip.itinerary.research import Credit, Excerpt, Webpage, WebResults
from backend.trip.tools.arguments import Words
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed
from backend.trip.tools.metasearch import Kind

TAVILY_CREDIT = Credit(name="Tavily", url="https://tavily.com")
DDGS_CREDIT = Credit(name="Web search by ddgs", url="https://github.com/deedy5/ddgs")
MOST_HITS = 5
HIT_LENGTH = 400
PAGE_LENGTH = 4000
WALL_LENGTH = 1500
LARGEST_HTML = 2_000_000
Address = Annotated[str, Field(max_length=2000), AfterValidator(web_address)]

# It logs an empty page as an error, which here is the caller's to report.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


async def search_web(context: ToolContext, query: Words) -> WebResults:
    """Searches the web, and gives a few titles, links and snippets. For what the other tools do not cover."""
    return await search(context, query)


async def search(
    context: ToolContext, query: str, site: str | None = None, kind: Kind = "text"
) -> WebResults:
    gaps = Gaps()
    hits, credit = await gaps.attempt("Tavily", _by_tavily(context, query, site)), TAVILY_CREDIT
    if hits is None and context.metasearch:
        tracing.note({span_names.TOOL_FALLBACK: True})
        words = f"{query} site:{site}" if site and kind == "text" else query
        hits, credit = await gaps.attempt("ddgs", context.metasearch(kind, words)), DDGS_CREDIT
    if hits is None:
        raise gaps.failure()
    tidy = {
        url: Excerpt(title=shortened(hit.title, 150), url=url, text=shortened(hit.text, HIT_LENGTH))
        for hit in hits
        if (url := web_link(hit.url)) and (site is None or f".{urlsplit(url).hostname}".endswith(f".{site}"))
    }
    return WebResults(hits=tuple(tidy.values())[:MOST_HITS], credits=(credit,), gaps=tuple(gaps))


async def _by_tavily(context: ToolContext, query: str, site: str | None) -> Sequence[Excerpt]:
    client = context.client(tavily.TAVILY)

    async def ask() -> WebResults:
        with context.honouring_retry_after(client):
            hits = await tavily.search_web(client, query, [site] if site else [])
        found = (
            Excerpt(title=hit.title, url=absolute(hit.url, client.url), text=hit.content) for hit in hits
        )
        return WebResults(hits=tuple(found))

    # Its allowance is small, and a changed plan asks the same things again.
    about = (client.url, query.casefold(), site)
    return (await context.remembered(WebResults, about, timedelta(hours=1), ask)).hits


def absolute(url: str, base: str) -> str:
    """A link in a reply, fit to show, or nothing."""
    try:
        return (url and web_link(urljoin(base, url))) or ""
    except ValueError:
        return ""


async def read_webpage(context: ToolContext, url: Address) -> Webpage:
    """The main text of a public web page, without its menus, cut to about 4,000 characters."""
    host = urlsplit(url).hostname or ""
    if not context.settings.may_contact(url):
        why = "the demo reads only its own pages" if context.demo_credit else "VOUCH_OFFLINE is set"
        raise ToolFailed(f"{host} was not contacted, since {why}.")
    page = await Gaps().require(host, _read(context, url))
    return Webpage(page=page, credits=(Credit(name=urlsplit(page.url).hostname or host, url=page.url),))


async def _read(context: ToolContext, url: str) -> Excerpt:
    async with context.web.pace.turn(urlsplit(url).netloc):
        fetched = await context.fetcher.fetch(url)
    if fetched.status != 200:
        raise refusal(fetched.status, fetched.headers)
    html = (await fetched.page()).html[:LARGEST_HTML]
    return await off_loop(lambda: _main_text(html, fetched.url))


def _main_text(html: str, url: str) -> Excerpt:
    import trafilatura
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)  # trafilatura refuses a page that leaves out its <html> tag
    text = trafilatura.extract(tree.html or "", include_comments=False, fast=True) or ""
    if len(text) < WALL_LENGTH and (wall := read_page(html, url, Market()).wall):
        raise SourceFailure(Outcome(wall), f"It showed {'a CAPTCHA' if wall == 'captcha' else 'a refusal'}.")
    if not text.strip():
        raise SourceFailure(Outcome.ERROR, "The page has no text that can be read without a browser.")
    title = tree.css_first("title")
    return Excerpt(
        title=shortened(title.text() if title else "", 150),
        url=web_link(url) or url,
        text=text if len(text) <= PAGE_LENGTH else f"{text[: PAGE_LENGTH - 1]}…",
    )
