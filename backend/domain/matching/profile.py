"""One offer, reduced to the sets that comparing it with another needs."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from backend.domain.matching.listing import MODEL_ROLES, NAME_ROLES, PUNCTUATION, REMEMBERED, Listing, read
from backend.domain.matching.naming import is_year, variants_beside
from backend.domain.matching.text import atoms, fold
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.vocabulary import Role, vocabulary

_CHUNK = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*")
_PROPERTY = re.compile(
    r"[\d./]+(?:-[a-z]{3,}|-in-\w+|[pix]|[a-z]*(?:bps|b/s|rpm|bit|pin|min|dpi|ppm))|802\.11.*"
)
_SIGNS = re.compile(r"[\W_]+")
_SILENT = PUNCTUATION | {Role.FILLER, Role.FOR, Role.WITH, Role.WITHOUT, Role.NOT, Role.MEASURE}
_NAMING = MODEL_ROLES | {Role.LINE, Role.WORD, Role.BRAND}
_HEAD = 12
_NAME = 5


@dataclass(frozen=True, slots=True)
class Profile:
    listing: Listing
    squashed: str
    """Title and model with nothing but letters and digits, to find a code however it is punctuated."""
    codes: tuple[str, ...]
    """Whatever looks like a model or part number, squashed, in order."""
    model: str
    """The seller's own model field, squashed."""
    brands: frozenset[str]
    maker: str
    """The seller's brand field, or else the title's first word."""
    words: frozenset[str]
    head: tuple[Token, ...]
    """The distinct words before the first dash or bar: shops put their own after it."""
    name: tuple[str, ...]
    """The first run of naming words, up to a noun, colour or wearer: "air max 90"."""
    numbers: frozenset[str]
    """Every run of digits."""
    marks: frozenset[str]
    """Short numbers and codes that stand alone: the 15 of an iPhone, the M3 of a MacBook."""

    variants: Counter[str]
    wearers: frozenset[str]
    features: frozenset[str]

    def says(self, word: str) -> bool:
        return word in self.words or word in self.numbers or (len(word) > 3 and word in self.squashed)


def squash(text: str) -> str:
    return _SIGNS.sub("", text)


@lru_cache(maxsize=REMEMBERED)
def profile(title: str, brand: str | None, model: str | None) -> Profile:
    listing = read(title)
    tokens = listing.tokens
    model, brand = fold(model or ""), fold(brand or "")
    spoken = [token.meaning for token in tokens if token.role not in _SILENT]
    unmeasured = listing.folded
    for token in tokens:
        if token.role is Role.MEASURE:
            unmeasured = unmeasured.replace(f" {token.meaning}", " ", 1)

    named = [(at, at) for at, t in enumerate(tokens[:_HEAD]) if t.role in _NAMING and t.zone is not Zone.WITH]
    head = _head(tokens)
    return Profile(
        listing=listing,
        squashed=f"{squash(listing.folded)} {squash(model)}",
        codes=_codes(f"{unmeasured} {model}"),
        model=squash(model) if len(model.split()) < 4 else "",
        brands=frozenset((*listing.brands, *(read(brand).brands if brand else ()))),
        maker=next(iter(atoms(brand) or spoken), ""),
        words=frozenset(spoken),
        head=head,
        name=_name(head),
        numbers=frozenset(part for part in atoms(listing.folded) if part[0].isdigit()),
        marks=frozenset(
            t.meaning for t in tokens if t.role in MODEL_ROLES and len(t.meaning) < 5 and not is_year(t)
        ),
        variants=variants_beside(named, listing),
        wearers=frozenset(listing.meanings(Role.AUDIENCE)) - {"unisex"},
        features=frozenset(listing.meanings(Role.FEATURE)),
    )


def _head(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    head: dict[str, Token] = {}
    for token in tokens:
        if len(head) == _HEAD or (token.role is Role.STOP and len(head) >= 3):
            break
        if token.role not in _SILENT:
            head.setdefault(token.meaning, token)
    return tuple(head.values())


def _name(head: tuple[Token, ...]) -> tuple[str, ...]:
    name: list[str] = []
    for token in head:
        if token.role in NAME_ROLES:
            name.append(token.meaning)
        elif name and token.role in (Role.KIND, Role.COLOUR, Role.AUDIENCE):
            break
    return tuple(name[:_NAME])


def _codes(text: str) -> tuple[str, ...]:
    chunks = (
        squash(chunk) for chunk in _CHUNK.findall(text) if not chunk.isalpha() and not _is_property(chunk)
    )
    return tuple(dict.fromkeys(c for c in chunks if not c.isalpha() and len(c) >= (5 if c.isdigit() else 4)))


def _is_property(chunk: str) -> bool:
    """Whether it describes many products, like 1080p, 3-port or DDR4."""
    return bool(_PROPERTY.fullmatch(chunk)) or (len(chunk) < 9 and atoms(chunk)[0] in vocabulary().standards)
