"""The user's words for a product, as a cache key and as another search."""

from backend.market.matching.listing import MODEL_ROLES, PUNCTUATION
from backend.market.matching.text import as_typed, atoms, stem
from backend.market.matching.tokens import Token, Zone
from backend.market.matching.typos import corrected
from backend.market.matching.vocabulary import Role
from backend.market.matching.wanted import Wanted, read_wanted
from backend.market.value import Value

_WORDING = frozenset({Role.WORD, Role.KIND, Role.FEATURE, Role.DESCRIPTION, Role.BUNDLED, Role.SPARE})


class Spec(Value):
    model: str | None = None
    size: str | None = None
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
        size=", ".join(map(str, listing.measures)) or None,
        identity=_identity(wanted),
        wording=" ".join(
            stem(word)
            for token in listing.tokens
            if token.role in _WORDING and token not in model and token.meaning != "memory"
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
    # Letters are sorted and digits are not, so that neither spacing nor word order matters, but "7 4" is not "4 7".
    parts = [part for token in wanted.name for part in atoms(token.meaning)]
    implied = wanted.has_model and not wanted.fits_something
    fields = {
        "brand": sorted({*listing.meanings(Role.BRAND), *filter(None, [wanted.brand])}),
        "name": sorted(filter(str.isalpha, parts)) + [part for part in parts if not part.isalpha()],
        "kind": [kind.name] if kind and not implied else [],
        "size": sorted(measure.key for measure in listing.measures),
        "colour": sorted(listing.colours),
        "for": sorted(set(listing.meanings(Role.AUDIENCE))),
        "features": sorted(set(listing.meanings(Role.FEATURE))),
        "without": sorted(t.meaning for t in listing.tokens if t.zone is Zone.WITHOUT and t.role in _WORDING),
    }
    return "; ".join(f"{field}: {' '.join(values)}" for field, values in fields.items() if values)


def reword(wanted: str) -> str | None:
    """Another way to type the same product, for a search box that found nothing."""
    request = read_wanted(wanted)
    tokens = [token for token in request.listing.tokens if token.role not in PUNCTUATION]
    lean = [token for token in tokens if token.role is not Role.FILLER or token.meaning in ("series", "and")]
    words = [_typed(token) for token in lean]
    unnamed = request.brand and not request.fits_something and request.brand not in " ".join(words)
    joined = any(token.role in MODEL_ROLES for token in lean)
    candidates = (
        " ".join([request.brand, *words] if request.brand and unnamed else words),
        corrected(request.listing),
        " ".join(_typed(token, spaced=True) for token in lean)
        if joined or request.listing.measures
        else None,
        " ".join(token.meaning if token.role is Role.KIND else _typed(token) for token in lean),
    )
    typed = " ".join(wanted.casefold().split())
    return next((text for text in candidates if text and text != typed), None)


def _typed(token: Token, spaced: bool = False) -> str:
    if token.role is Role.MEASURE:
        simple = len(token.measures) == 1 and token.measures[0].dimension in (
            "storage",
            "mass",
            "volume",
            "charge",
        )
        return (
            (" " if spaced else "").join(atoms(token.meaning))
            if simple and len(atoms(token.meaning)) == 2
            else token.meaning
        )
    if spaced and token.role is Role.CODE and len(token.text) > 4:
        first, *rest = atoms(token.text)
        return f"{first} {''.join(rest)}"
    return token.text
