"""Joins offers that are bought together into one, and finds the best ways to take one from each part."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import reduce
from operator import add

from backend.domain import words
from backend.domain.categories.combined import worth
from backend.domain.insights import short
from backend.domain.money import Money
from backend.domain.offer import UNCONFIRMED, Caveat, Offer, Receipt
from backend.domain.several.parts import Searched

Chain = tuple[Offer, ...]
Measure = Callable[[Offer], float | Decimal]
Fits = Callable[[Offer, Offer], bool]
BY_PRICE: Measure = lambda offer: offer.likely_cost  # noqa: E731
BY_VALUE: Measure = worth


def bundle(includes: Sequence[Offer], lacking: Iterable[str] = (), saving: Money | None = None) -> Offer:
    """`lacking` names the parts that it should have and has not. `saving` is delivery that is not paid twice."""
    totals = [offer.total for offer in includes if offer.total]
    total = reduce(add, totals)
    steps = [
        f"{'+ ' if number else ''}{price.amount:f} {price.currency}: {offer.part}, from {offer.seller}"
        for number, (offer, price) in enumerate(zip(includes, totals, strict=True))
    ]
    if saving and saving.amount:
        total -= saving
        steps.append(f"− {saving.amount:f} delivery, which a shop charges once")
    catches = [each.but(text=f"{offer.part}: {each.text}") for offer in includes for each in offer.catches]
    if missing := words.listed(lacking):
        catches.insert(0, Caveat(kind=UNCONFIRMED, text=f"This total lacks {missing}: no price was found."))
    first, times = includes[0], [offer.receipt.fetched_at for offer in includes]
    return Offer(
        key=hashlib.blake2s("".join(offer.key for offer in includes).encode(), digest_size=8).hexdigest(),
        title=" + ".join(short(offer.title, 50) for offer in includes),
        platform=first.platform,
        seller=words.listed(dict.fromkeys(offer.seller for offer in includes)),
        url=first.url,
        commission=" ".join(dict.fromkeys(o.commission for o in includes if o.commission)) or None,
        total=total,
        unknown=tuple(dict.fromkeys(fee for offer in includes for fee in offer.unknown)),
        cached=all(offer.cached for offer in includes),
        receipt=Receipt(
            tier=first.receipt.tier,
            fetched_at=min(filter(None, times), default=None),
            quote=" + ".join(offer.receipt.quote for offer in includes),
            steps=(*steps, f"= {total.amount:f} {total.currency}"),
        ),
        catches=tuple(catches),
        includes=tuple(offer.but(badges=(), group=None, can_open=False) for offer in includes),
    )


def lacks(found: Sequence[Searched]) -> list[str]:
    return [each.part.label for each in found if each.part.role == "needed" and not each.priced]


def best_chains(stages: Sequence[Sequence[Offer]], fits: Fits, measure: Measure, most: int) -> list[Chain]:
    """The `most` lowest by the sum of `measure`, of those in which each offer `fits` the one before.

    One that is not known to meet the request counts for more than any sum, as it does in a ranking.
    """
    Path = tuple[bool, float, Chain]
    kept: list[list[Path]] = [[(False, 0, ())]]
    for stage in stages:
        # Only the best few that end with one offer can begin the best few overall.
        extended = []
        for offer in stage:
            is_unsure, cost = offer.has_caveat(UNCONFIRMED), float(measure(offer))
            before = (path for paths in kept if _leads_to(paths, offer, fits) for path in paths)
            paths = [(doubt or is_unsure, spent + cost, (*chain, offer)) for doubt, spent, chain in before]
            sure = sorted((path for path in paths if not path[0]), key=lambda path: path[1])
            unsure = sorted((path for path in paths if path[0]), key=lambda path: path[1])
            extended.append(sure[:most] + unsure[:most])
        kept = extended
    ranked = sorted((path for paths in kept for path in paths), key=lambda path: path[:2])
    return [chain for *_, chain in ranked[:most] if chain]


def _leads_to(paths: Sequence[tuple[bool, float, Chain]], offer: Offer, fits: Fits) -> bool:
    """Those paths all end with the same offer, or are empty."""
    return bool(paths) and (not (chain := paths[0][2]) or fits(chain[-1], offer))


def distinct(chains: Iterable[Chain]) -> list[Chain]:
    return list({tuple(offer.key for offer in chain): chain for chain in chains}.values())
