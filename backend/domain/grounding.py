"""Checks whether a figure really appears in a text."""

import re
from decimal import Decimal
from math import prod

# Spaces may group thousands or set cents apart, or may part two numbers, so both readings are tried.
NUMBERS = (re.compile(r"\d+(?:[.,'’]\d+)*"), re.compile(r"\d+(?:(?:\s?[.,'’]\s?|\s)\d+)*"))
# Multipliers that are written into a figure, as in 29万8000 and "1.5 lakh".
SCALES = {
    **dict.fromkeys("千천", 10**3),
    **dict.fromkeys("万萬만", 10**4),
    **dict.fromkeys("億亿억", 10**8),
}
SCALE_WORDS = {
    **dict.fromkeys(("тыс", "тис", "ribu", "nghìn"), 10**3),
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), 10**5),
    **dict.fromkeys(("млн", "juta", "triệu"), 10**6),
    **dict.fromkeys(("crore", "crores"), 10**7),
}
_PART = rf"\d[\d,]{{0,4}}(?:\.\d\d?)?[^\S\n]?[{''.join(SCALES)}]{{1,2}}"
SCALED = re.compile(
    rf"(?<![\d.,])(?:{_PART}(?:[^\S\n]?{_PART}){{0,2}}(?:[^\S\n]?\d[\d,]{{0,4}}(?=[^\S\n]?[円元원])|\d[\d,]{{0,4}})?"
    rf"|\d{{1,4}}(?:[.,]\d\d?)?[^\S\n]?(?i:{'|'.join(SCALE_WORDS)})\b(?:\.(?=[^\S\n]?[₽рг]))?)"
)


def scaled_value(figure: str) -> Decimal:
    """The value of a figure that SCALED matches."""
    total = Decimal(0)
    for number, scale in re.findall(r"(\d[\d.,]*)\s?([^\W\d]*)", figure):
        if times := SCALE_WORDS.get(scale.lower()):
            total += Decimal(number.replace(",", ".")) * times
            continue
        times = prod(SCALES.get(sign, 1) for sign in scale)
        part = Decimal(number.replace(",", "")) * times
        # In 1千200万 the larger multiplier takes in the smaller one before it.
        smaller = total % times if scale else 0
        total += part + smaller * (times - 1)
    return total.quantize(1) if total == int(total) and total < 10**20 else total


def figures_in(text: str) -> set[Decimal]:
    """Every value that a number in `text` could mean, in any country's way of writing."""
    found = set(map(scaled_value, SCALED.findall(text)))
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
