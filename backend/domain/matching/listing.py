"""Parses a title or a request into what it says about its product."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from backend.domain.matching.measures import Measure, tell_ram_from_storage
from backend.domain.matching.text import fold, stem
from backend.domain.matching.tokens import Token, Zone, tokenise
from backend.domain.matching.vocabulary import Kind, Phrase, Role, vocabulary

# Room for the titles of a few large searches: each is judged again whenever a platform answers.
REMEMBERED = 4096
MODEL_ROLES = frozenset({Role.CODE, Role.NUMBER, Role.GENERATION})
NAME_ROLES = MODEL_ROLES | {Role.LINE, Role.WORD, Role.VARIANT}
# Their names turn up in the titles of the computers that they are built into.
COMPONENTS = frozenset({"processor", "graphics card"})
_DRIVES = frozenset({"ssd", "hard drive", "memory"})
PUNCTUATION = frozenset({Role.COMMA, Role.STOP})


@dataclass(frozen=True)
class Listing:
    text: str
    folded: str
    tokens: tuple[Token, ...]

    def meanings(self, role: Role) -> list[str]:
        return [t.meaning for t in self.tokens if t.role is role and t.zone is not Zone.WITHOUT]

    @cached_property
    def stems(self) -> Phrase:
        return tuple(stem(word) for token in self.tokens for word in token.words)

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return tell_ram_from_storage(
            [measure for token in self.tokens for measure in token.measures], self.folded
        )

    @cached_property
    def has_storage(self) -> bool:
        return any(measure.dimension == "storage" for measure in self.measures)

    @cached_property
    def brands(self) -> tuple[str, ...]:
        """Its own makers, named or implied by a line, in the order given."""
        own = (brand_of(token) for token in self.tokens if token.zone is Zone.OWN)
        return tuple(dict.fromkeys(brand for brand in own if brand))

    @cached_property
    def colours(self) -> frozenset[str]:
        """Of "midnight blue", only blue."""
        return frozenset(
            token.meaning
            for token, following in zip(self.tokens, (*self.tokens[1:], None), strict=False)
            if token.role is Role.COLOUR
            and not (
                following and following.role is Role.COLOUR and _is_shade(token) and not _is_shade(following)
            )
        )

    @cached_property
    def spots(self) -> Mapping[str, list[tuple[int, int]]]:
        """For each run of up to four words, written as one: the first and last token of where it stands."""
        words = [(word, at) for at, token in enumerate(self.tokens) for word in token.words]
        spots = defaultdict(list)
        for start, (_, first) in enumerate(words):
            run = ""
            for word, last in words[start : start + 4]:
                if not word[0].isalnum() or (
                    run[-1:].isdigit() and word[0].isdigit() and len(run + word) < 6
                ):
                    break
                run += word
                spots[stem(run)].append((first, last))
        return dict(spots)

    @cached_property
    def nouns(self) -> tuple[tuple[int, Kind], ...]:
        """The kinds of goods that it names as its own, by position."""
        named = [
            (at, token, vocabulary().kinds[token.meaning])
            for at, token in enumerate(self.tokens)
            if token.role is Role.KIND and not not_included(self.tokens, at)
        ]
        own = tuple((at, kind) for at, token, kind in named if token.zone is Zone.OWN)
        if own:
            return own
        # "Designed for iPhone 15 Case" is a case, and "Acme with Backlight Laptop" a laptop.
        return tuple(
            (at, kind)
            for at, token, kind in named
            if (token.zone is Zone.FOR and kind.accessory and not self.line_kind)
            or (token.zone is Zone.WITH and not kind.accessory and not self.line_kind and token.clause > 0)
        )

    @cached_property
    def line_kind(self) -> Kind | None:
        """The kind that its product line implies, or failing that its specifications."""
        lines = (
            vocabulary().lines[t.meaning] for t in self.tokens if t.role is Role.LINE and t.zone is Zone.OWN
        )
        kind = next((line.kind for line in lines if line.kind), None)
        if kind and kind.name == "console" and self._is_game():
            return vocabulary().kinds["game"]
        if self.has_storage and (not kind or kind.name in COMPONENTS):
            return self._kind_by_signs() or kind
        return kind

    def _kind_by_signs(self) -> Kind | None:
        facts = {measure.dimension for measure in self.measures} | {token.meaning for token in self.tokens}
        nouns = set(self.meanings(Role.KIND))
        fitting = (kind for signs, kind in vocabulary().signs if signs <= facts)
        return next((kind for kind in fitting if nouns <= kind.has | kind.family), None)

    @cached_property
    def kind(self) -> Kind | None:
        """What it is at first sight: the last noun of its first compound, as in "laptop bag"."""
        if not self.nouns:
            return self.line_kind
        at, kind = self.nouns[0]
        for later, other in self.nouns[1:]:
            follows = later == at + 1 or (other.accessory and not other.family & kind.has)
            if (
                follows
                and self.tokens[later].clause == self.tokens[at].clause
                and other.name not in kind.family
            ):
                at, kind = later, other
        line = self.line_kind
        if line and (
            kind.name in line.family or (kind.name in line.has and self._is_specification(at, line))
        ):
            return line
        return kind

    def _is_specification(self, at: int, whole: Kind) -> bool:
        """Whether the part at `at` only describes the whole: "48MP camera", or a laptop's "512GB SSD"."""
        part = self.tokens[at].meaning
        if part in COMPONENTS or (part in _DRIVES and self.has_storage and "computer" in whole.family):
            return True
        return at > 0 and any(m.dimension in ("resolution", "length") for m in self.tokens[at - 1].measures)

    def _is_game(self) -> bool:
        """A game's title is its name and its platform, with nothing that only a console would say."""
        own = [token for token in self.tokens if token.zone is Zone.OWN]
        if self.has_storage or any(token.role is Role.KIND and token.meaning == "console" for token in own):
            return False
        at = next(at for at, token in enumerate(own) if token.role is Role.LINE)
        if any(token.role is Role.WORD for token in own[:at]):
            return True
        # "Neon Red" and "Carbon Black" are colours.
        strange = [
            place
            for place, token in enumerate(own)
            if token.role is Role.WORD
            and len(token.meaning) > 2
            and all(following.role is not Role.COLOUR for following in own[place + 1 : place + 2])
        ]
        # After the maker's name, one strange word is likelier the start of a part number.
        if len(strange) <= (own[0].role is Role.BRAND) or any(token.role is Role.BUNDLED for token in own):
            return False
        return not any(
            t.role in (Role.VARIANT, Role.FEATURE) or t.meaning == "slim" for t in own[at : strange[0]]
        )


def _is_shade(colour: Token) -> bool:
    return colour.text != colour.meaning


def not_included(tokens: Sequence[Token], at: int) -> bool:
    return [token.meaning for token in tokens[at + 1 : at + 3]] == ["not", "included"]


def brand_of(token: Token) -> str | None:
    if token.role is Role.LINE:
        return vocabulary().lines[token.meaning].brand
    return token.meaning if token.role is Role.BRAND else None


@lru_cache(maxsize=REMEMBERED)
def read(text: str) -> Listing:
    folded = fold(text)
    return Listing(text, folded, tuple(tokenise(folded)))
