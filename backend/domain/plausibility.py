"""Finds prices too low to trust. Real bargains exist, so a low price is often doubted but seldom excluded."""

from collections.abc import Sequence
from decimal import Decimal

SUSPICIOUS_SHARE = Decimal("0.6")
MONTHLY_GAP = 20  # a two-year contract's payment is a twenty-fourth of the price


def believable_from(totals: Sequence[Decimal], gap: int) -> Decimal:
    """The lowest total that can be this item's, given what everyone else asks.

    Totals below a wide gap are impossible. The fewer that stand above it, the wider it must be, so that
    one seller's absurdly high price does not discredit the honest ones.
    """
    ordered = sorted(totals)
    for cheaper in range(len(ordered) - 1, 0, -1):
        dearer = len(ordered) - cheaper
        needed = gap if dearer > cheaper else 2 * gap if dearer == cheaper else max(MONTHLY_GAP, 3 * gap)
        if ordered[cheaper] >= ordered[cheaper - 1] * needed:
            return ordered[cheaper]
    return Decimal(0)


def is_suspicious(lowest: Decimal, next_lowest: Decimal) -> bool:
    return lowest < next_lowest * SUSPICIOUS_SHARE
