"""Reads a page: structured data first, checked against what is visible, then cards or the heading."""

from collections import defaultdict
from decimal import Decimal

from backend.domain.listing import Stock
from backend.pages import site
from backend.pages.amounts import Candidate
from backend.pages.candidates import candidates_in
from backend.pages.claims import excerpt
from backend.pages.decoding import MAX_BYTES
from backend.pages.document import Document
from backend.pages.layout import Layout
from backend.pages.markup import json_ld, meta_tags, microdata
from backend.pages.names import Strength
from backend.pages.prices import Market
from backend.pages.product import Product
from backend.pages.schema import Item, Schema
from backend.pages.state import state_things
from backend.pages.stock import TO_ORDER
from backend.pages.values import Page, PageOffer
from backend.pages.variants import linked_variants
from backend.pages.visible import Visible
from backend.pages.walls import notice_of, says_empty, wall_of
from backend.pages.words import Words, overlap, words_of

OF_THE_PRICE = ("price", "currency", "is_from", "before_tax", "method")
MOST_LINKS = 200
GRAVEST_FIRST = (Stock.SOLD_OUT, *TO_ORDER, Stock.IN_STOCK, Stock.UNKNOWN)


def read_page(html: str, url: str | None, market: Market) -> Page:
    html = html[:MAX_BYTES]
    document = Document(html)
    url = url or site.own_address(document, html)
    home = site.home(document, url)
    base = site.link_base(document, url or home)
    market = site.completed(market, document, html, url or home)
    sources = {"json-ld": json_ld(document), "microdata": microdata(document), "meta": [*meta_tags(document)]}
    declared = [Schema(values, method, market).items() for method, values in sources.items() if values]
    declared = [items for items in declared if items]
    priced = [offer for items in declared for item in items for offer in item if offer.price]
    currencies = {offer.currency for offer in priced}
    # A shop in one country may answer in another's dollars, and then its structured data says so.
    shown_in = market.but(currency=currencies.pop()) if len(currencies) == 1 else market
    candidates = candidates_in(document, shown_in, {offer.price for offer in priced if offer.price})
    names = (items[0][0].title for items in declared if len(items) == 1)
    layout = Layout(document, candidates, next(filter(None, names), None))
    visible = Visible(document, layout, candidates, base)
    own, others = _offers(document, layout, visible, declared, base)
    if not any(offer.price for offer in (own or others)[:1]):
        things = state_things(document, {each.amount for each in candidates})
        if things and (state := Schema(things, "state", shown_in).items()):
            own, others = _offers(document, layout, visible, [*declared, state], base)
    shown = {price.amount for price in visible.prices}
    own, others = ([_finished(each, base, shown) for each in part if each.title] for part in (own, others))
    variants = _variants(own, others)
    offers = _distinct(linked_variants(variants, url) or [], [*own, *others])
    listed = sum(not visible.is_recommended(card) for card in visible.cards)
    is_only_a_list = not offers or offers[0].method in ("card", "state")
    is_empty = is_only_a_list and says_empty(document, layout, listed)
    text, spots = excerpt(document, visible.prices)
    has_price = any(offer.price for offer in offers)
    wall = None if has_price else wall_of(document)
    notice = None if has_price or wall or is_empty else notice_of(document, layout)
    return Page(
        offers=tuple(offers),
        variants=tuple(variants),
        wall=wall or (notice and ("blocked" if notice in ("queue", "sign_in") else "error")),
        notice=notice,
        says_empty=is_empty,
        unsure=not is_empty and _is_unsure(visible, offers),
        market=market if market.currency else shown_in,
        url=url,
        home=home,
        site_name=site.site_name(document),
        links=() if is_empty or has_price else _links(document, base),
        text=text,
        spots=spots,
    )


def _finished(offer: PageOffer, base: str | None, shown: set[Decimal]) -> PageOffer:
    # Many shops never move their priceValidUntil on, so it counts only against a price that is not shown.
    valid_until = None if offer.price in shown else offer.valid_until
    return offer.but(url=site.absolute(offer.url, base), valid_until=valid_until)


def _variants(own: list[PageOffer], others: list[PageOffer]) -> list[PageOffer]:
    """Some shops declare each size as a product of its own."""
    declared = (other for other in others if own and other.method == own[0].method and other.url)
    return [*own, *(other for other in declared if overlap(other.title, own[0].title) >= 0.6)]


def _links(document: Document, base: str | None) -> tuple[tuple[str, str], ...]:
    links = document.tagged("a")[:MOST_LINKS]
    named = ((document.text_of(a), site.absolute(a.get("href"), base)) for a in links)
    return tuple((text, address) for text, address in named if text and address)


def _offers(
    document: Document, layout: Layout, visible: Visible, declared: list[list[Item]], base: str | None
) -> tuple[list[PageOffer], list[PageOffer]]:
    """The page's own product, and the rest."""
    product = Product(document, layout, visible, declared, base)
    own = product.offers()
    found = sorted(visible.others if own else visible.cards, key=visible.is_recommended)
    if any(card.kin >= 8 for card in found):
        # Beside a long list, a one-off with no sure name is a banner.
        found = [card for card in found if card.kin > 1 or card.name.strength > Strength.LINKED]
    cards = [visible.card_offer(card, product.name) for card in found]
    # A card that repeats the page's own product, as a bar that follows the reader does.
    repeats = {(offer.title, offer.price) for offer in own}
    cards = [card for card in cards if (card.title, card.price) not in repeats]
    # Scripts carry much that is not on offer, so beside visible prices their items count only if shown too.
    shown = {price.amount for price in visible.prices}
    sources = [[item for item in items if not product.is_own(item)] for items in declared]
    if own or shown:
        sources = [[it for it in each if it[0].method != "state" or it[0].price in shown] for each in sources]
    listed = max(sources, key=lambda items: sum(item[0].price is not None for item in items), default=[])
    return own, _merged([offer for item in listed for offer in item], cards, visible.prices)


def _merged(declared: list[PageOffer], cards: list[PageOffer], prices: list[Candidate]) -> list[PageOffer]:
    """Each declared offer with what its card adds, then the cards that nothing declared."""
    by_title: defaultdict[Words, list[int]] = defaultdict(list)
    by_price: defaultdict[Decimal | None, list[int]] = defaultdict(list)
    for at, card in reversed(list(enumerate(cards))):
        by_title[words_of(card.title)].append(at)
        by_price[card.price].append(at)
    quotes = {(price.amount, price.currency): price.quote for price in prices}
    taken: set[int] = set()
    offers = []
    for offer in declared:
        twins, alike = by_title[words_of(offer.title)], by_price[offer.price]
        for queue in (twins, alike):
            while queue and queue[-1] in taken:
                queue.pop()
        similar = [at for at in alike[-8:][::-1] if overlap(cards[at].title, offer.title) >= 0.8]
        if (at := next((at for at in similar + twins[-1:] if at not in taken), -1)) >= 0:
            taken.add(at)
            offer = _with_card(offer, cards[at])
        elif offer.price:
            offer = offer.but(quote=quotes.get((offer.price, offer.currency), offer.quote))
        if offer.price or offer.kind in ("event", "restaurant", "lodging"):
            offers.append(offer)
    return [*offers, *(card for at, card in enumerate(cards) if at not in taken)]


def _with_card(declared: PageOffer, card: PageOffer) -> PageOffer:
    """Where they disagree on the price, the card is what a buyer sees."""
    known = {name: value for name, value in declared if value not in (None, "", False)}
    if card.price != declared.price:
        known = {name: value for name, value in known.items() if name not in OF_THE_PRICE}
    else:
        known.update(rival=None, confidence=None)
    stock = min(card.stock, declared.stock, key=GRAVEST_FIRST.index)
    return card.but(**{**known, "quote": card.quote, "stock": stock})


def _distinct(linked: list[PageOffer], offers: list[PageOffer]) -> list[PageOffer]:
    """One of each. Cards with one title and price may still differ in their text, as two departures do.

    The variant that the page's address names comes first, and no other one's stock stands in for its own.
    """
    kept: dict[object, PageOffer] = {}
    named = set(map(id, linked))
    for offer in (*linked, *offers):
        text = offer.text if offer.method == "card" else ""
        what = offer.title.casefold(), offer.starts, offer.venue, offer.condition, text
        key = what, offer.price, offer.currency, offer.seller
        first = kept.setdefault(key, offer)
        may_stand_in = id(first) not in named or id(offer) in named
        if may_stand_in and first.stock.is_lacking and offer.stock is Stock.IN_STOCK:
            kept[key] = offer
    return list(kept.values())


def _is_unsure(visible: Visible, offers: list[PageOffer]) -> bool:
    if offers and offers[0].price and offers[0].method != "card":
        return False
    attached = {it.amount for card in visible.cards for it in card.candidates} | {it.price for it in offers}
    loose = [it for it in visible.own if it.role == "price" and it.signed and it.amount not in attached]
    return len(loose) > sum(offer.price is not None for offer in offers)
