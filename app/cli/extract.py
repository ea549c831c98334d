"""`vouch extract`: a page's offers, by the reader that searches use, with no model."""

import asyncio
import json
from datetime import date

from pydantic import BaseModel

from app.cli import exits
from app.cli.lines import answer_lines
from app.cli.pages import page_in_file, page_named
from app.cli.terminal import say_json
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.core.handed_page import HandedPage
from backend.core.settings import Settings
from backend.domain.listing import Stock, Supply
from backend.domain.money import Amount
from backend.pages.prices import Market
from backend.pages.reader import read_page
from backend.pages.values import PageOffer, Rival
from backend.runs.commands import Refused


class Line(BaseModel):
    file: str
    url: str | None = None


class Row(BaseModel):
    title: str
    price: Amount | None
    currency: str | None
    confidence: float | None
    rival: Rival | None
    stock: Stock
    in_stock: bool | None
    supply: Supply | None
    url: str | None
    quote: str
    lead: str | None
    """Why a search would not accept `price` as the item's current price."""


class Offers(BaseModel):
    offers: list[Row]


def extract_lines() -> int:
    today = _today(Environment().settings())

    def answer(line: Line) -> Offers:
        page = page_in_file(line.file)
        return _offers(page.but(url=line.url or page.url), today)

    answer_lines(Line, answer)
    return 0


def extract_pages(arguments: list[str]) -> int:
    """Prints one line for each page. A page that cannot be read does not stop the rest."""
    status, settings = 0, Environment().settings()
    for argument in arguments:
        try:
            page = page_named(argument)
            page = page if page.html is not None else asyncio.run(_fetched(argument, settings))
            reply = _offers(page, _today(settings)).model_dump(mode="json")
        except Refused as refusal:
            status, reply = exits.FAILED, {"error": str(refusal)}
        say_json(json.dumps(reply, ensure_ascii=False))
    return status


def _today(settings: Settings) -> date:
    return Clock(settings.vouch_now).now().date()


def _offers(handed: HandedPage, today: date) -> Offers:
    page = read_page(handed.html or "", handed.url, Market())
    if page.wall:
        raise Refused(
            f"{handed.label} is not the shop's own page: {(page.notice or page.wall).replace('_', ' ')}."
        )
    return Offers(offers=[_row(offer, today) for offer in page.offers])


def _row(offer: PageOffer, today: date) -> Row:
    stock = offer.stock
    return Row(**dict(offer), in_stock=stock.available, supply=stock.supply, lead=_lead(offer, today))


def _lead(offer: PageOffer, today: date) -> str | None:
    if offer.has_lapsed(today):
        return f"The price lapsed after {offer.valid_until}."
    if offer.minimum_order:
        return f"The minimum order is {offer.minimum_order}."
    return "It is a starting price or a bid, or not open to everyone." if offer.is_from else None


async def _fetched(url: str, settings: Settings) -> HandedPage:
    from backend.core.failure import SourceFailure, refusal
    from backend.core.guard import Guard
    from backend.sources.fetcher import Fetcher

    fetcher = Fetcher(Guard(settings.vouch_offline).allowing([url]))
    try:
        fetched = await asyncio.wait_for(fetcher.fetch(url), settings.search_timeout_seconds)
        if fetched.status >= 300:
            raise refusal(fetched.status, fetched.headers)
        return HandedPage(url=fetched.url, html=(await fetched.page()).html)
    except (SourceFailure, TimeoutError) as failure:
        raise Refused(f"{url}: {str(failure) or 'It did not answer in time.'}") from None
    finally:
        await fetcher.aclose()
