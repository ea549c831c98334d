"""Finds the things that a first request for goods names, from the words that the tagger marks."""

from itertools import pairwise
from typing import cast

from backend.domain.matching.wanted import read_wanted
from backend.language.claims import Several
from backend.language.goods import is_a_product, renamed
from backend.language.learned.tags import Tagged
from backend.language.rules.counts import find_counts
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import is_past
from backend.language.sentence import Sentence, runs_of, tokens_of
from backend.language.vocabulary import grammar

_LONGEST_TITLE_WORDS, _LONGEST_ITEM_WORDS = 30, 8
# Two marks with no more than this between them, as in "boots that are wide", describe one thing.
_WIDEST_GAP = 3
_BRACKETS = {")": "(", "]": "["}
Tokens = list[int]


def is_open(scan: Scan, at: int) -> bool:
    return scan.sentence.claims[at] in (None, "size") and at not in scan.unused


def text_of(scan: Scan, tokens: Tokens) -> str:
    """Those tokens as they were typed, with their own punctuation."""
    sentence, pieces = scan.sentence, []
    for run in runs_of(tokens):
        start, end = sentence.tokens[run[0]].start, sentence.tokens[run[-1]].end
        pieces.append(sentence.text[start : end + (sentence.text[end : end + 1] in _BRACKETS)])
    name = " ".join(" ".join(pieces).split()).strip(" ,:;-–—")
    return name if all(name.count(a) == name.count(b) for a, b in _BRACKETS.items()) else name.strip("()[] ")


def claim_items(scan: Scan, kind: str) -> Several | None:
    """`kind` is `product`, `compare` or `basket`. With fewer than two things named, it is one product."""
    if not any(token.kind == "word" for token in scan.sentence.tokens):
        return None
    counts = find_counts(scan, is_one_thing=False)
    items = [] if kind == "product" else _several(scan, _marked(scan, counts), kind)
    several = cast(Several, kind) if items else None
    if not several:
        counts = find_counts(scan, is_one_thing=True)
        items = [*filter(None, [_query(scan, counts) or _one_item(scan, _marked(scan, counts))])]
    _add_sizes(scan, items)
    _claim_names(scan, items, several)
    for count in (each for each in counts if items and scan.sentence.is_free(each.start)):
        gaps = [item[0] - count.end if item[0] > count.start else count.end - item[-1] for item in items]
        scan.claim("quantity", count, part=gaps.index(min(gaps)) + 1 if several else 0)
    scan.explain(*scan.find("<opening> | <closing> | <shopping> | <buying> | <count_word>"))
    scan.explain(*scan.find("<deciding> | <versus>" if several == "compare" else "<together> | <second_one>"))
    return several


def _claim_names(scan: Scan, items: list[Tokens], several: Several | None) -> None:
    first = ""
    for part, item in enumerate(items, 1 if several else 0):
        name, note = text_of(scan, item), ""
        if first and several == "compare" and not is_a_product(name) and "-" not in name:  # "iPhone 15 or 16"
            name = renamed(first, name) or name
        if first and several == "basket" and (fuller := fitted(name, first)) != name:
            name, note = fuller, f"{name} read as {fuller}"
        first, claims = first or name, list(scan.sentence.claims)
        found = Finding("product", min(item), max(item) + 1, name, note=note)
        scan.claim("product", found, part=part, is_sure=len(scan.clauses) == 1)
        # Only its own words, which may lie apart.
        scan.sentence.claims[:] = ["product" if at in item else each for at, each in enumerate(claims)]


def _trimmed(scan: Scan, tokens: set[int]) -> Tokens:
    """Less what other fields have taken, and any joint that is then left hanging."""
    kept = [at for at in sorted(tokens) if is_open(scan, at)]
    while kept and scan.at("loose_end", kept[-1]) and not scan.sentence.tokens[kept[-1]].glued:
        kept.pop()
    while kept and scan.sentence.is_break(kept[-1]):
        kept.pop()
    kept = [at for at in kept if at + 1 in kept or at == kept[-1] or not scan.at("loose_end", at)]
    kept = [at for at in kept if at - 1 in kept or scan.word(at) != ","]
    has_word = any(scan.sentence.kind(at) != "mark" and not scan.is_small(at) for at in kept)
    return kept if has_word and not all(scan.at("no_name", at) for at in kept) else []


def _query(scan: Scan, counts: list[Finding]) -> Tokens:
    """Words that are typed as into a shop's search box are the name, as is a pasted title. Empty for a sentence."""
    sentence, start, end = scan.sentence, 0, len(scan.sentence)
    while start < end and (not is_open(scan, start) or (opening := scan.at("opening", start))):
        start = opening.end if is_open(scan, start) and opening else start + 1
    while end > start and not scan.before("chat_in_name", end):
        if is_open(scan, end - 1) and not (closing := scan.before("closing", end, 8)):
            break
        end = closing.start if is_open(scan, end - 1) and closing else end - 1
    tokens = _trimmed(scan, set(range(start, end)) - tokens_of(*counts))
    words = [at for at in tokens if not sentence.tokens[at].glued and not sentence.tokens[at].dashed]
    is_prose = scan.says(
        "<story_word> | <tail> | <past> | <question_word> | need | want | so | give me",
        filter(sentence.is_free, words),
    )
    if is_prose or len(words) > _LONGEST_TITLE_WORDS or scan.all("seen_price"):
        return []
    asides = (
        [clause for clause in scan.clauses if _is_an_aside(scan, clause)] if len(scan.clauses) > 1 else []
    )
    return _trimmed(scan, set(tokens).difference(*asides))


def _is_an_aside(scan: Scan, clause: range) -> bool:
    """Whether the tagger takes none of its words for part of a thing's name."""
    return all(
        scan.tags.by_token[at]["none"] > 0.7 for at in clause if scan.is_content(at)
    ) and scan.has_content(clause.start, clause.stop)


def _marked(scan: Scan, counts: list[Finding]) -> list[Tokens]:
    """The tagger's things. A word beside one stays in its name unless it is likely no part of it."""
    spans, items = scan.tags.of("item"), []
    no_name = tokens_of(*counts, *scan.find("<deciding> | <together> | <broke>"))
    taken = no_name | tokens_of(*scan.tags.spans)
    for span in spans:
        tokens = tokens_of(span) - no_name
        for edge, step in ((span.start - 1, -1), (span.end, 1)):
            while edge not in taken and scan.is_content(edge) and scan.tags.by_token[edge]["item"] > 0.2:
                tokens.add(edge)
                taken.add(edge)
                edge += step
        while (
            tokens and (edge := max(tokens) + 1) < len(scan.sentence) and scan.at("~ (#word | #number)", edge)
        ):
            tokens.add(edge)
        items.append(_trimmed(scan, tokens))
    return _with_what_they_fit(scan, [*filter(None, items)]) or _likeliest_run(scan)


def _with_what_they_fit(scan: Scan, items: list[Tokens]) -> list[Tokens]:
    """ "A case for my iPhone" names a case, whichever of the two the tagger marks."""
    for match in scan.find("for (my | our)"):
        start, end = match.start, scan.run_from(match.end)
        while scan.is_content(start - 1):
            start -= 1
        inside = [item for item in items if item[0] < end and item[-1] >= start]
        if start < match.start and inside and is_a_product(scan.sentence.typed(match.end, end)):
            whole = [*range(min(inside[0][0], match.start - 1), max(end, inside[-1][-1] + 1))]
            items = sorted([whole, *(item for item in items if item not in inside)])
    return items


def _several(scan: Scan, marked: list[Tokens], kind: str) -> list[Tokens]:
    """The things of a choice or a list. Empty unless words part them: a long title has many marks too."""
    told = [item for item in marked if is_past(scan, scan.clause_of(item[0]))]  # "my old mixer died"
    marked = [item for item in marked if item not in told] if len(marked) - len(told) > 1 else marked
    is_dictated = scan.says("<buying> | <together> | add") and not scan.says(", | +")
    items = marked[:1]
    for item in marked[1:]:
        is_same = item[0] == items[-1][-1] + 1 and not is_dictated
        items[-1:] = [items[-1] + item] if is_same else [items[-1], item]
    gaps = [at for first, second in pairwise(items) for at in range(first[-1] + 1, second[0])]
    is_parted = scan.says("!(with !(a | an | two | three)) <list_joint> | . | / | <story_word>", gaps)
    is_said = is_dictated or scan.says("<deciding> | <together>")
    are_short = all(len(text_of(scan, item).split()) <= _LONGEST_ITEM_WORDS for item in items)
    is_a_set = kind == "basket" and scan.says("one_item") and not scan.says("a !half | an | <together>", gaps)
    return items if len(items) > 1 and (is_parted or is_said) and are_short and not is_a_set else []


def _likeliest_run(scan: Scan) -> list[Tokens]:
    """Where the tagger marks nothing: the words that it thinks most like a thing's name."""
    likely = [at for at, odds in enumerate(scan.tags.by_token) if odds["item"] > 0.1 and scan.is_content(at)]
    best = max(
        runs_of(likely),
        key=lambda run: scan.tags.best("item", Tagged("item", run[0], run[-1] + 1)),
        default=[],
    )
    return [*filter(None, [_trimmed(scan, set(best))])]


def _one_item(scan: Scan, marked: list[Tokens]) -> Tokens:
    """The likeliest mark, with the words that add to it."""
    if not marked:
        return []
    chosen = max(
        marked,
        key=lambda item: (
            scan.tags.odds("item", Tagged("item", item[0], item[-1] + 1))
            + is_a_product(text_of(scan, item)) / 4
        ),
    )
    if scan.before("(my | our | the) (old | last | current | broken)", chosen[0] + 1) and chosen[1:]:
        chosen = chosen[1:]
    for start, end in scan.runs():  # "my headphones died, so some wireless ones"
        if start > chosen[-1] and scan.at("one | ones", end) and scan.before("a | an | some", start):
            return (
                [*range(start, end), *chosen]
                if scan.word(start) not in ("new", "replacement", "better")
                else chosen
            )
    details = [tokens for span in scan.tags.of("more") if (tokens := _trimmed(scan, tokens_of(span)))]
    for tokens in sorted(each for each in marked + details if each is not chosen):
        between = [*range(chosen[-1] + 1, tokens[0])]
        is_joined = len(between) <= _WIDEST_GAP and all(
            is_open(scan, at) and scan.at("item_joint", at) for at in between
        )
        if tokens[0] > chosen[-1] and is_joined:
            chosen = chosen + between + tokens
        elif tokens in details:
            chosen = chosen + tokens if tokens[0] > chosen[-1] else tokens + chosen
    return chosen


def _add_sizes(scan: Scan, items: list[Tokens]) -> None:
    """A bound on a size goes with the thing before it, or else the first."""
    bounds = [
        at
        for at, reader in enumerate(scan.sentence.claims)
        if reader == "size" and not any(at in each for each in items)
    ]
    for run in runs_of(bounds) if items else ():
        if not is_past(scan, range(scan.clause_of(run[0]).start, run[0])):
            item = next((each for each in reversed(items) if each[0] < run[0]), items[0])
            has_joint = run[0] - item[-1] == 2 and scan.at("item_joint", run[0] - 1)
            item += [run[0] - 1] * bool(has_joint) + run


def fitted(name: str, first: str) -> str:
    """A thing that is bought with another is for that one: "a second controller" after "a PS5"."""
    sentence = Sentence(name)
    if second := grammar().at("second_one", sentence, 0):
        return fitted(sentence.typed(second.end, len(sentence)) or name, first) if len(sentence) > 1 else name
    wanted, whole = read_wanted(name), Sentence(first)
    console = next(filter(None, (grammar().at("console", whole, at) for at in range(len(whole)))), None)
    if (
        not wanted.brand
        and (part := grammar().at("[#word] <made_to_fit>", sentence, 0))
        and part.end == len(sentence)
    ):
        return f"{console.typed if console else first} {name}"
    is_a_title = not (
        wanted.brand
        or wanted.kind
        or any(grammar().at("console", sentence, at) for at in range(len(sentence)))
    )
    return f"{name} {console.typed}" if console and is_a_title else name
