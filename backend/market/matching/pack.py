"""How much of a consumable, or how many of a thing, one price buys."""

from decimal import Decimal
from math import prod

from backend.market.matching.listing import Listing, read
from backend.market.matching.measures import Measure
from backend.market.money import Amount
from backend.market.value import Value

_BASE_UNITS = {"mass": "kg", "volume": "l"}


class Pack(Value):
    quantity: Amount
    unit: str
    """`kg`, `l` or `item`."""


def pack_of(title: str) -> Pack | None:
    """None where a figure is a capacity or a size, as with a kettle's litres."""
    listing = read(title)
    counts = [m.number for m in listing.measures if m.dimension == "count" and m.number]
    if listing.brands[:1] == ("lego",) or (listing.kind and listing.kind.name in ("building set", "toy")):
        return None  # its pieces make one thing
    # "24 count (2 packs of 12)" states the total itself; "12 count, pack of 2" does not.
    count = max(counts) if len(counts) > 2 and prod(counts) == max(counts) ** 2 else Decimal(prod(counts))
    if amounts := _amounts(listing):
        each = amounts[0]
        totals = [
            m for m in amounts if count > 1 and any(m.agrees(other.times(count)) for other in amounts)
        ]
        total = totals[0].value if totals else each.value * count
        return Pack(quantity=total.normalize(), unit=_BASE_UNITS[each.dimension])
    return Pack(quantity=count, unit="item") if counts else None


def _amounts(listing: Listing) -> list[Measure]:
    """The weights and volumes that are amounts of goods."""
    kinds = [kind for _, kind in listing.nouns]
    consumable = any(kind.sold_by_amount for kind in kinds) and all(
        kind.sold_by_amount or kind.name in kinds[0].has or kind.accessory for kind in kinds
    )
    containers = all(kind.name in ("bottle", "jug", "bag", "pouch") for kind in kinds)
    packaged = (
        containers
        and all(listing.tokens[at - 1].measures for at, _ in listing.nouns[:1])
        and any(
            at == len(listing.tokens) - 1 or listing.tokens[at + 1].clause > listing.tokens[at].clause
            for at, _ in listing.nouns
        )
    )
    if listing.line_kind or (kinds and not consumable and not packaged):
        return []
    if any(m.dimension in ("power", "storage", "voltage", "charge") for m in listing.measures):
        return []
    if listing.kind and listing.kind.name == "diapers":  # the weight is the baby's
        return []
    amounts = [
        m
        for m in listing.measures
        if m.dimension in _BASE_UNITS and m.value and m.unit not in ("mg", "cu ft")
    ]
    # A smaller figure beside it is a nutrient or a serving: "24 g protein, 2 kg".
    return sorted(amounts, key=lambda m: m.value * 8 < max(other.value for other in amounts))
