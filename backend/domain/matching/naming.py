"""Does a title name the model that was asked for, and not one of its siblings?"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from backend.domain.matching.listing import MODEL_ROLES, PUNCTUATION, Listing
from backend.domain.matching.measures import Measure
from backend.domain.matching.text import atoms, stem
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.vocabulary import Role, vocabulary
from backend.domain.matching.wanted import Wanted

Span = tuple[int, int]
_LONG_CODE = 5
_SUFFIXES = frozenset("cersv")
_INFLECTION = re.compile(r"(?<=\w{4})(?:ing|ed)$")
_INCH = Decimal("25.4")
# Between a name and its number: "iPad Air (5th generation)", "Watch Series 9", "MacBook Air M3 15".
_BETWEEN = frozenset(
    {Role.VARIANT, Role.FILLER, Role.COMMA, Role.STOP, Role.MEASURE, Role.CODE, Role.KIND, Role.AUDIENCE}
)


@dataclass(frozen=True, slots=True)
class Naming:
    found: tuple[tuple[Token, Span], ...]
    """The wanted words that the title has, and where."""
    missing: tuple[Token, ...]
    extra: tuple[str, ...]
    """Variant words that the title adds to the name."""
    sizes: tuple[Measure, ...]
    """A screen size folded into the model number, as in 55U6N."""

    @property
    def places(self) -> set[int]:
        return {at for _, (first, last) in self.found for at in range(first, last + 1)}

    @property
    def has_long_code(self) -> bool:
        """Whether it has a model number so specific that other words hardly matter."""
        return any(t.role in MODEL_ROLES and len(t.meaning) >= _LONG_CODE for t, _ in self.found)


def find_name(wanted: Wanted, title: Listing) -> Naming:
    spans = _candidates(wanted, title)
    present = [at for at, found in enumerate(spans) if found]
    if not present:
        return Naming((), wanted.name, (), ())
    key = next((at for at in present if wanted.name[at].role in MODEL_ROLES), present[0])
    # A case may fit several models, and any of them will do. A phone is the one that it names first.
    pivots = spans[key] if wanted.fits_something else spans[key][:1]
    namings = (_around(pivot, wanted, spans, title) for pivot in pivots)
    return min(namings, key=lambda naming: len(naming.missing) + len(naming.extra))


def _candidates(wanted: Wanted, title: Listing) -> list[list[Span]]:
    """Where the title has each word of the name, however it is spaced."""
    name = wanted.name
    maker = [(at, at) for at, token in enumerate(title.tokens) if token.meaning == wanted.brand]
    spans: list[list[Span]] = []
    for at, token in enumerate(name):
        if _is_number(token):
            previous = (spans[at - 1] if at else maker) + _lead_ins(token, wanted, title)
            spans.append(_numbered(token, previous, title))
        else:
            spans.append(_spelled(token, title))
    for left, token in pairwise(wanted.listing.tokens):  # the HD of "HD 560S" is no part of the name
        if token.role in MODEL_ROLES and token in name and not spans[name.index(token)]:
            spans[name.index(token)] = title.spots.get("".join(left.words + token.words), [])
    for start in range(len(name)):
        for end in range(start + 2, min(start + 4, len(name)) + 1):
            if not all(spans[start:end]):
                joined = "".join(word for token in name[start:end] for word in token.words)
                if together := title.spots.get(stem(joined)) or list(_inside_codes(joined, title)):
                    spans[start:end] = [together] * (end - start)
    return [[span for span in found if title.tokens[span[0]].zone is not Zone.WITHOUT] for found in spans]


def _lead_ins(token: Token, wanted: Wanted, title: Listing) -> list[Span]:
    """Where the title has a number after the very word that it follows in the request."""
    asked = wanted.listing.tokens
    pair = [word.meaning for word in asked[: asked.index(token) + 1][-2:]]
    return [(at, at) for at, (a, b) in enumerate(pairwise(title.tokens)) if [a.meaning, b.meaning] == pair]


def _is_number(token: Token) -> bool:
    return token.role in (Role.NUMBER, Role.GENERATION)


def _spelled(token: Token, title: Listing) -> list[Span]:
    spans = [(at, at) for at, other in enumerate(title.tokens) if other.meaning == token.meaning]
    if token.role is Role.LINE and vocabulary().lines[token.meaning].everyday:
        within = title.spots.get(token.meaning, [])
        return [span for span in within if title.tokens[span[0]].role is Role.LINE]
    if token.role is Role.VARIANT:  # not the "ultra" of "Ultra HD"
        within = title.spots.get(token.meaning, [])
        return spans or [span for span in within if _could_be_variant(title.tokens, span[0])]
    spans = spans or title.spots.get(stem("".join(token.words)), [])
    if spans or token.role is not Role.CODE:
        glued = [
            (at, at)
            for at, t in enumerate(title.tokens)
            if t.role is Role.CODE and atoms(t.meaning)[0] == token.meaning
        ]
        return (
            spans
            or title.spots.get(_INFLECTION.sub("", token.meaning))
            or (glued if len(token.meaning) > 2 else [])
        )
    number = token.meaning[1:]  # Sony's a6400 is also its ILCE-6400
    bare = title.spots.get(number, []) if number.isdecimal() and len(number) > 3 else []
    return list(_inside_codes(token.meaning, title)) or bare


def _could_be_variant(tokens: Sequence[Token], at: int) -> bool:
    """Whether a phrase that opens with a variant word stands where one would: "S22 Ultra Slim Case"."""
    return tokens[at].role is not Role.FEATURE and tokens[at - 1].role not in (*PUNCTUATION, Role.MEASURE)


def _inside_codes(code: str, title: Listing) -> Iterator[Span]:
    """Makers wrap a model in a size, a colour or a region: 65U6N, OLED55C3PUA, WH1000XM5B."""
    if code.isalpha() or code.isdigit():
        return
    for run, spans in title.spots.items():
        before, found, after = run.partition(code)
        if not found or after[:1].isdigit():
            continue
        sized = before[-2:].isdigit() and code[0].isalpha()
        long = len(code) >= _LONG_CODE
        if sized or (long and len(after) <= 4 and not before[-1:].isdigit()):
            yield from (span for span in spans if span[0] == span[1] or not after)


def _numbered(token: Token, previous: list[Span], title: Listing) -> list[Span]:
    """A number counts where it belongs to the word before it: "iPhone 14, iOS 15" is no iPhone 15."""
    tokens, number = title.tokens, token.meaning
    equal = [at for at, other in enumerate(tokens) if _is_number(other) and other.meaning == number]
    attached = [at for _, last in previous for at in _numbers_after(last, tokens)]
    if own := [at for at in equal if at in attached]:
        return [(at, at) for at in own]
    if token.role is Role.NUMBER:
        # "MacBook Air 13" and "iPhone 15 128" leave out the unit.
        bare = Measure("length", Decimal(number) * _INCH, Decimal(number), "inch")
        for at, other in enumerate(tokens):
            stored = any(m.dimension == "storage" and m.number == bare.number >= 32 for m in other.measures)
            # A "Farpoint 40" is also sold as "Farpoint 40L".
            holds = any(m.dimension == "volume" and m.number == bare.number for m in other.measures)
            if holds and any(last + 1 == at for _, last in previous):
                return [(at, at)]
            if stored or (not attached and any(m.unit == "inch" and m.agrees(bare) for m in other.measures)):
                return [(at, at)]
    loose = len(number) > 2 or not previous
    return [
        (at, at)
        for at in equal
        if loose or (not attached and (tokens[at].role is Role.GENERATION or _stands_alone(tokens, at)))
    ]


def _stands_alone(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].zone is Zone.OWN and tokens[at - 1].role is not Role.WORD


def _numbers_after(last: int, tokens: Sequence[Token]) -> Iterator[int]:
    for at in range(last + 1, len(tokens)):
        if _is_number(tokens[at]):
            if not is_year(tokens[at]):
                yield at
            if tokens[at].role is Role.GENERATION:
                return  # a second one is the processor's
        elif at == last + 1 and tokens[at].role is Role.CODE and tokens[at].meaning[0].isdigit():
            yield at  # the 8a of "Pixel 8a"
        elif tokens[at].role not in _BETWEEN:
            return


def is_year(token: Token) -> bool:
    return token.role is Role.NUMBER and len(token.meaning) == 4 and "2005" <= token.meaning <= "2039"


def _around(pivot: Span, wanted: Wanted, spans: list[list[Span]], title: Listing) -> Naming:
    found = [
        (token, min(places, key=lambda span: abs(span[0] - pivot[1] - 0.4)))
        for token, places in zip(wanted.name, spans, strict=True)
        if places
    ]
    missing = [token for token, places in zip(wanted.name, spans, strict=True) if not places]
    extra: list[str] = []
    if wanted.has_model or wanted.brand:
        stated = variants_beside([span for token, span in found if token.role is not Role.VARIANT], title)
        asked = Counter(token.meaning for token in wanted.listing.tokens)
        extra = list((stated - asked).elements())
        if wanted.fits_something and any(token.role in MODEL_ROLES for token, _ in found):
            # In a list of models, the Pro of another one does not count.
            beside = variants_beside([span for token, span in found if token.role in MODEL_ROLES], title)
            extra = list((beside - asked).elements())
        # A variant word away from the name, like the Pro of "Windows 11 Pro", is as good as missing.
        astray = _own_variants(wanted) - stated
        missing += [
            t for t, (at, _) in found if t.meaning in astray and title.tokens[at].role is Role.VARIANT
        ]
    sizes = [
        _size_in_code(token, title.tokens[last]) for token, (_, last) in found if token.role is Role.CODE
    ]
    return Naming(tuple(found), tuple(missing), tuple(extra), tuple(filter(None, sizes)))


def _own_variants(wanted: Wanted) -> Counter[str]:
    tokens = wanted.listing.tokens
    spans = [
        (at, at) for at, token in enumerate(tokens) if token in wanted.name and token.role is not Role.VARIANT
    ]
    return variants_beside(spans, wanted.listing) if wanted.has_model else Counter()


def variants_beside(spans: Sequence[Span], title: Listing) -> Counter[str]:
    """The variant words, and later generations of a model, that directly follow any of `spans`."""
    tokens, lines = title.tokens, vocabulary().lines
    special = {word for line in title.meanings(Role.LINE) for word in lines[line].variants}
    places: set[int] = set()
    for first, last in spans:
        if _is_standard(tokens, last):
            continue
        numbered = tokens[last].role in (Role.CODE, Role.NUMBER)
        if (
            first
            and tokens[first - 1].role is Role.VARIANT
            and numbered
            and tokens[first - 1].zone is tokens[first].zone
        ):
            places.add(first - 1)  # Redmi Note 13
        for at in range(last + 1, len(tokens)):
            token = tokens[at]
            follow_up = (
                numbered and token.role is Role.GENERATION and token.meaning in ("2", "3", "4", "5", "6")
            )
            if (
                token.meaning in special
                or follow_up
                or _is_suffix(tokens, at)
                or (token.role is Role.VARIANT and _joined(tokens, at))
            ):
                places.add(at)
            elif not (_aside(token) or token.role in PUNCTUATION or (special and token.role is Role.KIND)):
                break
    return Counter(tokens[at].meaning for at in places)


def _is_standard(tokens: Sequence[Token], at: int) -> bool:
    """ "SPF 50+" and "Cat6 Plus" have no variants."""
    token = tokens[at]
    word = tokens[at - 1].meaning if token.role is Role.NUMBER else token.meaning.rstrip("0123456789.")
    return word in vocabulary().standards


def _joined(tokens: Sequence[Token], at: int) -> bool:
    """After a comma or a size, a variant word that runs on is a boast: "128GB, Ultra Clear Camera"."""
    before = tokens[at - 1]
    runs_on = any(
        t.role not in (*PUNCTUATION, Role.COLOUR) and not t.measures for t in tokens[at + 1 : at + 2]
    )
    if before.role in PUNCTUATION and before.meaning != ")":
        return all(token.role in PUNCTUATION for token in tokens[at + 1 : at + 2])
    return not runs_on or all(measure.unit == "inch" for measure in before.measures)


def _is_suffix(tokens: Sequence[Token], at: int) -> bool:
    """A lone letter after a short model: "R50 V", "Forerunner 265 S"."""
    model = tokens[at - 1]
    short = model.role in (Role.CODE, Role.NUMBER) and len(model.meaning) < 4
    return (
        short
        and tokens[at].meaning in _SUFFIXES
        and all(t.role is not Role.WORD for t in tokens[at + 1 : at + 2])
    )


def _aside(token: Token) -> bool:
    return token.role is Role.MEASURE or token.meaning in ("5g", "series")


def _size_in_code(code: Token, found: Token) -> Measure | None:
    sized = re.fullmatch(rf"[a-z]*(\d\d){re.escape(code.meaning)}\w*", found.meaning)
    return Measure("length", Decimal(sized[1]) * _INCH, Decimal(sized[1]), "inch") if sized else None
