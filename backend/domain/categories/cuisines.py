"""How the words for food relate: pizza is Italian, and an Italian restaurant may have pizza."""

from backend.domain.categories.names import mentions, words_of

FAMILIES = {
    "italian": ("pizza", "pasta", "trattoria", "osteria"),
    "japanese": ("sushi", "ramen", "izakaya", "noodles"),
    "chinese": ("cantonese", "sichuan", "dim sum", "dumplings", "hot pot", "noodles"),
    "indian": (
        "south indian", "north indian", "punjabi", "bengali", "mughlai", "hyderabadi", "andhra", "kerala",
        "gujarati", "biryani", "dosa", "curry",
    ),
    "south indian": ("dosa", "andhra", "kerala", "chettinad", "udupi"),
    "north indian": ("punjabi", "mughlai"),
    "hyderabadi": ("biryani",),
    "mughlai": ("biryani", "kebab"),
    "mexican": ("tacos", "taqueria"),
    "spanish": ("tapas",),
    "american": ("burger", "barbecue", "steak"),
    "turkish": ("kebab",),
    "middle eastern": ("lebanese", "persian", "turkish", "kebab"),
    "mediterranean": ("greek", "lebanese", "turkish"),
    "latin american": ("mexican", "peruvian", "brazilian"),
    "asian": ("chinese", "japanese", "thai", "korean", "vietnamese", "malaysian", "sushi", "noodles"),
    "vegetarian": ("vegan",),
}  # fmt: skip
SAME = (
    ("barbecue", "bbq"),
    ("vegetarian", "veg", "pure veg"),
    ("pizza", "pizzeria"),
    ("burger", "burgers", "hamburger"),
    ("steak", "steakhouse"),
    ("seafood", "fish"),
)
DIETS = frozenset({"vegan", "vegetarian", "halal", "kosher"})
# A label made of these says nothing about the food.
GENERAL = frozenset(
    {"restaurant", "cafe", "bar", "bistro", "diner", "family", "fine", "dining", "regional", "local", "pub"}
)


def names_for(cuisine: str) -> list[str]:
    """The cuisine, its other spellings, and the dishes and regions that count as it."""
    spellings = next((names for names in SAME if cuisine in names), (cuisine,))
    return [*spellings, *FAMILIES.get(spellings[0], ())]


def serves(cuisine: str, label: str, title: str) -> bool:
    text = f"{label} {title}".lower().replace("non veg", "").replace("non-veg", "")
    return any(mentions(text, name) for name in names_for(cuisine))


def may_serve(cuisine: str, label: str) -> bool:
    usual = names_for(cuisine)[0]
    wider = (family for family, members in FAMILIES.items() if usual in members and family not in DIETS)
    return any(mentions(label, family) for family in wider)


def rules_out(cuisine: str, label: str) -> bool:
    """Whether a label that does not name `cuisine` contradicts it. No cuisine contradicts a diet."""
    return names_for(cuisine)[0] not in DIETS and not GENERAL.issuperset(words_of(label))
