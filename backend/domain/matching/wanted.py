"""Parses the user's words for a product into the requirements that a title must meet."""

import re
from dataclasses import dataclass
from functools import lru_cache

from backend.domain.matching.bounds import Bound, split_bounds
from backend.domain.matching.listing import COMPONENTS, MODEL_ROLES, NAME_ROLES, Listing, brand_of, read
from backend.domain.matching.measures import Measure, could_be_ram
from backend.domain.matching.text import as_typed
from backend.domain.matching.tokens import Token, Zone, tokenise
from backend.domain.matching.vocabulary import Kind, Role, vocabulary

# Not "for dogs" or "for iPhone", which say what the thing is.
_USE = re.compile(
    r"""(?<=\w)\ for\ (?:an?\ |my\ |the\ )?(?P<use>(?:[a-z]+\ )?(?:(?!king\b|ring\b|spring\b|ceiling\b|washing\b)[a-z]{3,}ing
      | students? | school | college | uni(?:versity)? | work | office | gym | travel | beginners? | home | everyday\ use
      | daily\ use | commute | sports? | workouts? | photography | calls | seniors?))(?=$|,|\ (?:with|and|under|in|at)\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_SCREENS = frozenset({"laptop", "tablet", "phone", "tv", "monitor", "e-reader"})
_WISHES = frozenset({(Zone.WITH, Role.WORD), (Zone.WITH, Role.KIND), (Zone.FOR, Role.WORD)})


@dataclass(frozen=True, slots=True)
class Wanted:
    listing: Listing
    kind: Kind | None
    noun: Token | None
    """The user's own word for the kind, if they gave one."""
    brand: str | None
    name: tuple[Token, ...]
    """Line, model, variant words and any word that we do not know, in order."""
    wishes: tuple[Token, ...]
    """What follows "with" or "for": noted if a title is silent about it."""
    bounds: tuple[Bound, ...] = ()
    use: str = ""
    """What it is for, such as "running". It is a preference, and no part of `listing`."""

    def bound_on(self, measure: Measure) -> Bound | None:
        return next((bound for bound in self.bounds if bound.limits(measure)), None)

    @property
    def is_computer(self) -> bool:
        return self.kind is not None and "computer" in self.kind.family

    def attribute_of(self, measure: Measure) -> str:
        """What it measures in this kind of thing: a laptop's lone "16GB" is its RAM, and its inches its screen."""
        if self.is_computer and could_be_ram(measure):
            return "ram"
        has_screen = self.kind is not None and not _SCREENS.isdisjoint(self.kind.family)
        return "screen" if has_screen and measure.unit == "inch" else measure.dimension

    def worded(self, measure: Measure) -> str:
        """Such as "512 GB" or "at least 512 GB"."""
        return f"{bound.words} {measure}" if (bound := self.bound_on(measure)) else str(measure)

    @property
    def unsized(self) -> str:
        """The user's words without any size."""
        tokens = [t for t in self.listing.tokens if t.role is not Role.MEASURE and t.text != "ram"]
        while tokens and tokens[-1].role in (Role.FILLER, Role.WITH, Role.COMMA):
            tokens.pop()
        return " ".join(as_typed(t.text, self.listing.text) for t in tokens if t.role is not Role.COMMA)

    @property
    def shown(self) -> str:
        """The request, short enough to quote."""
        return " ".join(self.listing.text.split())[:80]

    @property
    def has_model(self) -> bool:
        return any(token.role in MODEL_ROLES or token.role is Role.LINE for token in self.name)

    @property
    def editions(self) -> list[str]:
        lines = (vocabulary().lines[line] for line in self.listing.meanings(Role.LINE))
        asked = {word for line in lines for word in line.editions if word in self.listing.stems}
        return [] if self.fits_something else sorted(asked)

    @property
    def fits_something(self) -> bool:
        """Whether the name may be that of the thing it is for, as in "iPhone 15 case" or "PS5 headset"."""
        if self.kind is None:
            return False
        line = self.listing.line_kind
        if line and line.name in COMPONENTS and line.name in self.kind.has:
            return False  # a laptop with an RTX 4060
        aimed = any(token.zone is Zone.FOR for token in self.name)
        return aimed or (not line.akin(self.kind) if line and line.name != "game" else self.kind.accessory)


@lru_cache(maxsize=256)
def read_wanted(text: str) -> Wanted:
    use = found["use"].lower() if (found := _USE.search(text)) else ""
    text = " ".join(_USE.sub("", text, count=1).split())
    plain, bounds = split_bounds(text)
    listing = Listing(text, plain, tuple(tokenise(plain))) if bounds else read(text)
    kind = listing.kind
    at = next((at for at, named in reversed(listing.nouns) if named is kind), None)
    noun = None if at is None else listing.tokens[at]
    name = [token for token in listing.tokens if _names_it(token)]
    if at is not None and _ends_on_unknown_noun(listing, at):
        kind = noun = None
    # Other nouns narrow it down: a laptop bag is not any bag.
    others = {id(listing.tokens[at]) for at, other in listing.nouns if not (kind and kind.akin(other))}
    if not any(token.role in MODEL_ROLES or token.role is Role.LINE for token in name):
        name = [token for token in listing.tokens if _names_it(token) or id(token) in others]
    brands = (brand_of(token) for token in listing.tokens if token.zone in (Zone.OWN, Zone.FOR))
    return Wanted(
        listing=listing,
        kind=kind,
        noun=noun,
        brand=next(filter(None, brands), None),
        name=tuple(name),
        wishes=tuple(token for token in listing.tokens if (token.zone, token.role) in _WISHES),
        bounds=bounds,
        use=use,
    )


def _names_it(token: Token) -> bool:
    if token.zone is Zone.WITHOUT or token.role not in NAME_ROLES:
        return False
    if token.zone is Zone.WITH:
        return token.role in (Role.CODE, Role.VARIANT)  # "with M3 Pro"
    return token.zone is Zone.OWN or token.role is not Role.WORD


def _ends_on_unknown_noun(listing: Listing, at: int) -> bool:
    """A "laptop trolley" is no laptop, though we do not know what it is."""
    rest = [token for token in listing.tokens[at + 1 :] if token.zone is Zone.OWN]
    return (
        bool(rest)
        and rest[0] is listing.tokens[at + 1]
        and rest[0].role is Role.WORD
        and not listing.line_kind
    )
