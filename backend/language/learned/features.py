"""What the models see of a sentence. After a change here, run `scripts/train_reader.py`."""

import gzip
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path

from backend.domain.matching.text import fold, stem
from backend.domain.matching.tokens import tokenise
from backend.domain.request import IN_ONE_TOWN
from backend.language.grammar import Match
from backend.language.rules.category import Verdict
from backend.language.rules.scan import Scan

FOLDER = Path(__file__).parent
CLUSTERS = FOLDER / "clusters.txt.gz"
"""Words of like meaning, a line for each group. Each line begins with the number of a wider group."""
_EDGE = "|"
_REACH = 20
_OUTLINED = frozenset(
    {_EDGE, "a", "an", "the", "some", "and", "or", "with", "for", "plus", "vs", "#", ",", ".", "+"}
)
# The grammar's patterns that say something of goods. Of two that overlap, the first counts.
_PHRASES = (
    "size_bound",
    "how_many_of",
    "dozens",
    "deciding",
    "together",
    "price_doubt",
    "shop",
    "condition",
    "versus",
    "buying",
)


@cache
def clusters() -> dict[str, tuple[str, str]]:
    lines = (line.split() for line in gzip.decompress(CLUSTERS.read_bytes()).decode().splitlines())
    return {word: (f"c{wide}", f"C{n}") for n, (wide, *words) in enumerate(lines) for word in words}


def _groups(word: str) -> tuple[str, str]:
    return clusters().get(word) or clusters().get(stem(word)) or ("c?", "C?")


@lru_cache(maxsize=4096)
def _role(word: str) -> str:
    """What the vocabulary of goods makes of it."""
    tokens = tokenise(word) if word.isalpha() else ()
    return tokens[0].role.name if tokens else ""


def _shape(typed: str) -> str:
    return re.sub(r"(.)\1+", r"\1", re.sub("[0-9]", "9", re.sub("[a-z]", "x", re.sub("[A-Z]", "X", typed))))[
        :4
    ]


def _kinds(scan: Scan, cues: Sequence[Match]) -> list[str]:
    """What the first pass took each token for, or ""."""
    kinds = [reader or "" for reader in scan.sentence.claims]
    for cue in cues:
        kinds[cue.start : cue.end] = [cue.meaning] * (cue.end - cue.start)
    for pattern in _PHRASES:
        for match in scan.find(pattern):
            kinds[match.start : match.end] = [each or pattern for each in kinds[match.start : match.end]]
    for place in scan.places:
        name = "place" if place.is_clear and place.is_known else "place?" if place.is_known else "name"
        for at in range(place.start, place.end):
            kinds[at] = kinds[at] or name
    return kinds


def _plain(scan: Scan, at: int) -> str:
    return "#" if scan.sentence.tokens[at].number is not None else scan.word(at)


def word_features(scan: Scan, cues: Sequence[Match], category: str) -> list[list[str]]:
    sentence, size = scan.sentence, len(scan.sentence)

    def padded(values: list[str]) -> list[str]:
        return [*values, _EDGE, _EDGE, _EDGE]  # which also lie before the start

    words, kinds = padded([_plain(scan, at) for at in range(size)]), padded(_kinds(scan, cues))
    shapes = padded([_shape(sentence.typed(at, at + 1)) for at in range(size)])
    roles, wide = padded([*map(_role, words[:size])]), padded([_groups(word)[0] for word in words[:size]])
    classes = padded(
        [w if scan.is_small(at) or not w.isalpha() else kinds[at] or "_" for at, w in enumerate(words[:size])]
    )
    group = "town" if category in IN_ONE_TOWN else category
    rows = []
    for at, token in enumerate(sentence.tokens):
        row = [
            f"end={token.word[-3:]}", f"tail={token.word[-2:]}", _groups(token.word)[1],
            f"form={shapes[at]} {sentence.is_capitalised(at)} {scan.is_filler(at)}", f"joint={token.glued} {token.dashed}",
            f"before={words[at - 2]} {words[at - 1]}", f"after={words[at + 1]} {words[at + 2]}",
            f"left={words[at - 1]} {words[at]}", f"right={words[at]} {words[at + 1]}",
            f"around={classes[at - 1]} {classes[at]} {classes[at + 1]}",
            f"lead={classes[at - 3]} {classes[at - 2]} {classes[at - 1]}",
            f"trail={classes[at + 1]} {classes[at + 2]}", f"roles={roles[at - 1]} {roles[at]}",
            f"shapes={shapes[at - 1]} {shapes[at]}",
        ]  # fmt: skip
        row += (f"w{step}={words[at + step]}" for step in (-2, -1, 0, 1, 2))
        for step in (-1, 0, 1):
            row += (f"{name}{step}={values[at + step]}" for name, values in
                    (("kind", kinds), ("role", roles), ("group", wide), ("shape", shapes)))  # fmt: skip
        if (
            kinds[at] or token.number is not None or shapes[at].startswith("X")
        ):  # its part depends on words further off
            what = kinds[at] or shapes[at][:1]
            row += (f"{what} after {word}" for word in words[max(0, at - 6) : at])
            row += (f"{what} before {word}" for word in words[at + 1 : min(size, at + 7)])
        if kinds[at] in ("budget", "seen_price") or (token.number or 0) > 9:
            nearby = words[max(0, at - _REACH) : min(size, at + _REACH)]
            row += dict.fromkeys(f"near {said}" for said in (*nearby, *map(" ".join, pairwise(nearby))))
            row.append(f"asks={'?' in sentence.text}")
        row += (
            f"{group} {said}"
            for said in (
                kinds[at],
                classes[at],
                f"after {classes[at - 1]}",
                f"{classes[at - 1]} {classes[at]}",
            )
        )
        rows.append(row)
    return rows


def sentence_features(scan: Scan, cues: Sequence[Match], by_rules: Verdict) -> list[str]:
    """Places, dates and sums count by their kind, so that one town teaches as much as any other."""
    sentence, kinds = scan.sentence, _kinds(scan, cues)
    found, words = {f"rules={by_rules.category}", f"rules={by_rules.category} {by_rules.is_sure}"}, [_EDGE]
    for at in range(len(sentence)):
        is_value = sentence.claims[at] not in (None, "idiom", "flexibility") or kinds[at] == "size_bound"
        word = f"<{kinds[at]}>" if is_value else _plain(scan, at)
        words += [word] * (word != words[-1])
        if not is_value and not scan.is_small(at):
            found.update((*_groups(word), f"role={_role(word)}", f"stem={word[:5]}", f"kind={kinds[at]}"))
    words.append(_EDGE)
    found.update(
        words, map(" ".join, pairwise(words)), map(" ".join, zip(words, words[1:], words[2:], strict=False))
    )
    places = " ".join(each.cue or "bare" for each in scan.places if each.is_clear and each.is_known)
    found.update((f"places={places}", f"unread={min(len(scan.unread), 6)}"))
    for cue in cues:
        lead = scan.word(cue.start - 1)
        follows = (
            scan.word(cue.end)
            if scan.is_filler(cue.end)
            else kinds[cue.end]
            if cue.end < len(kinds)
            else _EDGE
        )
        found.update(
            (f"{lead} <{cue.meaning}>", f"<{cue.meaning}> {follows}", f"{cue.meaning} places={places}")
        )
    if cues:
        found.update((f"first={cues[0].meaning}", f"last={cues[-1].meaning}"))
    return sorted(found)


def goods_features(scan: Scan) -> list[str]:
    """For telling one thing from a choice or a list. The scan is fresh, since "a baby" may begin a monitor."""
    size, kinds = len(scan.sentence), _kinds(scan, ())
    for match in scan.find("budget"):
        if "currency" in match:
            kinds[match.start : match.end] = ["sum"] * (match.end - match.start)
    words = [
        f"<{kinds[at]}>" if kinds[at] in ("size_bound", "sum") else _plain(scan, at) for at in range(size)
    ]
    said = [_EDGE, *(word for word, _ in groupby(words)), _EDGE]
    found = {
        *said,
        *map(" ".join, pairwise(said)),
        *(f"kind={kind}" for kind in kinds),
        f"size={min(size // 3, 8)}",
    }
    # The outline of "a crib and a baby monitor" is "a _ and a _".
    outline = [
        key for key, _ in groupby(word if word in _OUTLINED or word[0] == "<" else "_" for word in said)
    ]
    found.update(f"outline={' '.join(outline[at : at + n])}" for n in (3, 4, 5) for at in range(len(outline)))
    joints = [each for each in scan.find("list_joint") if kinds[each.start] not in ("size_bound", "sum")][
        :_REACH
    ]
    edges = [0, *(at for joint in joints for at in (joint.start, joint.end)), size]
    pieces = [_piece(scan, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for joint, (left, right) in zip(joints, pairwise(pieces), strict=True):
        before, after = scan.word(joint.start - 1), scan.word(joint.end)
        facts = (left, f"then {right}", f"{left} then {right}", f"{_role(before)} then {right}", _groups(before)[0],
                 f"then {_groups(after)[0]}", f"alike={_groups(before)[0] == _groups(after)[0]}")  # fmt: skip
        found.update(f"{joint.meaning}: {fact}" for fact in facts)
    found.add(f"things={min(3, sum(piece.split()[0] in ('model', 'kind') for piece in pieces))}")
    return sorted(found)


def _piece(scan: Scan, start: int, end: int) -> str:
    """What the words between two joints look like."""
    text = scan.sentence.typed(start, min(end, start + _REACH))
    roles = {token.role.name for token in tokenise(fold(text))}
    is_named = any(map(scan.sentence.is_capitalised, range(start, end)))
    nature = (
        "model"
        if roles & {"LINE", "BRAND"}
        else "kind"
        if "KIND" in roles
        else "name"
        if is_named
        else "words"
    )
    opening = (
        "a"
        if scan.at("a | an | the | some | #number", start)
        else "small"
        if scan.is_small(start)
        else "bare"
    )
    return f"{nature} {opening} {min(3, sum(map(scan.is_content, range(start, end))))}"
