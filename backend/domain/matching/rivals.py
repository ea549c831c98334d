"""Decides which noun in a title is the thing for sale: "laptop bag" and "laptop, backlit keyboard" differ."""

import re
from dataclasses import dataclass
from functools import cached_property

from backend.domain.matching.listing import COMPONENTS, PUNCTUATION, Listing
from backend.domain.matching.naming import Naming
from backend.domain.matching.tokens import Zone
from backend.domain.matching.vocabulary import Kind, Role, vocabulary
from backend.domain.matching.wanted import Wanted

# Its own title may boast of these, whatever the thing is.
_UNKNOWN_HAS = frozenset({"battery", "screen", "light", "handle", "lid", "remote", "wheel", "drawer", "toy"})
_TYRE_SIZE = re.compile(r"\b\d{3}/\d\d ?z?r ?\d\d")


@dataclass(frozen=True)
class Reading:
    """One title, read with one request in mind. Positions are those of the title's tokens."""

    wanted: Wanted
    title: Listing
    naming: Naming

    @cached_property
    def kind(self) -> Kind | None:
        """What is wanted. "Jura E8" does not say, so then the title is believed, unless it says accessory."""
        if self.wanted.kind:
            return self.wanted.kind
        nouns = self.title.nouns
        named = [kind for at, kind in nouns if at in self.naming.places]
        # A name with no maker that we know may well be a game's or a toy's.
        standalone = () if self.wanted.brand else ("game", "toy")
        shown = (kind for _, kind in nouns if not kind.accessory or kind.name in standalone)
        return named[-1] if named else next(shown, self.title.line_kind)

    @cached_property
    def nouns(self) -> list[int]:
        """Where the title calls itself the wanted kind."""
        return [at for at, other in self.title.nouns if self._accepts(other)]

    @cached_property
    def mentions(self) -> set[int]:
        """Where it has the wanted name, kind or a line of that kind, whether as its own or not."""
        known, places = vocabulary(), self.naming.places
        for at, token in enumerate(self.title.tokens):
            noun = token.role is Role.KIND and self._accepts(known.kinds[token.meaning])
            if noun or (token.role is Role.LINE and self._accepts(known.lines[token.meaning].kind)):
                places.add(at)
        return places

    @property
    def implied(self) -> bool:
        """Whether the title's line or specifications make it the wanted kind."""
        return self._accepts(self.title.line_kind)

    def rival(self) -> Kind | None:
        """The other kind of goods that the title is really selling."""
        title, kind, line = self.title, self.kind, self.title.line_kind
        if line and kind and not kind.akin(line) and not kind.accessory:
            if line.accessory and self.wanted.listing.line_kind:  # a game for the console
                return title.kind
            built_in = kind.name in COMPONENTS or any(m.dimension == "ram" for m in title.measures)
            if built_in and kind.name in line.has:  # a laptop around the graphics card
                return line
        others = ((at, other) for at, other in title.nouns if not self._harmless(at, other))
        return next((other for at, other in others if self._takes_over(at, other)), None)

    def _accepts(self, other: Kind | None) -> bool:
        return bool(self.kind and other and self.kind.accepts(other))

    def _is_part(self, other: Kind) -> bool:
        return other.name in (self.kind.has if self.kind else _UNKNOWN_HAS)

    @property
    def _says_what_it_is(self) -> bool:
        # With no kind, model or maker, the wanted noun is among the words that were found.
        return bool(self.nouns) or not (self.kind or self.wanted.has_model or self.wanted.brand)

    def _harmless(self, at: int, other: Kind) -> bool:
        kind, title = self.kind, self.title
        asked = any(t.meaning == other.name and t.zone is not Zone.WITH for t in self.wanted.listing.tokens)
        if asked or at in self.naming.places:
            return True
        if kind is None:
            return other.name == "tyre" and bool(_TYRE_SIZE.search(self.wanted.listing.folded))
        contents = other.sold_by_amount and kind.name in other.has  # the pods are detergent
        synonym = (bool(self.nouns) or self.implied) and kind.doubles_as(other)
        known_by_its_parts = self.implied and not self.nouns and not title.meanings(Role.LINE)
        return kind.akin(other) or contents or synonym or (known_by_its_parts and self._is_part(other))

    def _takes_over(self, at: int, other: Kind) -> bool:
        anchors, tokens = self.nouns or sorted(self.mentions), self.title.tokens
        spare = any(
            t.role is Role.SPARE and t.clause == tokens[at].clause and t.zone is Zone.OWN for t in tokens
        )
        if not anchors or (spare and not (self.kind and self.kind.accessory)):
            return True
        before = [anchor for anchor in anchors if anchor < at]
        return self._trails(at, other, before) if before else self._leads(at, other, anchors[0])

    def _leads(self, at: int, other: Kind, anchor: int) -> bool:
        """A noun ahead of the wanted one describes it ("desk lamp"), unless it is an accessory set apart."""
        if not self._says_what_it_is:
            return not (self._is_part(other) and self.title.has_storage)
        between = {token.role for token in self.title.tokens[at:anchor]}
        branded = bool(between & {Role.BRAND, Role.LINE})
        if not other.accessory or (self._is_part(other) and not branded):
            return False
        return (
            branded
            or bool(between & PUNCTUATION)
            or (anchor - at > 1 and not (self.kind and self.kind.accessory))
        )

    def _trails(self, at: int, other: Kind, anchors: list[int]) -> bool:
        """A noun after the wanted one is the subject, unless it is thrown in or boasted of."""
        title, kind, tokens = self.title, self.kind, self.title.tokens
        named, part, gap = self._says_what_it_is, self._is_part(other), at - anchors[-1] - 1
        if (named or part or title.has_storage) and any(t.role is Role.BUNDLED for t in tokens[anchors[0] :]):
            return False
        if tokens[at].clause != tokens[anchors[0]].clause:
            only_noun = len(title.nouns) == 1 and not title.has_storage
            return (other.accessory or only_noun) and not (named or part)
        if kind and (kind.accessory or kind.sold_by_amount):
            return not part and (gap == 0 or other.name == "expansion")
        if not part:
            return other.accessory or not named or gap < 2
        if other.name in COMPONENTS and not named:
            return False
        # Directly after the name a part is a spare ("laptop battery"); further on, a selling point.
        return gap == 0 or not (named or title.has_storage or self._boasted(at))

    def _boasted(self, at: int) -> bool:
        """Whether the part is one of several, counted ("3 fans"), or gives the thing its colour."""
        before, part = self.title.tokens[at - 1 : at + 1]
        counted = before.role is Role.NUMBER and len(before.meaning) == 1
        coloured = before.role is Role.COLOUR and (part.meaning == "controller" or len(self.title.nouns) > 1)
        return counted or coloured or len({kind.name for _, kind in self.title.nouns}) > 2
