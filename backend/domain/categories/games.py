"""PC games. Shops list one by its bare name, so an edition, a sequel and an add-on differ only in a few words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from backend.domain.categories.base import Finding
from backend.domain.categories.names import mentions, words_of
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.wanted import read_wanted
from backend.domain.offer import unconfirmed

_STORES = r"steam|gog|epic(?: games)?(?: store)?"
_TERMS = rf"pc|{_STORES}|(?:video )?game|(?:cd )?key|code|download|digital|version"
# "Steam" and "PC" are cues only where a game's name would not have them: "steam iron", "PC Building Simulator".
_TAIL = re.compile(rf"(?:[\s,(-]+(?:(?:for|on|from|at) )?(?:{_TERMS})\b\)?)+$", re.IGNORECASE)
_HEAD = re.compile(r"^(?:pc|steam) (?:game|key)(?: for)? ", re.IGNORECASE)
_STORE = re.compile(r"\b(steam|gog|epic)\b", re.IGNORECASE)
_ON_PC = re.compile(r"\b(pc|steam|gog|epic)\b", re.IGNORECASE)
_CONSOLE = re.compile(r"\b(ps ?[1-5]|playstation|xbox|switch|nintendo|board game|card game)\b", re.IGNORECASE)
_HARDWARE = re.compile(
    r"\b(gaming|desktop|mini|tower|tablet|laptop|office|prebuilt|rtx|ryzen|\d+ ?[gt]b)\b", re.IGNORECASE
)
_NUMERALS = {
    numeral: str(n) for n, numeral in enumerate(("ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), 2)
}
_ADD_ONS = frozenset({"dlc", "soundtrack", "ost", "artbook", "upgrade", "pass", "pack", "expansion", "demo"})
_EDITIONS = frozenset(
    {"edition", "cut", "goty", "remastered", "deluxe", "ultimate", "complete", "definitive"}
)


class Game(NamedTuple):
    name: str
    is_for_pc: bool
    """The request says so. A bare name may also mean the book, the board game or the console's disc."""
    store: str | None


@lru_cache(maxsize=256)  # the rules ask for each offer
def game_in(product: str) -> Game | None:
    """The PC game that a request's words could name, or None if they name something else."""
    name = _TAIL.sub("", _HEAD.sub("", product))
    cues = product.replace(name, " ", 1)
    if not words_of(name) or _CONSOLE.search(product) or _HARDWARE.search(name):
        return None
    wanted, store = read_wanted(name), _STORE.search(cues)
    is_for_pc = _ON_PC.search(cues) is not None
    is_surely_a_game = store or (is_for_pc and re.search(r"\b(game|key)\b", cues, re.IGNORECASE))
    if (wanted.kind or wanted.brand) and not is_surely_a_game:
        return None
    return Game(name, is_for_pc, store[1] if store else None)


def changed_game(product: str, said: str, *, is_instead: bool) -> str | None:
    """The words for a PC game after a change of its store ("Steam") or of its title. None if it is neither."""
    if (game := game_in(product)) is None:
        return None
    if re.fullmatch(_STORES, said, re.IGNORECASE):
        return f"{game.name} on {said}"
    if is_instead and game.is_for_pc and (other := game_in(said)):
        return said if other.is_for_pc else product.replace(game.name, other.name, 1)
    return None


def closest(game: Game, titles: Sequence[str]) -> str | None:
    """The title with the fewest words beyond the game's name: a game's own is shorter than its add-ons'."""
    fitting = [title for title in titles if _mismatch(game, title) is None]
    return min(fitting, key=lambda title: len(_words(title)), default=None)


def inspect_game(product: str, title: str, seller: str) -> Iterator[Finding]:
    if (game := game_in(product)) is None:
        yield Exclusion(reason=Reason.WRONG_ITEM, detail="A PC game.")
        return
    if mismatch := _mismatch(game, title):
        yield mismatch
    elif added := _added(game, title):
        is_edition = _EDITIONS.intersection(added)
        yield unconfirmed(
            "that you want this edition"
            if is_edition
            else "that it is the game itself, and no add-on or sequel"
        )
    if not game.is_for_pc:
        yield unconfirmed("that you want it as a download for PC")
    if game.store and not mentions(seller, game.store):
        yield unconfirmed(f"that its key is for {game.store}")


def _mismatch(game: Game, title: str) -> Exclusion | None:
    added = _added(game, title)
    if added is None or (added and not game.is_for_pc and not _EDITIONS.intersection(added)):
        return Exclusion(reason=Reason.WRONG_ITEM, detail=f"Another game than {game.name}.")
    if _ADD_ONS.intersection(added):
        return Exclusion(reason=Reason.ACCESSORY, detail="An add-on, not the game.")
    if added and added[0].isdigit() and _words(title)[0] != added[0]:
        return Exclusion(reason=Reason.WRONG_VARIANT, detail=f"Another part of the series than {game.name}.")
    return None


def _added(game: Game, title: str) -> list[str] | None:
    """The title's words after the game's name, and then those before it. None if it lacks the name."""
    name, words = _words(game.name), _words(title)
    starts = (at for at in range(len(words)) if words[at : at + len(name)] == name)
    return next((words[at + len(name) :] + words[:at] for at in starts), None)


def _words(text: str) -> list[str]:
    return [_NUMERALS.get(word, word) for word in words_of(re.sub("[™®]", "", text))]
