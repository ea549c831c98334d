"""Comparison rules for products."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    rated_at_least,
    rating_column,
    rating_merit,
    unmet,
)
from backend.domain.categories.names import mentions, words_of
from backend.domain.details import Goods
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.condition import condition_of, is_broken
from backend.domain.matching.groups import group_products
from backend.domain.matching.judging import judge
from backend.domain.matching.pack import pack_of
from backend.domain.matching.pairs import Item
from backend.domain.matching.spec import describe
from backend.domain.matching.standalone import kind_by_listings
from backend.domain.money import Money
from backend.domain.offer import UNCONFIRMED, UNSURE, Caveat, Offer, UnitPrice
from backend.domain.request import Condition, ProductRequest

ACCEPTED = {
    Condition.NEW: {Condition.NEW},
    Condition.USED: {Condition.USED, Condition.REFURBISHED},
    Condition.REFURBISHED: {Condition.REFURBISHED},
    Condition.ANY: set(Condition),
}


class ProductRules(Rules[ProductRequest]):
    label = "Product"
    cache_lifetime = timedelta(minutes=60)
    merits = (rating_merit(30),)

    def inspect(self, request: ProductRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        judgement = judge(request.product, offer.title)
        if judgement.exclusion:
            yield judgement.exclusion
        if (condition := condition_in(offer)) not in ACCEPTED[request.condition]:
            detail = f"{condition.capitalize()}, and this search is for {request.condition} goods."
            yield Exclusion(reason=Reason.CONDITION, detail=detail)
        if is_broken(offer.title) and not is_broken(request.product):
            yield Exclusion(reason=Reason.CONDITION, detail="Sold for parts, or not working.")
        yield from _wishes(request, offer)
        kinds = dict.fromkeys(judgement.strange, UNSURE) | dict.fromkeys(judgement.unconfirmed, UNCONFIRMED)
        for note in judgement.notes:
            yield Caveat(kind=kinds.get(note, "listing"), text=f"{note[0].upper()}{note[1:].rstrip('.')}.")

    def clarified(
        self, request: ProductRequest, offers: Sequence[Offer]
    ) -> tuple[ProductRequest, Caveat] | None:
        if (noun := kind_by_listings(request.product, [offer.title for offer in offers])) is None:
            return None
        text = f"Most listings call it “{noun}”, so that is taken to be what you meant."
        return request.but(product=f"{request.product} {noun}"), Caveat(kind="listing", text=text)

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        items = [
            Item(title=offer.title, brand=_goods(offer).brand, model=_goods(offer).model) for offer in offers
        ]
        return [Alike(group.members, group.why) for group in group_products(items)]

    def identity(self, request: ProductRequest) -> Identity:
        spec = describe(request.product)
        hard = (spec.identity, request.condition, request.country, request.currency, price_filter(request))
        return Identity(repr(hard), spec.wording)

    def describe(self, request: ProductRequest) -> list[str]:
        return [
            request.product,
            "any condition" if request.condition is Condition.ANY else request.condition,
            *(f"not {name}" for name in request.avoided),
            f"from {' or '.join(request.sellers)}" if request.sellers else "",
            *(f"not from {shop}" for shop in request.avoided_sellers),
            f"rated {request.min_rating:g}/5 or more" if request.min_rating else "",
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        condition = condition_in(offer)
        return {"Condition": "" if condition is Condition.NEW else condition, "Rating": rating_column(offer)}

    def impossible_gap(self, request: ProductRequest) -> int | None:
        # "Earbuds", or a phone's case, may cost anything.
        return 4 if describe(request.product).is_specific else None

    def annotate(self, request: ProductRequest, offers: list[Offer]) -> list[Offer]:
        """Unit prices, where pack sizes differ."""
        packs = [pack_of(offer.title) for offer in offers]
        if len({(pack.quantity, pack.unit) for pack in packs if pack}) < 2:
            return offers
        return [
            offer.but(
                unit_price=UnitPrice(price=(offer.total * (1 / pack.quantity)).rounded(), unit=pack.unit)
            )
            if pack and pack.quantity and offer.total
            else offer
            for offer, pack in zip(offers, packs, strict=True)
        ]


def price_filter(request: ProductRequest) -> Money | None:
    """The budget to send to a shop.

    None for a named product: the dearer listings are the evidence that a far cheaper one cannot be real.
    """
    if request.budget is None or describe(request.product).is_specific:
        return None
    return Money(amount=request.budget.amount, currency=request.budget.currency)


def _wishes(request: ProductRequest, offer: Offer) -> Iterator[Exclusion]:
    """Checks the wishes that no shop is sent, and that are therefore no part of the cache key."""
    for name in request.avoided:
        if _names(f"{_goods(offer).brand or ''} {offer.title}", name):
            yield unmet(f"You ruled out {name}.")
    if any(mentions(f"{offer.seller} {offer.platform}", shop) for shop in request.avoided_sellers):
        yield unmet(f"Sold by {offer.seller}, which you ruled out.")
    if request.sellers and not any(mentions(f"{offer.seller} {offer.platform}", s) for s in request.sellers):
        yield unmet(f"Sold by {offer.seller}, and you asked for {' or '.join(request.sellers)}.")
    yield from rated_at_least(request.min_rating, offer)


def _names(title: str, name: str) -> bool:
    """Whether a title names the word. "No mic" does not name a mic, and "XM4" matches the end of "WH-1000XM4"."""
    said = re.sub(r"\b(no|non|without)[ -]\w+|\w+-free\b", " ", title, flags=re.IGNORECASE)
    code = "".join(words_of(name))
    is_code = code[:1].isalpha() and not code.isalpha()
    return mentions(said, name) or (is_code and any(word.endswith(code) for word in words_of(said)))


def _goods(offer: Offer) -> Goods:
    return offer.details if isinstance(offer.details, Goods) else Goods()


def condition_in(offer: Offer) -> Condition:
    """Shops mark everything as new by default, so a title that says otherwise is believed."""
    if (stated := _goods(offer).condition) and stated is not Condition.NEW:
        return stated
    return condition_of(offer.title) or Condition.NEW
