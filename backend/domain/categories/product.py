"""Comparison rules for products."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median
from typing import ClassVar

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    half_the_budget,
    rated_at_least,
    rating_column,
    unmet,
)
from backend.domain.categories.games import game_in, inspect_game
from backend.domain.categories.names import mentions, words_of
from backend.domain.categories.sellers import is_sold_by
from backend.domain.details import Goods
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.condition import condition_of, is_broken
from backend.domain.matching.groups import group_products
from backend.domain.matching.judging import judge
from backend.domain.matching.listing import read
from backend.domain.matching.pack import pack_of
from backend.domain.matching.pairs import Item
from backend.domain.matching.spec import describe
from backend.domain.matching.standalone import kind_by_listings
from backend.domain.matching.wanted import read_wanted
from backend.domain.money import Money
from backend.domain.offer import (
    LOW_PRICE,
    NOT_IN_STOCK,
    UNCONFIRMED,
    UNSURE,
    Caveat,
    Offer,
    UnitPrice,
    unconfirmed,
)
from backend.domain.request import Condition, ProductRequest
from backend.domain.worth import ORDINARY_RATING, Merit, rating_merit

ACCEPTED = {
    Condition.NEW: {Condition.NEW},
    Condition.USED: {Condition.USED, Condition.REFURBISHED},
    Condition.REFURBISHED: {Condition.REFURBISHED},
    Condition.ANY: set(Condition),
}
ENOUGH_REVIEWS = 20
_ACTIVE = ("sport", "sports", "running", "workout", "gym", "athletes", "sweat")
# Other words by which a title says that it suits a use.
SUITS = dict.fromkeys(("running", "jogging", "gym", "workout", "workouts", "sport", "sports"), _ACTIVE)


class ProductRules(Rules[ProductRequest]):
    label = "Product"
    cache_lifetime = timedelta(minutes=60)
    caveat_points: ClassVar = {LOW_PRICE: -40, NOT_IN_STOCK: -25}

    def inspect(self, request: ProductRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        if _goods(offer).is_pc_game:
            yield from inspect_game(request.product, offer.title, offer.seller)
            yield from _wishes(request, offer)
            return
        judgement = judge(request.product, offer.title)
        if judgement.exclusion:
            yield judgement.exclusion
        if _is_condition_unknown(offer):
            if request.condition is not Condition.ANY:
                yield unconfirmed(f"that it is {request.condition}")
        elif (condition := condition_in(offer)) not in ACCEPTED[request.condition]:
            detail = f"{condition.capitalize()}, and this search is for {request.condition} goods."
            yield Exclusion(reason=Reason.CONDITION, detail=detail)
        if is_broken(offer.title) and not is_broken(request.product):
            yield Exclusion(reason=Reason.CONDITION, detail="Sold for parts, or not working.")
        yield from _wishes(request, offer)
        kinds = dict.fromkeys(judgement.strange, UNSURE) | dict.fromkeys(judgement.unconfirmed, UNCONFIRMED)
        for note in judgement.notes:
            yield Caveat(kind=kinds.get(note, "listing"), text=f"{note[0].upper()}{note[1:].rstrip('.')}.")

    def merits(self, request: ProductRequest, offer: Offer) -> Iterator[Merit]:
        wanted = read_wanted(request.product)
        # A named product is the same whoever sells it, so its listings' ratings say little.
        yield rating_merit(offer, per_star=5 if _names_one_thing(request) else 60)
        if standing := _goods(offer).seller_rating:
            yield Merit("seller", 15 * (standing - 4.3), f"rated {standing:.1f}")
        if is_from_its_maker(offer):
            yield Merit("its maker as seller", 10)
        if wanted.use and any(
            mentions(offer.title, word) for word in (wanted.use, *SUITS.get(wanted.use, ()))
        ):
            yield Merit("use", 10, f"its title speaks of {wanted.use} or the like")
        for spec in request.preferred:
            if is_stated(spec, request.product, offer.title):
                yield Merit("suggested spec", 15, spec)

    def price_weight(self, request: ProductRequest) -> int:
        return 100 if _names_one_thing(request) else 35

    def cheap_enough(self, request: ProductRequest) -> Decimal:
        return Decimal(0) if _names_one_thing(request) else half_the_budget(request)

    def doubted(self, request: ProductRequest, offers: list[Offer]) -> list[Offer]:
        """A maker's name on something far cheaper than that maker's other goods, with few to vouch for it."""
        if _names_one_thing(request):
            return offers

        def checked(offer: Offer) -> Offer:
            if not offer.total or (offer.reviews or 0) >= ENOUGH_REVIEWS:
                return offer
            usual = vouched_for.get(maker_of(offer))
            if not usual or offer.total.amount * 3 > median(usual):
                return offer
            others = offer.total.but(amount=Decimal(round(median(usual)))).written(request.country)
            text = f"Far below its maker's well-reviewed listings (about {others}), so it may not be genuine."
            return offer.with_caveat(Caveat(kind=LOW_PRICE, text=text))

        vouched_for: dict[str, list[Decimal]] = {}
        for offer in offers:
            if offer.total and (offer.reviews or 0) >= ENOUGH_REVIEWS:
                vouched_for.setdefault(maker_of(offer), []).append(offer.total.amount)
        return [*map(checked, offers)]

    def basis(self, request: ProductRequest, pick: Offer) -> str:
        if _names_one_thing(request):
            return ""
        met = [spec for spec in request.preferred if is_stated(spec, request.product, pick.title)]
        rests_on = words.listed(("price", *(["buyers' ratings"] if pick.rating else []), *met))
        use = read_wanted(request.product).use
        is_suited = any(part.name in ("use", "suggested spec") for part in pick.score)
        unrated = "" if pick.rating else " It has no rating."
        poor = (
            f" It is rated only {pick.rating:.1f}." if pick.rating and pick.rating < ORDINARY_RATING else ""
        )
        unsuited = f" Its listing says nothing of “{use}”." if use and not is_suited else ""
        ours = " To rank without our specs, say “drop your suggestions”." if request.preferred else ""
        return f"The pick rests on {rests_on}, not on any test.{unrated}{poor}{unsuited}{ours}"

    def clarified(
        self, request: ProductRequest, offers: Sequence[Offer]
    ) -> tuple[ProductRequest, Caveat] | None:
        if (noun := kind_by_listings(request.product, [offer.title for offer in offers])) is None:
            return None
        text = f"Most listings call it “{noun}”, so that is taken to be what you meant."
        return request.but(product=f"{request.product} {noun}"), Caveat(kind="listing", text=text)

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        # A download is not the disc of the same name.
        games, things = defaultdict[str, list[int]](list), list[int]()
        for index, offer in enumerate(offers):
            (games[offer.title] if _goods(offer).is_pc_game else things).append(index)
        items = [
            Item(title=offers[at].title, brand=_goods(offers[at]).brand, model=_goods(offers[at]).model)
            for at in things
        ]
        return [
            *(Alike(tuple(things[at] for at in group.members), group.why) for group in group_products(items)),
            *(Alike(tuple(members), "The same game and edition.") for members in games.values()),
        ]

    def identity(self, request: ProductRequest) -> Identity:
        spec = describe(request.product)
        hard = (spec.identity, request.condition, request.country, request.currency, price_filter(request))
        return Identity(repr(hard), spec.wording)

    def describe(self, request: ProductRequest) -> list[str]:
        return [
            f"{request.quantity} × {request.product}" if request.quantity > 1 else request.product,
            *(f"our suggestion: {spec}" for spec in request.preferred),
            "any condition" if request.condition is Condition.ANY else request.condition,
            *(f"not {name}" for name in request.avoided),
            f"from {' or '.join(request.sellers)}" if request.sellers else "",
            *(f"not from {shop}" for shop in request.avoided_sellers),
            f"rated {request.min_rating:g}/5 or more" if request.min_rating else "",
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        condition = "condition not stated" if _is_condition_unknown(offer) else condition_in(offer)
        standing = _goods(offer).seller_rating
        return {
            "Condition": "" if condition is Condition.NEW else condition,
            "Rating": rating_column(offer),
            "Seller's rating": f"seller {standing:.1f}/5" if standing else "",
        }

    def impossible_gap(self, request: ProductRequest) -> int | None:
        # "Earbuds", or a phone's case, may cost anything, and a game is often sold at a tenth of its price.
        return 4 if describe(request.product).is_specific and not _is_for_pc(request) else None

    def annotate(self, request: ProductRequest, offers: list[Offer]) -> list[Offer]:
        """Unit prices, where pack sizes differ."""
        packs = [pack_of(offer.title) for offer in offers]
        if len({(pack.quantity, pack.unit) for pack in packs if pack}) < 2:
            return offers
        return [
            offer.but(
                unit_price=UnitPrice(
                    price=(offer.total * (1 / pack.quantity / request.quantity)).rounded(), unit=pack.unit
                )
            )
            if pack and pack.quantity and offer.total
            else offer
            for offer, pack in zip(offers, packs, strict=True)
        ]


def _is_for_pc(request: ProductRequest) -> bool:
    return (game := game_in(request.product)) is not None and game.is_for_pc


def _names_one_thing(request: ProductRequest) -> bool:
    return describe(request.product).is_specific or _is_for_pc(request)


def maker_of(offer: Offer) -> str:
    """A known brand in the title, or else its first word, which is where shops put the maker."""
    return next(iter(read(offer.title).brands or words_of(offer.title)), offer.title)


def is_from_its_maker(offer: Offer) -> bool:
    return words_of(offer.seller)[:1] == words_of(maker_of(offer))[:1]


def is_stated(spec: str, product: str, title: str) -> bool:
    """Whether a title shows that it meets a spec such as "at least 16 GB RAM"."""
    wanted = read_wanted(product)
    plain, narrowed = judge(wanted.unsized, title), judge(f"{wanted.unsized}, {spec}", title)
    return narrowed.exclusion is None and len(narrowed.unconfirmed) <= len(plain.unconfirmed)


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
    if any(is_sold_by(offer, shop) for shop in request.avoided_sellers):
        yield unmet(f"Sold by {offer.seller}, which you ruled out.")
    if request.sellers and not any(is_sold_by(offer, shop) for shop in request.sellers):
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


def _is_condition_unknown(offer: Offer) -> bool:
    return _goods(offer).may_be_used and condition_in(offer) is Condition.NEW


def condition_in(offer: Offer) -> Condition:
    """Shops mark everything as new by default, so a title that says otherwise is believed."""
    if (stated := _goods(offer).condition) and stated is not Condition.NEW:
        return stated
    return condition_of(offer.title) or Condition.NEW
