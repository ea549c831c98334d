"""Checks a title for the sizes, colour, wearer and features that were asked for."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from backend.domain.matching.add_ons import subtitle
from backend.domain.matching.bounds import Bound
from backend.domain.matching.listing import Listing
from backend.domain.matching.measures import Measure, could_be_ram
from backend.domain.matching.naming import Naming
from backend.domain.matching.pack import adds_up
from backend.domain.matching.text import stem
from backend.domain.matching.tokens import Zone
from backend.domain.matching.vocabulary import Role, vocabulary
from backend.domain.matching.wanted import Wanted

_WEARERS = {"men": "men", "women": "women", "kid": "children"}
# Whoever names the maker of one of these means its own, and other makers sell copies for far less.
_REFILLS = frozenset({"ink", "filter", "brush head"})
_SMALLEST_STORAGE = 32


class Conflict(NamedTuple):
    """The title contradicts the request."""

    detail: str


class Doubt(NamedTuple):
    """The title does not say whether the request is met."""

    note: str


Finding = Conflict | Doubt


def compare_details(wanted: Wanted, title: Listing, naming: Naming) -> Iterator[Finding]:
    for measure in wanted.listing.measures:
        if bound := wanted.bound_on(measure):
            yield from _bounded_size(measure, bound, wanted, (*title.measures, *naming.sizes))
        else:
            yield from _size(measure, wanted, title, naming)
    yield from _colour(wanted.listing, title)
    yield from _wearer(wanted.listing, title)
    yield from _features(wanted, title)
    yield from _wishes(wanted, title)
    yield from _editions(wanted, title)
    if added := subtitle(wanted, title, naming):
        yield Doubt(f"the title adds “{added}”, so it may be an add-on or another game")
    if wanted.kind and wanted.kind.name in _REFILLS and _is_a_copy(wanted.listing, title):
        yield Doubt("made to fit it, perhaps by another maker")


def _is_a_copy(asked: Listing, title: Listing) -> bool:
    """Whether the maker that the request opens with is only what the title says that it fits."""
    maker = asked.tokens[0]
    zones = {token.zone for token in title.tokens if token.meaning == maker.meaning}
    is_named = maker.role in (Role.BRAND, Role.WORD) and not asked.meanings(Role.FOR)
    return is_named and zones == {Zone.FOR} and bool({"replacement", "compatible"} & set(title.stems))


def _differs(stated: object, asked: object) -> Conflict:
    text = str(stated)
    return Conflict(f"{text[:1].upper()}{text[1:]}, and you asked for {asked}.")


def _size(asked: Measure, wanted: Wanted, title: Listing, naming: Naming) -> Iterator[Finding]:
    measures = (*title.measures, *naming.sizes)
    stated = [measure for measure in measures if asked.comparable(measure)]
    count = _total_count(title)
    times = count if count > 1 else next((n for n in (2, 3, 4) if f"{n}x" in title.stems), 1)
    parts = [m for m in stated if times > 1 and m.dimension != "count" and asked.agrees(m.times(times))]
    is_kit = asked.dimension == "ram" and count > 1 and len(stated) > 1  # it states its total
    parts = [] if is_kit else parts
    if is_kit and all(m.value <= asked.value for m in wanted.listing.measures if m.dimension == "ram"):
        stated = [max(stated, key=lambda measure: measure.value)]
    if parts and not adds_up(parts[0], title):
        yield _differs(f"{times} of {parts[0]} each", f"one of {asked}")
        return
    if parts or any(asked.agrees(measure) for measure in stated):
        if (
            asked.dimension == "storage"
            and not parts
            and not all(asked.agrees(measure) for measure in stated)
        ):
            yield Doubt("several sizes listed; the price may be for another")
        return
    # A lone "16GB" may mean either, in the request or in the title.
    other = "ram" if could_be_ram(asked) else "storage" if asked.dimension == "ram" and not stated else None
    if other and any(asked._replace(dimension=other).agrees(measure) for measure in measures):
        return
    if asked.dimension == "storage" and f"{asked.number}g" in title.stems:
        return
    if asked.dimension == "count" and stated and count == asked.number:
        return
    if stated and asked.dimension != "duration":
        yield _differs(stated[0], asked)
    elif asked.dimension == "length" and any(m.dimension == "range" for m in measures) and asked.unit == "mm":
        yield _differs(next(m for m in measures if m.dimension == "range"), asked)
    elif asked.dimension == "range" and (fixed := [m for m in measures if m.unit == asked.unit]):
        yield _differs(fixed[0], asked)
    elif not _hinted(asked, title):
        yield Doubt(f"{asked.name} not stated")


def _bounded_size(
    asked: Measure, bound: Bound, wanted: Wanted, measures: Sequence[Measure]
) -> Iterator[Finding]:
    # A lone "16GB" is a computer's memory, and a phone's too if it is too small to be its storage.
    is_computer = wanted.is_computer
    is_ram = could_be_ram(asked) and (is_computer or asked.value < _SMALLEST_STORAGE)
    if is_ram and (is_computer or any(measure.dimension == "ram" for measure in measures)):
        asked = asked._replace(dimension="ram")
    if is_computer and all(measure.dimension != "ram" for measure in measures):
        measures = [
            m._replace(dimension="ram") if could_be_ram(m) and m.value < _SMALLEST_STORAGE else m
            for m in measures
        ]
    stated = [m for m in measures if m.dimension == asked.dimension and asked.comparable(m) and not m.label]
    allowed = [bound.allows(asked, measure) for measure in stated]
    if not stated:
        yield Doubt(f"{asked.name} not stated")
    elif not any(allowed):
        yield _differs(stated[0], wanted.worded(asked))
    elif not all(allowed):
        yield Doubt("several sizes listed; the price may be for another")


def _hinted(asked: Measure, title: Listing) -> bool:
    """Whether the figure is there without its unit, or inside a model number."""
    number = f"{asked.number.normalize():f}"
    inside = any(code.endswith(number + asked.unit.lower()) for code in title.meanings(Role.CODE))
    return inside or number in title.meanings(Role.NUMBER)


def _total_count(title: Listing) -> int:
    """A count that is given twice, as in "2 pack (2 x 500 ml)", is one count."""
    return prod({int(measure.number) for measure in title.measures if measure.dimension == "count"})


def _colour(asked: Listing, title: Listing) -> Iterator[Finding]:
    if not asked.colours or asked.colours & title.colours:
        return
    if title.colours:
        yield _differs(_shades(title), _shades(asked))
    else:
        yield Doubt("colour not stated")


def _shades(listing: Listing) -> str:
    return " ".join(dict.fromkeys(token.text for token in listing.tokens if token.role is Role.COLOUR))


def _wearer(asked: Listing, title: Listing) -> Iterator[Finding]:
    wanted, stated = (set(listing.meanings(Role.AUDIENCE)) for listing in (asked, title))
    wanted.discard("unisex")
    if not wanted:
        if stated == {"kid"}:
            yield Doubt("for children")
    elif not stated:
        yield Doubt(f"does not say that it is for {_WEARERS[min(wanted)]}")
    elif not wanted & stated and (others := stated - {"unisex"}):
        yield Conflict(f"For {_WEARERS[min(others)]}, and you asked for one for {_WEARERS[min(wanted)]}.")


def _features(wanted: Wanted, title: Listing) -> Iterator[Finding]:
    known = vocabulary()
    asked, stated = wanted.listing.meanings(Role.FEATURE), set(title.meanings(Role.FEATURE))
    if "tws" in title.stems:
        stated.add("wireless")
    if any(measure.dimension in ("power", "voltage") for measure in title.measures):
        stated.add("electric")
    for feature in sorted(stated & known.never_implied - set(asked)):
        if not (title.kind and title.kind.name == "e-reader"):
            yield Conflict(f"This is the {feature}.")
    usual = known.often_unsaid | (wanted.kind.usually if wanted.kind else frozenset())
    for feature in asked:
        spots = title.spots.get(stem(feature.replace(" ", "")), [])
        if feature in stated or any(title.tokens[at].zone is not Zone.WITHOUT for at, _ in spots):
            continue
        if contrary := stated & known.opposites.get(feature, frozenset()):
            yield _differs(min(contrary), feature)
        elif spots or not (feature in usual or wanted.has_model):
            yield Conflict(f"The title does not say “{feature}”.")
        elif not wanted.has_model or feature in known.options:
            yield Doubt(f"does not say “{feature}”")


def _editions(wanted: Wanted, title: Listing) -> Iterator[Finding]:
    for edition in wanted.editions:
        if edition not in title.stems:
            yield Conflict(f"Not the {edition} model that you asked for.")
    asked, shown = wanted.kind, title.kind
    if wanted.noun and asked and shown and shown.loosely and shown is not asked and asked.accepts(shown):
        # Where one line has both, the noun is what tells them apart.
        if wanted.listing.line_kind is asked:
            yield _differs(shown.name, asked.name)
        elif not wanted.has_model:
            yield Doubt(f"these are {shown.name}")


def _wishes(wanted: Wanted, title: Listing) -> Iterator[Finding]:
    offered = {token.meaning for token in title.tokens if token.zone is not Zone.WITHOUT}
    lacking = {token.meaning for token in title.tokens if token.zone is Zone.WITHOUT}
    lacking.update(part for caveat in caveats_of(title) for part in vocabulary().lacks.get(caveat, ()))
    for wish in wanted.wishes:
        if wish.meaning in lacking:
            yield Conflict(f"It comes without the {wish.text} that you asked for.")
        elif wish.meaning not in offered and wish.meaning not in title.spots:
            yield Doubt(f"does not mention “{wish.text}”")
    if "unlocked" in wanted.listing.stems and "carrier-locked" in caveats_of(title):
        yield _differs("carrier-locked", "unlocked")


def caveats_of(title: Listing) -> list[str]:
    """What a buyer should know about an offer that is the right product."""
    stems = title.stems
    denied = {stem(word) for token in title.tokens if token.zone is Zone.WITHOUT for word in token.words}
    spoken = tuple(word for word in stems if word not in denied or word in ("not", "working"))
    catches = dict.fromkeys(vocabulary().catches.within(spoken))
    if "unlocked" in stems:  # such titles go on to list the networks that the phone works with
        catches.pop("carrier-locked", None)
    return list(catches)
