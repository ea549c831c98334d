"""Is a title an add-on, such as a DLC or a board game's expansion, in place of the game that was asked for?"""

from collections.abc import Iterator
from itertools import takewhile

from backend.domain.matching.listing import PUNCTUATION, Listing
from backend.domain.matching.naming import Naming
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.vocabulary import Role, vocabulary
from backend.domain.matching.wanted import Wanted

_GAMES = frozenset({"game", "toy"})
_ADD_ON = frozenset({"needs_the_game", "content", "if_a_game"})


def is_unasked_add_on(wanted: Wanted, title: Listing) -> bool:
    known = vocabulary().add_ons
    said = set(known.within(title.stems))
    if not said & _ADD_ON or _ADD_ON & set(known.within(wanted.listing.stems)):
        return False
    if "needs_the_game" in said:
        return True
    # "For the base game" is how an add-on speaks of it, and "base game + DLC" how a set does.
    own = {meaning for meaning, token in _phrases(title) if token.zone is Zone.OWN}
    comes_with_it = {meaning for meaning, token in _phrases(title) if token.zone is Zone.WITH}
    if "with_the_game" in own | comes_with_it or title.meanings(Role.BUNDLED):
        return False
    return "content" in own or ("if_a_game" in own and _may_be_a_game(wanted, title))


def subtitle(wanted: Wanted, title: Listing, naming: Naming) -> str | None:
    """Words of its own that follow a game's name, as an add-on's or a sequel's do. An edition has the game in it."""
    platform = next(
        (at for at, token in enumerate(title.tokens) if token.role is Role.LINE), len(title.tokens)
    )
    named = [at for at in naming.places if at < platform or title.tokens[at].role is Role.WORD]
    is_a_game = any(kind and kind.name == "game" for kind in (wanted.kind, title.kind))
    if not (is_a_game and named) or "edition" in title.stems or vocabulary().add_ons.within(title.stems):
        return None
    following = title.tokens[max(named) + 1 :]
    following = following[1:] if following and following[0].role in PUNCTUATION else following
    words = list(takewhile(lambda token: token.role in (Role.WORD, Role.FILLER), following))
    is_a_name = sum(token.role is Role.WORD for token in words) > 1
    return " ".join(token.text for token in words) if is_a_name else None


def _phrases(title: Listing) -> Iterator[tuple[str, Token]]:
    """Each phrase about add-ons, with the token that it starts in."""
    tokens = [token for token in title.tokens for _ in token.words]
    for at, token in enumerate(tokens):
        if found := vocabulary().add_ons.at(title.stems, at):
            yield found[2], token


def _may_be_a_game(wanted: Wanted, title: Listing) -> bool:
    """A name of no kind that we know, with no size to it, may well be a game's."""
    if kinds := [kind for kind in (wanted.kind, title.kind) if kind]:
        return any(kind.family & _GAMES for kind in kinds)
    return all(measure.dimension == "count" for measure in title.measures)
