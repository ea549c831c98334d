"""Several goods at once: the cheapest way to buy them all, with each shop's delivery paid once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from backend.domain import words
from backend.domain.categories.combined import label_of
from backend.domain.categories.names import words_of
from backend.domain.compare import Ranking
from backend.domain.money import Money
from backend.domain.offer import NOT_IN_STOCK, Insight, Offer
from backend.domain.request import Goal, SeveralRequest
from backend.domain.several.bundles import Chain, bundle, distinct, lacks
from backend.domain.several.parts import PARTS, Method, Part, Searched, is_pending, key_of

MOST_SINGLE_SHOPS = 4
NO_ONE_SHOP = "No one shop was found to have all of these very things."
# Two listings under one of these names may come from two sellers, each with its own delivery.
MARKETPLACES = frozenset(
    {"ebay", "etsy", "aliexpress", "mercari", "poshmark", "temu", "marketplace", "seller"}
)


class Basket(Method[SeveralRequest]):
    def plan(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Part]:
        return [
            Part(
                key=f"{key_of(part)}{number}" if part in request.parts[:number] else key_of(part),
                label=label_of(part),
                request=part,
            )
            for number, part in enumerate(request.parts)
        ]

    def combine(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Offer]:
        if is_pending(found) or not (items := [_candidates(each) for each in found if each.priced]):
            return []
        shops = by_shop(items)
        whole = filter(None, (from_one_shop(shelves) for shelves in shops.values()))
        baskets = sorted(whole, key=cost_of)[:MOST_SINGLE_SHOPS]
        baskets = baskets if request.one_shop else [cheapest_basket(items), *baskets]
        return [_priced(basket, lacks(found)) for basket in distinct(baskets)]

    def headline(self, request: SeveralRequest, ranking: Ranking, found: Sequence[Searched]) -> str:
        if (pick := ranking.pick) is None or pick.total is None:
            is_whole = all(each.priced for each in found) and not any(
                each.includes for each in ranking.excluded
            )
            return NO_ONE_SHOP if request.one_shop and is_whole else ""
        count, total = len(pick.includes), pick.total.written(request.country)
        what = "The whole basket" if count == len(found) else f"{count} of the {len(found)} things"
        return f"{what}: {total} from {pick.seller}."

    def insights(
        self, request: SeveralRequest, ranking: Ranking, found: Sequence[Searched]
    ) -> Iterator[Insight]:
        if (pick := ranking.pick) is None or pick.total is None or _is_from_one_shop(pick):
            return
        alone = next(filter(_is_from_one_shop, (*ranking.offers, *ranking.excluded)), None)
        if alone and alone.total:
            price, more = (
                money.written(request.country) for money in (alone.total, alone.total - pick.total)
            )
            text = f"From one shop: {price} at {alone.seller}, {more} more."
            yield Insight(kind=PARTS, text=text, offers=(alone.id,))
        else:
            yield Insight(kind=PARTS, text=NO_ONE_SHOP)


def shop_of(offer: Offer) -> str:
    name = words_of(offer.seller)
    return " ".join(name) if name and MARKETPLACES.isdisjoint(name) else offer.key


def cost_of(basket: Sequence[Offer]) -> Decimal:
    """A shop that quotes different deliveries for two things is taken to charge the higher."""
    deliveries: dict[str, Decimal] = defaultdict(Decimal)
    for offer in basket:
        deliveries[shop_of(offer)] = max(deliveries[shop_of(offer)], _delivery(offer))
    return sum(map(_goods, basket), sum(deliveries.values(), Decimal(0)))


def by_shop(items: Sequence[Sequence[Offer]]) -> dict[str, list[list[Offer]]]:
    """For each shop, its offers of each item."""
    shops: dict[str, list[list[Offer]]] = defaultdict(lambda: [[] for _ in items])
    for number, offers in enumerate(items):
        for offer in offers:
            shops[shop_of(offer)][number].append(offer)
    return shops


def from_one_shop(shelves: Sequence[Sequence[Offer]]) -> Chain | None:
    """The cheapest of each item at one shop, tried with each delivery as the highest. None if it lacks one."""
    baskets = []
    for most in sorted({_delivery(offer) for offers in shelves for offer in offers}) if all(shelves) else ():
        allowed = [[offer for offer in offers if _delivery(offer) <= most] for offers in shelves]
        if all(allowed):
            baskets.append(tuple(min(offers, key=_goods) for offers in allowed))
    return min(baskets, key=_cost_and_doubt, default=None)


def cheapest_basket(items: Sequence[Sequence[Offer]]) -> Chain:
    """Exact: each set of items is bought at its best single shop, or as the best two smaller sets."""
    shops = by_shop(items).values()
    best: dict[tuple[int, ...], dict[int, Offer]] = {}
    for size in range(1, len(items) + 1):
        for wanted in combinations(range(len(items)), size):
            at_once = (from_one_shop([shelves[number] for number in wanted]) for shelves in shops)
            ways = [dict(zip(wanted, basket, strict=True)) for basket in at_once if basket]
            for some in (each for count in range(1, size // 2 + 1) for each in combinations(wanted, count)):
                ways.append(best[some] | best[tuple(number for number in wanted if number not in some)])
            best[wanted] = min(ways, key=lambda way: _cost_and_doubt(list(way.values())))
    return tuple(offer for _, offer in sorted(best[tuple(range(len(items)))].items()))


def _cost_and_doubt(basket: Sequence[Offer]) -> tuple[Decimal, int]:
    return cost_of(basket), sum("shipping" in offer.unknown for offer in basket)


def _candidates(found: Searched) -> list[Offer]:
    """The offers that would do as well as the pick: any, where the lowest price was asked for, or else the same thing."""
    pick, is_any = found.priced[0], found.part.request.goal is Goal.CHEAPEST
    return [
        offer
        for offer in found.priced
        if (is_any or offer.group == pick.group)
        and offer.is_in_doubt <= pick.is_in_doubt
        and offer.has_caveat(NOT_IN_STOCK) <= pick.has_caveat(NOT_IN_STOCK)
    ]


def _priced(basket: Chain, lacking: Sequence[str]) -> Offer:
    totals = [offer.total for offer in basket if offer.total]
    saving = Money(
        amount=sum(total.amount for total in totals) - cost_of(basket), currency=totals[0].currency
    )
    offer = bundle(basket, lacking, saving)
    if not saving.amount:
        return offer
    shared = (each.seller for each in basket if sum(shop_of(each) == shop_of(other) for other in basket) > 1)
    text = (
        f"Delivery is counted once at {words.listed(dict.fromkeys(shared))}. Its checkout has the last word."
    )
    return offer.but(notes=(text,))


def _is_from_one_shop(offer: Offer) -> bool:
    return len({shop_of(each) for each in offer.includes}) == 1


def _delivery(offer: Offer) -> Decimal:
    return offer.delivery.amount if offer.delivery else Decimal(0)


def _goods(offer: Offer) -> Decimal:
    assert offer.total
    return offer.total.amount - _delivery(offer)
