"""How much of a consumable, or how many of a thing, one price buys."""

from decimal import Decimal
from math import prod

from backend.domain.matching.listing import Listing, read
from backend.domain.matching.measures import Measure, could_be_ram
from backend.domain.matching.vocabulary import Role
from backend.domain.money import Amount
from backend.domain.value import Value

_BASE_UNITS = {"mass": "kg", "volume": "l"}
_PACKAGING = frozenset({"bottle", "bag", "pouch", "jug"})
_MADE_OF_PIECES = frozenset({"building set", "toy", "puzzle", "dinnerware", "cookware"})


class Pack(Value):
    quantity: Amount
    unit: str
    """`kg`, `l` or `item`."""


def pack_of(title: str) -> Pack | None:
    """None where a figure is a capacity or a size, as with a kettle's litres."""
    listing = read(title)
    if any(kind and kind.name in _MADE_OF_PIECES for kind in (listing.kind, listing.line_kind)):
        return None
    counts = [measure for measure in listing.measures if measure.dimension == "count" and measure.number]
    count = _total({measure.number for measure in counts})
    amounts = _amounts(listing)
    # Beside "100 count", a weight may be of one or of all. Beside "12 pack" it is of one.
    if not amounts or (amounts[0].dimension == "mass" and any(measure.unit != "pack" for measure in counts)):
        return Pack(quantity=count, unit="item") if counts else None
    stated_total = (m for m in amounts if count > 1 and any(m.agrees(each.times(count)) for each in amounts))
    total = next(stated_total, amounts[0].times(count))
    return Pack(quantity=Decimal(f"{total.value.normalize():f}"), unit=_BASE_UNITS[total.dimension])


def adds_up(measure: Measure, listing: Listing) -> bool:
    """Whether several make one larger: two 500 ml of milk, or two 8 GB of memory, but not two 10,000 mAh batteries."""
    if measure.dimension in _BASE_UNITS:
        return measure in _amounts(listing)
    return measure.dimension == "ram" or (could_be_ram(measure) and "memory" in listing.meanings(Role.KIND))


def _total(counts: set[Decimal]) -> Decimal:
    """ "24 count (2 packs of 12)" states its total; "12 count, pack of 2" leaves it to be worked out."""
    product = Decimal(prod(counts))
    return max(counts) if len(counts) > 2 and product == max(counts) ** 2 else product


def _amounts(listing: Listing) -> list[Measure]:
    """The weights and volumes that are amounts of goods, the likeliest first."""
    powered = any(m.dimension in ("power", "storage", "voltage", "charge") for m in listing.measures)
    if powered or listing.line_kind or not _consumable(listing):
        return []
    amounts = [
        m
        for m in listing.measures
        if m.dimension in _BASE_UNITS and m.value and m.unit not in ("mg", "cu ft")
    ]
    # A far smaller figure is a nutrient or a serving: "24 g protein, 2 kg".
    return sorted(amounts, key=lambda m: m.value * 25 < max(other.value for other in amounts))


def _consumable(listing: Listing) -> bool:
    """Goods that we do not know are taken to be, since most things sold by weight are groceries."""
    if not listing.nouns:
        return True
    at, first = listing.nouns[0]
    if first.sold_by_amount:
        others = (kind for _, kind in listing.nouns if not kind.sold_by_amount)
        return first.name != "diapers" and all(kind.name in first.has for kind in others)  # a baby's weight
    # "Ketchup 500 ml bottle" is ketchup, where "bottle 500 ml" is a bottle.
    return listing.tokens[at].text in _PACKAGING and at > 1 and bool(listing.tokens[at - 1].measures)
