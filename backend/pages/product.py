"""Reads a product page's own product: its structured data, checked against the text under its heading."""

from decimal import Decimal
from math import inf, sqrt

from backend.pages.cards import Card
from backend.pages.document import Document, Element
from backend.pages.facts import stock_signals
from backend.pages.layout import TITLE_PARTS, Layout, Stretches
from backend.pages.names import Strength, is_name, is_option
from backend.pages.prices import Market, find_prices
from backend.pages.schema import Item
from backend.pages.sightings import Sighting
from backend.pages.site import absolute
from backend.pages.values import PageOffer
from backend.pages.visible import NEAR, SMALL_PAGE, SURE, Visible, priced
from backend.pages.words import overlap

# In characters of visible text.
LONG_LEAD = 500
OF_THE_PRODUCT = ("title", "brand", "model", "rating", "reviews", "text")
OF_ONE_OFFER = ("seller", "condition", "delivery", "in_stock", "supply")


class Product:
    def __init__(
        self,
        document: Document,
        layout: Layout,
        visible: Visible,
        declared: list[list[Item]],
        url: str | None,
    ) -> None:
        self._document, self._layout, self._visible, self._url = document, layout, visible, url
        self.name = "" if layout.lists_results else self._heading_text()
        self._items = [item for items in declared if (item := self._own_among(items))]

    def _heading_text(self) -> str:
        """Its first lines, without the price that an advertisement's heading may end in."""
        if not (heading := self._layout.heading):
            return ""
        ending = (
            each.start
            for each in self._visible.prices
            if heading.start < each.start < heading.end <= each.end
        )
        lines = self._document.lines(heading.start, min(next(ending, heading.end), heading.start + 300))
        return " ".join(lines[:2]).rstrip(" -–—:|")

    def is_own(self, item: Item) -> bool:
        return any(item is own for own in self._items)

    def _own_among(self, items: list[Item]) -> Item | None:
        """The one that the page is about, out of all that one kind of markup declares."""
        first, name = items[0][0], self.name or self._document.title[:300]
        if len(items) == 1 and first.method != "state":
            return items[0] if self._is_subject(first, name) else None
        likeness = [_likeness(item[0].title, name) for item in items[:200]]
        best = max(likeness)
        alike = [item for item, score in zip(items, likeness, strict=False) if score == best]
        # An artist's page lists many events under its own name.
        if best < (0.75 if self.name else 0.85) or (first.kind == "event" and len(alike) > 1):
            return None
        return next((item for item in alike if item[0].price), alike[0])

    def _is_subject(self, only: PageOffer, name: str) -> bool:
        cards = self._visible.cards
        if self._layout.lists_results:
            return False
        if overlap(only.title, name) >= 0.6:
            return True
        is_a_card = any(overlap(card.name.text, only.title) >= 0.9 for card in cards[:50])
        # A shop may describe itself, or a whole category, as one product.
        is_summary = len(cards) > 2 and only.kind == "product" and not only.price
        return not (is_a_card or is_summary)

    def offers(self) -> list[PageOffer]:
        """Nothing, if this is not a product page."""
        amounts = {offer.price for item in self._items for offer in item if offer.price}
        price, score = self._visible.own_price(amounts) if self.name else (None, 0)
        if variants := self._shown_variants(price):
            return variants
        offers = self._declared(price, score) if self._items else self._undeclared(price)
        if len(offers) == 1 and self._is_barred(offers[0], price):
            return [offers[0].but(in_stock=False)]
        return offers

    def _is_barred(self, offer: PageOffer, price: Sighting | None) -> bool:
        """A shop's scripts may enable the button later, so on such a page any word that it is in stock stands."""
        visible = self._visible
        if not visible.cannot_be_bought(price):
            return False
        return not (offer if visible.may_hide else visible.own_offer(price, self.name)).in_stock

    def _declared(self, price: Sighting | None, score: float) -> list[PageOffer]:
        shown = self._visible.own_offer(price, self.name or self._page_title())
        payable = {each.amount: each for each in reversed(self._visible.own) if each.role == "price"}
        payable.update({price.amount: price} if price else {})

        def doubt(offer: PageOffer) -> tuple[bool, ...]:
            return not offer.price, offer.price != shown.price, offer.price not in payable

        item = min(self._items, key=lambda item: min(map(doubt, item)))
        item = [self._completed(offer, shown, payable, alone=len(item) == 1) for offer in item]
        item.sort(key=lambda offer: (doubt(offer), offer.in_stock is False))
        if not (price and self._overrules(price, score, item, payable)):
            return item
        corrected = priced(item[0], price).but(method="heading")
        return (
            [corrected] if len(item) == 1 or not item[0].price else [corrected.but(title=shown.title), *item]
        )

    def _shown_variants(self, price: Sighting | None) -> list[PageOffer]:
        """Sizes or colours that are listed with their prices, where structured data does not list them."""
        visible = self._visible
        if not self.name or any(len(item) > 1 for item in self._items):
            return []
        own = set(visible.own)
        cards = [
            card
            for card in visible.cards
            if card.twins > 1 and is_option(card.name.text) and card.sightings[0] in own
        ]
        variants = [visible.card_offer(card, self.name).but(url=self._url) for card in cards]
        amounts = {variant.price for variant in variants}
        if len(amounts) < 2 or (price and not price.is_from and price.amount not in amounts):
            return []
        return sorted(variants, key=lambda variant: price is not None and variant.price != price.amount)

    def _overrules(self, price: Sighting, score: float, item: Item, payable: dict[Decimal, Sighting]) -> bool:
        declared = item[0]
        if not declared.price:
            return declared.kind != "restaurant"
        if declared.price == price.amount or (price.is_from and len(item) > 1) or price.per == "month":
            return False
        is_disowned = (
            any(each.amount == declared.price for each in self._visible.own) and declared.price not in payable
        )
        is_only = len(payable) == 1 and price.signed and score >= NEAR
        return score >= SURE or is_only or is_disowned or declared.is_from

    def _completed(
        self, offer: PageOffer, shown: PageOffer, payable: dict[Decimal, Sighting], alone: bool
    ) -> PageOffer:
        """With what the other sources and the visible text add."""
        others = [item[0] for item in self._items] + [shown]
        changes: dict[str, object] = {}
        for name in (*OF_THE_PRODUCT, *(OF_ONE_OFFER if alone else ())):
            values = (getattr(source, name) for source in (offer, *others))
            changes[name] = next((value for value in values if value not in (None, "")), getattr(offer, name))
        changes["minimum_order"] = offer.minimum_order or shown.minimum_order
        if alone and shown.in_stock is False:
            changes["in_stock"] = False
        # Many shops declare every variant that can be ordered as in stock, and the notice is the shown one's.
        if not alone and offer.price == shown.price and absolute(offer.url, self._url) in (None, self._url):
            changes["supply"] = offer.supply or shown.supply
        if offer.method == "meta" and self.name:
            changes["title"] = self.name
        if offer.price and (seen := payable.get(offer.price)):
            changes |= {
                "quote": seen.quote,
                "per": offer.per or seen.per,
                "currency": _currency(offer, seen),
                "before_tax": seen.before_tax,
            }
            changes["is_from"] = (seen.is_from and alone) or offer.is_from
        elif offer.price and not payable:
            # The page shows no price, and says that the declared one is not there for the asking.
            roles = {each.role for each in self._visible.own if each.amount == offer.price}
            if roles & {"conditional", "instalment", "bid"} or self._visible.withholds_price():
                changes["is_from"] = True
        return offer.but(**changes, url=absolute(offer.url, self._url) or self._url)

    def _page_title(self) -> str:
        title = self._document.meta.get("og:title") or self._document.title
        return max(TITLE_PARTS.split(title), key=len)[:300]

    def _undeclared(self, price: Sighting | None) -> list[PageOffer]:
        """With no structured data, the page's shape must tell a product page from a list."""
        visible, heading = self._visible, self._layout.heading
        if not heading or not is_name(self.name):
            return []
        listed = [card for card in visible.cards if not visible.is_recommended(card)]
        if not self._is_product_page(heading, price, listed):
            return []
        offer = visible.own_offer(price, self.name)
        # Above the name of something sold out, a price is that of what is offered instead.
        if (
            price
            and offer.in_stock is False
            and price.start < heading.start
            and len(self._document.text) > SMALL_PAGE
        ):
            offer = visible.own_offer(None, self.name)
        return [offer.but(url=self._url)]

    def _is_product_page(self, heading: Element, price: Sighting | None, listed: list[Card]) -> bool:
        visible, is_small = self._visible, len(self._document.text) < SMALL_PAGE
        signals = self._signals(heading, listed, is_small)
        says_so = bool(signals) or "product" in self._document.meta.get("og:type", "").lower()
        # How much text comes before the first other item. On a page of results, little does.
        others = [card.element for card in visible.others if not visible.is_recommended(card)]
        mark = max(heading.end, price.end if price else 0)
        lead = next((other.start - mark for other in others if other.end > mark), inf)
        if not price:
            has_only_recommendations = bool(visible.cards) and not listed
            return has_only_recommendations or (says_so and (lead > LONG_LEAD or signals == ["out"]))
        if home := next((card for card in listed if price in card.sightings), None):
            if is_small:
                is_named_first = home.name.strength > Strength.PLAIN and home.name.start < price.start
                return home.twins == 1 and not is_named_first
            return says_so or home.twins < 3 or home.kin * 2 < len(listed)
        if says_so or (len(visible.prices) == 1 and price.start - heading.end < 80):
            return True
        if is_small or (len(others) > 2 and lead <= LONG_LEAD):
            comes_first = not any(heading.end <= other.start < price.start for other in others)
            stands_out = (price.marked and not (others and price.is_from)) or (
                price.alone and len(listed) < 2
            )
            return comes_first and stands_out
        return price.marked or price.alone

    def _signals(self, heading: Element, listed: list[Card], is_small: bool) -> list[str]:
        """Buttons to buy and words about stock that follow the heading and belong to no row of a list."""
        rows = Stretches(
            (card.element.start, card.element.end) for card in listed if card.kin > 1 or is_small
        )
        runs = self._document.runs_in(heading.end, heading.end + 4 * LONG_LEAD)
        own = (run for run in runs if run.start not in rows and self._visible.is_own(run.start))
        return [meaning for meaning, _ in stock_signals(self._document, own) if is_small or meaning != "in"]


def _currency(declared: PageOffer, seen: Sighting) -> str | None:
    """The declared currency, unless the sign on the page cannot mean it."""
    written = next(find_prices(seen.quote, Market(currency=declared.currency)), None)
    fits = written is None or written.money.currency == declared.currency
    return declared.currency if fits and declared.currency else seen.currency


def _likeness(title: str, name: str) -> float:
    """Shared words, counting for less the more the two differ in length."""
    shorter, longer = sorted((len(title), len(name)))
    return overlap(title, name) * sqrt(shorter / longer) if shorter else 0
