"""The text of alerts. A shop's text is made inert, since mail and chat programs act on markup and mentions."""

import re
from urllib.parse import quote

from backend.domain import words
from backend.domain.categories import understood
from backend.domain.insights import FEE_WORDS, short
from backend.domain.listing import Stock
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.result import DEMO_LABEL
from backend.domain.watching import News, Wish
from backend.features.watches.values import Watch

UNSTATED = "It is on offer again, though the shop does not say that it is in stock."
LOOK_ALIKES = str.maketrans("<>[]@*`~|\\", "‹›()＠∗'∼¦/")


def wished(wish: Wish, country: str) -> str:
    """Such as "below $500, or back in stock"."""
    within = f" within {wish.budget.written(country)}" if wish.budget else ""
    others = [name for name, on in (("at a new low", wish.new_low), ("back in stock", wish.in_stock)) if on]
    below = f"below {wish.below.written(country)}" if wish.below else ""
    other = " or ".join(others) + within if others else ""
    start = wish.drop_from.written(country) if wish.drop_from else "its first price"
    drop = f"down {wish.drop}% from {start}{within}" if wish.drop else ""
    return ", or ".join(filter(None, (below, drop, other)))


def subject(watch: Watch) -> str:
    if watch.url:
        return watch.query
    search = understood(watch.request)
    return f"{search} · only {watch.only}" if watch.only else search


def about_offer(watch: Watch, kind: News, offer: Offer) -> tuple[str, str]:
    """The title and the text. `watch` is as it was before this check."""

    def money(amount: Money | None) -> str:
        return amount.written(watch.request.country) if amount else ""

    is_goods = watch.request.category == "product"
    news = {
        News.BELOW: f"Below {money(watch.wish.below)}",
        News.DROP: f"Down {_fall(watch.wish.drop_from, offer.total)}% from {money(watch.wish.drop_from)}",
        News.NEW_LOW: f"New low, down from {money(watch.lowest)}",
        News.IN_STOCK: "Back in stock" if is_goods else "Available",
    }[kind]
    unknown, receipt = words.listed(FEE_WORDS[fee] for fee in offer.unknown), offer.receipt
    lines = (
        f"{news}: {money(offer.total)} from {inert(offer.seller)}.",
        inert(offer.title),
        UNSTATED if kind is News.IN_STOCK and is_goods and offer.stock is Stock.UNKNOWN else "",
        f"Not known, so not in this total: {unknown}." if unknown else "",
        *(inert(caveat.text) for caveat in offer.catches),
        *(quote(each.url or "", safe="%/:?#!$&+,;=~") for each in offer.includes or (offer,)),
        inert(offer.commission or ""),
        f"Receipt: read “{inert(receipt.quote)}” ({receipt.tier} tier), "
        f"and checked again live at {receipt.fetched_at:%Y-%m-%d %H:%M} UTC.",
        *(f"  {inert(step)}" for step in receipt.steps),
    )
    return _framed(watch, f"{news}: {money(offer.total)}, {inert(offer.title, 60)}", lines)


def _fall(start: Money | None, now: Money | None) -> str:
    """The percentage, rounded down to a tenth so that it never overstates."""
    if not (start and start.amount and now):
        return ""
    return f"{(start.amount - now.amount) * 1000 // start.amount / 10:f}".removesuffix(".0")


def about_failures(watch: Watch, failures: int, why: str) -> tuple[str, str]:
    warning = f"The last {failures} checks got no price, so a drop could be missed. Vouch will keep trying."
    lines = (warning, inert(why, 500))
    return _framed(watch, f"A watch keeps failing: {inert(watch.query, 60)}", lines)


def inert(text: str, length: int = 200) -> str:
    """One line, with nothing in it that is read as a tag, a link, a mention or emphasis."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    line = re.sub(r"(?<![^\W_])_|_(?![^\W_])", " ", line.translate(LOOK_ALIKES))
    return short(line.replace("://", ": //"), length)


def _framed(watch: Watch, title: str, lines: tuple[str, ...]) -> tuple[str, str]:
    whole = (DEMO_LABEL if watch.demo else "", *lines, f"Watch {watch.id}: {inert(subject(watch))}")
    return f"(Demo) {title}" if watch.demo else title, "\n".join(filter(None, whole))
