"""Reads a product page's own product: its structured data, checked against the text under its heading."""

from decimal import Decimal
from math import inf, sqrt

from backend.domain.listing import Stock
from backend.pages.amounts import Candidate
from backend.pages.cards import Card, are_labelled_amounts
from backend.pages.document import Document, Element
from backend.pages.evidence import Verdict, decide
from backend.pages.layout import TITLE_PARTS, Layout, Stretches
from backend.pages.names import Strength, is_name, is_option
from backend.pages.prices import Market, find_prices
from backend.pages.schema import Item
from backend.pages.site import absolute
from backend.pages.stock import WEAK, Sign
from backend.pages.values import PageOffer
from backend.pages.visible import BUY_BOX, SMALL_PAGE, Visible
from backend.pages.words import overlap

# In characters of visible text.
LONG_LEAD, BUTTON_LEAD = 500, 40
OF_THE_PRODUCT = ("title", "brand", "model", "rating", "reviews", "text")
OF_ONE_OFFER = ("seller", "condition", "delivery")
# Shops declare a price in cents, or write 24.990 for thousands.
SCALES = (1, 1000, Decimal("0.01"))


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
        prices = self._visible.prices
        ending = (each.start for each in prices if heading.start < each.start < heading.end <= each.end)
        lines = self._document.lines(heading.start, min(next(ending, heading.end), heading.start + 300))
        return " ".join(lines[:2]).rstrip(" -–—:|")

    def is_own(self, item: Item) -> bool:
        return any(item is own for own in self._items)

    def _own_among(self, items: list[Item]) -> Item | None:
        """The one that the page is about, out of all that one kind of markup declares."""
        first, name = items[0][0], self.name or self._document.title[:300]
        if len(items) == 1 and first.method != "state":
            return items[0] if not self._layout.lists_results and self._is_subject(first, name) else None
        likeness = [_likeness(item[0].title, name) for item in items[:200]]
        best = max(likeness)
        alike = [item for item, score in zip(items, likeness, strict=False) if score == best]
        # An artist's page lists many events under its own name.
        if best < (0.75 if self.name else 0.85) or (first.kind == "event" and len(alike) > 1):
            return None
        return next((item for item in alike if item[0].price), alike[0])

    def _is_subject(self, only: PageOffer, name: str) -> bool:
        cards = self._visible.cards
        is_a_card = any(overlap(card.name.text, only.title) >= 0.9 for card in cards[:50])
        # A shop may describe itself, or a whole category, as one product.
        is_summary = len(cards) > 2 and only.kind == "product" and not only.price
        return overlap(only.title, name) >= 0.6 or not (is_a_card or is_summary)

    def offers(self) -> list[PageOffer]:
        """Nothing, if this is not a product page."""
        verdict = self._verdict() if self.name else None
        seen = verdict.price if verdict and verdict.price.element is not self._document.root else None
        is_single = self.name and all(len(item) == 1 for item in self._items)
        if is_single and (variants := self._shown_variants(seen)):
            return variants
        return self._declared(verdict, seen) if self._items else self._undeclared(verdict)

    def _verdict(self) -> Verdict | None:
        """Weighs the visible amounts, and the declared ones that are not among them."""
        declared = {offer.price: offer for item in self._items[::-1] for offer in item[:50] if offer.price}
        found = self._visible.own_evidence(declared)
        called_other = {each.amount for each in self._visible.own if not each.payable}
        standing = {amount: offer for amount, offer in declared.items() if amount not in called_other}
        for price, evidence in found.items():
            ours = [amount for amount, offer in standing.items() if offer.currency == price.currency]
            is_like = any(0.5 <= amount * scale / price.amount <= 2 for amount in ours for scale in SCALES)
            evidence["unlike_declared"] = bool(ours) and not is_like
        for amount, offer in declared.items():
            unseen = Candidate(amount, offer.currency, 0, 0, offer.quote, self._document.root)
            found[unseen] = {"only_declared" if amount in standing else "disowned": 1}
        return decide(found)

    def _declared(self, verdict: Verdict | None, seen: Candidate | None) -> list[PageOffer]:
        visible, chosen = self._visible, verdict.price.amount if verdict else None
        payable = {each.amount: each for each in reversed(visible.own) if each.role == "price"}
        payable.update({seen.amount: seen} if seen else {})

        def doubt(offer: PageOffer) -> tuple[bool, ...]:
            return not offer.price, offer.price != chosen, offer.price not in payable

        item = min(self._items, key=lambda item: min(map(doubt, item)))
        item = sorted(item, key=lambda offer: (doubt(offer), offer.stock is Stock.SOLD_OUT))
        stocks = {offer.stock for each in self._items for offer in each[:1]} - {Stock.UNKNOWN}
        # Where two kinds of markup disagree on stock, neither is believed.
        stock = item[0].stock if len(item) > 1 else stocks.pop() if len(stocks) == 1 else Stock.UNKNOWN
        parts = TITLE_PARTS.split(self._document.meta.get("og:title") or self._document.title)
        shown = visible.own_offer(seen, self.name or max(parts, key=len)[:300], stock)
        first, *rest = (self._completed(offer, shown, payable, alone=len(item) == 1) for offer in item)
        # The notices are about the variant that is shown, if that is the first.
        if not rest or (first.price == chosen and first.url == self._url and shown.stock.supply):
            first = first.but(stock=shown.stock)
        if not verdict or first.kind == "restaurant" or (rest and (verdict.price.is_from or not seen)):
            return [first, *rest]
        if first.price == chosen or not seen or (seen.per == "month" and first.price):
            weighed = verdict.applied(first)
            return [first, *rest] if rest else [first.but(confidence=weighed.confidence, rival=weighed.rival)]
        corrected = verdict.applied(first).but(method="heading")
        return [corrected.but(title=shown.title), first, *rest] if rest and first.price else [corrected]

    def _shown_variants(self, price: Candidate | None) -> list[PageOffer]:
        """Sizes or colours that are listed with their prices, where structured data does not list them."""
        visible = self._visible
        options = (card for card in visible.cards if card.twins > 1 and is_option(card.name.text))
        cards = [card for card in options if visible.is_own(card.candidates[0].start)]
        variants = [visible.card_offer(card, self.name).but(url=self._url) for card in cards]
        amounts = {variant.price for variant in variants}
        if len(amounts) < 2 or (price and not price.is_from and price.amount not in amounts):
            return []
        return sorted(variants, key=lambda variant: price is not None and variant.price != price.amount)

    def _completed(
        self, offer: PageOffer, shown: PageOffer, payable: dict[Decimal, Candidate], alone: bool
    ) -> PageOffer:
        """With what the other sources and the visible text add."""
        others = [item[0] for item in self._items] + [shown]
        changes: dict[str, object] = {}
        for name in (*OF_THE_PRODUCT, *(OF_ONE_OFFER if alone else ())):
            values = (getattr(source, name) for source in (offer, *others))
            changes[name] = next((value for value in values if value not in (None, "")), getattr(offer, name))
        changes["minimum_order"] = offer.minimum_order or shown.minimum_order
        if offer.method == "meta" and self.name:
            changes["title"] = self.name
        if offer.price and (seen := payable.get(offer.price)):
            changes.update(quote=seen.quote, currency=_currency(offer, seen), before_tax=seen.before_tax)
            changes.update(per=offer.per or seen.per, is_from=(seen.is_from and alone) or offer.is_from)
        elif offer.price and not payable:
            # The page shows no price, and says that the declared one is not there for the asking.
            roles = {each.role for each in self._visible.own if each.amount == offer.price}
            if roles & {"conditional", "instalment", "bid"} or self._visible.withholds_price:
                changes["is_from"] = True
        return offer.but(**changes, url=absolute(offer.url, self._url) or self._url)

    def _undeclared(self, verdict: Verdict | None) -> list[PageOffer]:
        """With no structured data, the page's shape must tell a product page from a list."""
        visible, heading, price = self._visible, self._layout.heading, verdict.price if verdict else None
        listed = [card for card in visible.cards if not visible.is_recommended(card)]
        if not (heading and is_name(self.name) and self._is_product_page(heading, price, listed)):
            return []
        offer = visible.own_offer(price, self.name)
        # Above the name of something sold out, a price is that of what is offered instead.
        is_above = price and price.start < heading.start and len(self._document.text) > SMALL_PAGE
        if verdict and not (is_above and offer.stock is Stock.SOLD_OUT):
            offer = verdict.applied(offer)
        return [offer.but(url=self._url)]

    def _is_product_page(self, heading: Element, price: Candidate | None, listed: list[Card]) -> bool:
        visible, is_small = self._visible, len(self._document.text) < SMALL_PAGE
        # Buttons to buy and words about stock that follow the heading and belong to no row of a list.
        rows = Stretches((it.element.start, it.element.end) for it in listed if it.kin > 1 or is_small)
        own = (it for it in visible.own_signs if _is_by(heading, it) and it.at not in rows)
        signals = {sign.meaning for sign in own if is_small or sign.meaning != "in"}.difference(WEAK)
        says_so = bool(signals) or "product" in self._document.meta.get("og:type", "").lower()
        # How much text comes before the first other item. On a page of results, little does.
        others = [card.element for card in visible.others if not visible.is_recommended(card)]
        mark = max(heading.end, price.end if price else 0)
        lead = next((other.start - mark for other in others if other.end > mark), inf)
        if not price:
            has_only_recommendations = bool(visible.cards) and not listed
            return has_only_recommendations or (says_so and (lead > LONG_LEAD or signals == {"out"}))
        home = next((card for card in listed if price in card.candidates), None)
        # Rows of plain words are its other amounts, if it has a price of its own or one button serves them all.
        is_one_item = says_so or not (price.label.unknown or home)
        if listed and are_labelled_amounts(listed, is_one_item):
            return True
        if home and is_small:
            is_named_first = home.name.strength > Strength.PLAIN and home.name.start < price.start
            return home.twins == 1 and not is_named_first
        if home:
            return says_so or home.twins < 3 or home.kin * 2 < len(listed)
        if says_so or (len(visible.prices) == 1 and self._layout.distance(price) < 80):
            return True
        is_apart = price.alone or not price.label.unknown
        stands_out = (price.marked and not (others and price.is_from)) or (is_apart and len(listed) < 2)
        is_first = not any(heading.end <= other.start < price.start for other in others)
        return (stands_out and is_first) or (not is_small and lead > LONG_LEAD and (price.marked or is_apart))


def _is_by(heading: Element, sign: Sign) -> bool:
    """A button may also stand under the picture, just ahead of the heading."""
    lead = BUTTON_LEAD if sign.meaning == "buy" else 0
    return heading.start - lead <= sign.at < heading.start or 0 <= sign.at - heading.end < BUY_BOX


def _currency(declared: PageOffer, seen: Candidate) -> str | None:
    """The declared currency, unless the sign on the page cannot mean it."""
    written = next(find_prices(seen.quote, Market(currency=declared.currency)), None)
    fits = written is None or written.money.currency == declared.currency
    return declared.currency if fits and declared.currency else seen.currency


def _likeness(title: str, name: str) -> float:
    """Shared words, counting for less the more the two differ in length."""
    shorter, longer = sorted((len(title), len(name)))
    return overlap(title, name) * sqrt(shorter / longer) if shorter else 0
