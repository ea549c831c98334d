"""Checks whether a figure really appears in a text."""

import re
from decimal import Decimal

# Spaces may group thousands or set cents apart, or may part two numbers, so both readings are tried.
NUMBERS = (re.compile(r"\d+(?:[.,'’]\d+)*"), re.compile(r"\d+(?:(?:\s?[.,'’]\s?|\s)\d+)*"))


def figures_in(text: str) -> set[Decimal]:
    """Every value that a number in `text` could mean, in any country's way of writing."""
    found = set()
    for pattern in NUMBERS:
        for number in pattern.findall(text):
            *whole, last = re.findall(r"\d+", number)
            if whole:
                found.add(Decimal(f"{''.join(whole)}.{last}"))
            if not whole or len(last) == 3:
                found.add(Decimal("".join(whole) + last))
    return found


def is_grounded(amount: Decimal, text: str) -> bool:
    # The first is the usual case, and much quicker.
    return f"{amount:f}" in NUMBERS[0].findall(text) or amount in figures_in(text)
