"""Fictional shops with no API: two plain ones, one behind a CAPTCHA, and two that only work in a browser."""

import json
from html import escape
from urllib.parse import quote

from backend.demo.goods import price_tag, title_for
from backend.demo.wire import Call, Reply


def cartwheel(call: Call) -> Reply:
    """Cards, with the usual figures that are not the price."""
    words = call.params.get("q", "")
    title = title_for(words)
    return _page(
        "Cartwheel",
        _card(call, title, words, 0.92, traps=True) + _card(call, f"Carry Pouch for {title}", words, 0.04),
    )


def bargain_barn(call: Call) -> Reply:
    """The lowest price of all, sold out."""
    words = call.params.get("q", "")
    return _page("Bargain Barn", _card(call, title_for(words), words, 0.7, sold_out=True))


def drawbridge(call: Call) -> Reply:
    challenge = (
        '<h1>Verify that you are human</h1><form><div class="g-recaptcha" data-sitekey="demo"></div></form>'
    )
    return _page("Drawbridge", challenge, 403)


def slowglass(call: Call) -> Reply:
    """A shop whose page is empty until a script fills it."""
    words = call.params.get("q", "")
    cards = json.dumps(_card(call, title_for(words), words, 0.89)).replace("<", "\\u003c")
    return _page(
        "Slowglass",
        f"<div id=results></div><script>setTimeout(() => results.innerHTML = {cards}, 500)</script>",
    )


def old_counter(call: Call) -> Reply:
    """A shop whose results can be reached only through its form, not by a link."""
    form = '<form method="post"><label>Find <input name="wanted"></label> <button>Search</button></form>'
    words = call.params.get("wanted")
    return _page("Old Counter", form + (_card(call, title_for(words), words, 0.86) if words else ""))


def _card(
    call: Call, title: str, words: str, share: float, sold_out: bool = False, traps: bool = False
) -> str:
    def tag(part: float) -> str:
        return price_tag(call, words, share * part)

    stock = "<button disabled>Sold out</button>" if sold_out or call.trading.sold_out else ""
    decoys = f"<s>{tag(1.2)}</s><p>Save {tag(0.2)}</p><p>or {tag(1 / 12)}/month</p>" if traps else ""
    return (
        f'<div class="product"><h2><a href="item?q={quote(words)}">{escape(title)}</a></h2>'
        f'<p class="price">{tag(1)}</p>{decoys}<p>Free delivery</p>{stock}</div>'
    )


def _page(shop: str, body: str, status: int = 200) -> Reply:
    style = "body { font: 20px sans-serif; margin: 2em } .product { border: 1px solid #bbb; margin: 1em 0; padding: 0 1em }"
    banner = f"<header>{shop}, a shop of Vouch's demo market. Everything here is invented.</header>"
    return Reply(
        f"<!doctype html><title>{shop}</title><style>{style}</style>{banner}<main>{body}</main>",
        status,
        delay=0.2,
    )
