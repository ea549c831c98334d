"""Turns the user's words for a product into a cache key, or into a reworded search."""

import re
from collections.abc import Iterator

from backend.domain.matching.listing import PUNCTUATION
from backend.domain.matching.text import as_typed, atoms, directions, fold, stem
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.typos import corrected
from backend.domain.matching.vocabulary import Role
from backend.domain.matching.wanted import Wanted, read_wanted
from backend.domain.value import Value

_WORDING = frozenset({Role.WORD, Role.KIND, Role.FEATURE, Role.DESCRIPTION, Role.BUNDLED, Role.SPARE})
_HYPHEN_IN_CODE = re.compile(r"(?<=[a-z])-(?=[a-z]?\d)")
_PART_OF_NAMES = frozenset({"series", "and", "of"})


class Spec(Value):
    model: str | None = None
    size: str | None = None
    is_specific: bool = False
    """It names one product, by its model or by its maker and name, and not a kind of thing."""
    identity: str = ""
    """Everything that makes it another product. Two requests may share answers only if this is equal."""
    wording: str = ""
    """The describing words, in the order given."""


def describe(text: str) -> Spec:
    wanted = read_wanted(text)
    listing = wanted.listing
    model = _model(wanted)
    return Spec(
        model=as_typed(" ".join(token.text for token in model), text) if model else None,
        size=", ".join(map(wanted.worded, listing.measures)) or None,
        is_specific=not wanted.fits_something and bool(model or (wanted.brand and wanted.name)),
        identity=_identity(wanted),
        wording=" ".join(
            word
            for token in listing.tokens
            if token.role in _WORDING and token not in model
            for word in token.words
        ),
    )


def _model(wanted: Wanted) -> list[Token]:
    if not wanted.has_model:
        return []
    last = max(
        at for at, token in enumerate(wanted.name) if token.role is not Role.WORD or len(token.text) < 3
    )
    return list(wanted.name[: last + 1])


def _identity(wanted: Wanted) -> str:
    listing, kind = wanted.listing, wanted.kind
    # Letters are sorted, so that spacing and word order do not matter. Digits are not: "7 4" is not "4 7".
    parts = [part for token in wanted.name for part in atoms(token.meaning)]
    coded = any(token.role is Role.CODE and len(token.meaning) > 2 for token in wanted.name)
    implied = not wanted.fits_something and (coded or kind is listing.line_kind) and bool(wanted.name)
    fields = {
        "brand": sorted({*listing.meanings(Role.BRAND), *filter(None, [wanted.brand])}),
        "name": sorted(filter(str.isalpha, parts)) + [part for part in parts if not part.isalpha()],
        "edition": wanted.editions,
        "kind": [kind.name] if kind and not implied else [],
        "size": sorted(measure.key for measure in listing.measures),
        "bounds": sorted(wanted.worded(measure) for measure in listing.measures if wanted.bound_on(measure)),
        "colour": sorted(listing.colours),
        "for": sorted(set(listing.meanings(Role.AUDIENCE))),
        "features": sorted(set(listing.meanings(Role.FEATURE))),
        "use": [wanted.use] if wanted.use else [],
        "direction": [" to ".join(ends) for ends in directions(listing.text)],
        "with": sorted(token.meaning for token in wanted.wishes),
        "without": sorted(t.meaning for t in listing.tokens if t.zone is Zone.WITHOUT and t.role in _WORDING),
    }
    return "; ".join(f"{field}: {' '.join(values)}" for field, values in fields.items() if values)


def reword(wanted: str) -> str | None:
    """Another way to type the same product, for a search box that found nothing."""
    plain = fold(wanted).replace(",", "")
    tried = {plain, plain.replace("-", " ")}
    return next((text for text in _rewordings(read_wanted(wanted)) if text and text not in tried), None)


def _rewordings(wanted: Wanted) -> Iterator[str | None]:
    """The likeliest to help first. None of them drops a model, a size or a feature."""
    tokens = [
        token
        for token in wanted.listing.tokens
        if token.role not in PUNCTUATION
        and (token.role is not Role.FILLER or token.meaning in _PART_OF_NAMES)
    ]
    words = [_typed(token) for token in tokens]
    brand, noun, kind = wanted.brand, wanted.noun, wanted.kind
    yield corrected(wanted.listing) if not wanted.has_model else None
    if brand and not wanted.fits_something and brand not in " ".join(words):
        yield " ".join([brand, *words])
    yield " ".join(words)
    if wanted.fits_something and wanted.has_model and noun is tokens[-1]:
        yield " ".join([words[-1], "for", *words[:-1]])
    if (
        wanted.has_model
        and (closed := _HYPHEN_IN_CODE.sub("", wanted.listing.folded)) != wanted.listing.folded
    ):
        yield closed
    yield " ".join(_typed(token, spaced=True) for token in tokens)
    if wanted.has_model and not wanted.fits_something:
        if noun:
            yield " ".join(word for word, token in zip(words, tokens, strict=True) if token is not noun)
        elif len(wanted.name) > 1:
            yield " ".join(
                word for word, token in zip(words, tokens, strict=True) if token.role is not Role.BRAND
            )
    elif noun and kind and stem(kind.name) not in noun.text:
        yield " ".join(
            kind.name if token is noun else word for word, token in zip(words, tokens, strict=True)
        )


def _typed(token: Token, spaced: bool = False) -> str:
    """Shops write "128GB" or "128 GB", and "WH1000XM5" or "WH 1000XM5"."""
    parts = atoms(token.meaning)
    if token.role is Role.MEASURE:
        simple = len(parts) == 2 and parts[1].isalpha() and len(parts[1]) < 4
        return (" " if spaced else "").join(parts) if simple else token.meaning.replace("-inch", " inch")
    if spaced and token.role is Role.CODE and len(parts) > 1 and parts[0].isalpha() and len(parts[0]) > 1:
        return f"{parts[0]} {''.join(parts[1:])}"
    return token.text
