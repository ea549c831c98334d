"""What a restaurant's listing says for a diet, and against it."""

import re
from collections.abc import Iterable, Mapping

from backend.domain.request.terms import Diet
from backend.trip.itinerary import tastes
from backend.trip.itinerary.research import Sight

_PORK = r"pork|bacon|ham|jam[oó]n|tonkotsu|tonkatsu|ramen|charcuterie|sausages?|hot dogs?|ribs"
_SHELLFISH = r"seafood|shellfish|oysters?|lobsters?|crabs?|clams?|shrimps?|prawns?"
_FLESH = (
    rf"{_PORK}|{_SHELLFISH}|meats?|steaks?|steakhouse|chophouse|beef|chicken|lamb|duck|barbecue|bbq|grill|"
    r"churrasc\w+|(?:ham|cheese)?burgers?|kebabs?|yakitori|yakiniku|offal|fish|sushi|sashimi|eel"
)
SERVES_OTHERWISE: Mapping[Diet, str] = {
    "vegetarian": _FLESH,
    "vegan": rf"{_FLESH}|cheeses?|fondue|dairy|creamery",
    "halal": rf"{_PORK}|brewery|brewpub|pub",
    "kosher": rf"{_PORK}|{_SHELLFISH}",
    "gluten-free": r"bakery|bagels?|pizzas?|pizzeria|pasta|noodles?|ramen|udon|dumplings?|sandwich(?:es)?",
}


def unconfirmed(eatery: Sight, diets: Iterable[Diet]) -> list[Diet]:
    return [diet for diet in diets if diet not in tastes.themes(eatery)]


def is_against(eatery: Sight, diets: Iterable[Diet]) -> bool:
    """Whether it is known for what a diet rules out, and does not say that it caters for that diet too."""
    listing = f"{eatery.name}. {eatery.summary}".lower()
    return any(
        re.search(rf"\b(?:{SERVES_OTHERWISE[diet]})\b", listing) for diet in unconfirmed(eatery, diets)
    )
