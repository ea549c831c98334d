"""Schema.org objects to offers, whichever markup they came in."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any, cast

from backend.domain.grounding import is_grounded
from backend.domain.listing import Stock
from backend.domain.request import Condition
from backend.pages.document import plain
from backend.pages.markup import Number, Thing
from backend.pages.prices import CODES, NUMBER, Market, currency_named, find_prices, read_number
from backend.pages.values import Kind, PageOffer, Per
from backend.pages.words import MARKUP_WORD, phrases, words_of

NOT_THE_PRICE = ("listprice", "strikethrough", "srp", "minimumadvertised", "installment", "downpayment")
UNITS: dict[str, Per] = {"mon": "month", "month": "month", "day": "day", "night": "night", "person": "person"}
ONE_PIECE = "c62"  # in UN/CEFACT's codes for units
OTHER_PRODUCTS = ("isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "itemListElement")
# These say what something is about or where it is, not that it is on offer.
PASSED_OVER = ("itemReviewed", "location", "publisher", "author", "isPartOf", "isVariantOf", "provider")
MAX_ITEMS = 25_000

Item = list[PageOffer]
"""One product's offers: a variant or a seller each."""


class Schema:
    def __init__(self, values: list[Any], method: str, market: Market) -> None:
        self._method, self._market = method, market
        self._values = values
        # References let a small page name the same offers over and over.
        self._left = 2 * MAX_ITEMS
        things = _things(values, everywhere=True)
        self._by_id = {it["@id"]: it for it in things if len(it) > 2 and isinstance(it.get("@id"), str)}

    def items(self) -> list[Item]:
        things = list(_things(self._values, everywhere=False))
        found = [self._item(thing, kind) for thing in things[:MAX_ITEMS] if (kind := _kind(thing))]
        if not any(offer.price for item in found for offer in item):
            # An offer with no product around it prices the page's one product.
            offers = [thing for thing in things if _type(thing).endswith("Offer") and not _kind(thing)]
            if len(offers) == 1 and len(found) <= 1:
                product = next((thing for thing in things if _kind(thing)), offers[0])
                return [self._item({**product, "offers": offers}, _kind(product) or "product")]
        return found

    def _all(self, thing: Thing, key: str) -> list[Thing]:
        values = _listed(thing.get(key) or thing.get(key.capitalize()))[: min(self._left, 500)]
        things = (value for value in values if isinstance(value, dict))
        return [self._by_id.get(_text(each.get("@id")), each) if len(each) <= 2 else each for each in things]

    def _one(self, thing: Thing, key: str) -> Thing:
        return next(iter(self._all(thing, key)), {})

    def _name(self, thing: Thing, key: str) -> str | None:
        return _text(self._one(thing, key).get("name")) or _text(thing.get(key)) or None

    def _item(self, thing: Thing, kind: Kind) -> Item:
        if offered := self._one(thing, "itemOffered"):
            thing = {**offered, "offers": thing}
        base = self._described(thing, kind)
        item = []
        for variant in self._all(thing, "hasVariant"):
            self._left = max(self._left - 1, 0)
            options = (self._name(variant, key) for key in ("name", "size", "color", "material"))
            url, sku = _text(variant.get("url")) or base.url, _text(variant.get("sku")) or None
            item += self._offers(variant, base.but(title=_titled(base.title, *options), url=url, sku=sku))
        return item or self._offers(thing, base) or [base]

    def _described(self, thing: Thing, kind: Kind) -> PageOffer:
        place = self._one(thing, "location") or thing
        geo, stars = self._one(place, "geo") or place, self._one(thing, "aggregateRating")
        score, scale = _float(stars.get("ratingValue")), _float(stars.get("bestRating")) or 5
        count = re.sub(r"\D", "", _text(stars.get("reviewCount") or stars.get("ratingCount")))
        return PageOffer(
            title=_text(thing.get("name")),
            url=_text(thing.get("url")) or None,
            condition=_condition(thing),
            brand=self._name(thing, "brand"),
            model=self._name(thing, "model") or _text(thing.get("mpn")) or None,
            rating=round(score * 5 / scale, 2) if score and 0 < score <= scale else None,
            reviews=int(count) if 0 < len(count) < 10 else None,
            kind=kind,
            starts=_moment(_text(thing.get("startDate") or thing.get("departureTime"))),
            venue=self._name(thing, "location"),
            city=_text(self._one(place, "address").get("addressLocality")) or None,
            latitude=_float(geo.get("latitude"), 90),
            longitude=_float(geo.get("longitude"), 180),
            cuisine=", ".join(filter(None, map(_text, _listed(thing.get("servesCuisine"))))) or None,
            stock=Stock.SOLD_OUT if "Cancelled" in _text(thing.get("eventStatus")) else Stock.UNKNOWN,
            method=self._method,
        )

    def _offers(self, thing: Thing, base: PageOffer) -> Item:
        itself = [thing] if "price" in thing else []
        outer = self._all(thing, "offers") or self._all(thing, "makesOffer") or itself
        offers = list(islice(chain.from_iterable(map(self._within, outer)), min(self._left, 500)))
        self._left -= len(offers)
        read = [self._offer(offer, base, is_variant=len(offers) > 1) for offer in offers]
        return [offer for offer in read if offer.price] or read[:1]

    def _within(self, aggregate: Thing) -> list[Thing]:
        shared = {key: aggregate[key] for key in ("priceCurrency", "availability") if key in aggregate}
        inner = [shared | offer for offer in self._all(aggregate, "offers")]
        priced = [offer for offer in inner if offer.get("price") or offer.get("priceSpecification")]
        return priced or [aggregate]

    def _offer(self, offer: Thing, base: PageOffer, is_variant: bool) -> PageOffer:
        payable = filter(_is_payable, self._all(offer, "priceSpecification"))
        terms = min(payable, key=lambda terms: self._minimum(terms) or 1, default={})
        exact = _first(offer.get("price") or offer.get("Price") or terms.get("price"))
        low = _first(offer.get("lowPrice") or terms.get("minPrice"))
        high = _first(offer.get("highPrice") or terms.get("maxPrice"))
        code = _text(offer.get("priceCurrency") or terms.get("priceCurrency") or offer.get("currency"))
        price, currency, quote = read_declared(exact or low, code, self._market)
        unit = _text(terms.get("unitCode") or terms.get("unitText")).lower().removeprefix("per ")
        names = (self._name(offer, "itemOffered"), _text(offer.get("name"))) if is_variant else ()
        stock = _availability(offer.get("availability"))
        is_known = base.kind == "product" or stock.supply is None
        # Terms that give another price, such as one for ten or more, say nothing of this one.
        own_terms = terms if _text(terms.get("price")) in ("", _text(exact)) else {}
        ends = offer.get("priceValidUntil") or own_terms.get("validThrough") or offer.get("validThrough")
        last_day = _moment(_text(ends))
        return base.but(
            minimum_order=self._minimum(offer) or self._minimum(own_terms),
            valid_until=last_day.date() if last_day else None,
            title=_titled(base.title, *names),
            price=price,
            currency=currency,
            quote=quote,
            is_from=price is not None and not exact and read_declared(high, code, self._market)[0] != price,
            before_tax=_is_net(own_terms),
            per=UNITS.get(unit),
            stock=stock if is_known and base.stock is Stock.UNKNOWN else base.stock,
            url=_text(offer.get("url")) or base.url,
            sku=_text(offer.get("sku")) or base.sku,
            condition=_condition(offer) or base.condition,
            seller=self._name(offer, "seller"),
            delivery=self._delivery(offer, currency),
        )

    def _minimum(self, terms: Thing) -> int | None:
        least = _float(self._one(terms, "eligibleQuantity").get("minValue"), 10**9)
        return int(least) if least and least >= 2 else None

    def _delivery(self, offer: Thing, currency: str | None) -> str:
        rates = [self._one(details, "shippingRate") for details in self._all(offer, "shippingDetails")]
        # Several rates are for several destinations or speeds, and which applies is not known.
        if len(rates) != 1 or not re.fullmatch(r"\d{1,9}(\.\d\d?)?", fee := _text(rates[0].get("value"))):
            return ""
        return f"Delivery {fee} {_text(rates[0].get('currency')) or currency or ''}".strip()


def read_declared(value: object, code: str, market: Market) -> tuple[Decimal | None, str | None, str]:
    """The amount, currency and quote of a price field. Shops fill these with anything."""
    text = _text(value)[:80]
    currency = code.upper() if code.upper() in CODES else currency_named(code, market)
    if isinstance(value, Number):
        amount = Decimal(text) if re.fullmatch(r"\d{1,12}(\.\d+)?", text) else None
    elif re.fullmatch(r"\d{1,12}\.(\d{1,2}|\d{4,})", text):
        amount = Decimal(text)
    elif mention := next(find_prices(text, market.but(currency=currency) if currency else market), None):
        amount, currency = mention.money.amount, currency or mention.money.currency
    else:
        number = None if text.startswith("-") else NUMBER.search(text)
        amount = read_number(number[0], currency) if number else None
    if not amount or not is_grounded(amount, text):
        return None, None, ""
    if (cents := amount.quantize(Decimal("0.01"))) == amount and "." in f"{amount:f}":
        amount = cents
    return amount, currency or market.own_currency, f"{text} {code}".strip() if text[-1].isdigit() else text


def _availability(value: object) -> Stock:
    first = _first(value)
    first = first.get("@id") if isinstance(first, dict) else first
    text = str(first) if isinstance(first, bool) else _text(first)
    name = re.sub(r"[^a-z]", "", text.rstrip("/").rpartition("/")[2].rpartition(":")[2].lower())
    return Stock(phrases("availability").exactly((name,)) or Stock.UNKNOWN)


def _things(values: list[Any], everywhere: bool) -> Iterator[Thing]:
    """Every object in page order; unless `everywhere`, not the parts of an item."""
    stack, seen = [values], set()
    while stack:
        value: Any = stack.pop()
        if isinstance(value, list):
            stack += reversed(value)
        elif isinstance(value, dict) and id(value) not in seen:
            seen.add(id(value))
            yield value
            is_item = not everywhere and _kind(value)
            keys = (*OTHER_PRODUCTS, "event", "subEvent") if is_item else value
            parts = [key for key in keys if key in value and (everywhere or key not in PASSED_OVER)]
            stack += [value[key] for key in reversed(parts)]


def _type(thing: Thing) -> str:
    return " ".join(_text(name).rpartition("/")[2] for name in _listed(thing.get("@type"))[:5])


def _kind(thing: Thing) -> Kind | None:
    if isinstance(offered := _first(thing.get("itemOffered")), dict):
        thing = {"@type": offered.get("@type", "Product")}
    for name in _type(thing).split():
        if found := phrases("schema").ending(tuple(word.lower() for word in MARKUP_WORD.findall(name))):
            return cast(Kind, found)
    return "other" if "offers" in thing and "name" in thing else None


def _is_payable(terms: Thing) -> bool:
    kind = (_text(terms.get("priceType")) + _text(terms.get("priceComponentType"))).lower()
    measure = _first(terms.get("referenceQuantity"))
    unit = _text(measure.get("unitCode")).lower() if isinstance(measure, dict) else ""
    is_by_measure = unit not in ("", ONE_PIECE, *UNITS)
    return not (any(word in kind for word in NOT_THE_PRICE) or is_by_measure or "validForMemberTier" in terms)


def _is_net(terms: Thing) -> bool:
    included = _first(terms.get("valueAddedTaxIncluded"))
    return included is False or _text(included).lower().endswith("false")


def _titled(title: str, *options: str | None) -> str:
    """The title with whatever the options add to it."""
    for option in filter(None, options):
        ours, theirs = set(words_of(title)), set(words_of(option))
        if not theirs <= ours:
            title = option if len(ours & theirs) * 2 > len(ours) or not title else f"{title} {option}"
    return title


def _condition(thing: Thing) -> Condition | None:
    text = _text(thing.get("itemCondition")).rpartition("/")[2].replace("Condition", "")
    found = phrases("condition").starting(words_of(text))
    return Condition(found.meaning) if found else None


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _first(value: object) -> Any:
    return next(iter(_listed(value)), None)


def _text(value: object) -> str:
    first = _first(value)
    first = first.get("@value") if isinstance(first, dict) else first
    if not isinstance(first, str):
        return ""
    # JSON can spell half a surrogate pair, which nothing downstream could encode.
    return plain(html.unescape(first[:2000])).encode(errors="replace").decode()


def _float(value: object, limit: int = 1000) -> float | None:
    with suppress(ValueError):
        number = float(_text(value).replace(",", "."))
        return number if abs(number) <= limit else None
    return None


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None
