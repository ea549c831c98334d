"""Is a title selling the kind of thing that was asked for, or something that goes with it?"""

from itertools import pairwise

from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.add_ons import is_unasked_add_on
from backend.domain.matching.listing import COMPONENTS, PUNCTUATION, Listing, not_included
from backend.domain.matching.naming import Naming
from backend.domain.matching.rivals import Reading
from backend.domain.matching.tokens import Zone
from backend.domain.matching.vocabulary import Kind, Role, vocabulary
from backend.domain.matching.wanted import Wanted

_TRAILING = frozenset({Role.DESCRIPTION, Role.FILLER, Role.MEASURE})


def other_subject(wanted: Wanted, title: Listing, naming: Naming) -> Exclusion | None:
    """Why the title is about something else, if it is."""
    stand_ins = vocabulary().stand_ins
    for stand_in in stand_ins.within(title.stems):
        if stand_in not in stand_ins.within(wanted.listing.stems) and not _is_the_piece(wanted, title):
            return _accessory(f"This is {stand_in}.")
    if is_unasked_add_on(wanted, title):
        return _accessory("This is an add-on, and not the game itself.")
    if wanted.kind and _denies(wanted.kind, title):
        return _accessory(f"It comes without the {wanted.kind.name}.")

    reading = Reading(wanted, title, naming)
    if rival := reading.rival():
        goes_with = reading.mentions and not wanted.fits_something and (rival.accessory or not naming.missing)
        reason = Reason.ACCESSORY if goes_with else Reason.WRONG_ITEM
        return Exclusion(reason=reason, detail=_instead(rival, wanted, title))
    if reading.mentions and not wanted.fits_something and _only_goes_with(reading):
        return _accessory("This is made for it, and is not the product itself.")
    if wanted.kind and not reading.nouns and not _could_be(wanted.kind, reading):
        return Exclusion(reason=Reason.WRONG_ITEM, detail=_instead(title.kind, wanted, title))
    return None


def strange_ending(wanted: Wanted, title: Listing, naming: Naming) -> str | None:
    """A last word that we do not know and that may be the real subject, as in "microwave popcorn"."""
    if not (wanted.kind or wanted.has_model or (wanted.brand and wanted.name)) or "edition" in title.stems:
        return None
    if wanted.fits_something or any(measure.dimension != "count" for measure in title.measures):
        return None
    opening = [token for token in title.tokens if token.clause == 0 and token.zone is Zone.OWN]
    last = max((at for at, token in enumerate(opening) if token.role not in _TRAILING), default=0)
    anchor = max([*naming.places, *(at for at, _ in title.nouns)], default=last)
    if last == anchor + 1 or (last > anchor and wanted.has_model and not title.nouns):
        word = opening[last]
        return word.text if word.role is Role.WORD and len(word.text) > 3 else None
    return None


def _is_the_piece(wanted: Wanted, title: Listing) -> bool:
    """Whether "base only" or "case only" is said of the very part that was asked for."""
    last = wanted.listing.stems[-1:]
    return last in (("base",), ("motor",), ("case",)) and (*last, "only") in pairwise(title.stems)


def _accessory(detail: str) -> Exclusion:
    return Exclusion(reason=Reason.ACCESSORY, detail=detail)


def _denies(kind: Kind, title: Listing) -> bool:
    """Whether the title says "no phone" or "console not included"."""
    tokens = title.tokens
    for at, token in enumerate(tokens):
        if token.role is Role.KIND and token.meaning == kind.name:
            last = all(following.role in PUNCTUATION for following in tokens[at + 1 : at + 2])
            if (token.zone is Zone.WITHOUT and last) or not_included(tokens, at):
                return True
    return False


def _only_goes_with(reading: Reading) -> bool:
    """The signs of an accessory whose noun we do not know."""
    wanted, title, known = reading.wanted, reading.title, vocabulary()
    places = (wanted.has_model and reading.naming.places) or reading.mentions
    makers_own = reading.nouns and wanted.brand in title.brands  # "Levoit purifier for home, Core 300"
    if not makers_own and all(title.tokens[at].zone is Zone.FOR for at in places):
        return True
    if reading.nouns:
        return False
    if title.brands and title.brands[0] in known.accessory_makers and title.brands[0] != wanted.brand:
        return True
    if title.has_storage:
        return False
    own = [t for t in title.tokens if t.zone is Zone.OWN and t.meaning not in wanted.listing.stems]
    cased = wanted.kind and wanted.kind.cased and wanted.listing.line_kind and not title.nouns
    return any(
        (token.role is Role.SPARE and token.clause == 0) or (cased and token.words[0] in known.case_words)
        for token in own
    )


def _could_be(kind: Kind, reading: Reading) -> bool:
    """Whether a title that never uses the wanted noun may be one all the same."""
    wanted, title, naming = reading.wanted, reading.title, reading.naming
    if kind.name == "game":
        return not title.line_kind or reading.implied
    if wanted.fits_something:
        by_case_maker = bool(vocabulary().accessory_makers.intersection(title.brands))
        return title.kind is kind or (kind.name == "case" and not title.nouns and by_case_maker)
    if reading.implied:
        return True
    if wanted.has_model and naming.found:  # unless the model is a component's, and this is the component
        return not (title.kind and title.kind.name in COMPONENTS and title.kind.name in kind.has)
    return bool(naming.found) and not naming.missing and (not title.kind or title.kind.akin(kind))


def _instead(other: Kind | None, wanted: Wanted, title: Listing) -> str:
    if other is None:
        return f"The title does not mention “{wanted.shown}”."
    noun = next((title.tokens[at].text for at, kind in title.nouns if kind is other), other.name)
    return f"Listed as “{noun}”, and you asked for “{wanted.shown}”."
