"""Is a title selling the kind of thing that was asked for, or something that goes with it?"""

from backend.market.exclusion import Exclusion, Reason
from backend.market.matching.listing import COMPONENTS, PUNCTUATION, Listing
from backend.market.matching.naming import Naming
from backend.market.matching.tokens import Zone
from backend.market.matching.vocabulary import Kind, Role, vocabulary
from backend.market.matching.wanted import Wanted

# Of a thing that we do not know, these are likelier to be boasts than what is for sale.
_COMMON_PARTS = frozenset(
    {"battery", "screen", "light", "handle", "lid", "remote", "wheel", "drawer", "shelf", "toy"}
)



def other_subject(wanted: Wanted, title: Listing, naming: Naming) -> Exclusion | None:
    """Why the title is about something else, if it is."""
    asked = vocabulary().stand_ins.within(wanted.listing.stems)
    for stand_in in vocabulary().stand_ins.within(title.stems):
        if stand_in not in asked:
            return Exclusion(reason=Reason.ACCESSORY, detail=f"This is {stand_in}.")

    kind = wanted.kind or _kind_shown(wanted, title, naming)
    nouns = [at for at, other in title.nouns if kind and kind.accepts(other)]
    mentions = _mentions(kind, title) | naming.places
    rival = _rival(wanted, kind, title, naming, nouns)
    if rival:
        goes_with = bool(mentions) and not wanted.fits_something and (rival.accessory or not naming.missing)
        reason = Reason.ACCESSORY if goes_with else Reason.WRONG_ITEM
        return Exclusion(reason=reason, detail=_instead(rival, wanted, title))
    if not wanted.fits_something and _only_goes_with(wanted, title, naming, nouns, mentions):
        return Exclusion(
            reason=Reason.ACCESSORY, detail="This is made for it, and is not the product itself."
        )
    if wanted.kind and not nouns and not _could_be(wanted.kind, wanted, title, naming):
        detail = (
            _instead(title.kind, wanted, title)
            if title.kind
            else f"The title does not mention {_asked(wanted)}."
        )
        return Exclusion(reason=Reason.WRONG_ITEM, detail=detail)
    return None


def _kind_shown(wanted: Wanted, title: Listing, naming: Naming) -> Kind | None:
    """ "Jura E8" does not say what it is, so the title is taken at its word, unless it says accessory."""
    places = naming.places
    named = [kind for at, kind in title.nouns if at in places]
    return (
        named[-1] if named else next((kind for _, kind in title.nouns if not kind.accessory), title.line_kind)
    )


def _mentions(kind: Kind | None, title: Listing) -> set[int]:
    """Where the title names the kind, or a line of it, whether as its own or not."""
    known = vocabulary()
    return {
        at
        for at, token in enumerate(title.tokens)
        if kind
        and token.role in (Role.KIND, Role.LINE)
        and (
            other := known.kinds[token.meaning]
            if token.role is Role.KIND
            else known.lines[token.meaning].kind
        )
        and kind.accepts(other)
    }


def _rival(
    wanted: Wanted, kind: Kind | None, title: Listing, naming: Naming, nouns: list[int]
) -> Kind | None:
    """The other kind of goods that the title is really selling."""
    line = title.line_kind
    if line and kind and not kind.akin(line):
        if line.name == "game" and kind.name == "console":
            return title.kind
        built_in = kind.name in COMPONENTS or any(measure.dimension == "ram" for measure in title.measures)
        if built_in and kind.name in line.has and not kind.accessory:
            return line
    asked = {
        token.meaning
        for token in wanted.listing.tokens
        if token.role is Role.KIND and token.zone is not Zone.WITH
    }
    places = naming.places
    anchors = nouns or sorted(places | _mentions(kind, title))
    is_one = bool(nouns or (kind and line and kind.accepts(line)))
    for at, other in title.nouns:
        if (
            at in places
            or other.name in asked
            or (kind and (kind.akin(other) or (is_one and kind.doubles_as(other))))
        ):
            continue
        if is_one and not nouns and kind and other.name in kind.has and title.has_storage and not title.meanings(Role.LINE):
            continue  # known by its specifications, of which this is one
        if not anchors or _takes_over(at, other, kind, title, anchors, bool(nouns)):
            return other
    return None


def _takes_over(
    at: int, other: Kind, kind: Kind | None, title: Listing, anchors: list[int], named: bool
) -> bool:
    """Whether the noun at `at` is the title's subject. `named` says that the wanted noun is in the title too."""
    tokens = title.tokens
    own_part = other.name in kind.has if kind else other.name in _COMMON_PARTS
    spare = any(t.role is Role.SPARE and t.clause == tokens[at].clause and t.zone is Zone.OWN for t in tokens)
    if spare and not (kind and kind.accessory):
        return True
    before = [anchor for anchor in anchors if anchor < at]
    if kind and other.sold_by_amount and kind.name in other.has:
        return False  # the pods are detergent
    if not before:
        # A noun ahead of the wanted one describes it ("desk lamp"), unless it is an accessory standing apart.
        if not named:
            return not (own_part and title.has_storage)
        apart = any(
            t.role in PUNCTUATION or t.role in (Role.BRAND, Role.LINE) for t in tokens[at : anchors[0]]
        )
        return (
            other.accessory
            and not own_part
            and (apart or (anchors[0] - at > 1 and not (kind and kind.accessory)))
        )

    between = tokens[before[-1] + 1 : at]
    if any(t.role is Role.BUNDLED for t in tokens[before[0] :]) and (named or title.has_storage or own_part):
        return False
    if tokens[at].clause != tokens[before[0]].clause:
        only_noun = len(title.nouns) == 1 and not title.has_storage
        return (other.accessory or only_noun) and not (named or own_part)
    if kind and (kind.accessory or kind.sold_by_amount):
        return not own_part and not between
    if own_part:
        # Directly after the name it is a spare ("laptop battery"); further on, a selling point.
        if other.name in COMPONENTS and not named:
            return False
        return not between or not (named or title.has_storage or _boasted(at, title))
    return other.accessory or not named or len(between) < 2


def _boasted(at: int, title: Listing) -> bool:
    """A part is a selling point if it is one of several, or is counted ("3 fans") or coloured ("white Joy-Con")."""
    before = title.tokens[at - 1]
    counted = before.role is Role.NUMBER and len(before.meaning) == 1
    supplied = before.role is Role.COLOUR and title.tokens[at].meaning == "controller"
    return counted or supplied or len({kind.name for _, kind in title.nouns}) > 2


def _only_goes_with(
    wanted: Wanted, title: Listing, naming: Naming, nouns: list[int], mentions: set[int]
) -> bool:
    """The signs of an accessory whose noun we do not know."""
    tokens, known = title.tokens, vocabulary()
    if not mentions:
        return False
    if all(
        tokens[at].zone is Zone.FOR
        for at in (naming.places if wanted.has_model and naming.found else mentions)
    ):
        return True
    maker = title.brands[0] if title.brands else None
    if maker in known.accessory_makers and maker != wanted.brand and not nouns:
        return True
    bare = not nouns and not title.has_storage and not title.nouns
    cased = wanted.kind and wanted.kind.cased and wanted.listing.line_kind
    if bare and cased and any(t.zone is Zone.OWN and t.words[0] in known.case_words for t in tokens):
        return True
    spare = any(token.role is Role.SPARE and token.zone is Zone.OWN and token.clause == 0 for token in tokens)
    return spare and not nouns and not title.has_storage and not wanted.listing.meanings(Role.SPARE)


def _could_be(kind: Kind, wanted: Wanted, title: Listing, naming: Naming) -> bool:
    """Whether a title that never uses the wanted noun may be one all the same."""
    line = title.line_kind
    if kind.name == "game":
        return not line or line.name == "game"
    if wanted.fits_something:
        return (
            kind.name == "case"
            and not title.nouns
            and any(b in vocabulary().accessory_makers for b in title.brands)
        )
    if line and kind.accepts(line):
        return True
    if wanted.has_model:
        return bool(naming.found)
    return bool(naming.found) and not naming.missing and (not title.kind or title.kind.akin(kind))


def _asked(wanted: Wanted) -> str:
    return f"“{' '.join(wanted.listing.text.split())[:80]}”"


def _instead(other: Kind, wanted: Wanted, title: Listing) -> str:
    noun = next((title.tokens[at].text for at, kind in title.nouns if kind is other), other.name)
    return f"Listed as “{noun}”, and you asked for {_asked(wanted)}."
