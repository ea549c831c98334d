"""Changes the words for a product: "the 256GB" after "iPhone 15 128GB", or "no bigger than 50 inches"."""

import re

from backend.domain.matching.measures import could_be_ram
from backend.domain.matching.spec import describe
from backend.domain.matching.text import as_typed
from backend.domain.matching.tokens import Token
from backend.domain.matching.vocabulary import Role
from backend.domain.matching.wanted import Wanted, read_wanted
from backend.domain.request import Goal, Spec

_NUMBERS = (Role.CODE, Role.NUMBER, Role.GENERATION)
_REPLACED = (Role.COLOUR, Role.AUDIENCE, Role.BRAND)
_ADDED = (Role.FEATURE, Role.DESCRIPTION)
_MOST_RAM_GB = 64
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
# A bare figure is another size if it is this near to the one in hand, and too large to be a likely count.
_NEAR_SIZE, _LEAST_BARE_SIZE = 0.25, 5


def product_fields(product: str) -> dict[str, object]:
    """The name, with the fields that are read from it."""
    spec, wanted = describe(product), read_wanted(product)
    bounded = ((size, wanted.bound_on(size)) for size in wanted.listing.measures)
    specs = tuple(
        Spec(
            attribute=wanted.attribute_of(size),
            op=">=" if bound.is_floor else "<=",
            value=size.number,
            unit=size.unit,
        )
        for size, bound in bounded
        if bound
    )
    return {"product": product, "model": spec.model, "size": spec.size, "specs": specs}


def usual_goal(product: str) -> Goal:
    """A named product is wanted at its lowest total, and a kind of thing at its best."""
    is_name = any(char.isdigit() for char in product) or product.istitle()
    is_kind = read_wanted(product).kind is not None or not is_name
    return Goal.BEST_VALUE if is_kind and not describe(product).is_specific else Goal.CHEAPEST


def is_a_product(name: str) -> bool:
    """Whether words name a thing by themselves, as "256GB" and "Sony" do not."""
    wanted = read_wanted(name)
    is_model = bool(wanted.brand and wanted.name)
    return is_model or any(token.role in (Role.LINE, Role.KIND) for token in wanted.listing.tokens)


def renamed(product: str, said: str) -> str | None:
    """None if `said` is neither a product, a kind of one, nor a use for it."""
    old = read_wanted(product)
    if use := use_in(said):
        return f"{old.listing.text} for {use}"
    if not old.use or is_a_product(said):
        return _renamed(product, said)
    return (name := _renamed(old.listing.text, said)) and f"{name} for {old.use}"


def use_in(said: str) -> str:
    """The use, if that is all that the words say: "for running"."""
    wanted = read_wanted(f"thing {said}")
    return wanted.use if wanted.listing.text == "thing" else ""


def _renamed(product: str, said: str) -> str | None:
    said = _with_unit(said, product)
    old, new = read_wanted(product), read_wanted(said)
    if _FIGURE.fullmatch(said) and not _is_like_model(said, old):
        return None
    if new.kind and new.kind.accessory and not (new.brand or new.name) and old.has_model:
        return f"{product} {said}"  # "what about a case for it"
    if (new.bounds or old.bounds) and new.listing.measures and not is_a_product(said):
        return _resized(old, new)
    if is_a_product(said):
        lines = new.listing.meanings(Role.LINE)
        is_sibling = lines and lines == old.listing.meanings(Role.LINE)
        # "iPhone 16 instead" keeps the capacity and the colour.
        tokens = list(old.listing.tokens) if is_sibling and not new.fits_something else []
        unsaid = [role for role in (Role.MEASURE, Role.COLOUR) if not new.listing.meanings(role)]
        return " ".join((said, *(as_typed(token.text, product) for token in tokens if token.role in unsaid)))
    tokens = [t for t in new.listing.tokens if t.role not in (Role.FILLER, Role.WITH, Role.FOR, Role.COMMA)]
    known = (Role.MEASURE, Role.VARIANT, *_NUMBERS, *_REPLACED, *_ADDED)
    if not tokens or any(token.role not in known for token in tokens):
        return None
    if any(token.role in _NUMBERS for token in tokens) and not old.has_model:
        return None
    if new.brand and old.has_model and new.brand != old.brand:  # one maker's model is not another's
        if old.brand and not old.kind:
            return None
        product = old.kind.name if old.kind else product
    # The II of "Z7 II" follows the model, and does not replace it.
    following = [token for token in tokens if token.role in _NUMBERS][1:]
    following = [token for token in tokens if token.role is Role.VARIANT or token in following]
    for token in tokens:
        if token not in following:
            product = _with(product, token, as_typed(token.text, said), new)
    if variants := [as_typed(token.text, said) for token in following]:
        product = _with_variant(product, " ".join(variants))
    return " ".join(product.split())


def _with(product: str, token: Token, typed: str, said: Wanted) -> str:
    have = read_wanted(product).listing
    if token.role is Role.MEASURE:
        kinds, held = _dimensions(said), _dimensions(read_wanted(product))
        kind, size = kinds.get(token, token.measures[0].dimension), token.measures[0].value
        kind = "ram" if kind == "storage" and size <= _MOST_RAM_GB and "ram" in held.values() else kind
        if same := [each for each, dimension in held.items() if dimension == kind]:
            return _swapped(product, same[-1], typed)
        return f"{product} {typed} RAM" if kind == "ram" else f"{product} {typed}"
    roles = _NUMBERS if token.role in _NUMBERS else (token.role,) if token.role in _REPLACED else ()
    if same := [each for each in have.tokens if each.role in roles]:
        # "XM4" is the end of "WH-1000XM5".
        letters = re.match(r"[a-z]+", token.text)
        start = same[0].text.find(letters[0]) if letters else 0
        stem = as_typed(same[0].text[:start], product) if start > 0 else ""
        return _swapped(product, same[0], stem + typed)
    if token.meaning in have.meanings(token.role):
        return product
    return f"{typed} {product}" if token.role is Role.BRAND else f"{product} {typed}"


def _dimensions(wanted: Wanted) -> dict[Token, str]:
    tokens = [token for token in wanted.listing.tokens for _ in token.measures]
    return {token: size.dimension for token, size in zip(tokens, wanted.listing.measures, strict=False)}


def _with_variant(product: str, variant: str) -> str:
    tokens = read_wanted(product).listing.tokens
    if old := [token for token in tokens if token.role is Role.VARIANT]:
        for token in old[1:]:
            product = _swapped(product, token, "")
        return _swapped(product, old[0], variant)
    if model := [token for token in tokens if token.role in (Role.LINE, *_NUMBERS)]:
        return _swapped(product, model[-1], f"{as_typed(model[-1].text, product)} {variant}")
    return f"{product} {variant}"


def _swapped(product: str, token: Token, typed: str) -> str:
    spelt = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", token.text)))
    # An inch may have been written as a mark, and "mens" with an apostrophe.
    spelt = spelt.replace("inch", '(?:inch(?:es)?|in|")').replace("mens", "men['’]?s")
    swapped, count = re.subn(rf"(?<!\d){spelt}(?!\w)", lambda _: typed, product, count=1, flags=re.IGNORECASE)
    return swapped if count else f"{product} {typed}"


def _resized(old: Wanted, new: Wanted) -> str:
    """Each new size or bound replaces the one of its kind."""
    has_ram = any(size.dimension == "ram" for size in old.listing.measures)
    replaced = {"ram" if has_ram and could_be_ram(size) else size.dimension for size in new.listing.measures}
    kept = [old.worded(size) for size in old.listing.measures if size.dimension not in replaced]
    return ", ".join(filter(None, (old.unsized, new.unsized, *kept, *map(new.worded, new.listing.measures))))


def _with_unit(said: str, product: str) -> str:
    """ "The 256" and "256 gigs" are capacities, and "10.5" after "size 10" is a size."""
    wanted = read_wanted(product)
    is_device = wanted.kind and wanted.kind.name in ("phone", "tablet", "laptop")
    if (wanted.listing.has_storage or is_device) and said in ("64", "128", "256", "512"):
        return f"{said}GB"
    if _FIGURE.fullmatch(said) and (figure := float(said)) >= _LEAST_BARE_SIZE:
        for token, dimension in _dimensions(wanted).items():
            is_near = abs(figure - float(token.measures[0].number)) <= _NEAR_SIZE * figure
            if dimension in ("fit", "length") and is_near and not _is_like_model(said, wanted):
                return _FIGURE.sub(said, token.text, count=1)
    return re.sub(r"(?<=\d) ?gigs?\b", "GB", said, flags=re.IGNORECASE)


def _is_like_model(number: str, product: Wanted) -> bool:
    """16 may follow an iPhone 15, and 10 a Pixel 9, but 700 neither."""
    models = [int(t.text) for t in product.listing.tokens if t.role is Role.NUMBER and t.text.isdecimal()]
    return any(model / 2 <= float(number) <= model * 2 for model in models if number.isdecimal())
