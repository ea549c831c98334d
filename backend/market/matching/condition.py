"""What a title says about the state of the goods."""

from backend.market.matching.listing import read
from backend.market.matching.vocabulary import vocabulary
from backend.market.request import Condition


def condition_of(title: str) -> Condition | None:
    """None if the title does not say. Open-box and broken goods count as used."""
    stated = vocabulary().conditions.within(read(title).stems)
    # "Refurbished, excellent condition" is refurbished, and "used, brand new battery" is used.
    return next((c for c in (Condition.REFURBISHED, Condition.USED, Condition.NEW) if c in stated), None)


def is_broken(title: str) -> bool:
    return "for parts or not working" in vocabulary().catches.within(read(title).stems)
