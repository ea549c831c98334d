"""Finds the things that a first request for goods names, from the words that the tagger marks."""

from backend.domain.matching.wanted import read_wanted
from backend.language.claims import Several
from backend.language.goods import is_a_product, renamed
from backend.language.learned.tags import Tagged
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.rules.stance import is_past
from backend.language.sentence import Sentence, runs_of, tokens_of
from backend.language.vocabulary import grammar

_SHORT_QUERY_WORDS, _LONGEST_QUERY_WORDS = 6, 14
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
    counts = _counts(scan)
    marked = _marked(scan, tokens_of(*counts, *scan.find("<deciding> | <together> | <broke>")))
    if kind != "product":  # "my old mixer died" names none of them
        told = [item for item in marked if is_past(scan, scan.clause_of(item[0]))]
        marked = [item for item in marked if item not in told] if len(marked) - len(told) > 1 else marked
    several: Several | None = (
        None if kind == "product" or len(marked) < 2 else "compare" if kind == "compare" else "basket"
    )
    if not any(token.kind == "word" for token in scan.sentence.tokens):
        return None
    items = marked if several else [*filter(None, [_query(scan, counts) or _one_item(scan, marked)])]
    _add_sizes(scan, items)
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
        scan.sentence.claims[:] = ["product" if at in item else each for at, each in enumerate(claims)]
    for span in (each for each in counts if items and scan.sentence.is_free(each.start)):
        nearest = min(
            items, key=lambda item: abs(item[0] - span.end) if item[0] > span.start else span.end - item[-1]
        )
        count = Finding("product", span.start, span.end, _count_in(scan, span))
        scan.claim("quantity", count, part=items.index(nearest) + 1 if several else 0)
    scan.explain(*scan.find("<opening> | <closing> | <shopping> | <buying> | <count_word>"))
    scan.explain(*scan.find("<deciding> | <versus>" if several == "compare" else "<together> | <second_one>"))
    return several


def _counts(scan: Scan) -> list[Tagged]:
    """The words that say how many."""
    tagged = [
        span
        for span in scan.tags.of("qty")
        if scan.word(span.start - 1) != "of" and (span.start, scan.word(span.end)) != (0, "for")
    ]
    stated = scan.find("<how_many_of> | [a] couple of | half a dozen | a dozen")
    for match in scan.find("quantity"):  # a number before a plural counts it
        noun = scan.word(scan.run_from(match.end) - 1)
        if (
            noun.endswith("s")
            and not noun.endswith("ss")
            and not scan.is_small(match.end)
            and not scan.has_content(scan.clause_of(match.start).start, match.start)
        ):
            stated.append(match)
    found = [Tagged("qty", each.start, each.end) for each in stated]
    found += (span for span in tagged if not any(overlap(span, each) for each in found))
    # "A table for 6" is one table.
    return [
        span
        for span in found
        if _count_in(scan, span) and (scan.word(span.start - 1) != "for" or scan.is_content(span.end))
    ]


def _count_in(scan: Scan, span: Tagged) -> int:
    dozens = next(filter(None, (scan.at("dozens", at) for at in range(span.start, span.end))), None)
    numbers = [
        token.number for token in scan.sentence.tokens[span.start : span.end] if token.kind == "number"
    ]
    count = dozens.number if dozens else numbers[-1] if numbers else None
    return int(count) if count and count % 1 == 0 else 0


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


def _query(scan: Scan, counts: list[Tagged]) -> Tokens:
    """Words that are typed as into a shop's search box are the name, all of them. Empty for a sentence."""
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
        "<story_word> | <tail> | <past> | <question_word> | .", filter(sentence.is_free, words)
    )
    doubt = max((scan.tags.by_token[at]["none"] for at in tokens if scan.is_content(at)), default=0)
    is_doubted = doubt > (
        0.7 if len(scan.clauses) > 1 else 0.9 if start or len(words) > _SHORT_QUERY_WORDS else 1
    )
    return (
        []
        if is_prose or is_doubted or len(words) > _LONGEST_QUERY_WORDS or scan.all("seen_price")
        else tokens
    )


def _marked(scan: Scan, no_name: set[int]) -> list[Tokens]:
    """The tagger's things. A word beside one stays in its name unless it is likely no part of it."""
    spans, items = scan.tags.of("item"), []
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
    return _rejoined(scan, [*filter(None, items)]) or _likeliest_run(scan)


def _rejoined(scan: Scan, items: list[Tokens]) -> list[Tokens]:
    """In a list whose things are parted by commas, two marks with nothing between them are one thing."""
    if not scan.says(", | +"):
        return items
    joined = items[:1]
    for item in items[1:]:
        joined[-1:] = [joined[-1] + item] if item[0] == joined[-1][-1] + 1 else [joined[-1], item]
    return joined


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
