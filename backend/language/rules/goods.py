"""Reads a request for goods: which of its words name the thing, or several things, and what will not do."""

from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from backend.domain.matching.spec import describe
from backend.domain.matching.wanted import read_wanted
from backend.language.claims import Several
from backend.language.goods import is_a_product, renamed
from backend.language.grammar import Match
from backend.language.rules.money import find_currency, find_money
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import attach_markers, is_past, markers_before, weigh_clauses
from backend.language.rules.wishes import claim_wishes, find_wishes
from backend.language.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import key_of

# With no word of buying, more words than this are a sentence and no name.
_LONGEST_NAME_WORDS = 14
_LONGEST_ITEM_WORDS = 7
_LONGEST_LEAD_WORDS = 3
_LONGEST_CLOSING = 8
_BRACKETS = {")": "(", "]": "["}


@dataclass
class _Name:
    """The part of a clause that may name the thing."""

    tokens: list[int]
    is_cued: bool
    """It follows a word of buying, such as "need"."""
    text: str = ""


def claim_goods(scan: Scan) -> Several | None:
    sentence = scan.sentence
    scan.take("idiom")
    for match in scan.find("size_bound"):  # before "under 10 kg" can be a budget, or "no bigger" a refusal
        is_lakh = (
            scan.sentence.word(match.end - 1) == "l"
            and not scan.says("measured_in_litres")
            and scan.situation.buyer.currency == "INR"
        )
        if (
            not is_lakh
            and read_wanted(f"one, {match.typed}").bounds
            and not scan.before("max_model", match.start)
        ):
            match.claim("size")
    find_money(scan, for_goods=True)
    for match in scan.find(
        "&(<at_least> | <at_most> | minimal) <size_bound>"
    ):  # of a kind that no listing is held to
        if not scan.before("max_model", match.start) and scan.sentence.word(match.start) != "max":
            match.claim("marker")
            scan.give_up(match)
    find_currency(scan)
    find_wishes(scan, "product")
    for match in scan.take("delivery"):
        scan.give_up(match)
    attach_markers(scan)
    _find_refused(scan)
    if (request := scan.situation.request) and (product := getattr(request, "product", "")):
        _claim_change(scan, product)
        several, main = None, None
    else:
        tokens = _name_tokens(scan)
        several, main = _claim_names(scan, tokens) if tokens else None, next(iter(tokens), None)
    scan.unused.update(at for at in range(len(sentence)) if sentence.claims[at] == "size")
    weigh_clauses(scan, main)
    claim_wishes(scan)
    return several


def _text(scan: Scan, tokens: list[int]) -> str:
    """Those tokens as they were typed, with their own punctuation."""
    sentence, pieces = scan.sentence, []
    for _, run in groupby(enumerate(tokens), key=lambda pair: pair[1] - pair[0]):
        ats = [at for _, at in run]
        end = sentence.tokens[ats[-1]].end
        pieces.append(
            sentence.text[sentence.tokens[ats[0]].start : end + (sentence.text[end : end + 1] in _BRACKETS)]
        )
    name = " ".join(" ".join(pieces).split()).strip(" ,:;-–—")
    return name if all(name.count(a) == name.count(b) for a, b in _BRACKETS.items()) else name.strip("()[] ")


def _is_open(scan: Scan, at: int) -> bool:
    return scan.sentence.claims[at] in (None, "size") and at not in scan.unused


def _name_tokens(scan: Scan) -> list[int]:
    """The clause most like a name, with the short ones beside it that add to it, and any bound on a size."""
    names = [_name_in(scan, clause) for clause in scan.clauses]
    known = [name for name in names if name]
    if not known:
        return _broken_thing(scan)
    chosen = max(
        known,
        key=lambda name: (name.is_cued and is_a_product(name.text), name.is_cued, is_a_product(name.text)),
    )
    is_shopping = bool(scan.findings) or scan.says("shopping")
    is_chat = any(
        name is None and any(map(scan.is_content, clause))
        for name, clause in zip(names, scan.clauses, strict=True)
    )
    if scan.at("(does | do | is | are) (the | it | this | that | they)", 0) and not (
        is_shopping or scan.says("versus")
    ):
        return []
    is_doubtful = is_chat or scan.at("question_word", 0) or scan.says("off_topic")
    if is_doubtful and not (
        is_shopping or is_a_product(chosen.text) or (chosen.is_cued and not scan.says("off_topic"))
    ):
        return []
    at, tokens = names.index(chosen), list(chosen.tokens)
    for name in names[at + 1 :]:
        if name is None and not is_chat:
            continue
        if (
            name is None
            or name.is_cued
            or len(name.tokens) > _LONGEST_ITEM_WORDS
            or "." in _gap(scan, tokens[-1], name.tokens[0])
        ):
            break
        tokens += _joined(scan, tokens[-1], name.tokens)
    for lead in takewhile(bool, reversed(names[:at])) if not chosen.is_cued else ():
        if (
            lead
            and len(lead.tokens) <= _LONGEST_LEAD_WORDS
            and "." not in _gap(scan, lead.tokens[-1], tokens[0])
        ):
            tokens = lead.tokens + _joined(scan, lead.tokens[-1], tokens)
    sizes = [
        n
        for n in range(len(scan.sentence))
        if scan.sentence.claims[n] == "size" and not is_past(scan, scan.clause_of(n))
    ]
    apart = [n for n in sizes if n not in tokens]
    return tokens + (_joined(scan, tokens[-1], apart) if apart and apart[0] - tokens[-1] == 2 else apart)


def _gap(scan: Scan, last: int, first: int) -> list[str]:
    return [scan.sentence.word(at) for at in range(last + 1, first)]


def _joined(scan: Scan, last: int, tokens: list[int]) -> list[int]:
    """With the comma and the article that part them from what comes before."""
    between = list(range(last + 1, tokens[0]))
    return between + tokens if all(_is_open(scan, at) for at in between) else tokens


def _name_in(scan: Scan, clause: range) -> _Name | None:
    sentence = scan.sentence
    cues = [cue for cue in scan.within("buying", clause) if not markers_before(scan, cue.start)]
    cue = next(
        (
            cue
            for cue in cues
            if cue.start == clause.start or not is_past(scan, range(clause.start, cue.start))
        ),
        None,
    )
    start = _after_opening(scan, clause.start, clause.stop)
    is_story = any(
        scan.at("story_word", at) and sentence.is_free(at)
        for at in range(start, _before_tail(scan, start, clause.stop))
    )
    if cue and (is_story or cue.start < start or scan.before("and | but | so", cue.start)):
        start = _after_opening(scan, max(cue.end, start) if cue.start < start else cue.end, clause.stop)
    elif is_story or (is_past(scan, clause) and len(scan.clauses) > 1 and not scan.all("seen_price")):
        return None
    end = _before_closing(scan, start, _before_tail(scan, start, clause.stop))
    tokens = [at for at in range(start, end) if _is_open(scan, at)]
    # A comma or "for" that only led up to the budget goes with it.
    tokens = [
        at
        for at in tokens
        if at + 1 in tokens
        or at + 1 >= end
        or sentence.word(at) not in ("for", "at", "in", "with", "and", "the", ",")
    ]
    is_named = any(
        sentence.word(at) not in words().function
        and sentence.tokens[at].kind == "word"
        and sentence.is_free(at)
        for at in tokens
    )
    is_vague = all(sentence.word(at) in words().filler or scan.at("no_name", at) for at in tokens)
    is_long = sum(not sentence.tokens[at].glued for at in tokens) > _LONGEST_NAME_WORDS
    if (
        not is_named
        or (is_vague and (cue or len(scan.clauses) > 1 or scan.findings))
        or (is_long and not cue and not is_a_product(_text(scan, tokens)))
    ):
        return None
    return _Name(
        tokens, cue is not None or bool(scan.before("after (a | an)", tokens[0])), _text(scan, tokens)
    )


def _after_opening(scan: Scan, start: int, end: int) -> int:
    while start < end:
        if not _is_open(scan, start):
            start += 1
        elif opening := grammar().at("opening", scan.sentence, start):
            scan.explained.update(range(opening.start, opening.end))
            start = opening.end
        else:
            break
    return min(start, end)


def _before_tail(scan: Scan, start: int, end: int) -> int:
    """Where the words turn from the thing to who it is for, or why."""
    return next(
        (at for at in range(start + 1, end) if scan.sentence.is_free(at) and scan.at("tail", at)), end
    )


def _before_closing(scan: Scan, start: int, end: int) -> int:
    while start < end and not scan.before("chat_in_name", end):
        if not _is_open(scan, end - 1):
            end -= 1
        elif closing := scan.before("closing", end, _LONGEST_CLOSING) or _market(scan, start, end):
            scan.explained.update(range(closing.start, closing.end))
            end = closing.start
        else:
            break
    return end


def _market(scan: Scan, first: int, end: int) -> Finding | None:
    """A closing "in India" says where to shop, which the buyer's country already settles."""
    for start in range(max(first + 1, end - 3), end):
        key, lead = key_of(scan.sentence.typed(start, end)), scan.before("in [the]", start)
        places = [entry for entry in gazetteer.entries(key) if entry.fame >= 6.5 and entry.naming != "code"]
        if lead and places and scan.sentence.word(lead.start - 1) != "made" and key not in words().everyday:
            span = Finding("market", lead.start, end, None)
            if all(place.country != scan.situation.buyer.country for place in places):
                scan.give_up(span)
            return span
    return None


def _broken_thing(scan: Scan) -> list[int]:
    """The thing in "my kettle died, I need a new one"."""
    broken = next(iter(scan.find("broken_thing")), None)
    if broken is None or not scan.says("buying"):
        return []
    broken.claim("story")
    thing = broken.parts("thing")[0]
    return list(range(thing.start, thing.end))


def _claim_names(scan: Scan, tokens: list[int]) -> Several | None:
    several, items = _several(scan, tokens)
    for at in tokens:
        scan.sentence.claim(at, at + 1, "product")
    first = ""
    for part, item in enumerate(items, 1 if several else 0):
        count = _count(scan, item, is_listed=several == "basket")
        if count:
            scan.claim(
                "quantity",
                Finding("product", count.start, count.end, count.whole("dozens") or int(count.number or 1)),
                part=part,
            )
        name = _text(
            scan, kept := [at for at in item if not count or not count.start <= at < count.end] or item
        )
        if first and several == "compare" and not is_a_product(name):  # "iPhone 15 or 16"
            name = renamed(first, name) or name
        first = first or name
        span = Finding("product", kept[0], max(kept) + 1, name)
        claims = list(scan.sentence.claims)
        scan.claim("product", span, part=part, is_sure=len(scan.clauses) == 1)
        scan.sentence.claims[:] = claims  # only its own words, which may lie apart
    for match in scan.find("how_many_of") if not several else ():
        scan.claim("quantity", Finding("product", match.start, match.end, int(match.number or 1)))
    scan.take("deciding" if several == "compare" else "together")
    return several


def _count(scan: Scan, item: list[int], *, is_listed: bool) -> Match | None:
    """A number before a named model or a plural counts it. Before anything else it may be a size or a pack."""
    for at in item[1:]:
        if (match := scan.at("how_many_of", at)) and match.end - 1 in item:
            return match
    match = scan.at("quantity", item[0])
    if match is None or match.end > item[-1]:
        return None
    rest = _text(scan, [at for at in item if at >= match.end])
    is_plural = any(
        word.lower().endswith("s") and not word.lower().endswith("ss")
        for word in rest.split(",")[0].split()[1:] or rest.split()
    )
    return (
        match if is_listed or match.end - match.start > 1 or is_plural or describe(rest).is_specific else None
    )


def _several(scan: Scan, tokens: list[int]) -> tuple[Several | None, list[list[int]]]:
    """Whether the name is really a choice between things or a list of them, and each one's tokens."""
    is_deciding = scan.says("deciding")
    for several, joint in (
        ("compare", "versus | than | and | with | ," if is_deciding else "versus"),
        ("basket", "and | , | + | plus"),
    ):
        cuts = [at for at in tokens if scan.at(f"<versus> | {joint}" if several == "compare" else joint, at)]
        pieces = [
            [at for at in tokens if low < at < high]
            for low, high in pairwise([-1, *cuts, len(scan.sentence)])
        ]
        pieces = [piece for piece in pieces if piece]
        has_article = [bool(scan.at("a | an | some | #1-99 !<measure>", piece[0])) for piece in pieces[1:]]
        items = [[at for at in piece if at >= _after_opening(scan, piece[0], piece[-1])] for piece in pieces]
        items = [item for item in items if any(scan.sentence.word(at) not in words().filler for at in item)]
        if (
            len(items) < 2
            or any(len(_text(scan, item).split()) > _LONGEST_ITEM_WORDS for item in items)
            or scan.says("one_item")
        ):
            continue
        names = [_text(scan, item) for item in items]
        if several == "compare":
            is_named = all(
                is_a_product(name) or read_wanted(name).brand or name[:1].isupper() for name in names
            )
            is_variant = is_a_product(names[0]) and all(
                name[:1].isdigit() and renamed(names[0], name) for name in names[1:]
            )
            is_adjective = (
                len(items[0]) == 1 and len(items[-1]) > 1 and not is_deciding and not scan.says("vs | versus")
            )
            if (is_named and not is_adjective) or is_variant or is_deciding or scan.says("vs | versus"):
                return "compare", items
        elif (
            not scan.at("with | for", items[0][-1])
            and (
                scan.says("together")
                or has_article[-1]
                or (
                    len(items) > 2
                    and not {"and", "+"}.isdisjoint(map(scan.sentence.word, cuts))
                    and sum(map(is_a_product, names)) > 1
                )
                or _are_kinds(names)
            )
            and not any(scan.sentence.word(at) in ("with", "for") for item in items[:-1] for at in item)
        ):
            return "basket", items
    return None, [tokens]


def _are_kinds(names: list[str]) -> bool:
    kinds = [read_wanted(name).kind for name in names]
    return all(kinds) and len({kind.name for kind in kinds if kind}) == len(kinds)


def _claim_change(scan: Scan, product: str) -> None:
    """The words that are left, if they say another size, colour or model."""
    sentence = scan.sentence
    scan.take("aside")
    for match in scan.find("how_many_of"):
        scan.claim("quantity", Finding("product", match.start, match.end, int(match.number or 1)))
    for clause in scan.clauses:
        left = [
            at
            for at in clause
            if _is_open(scan, at)
            and (
                sentence.claims[at]
                or sentence.tokens[at].glued
                or sentence.word(at) == "plus"
                or sentence.word(at) not in words().filler
            )
            and (sentence.tokens[at].kind != "mark" or sentence.word(at) in ("inch", "+"))
        ]
        if not left or scan.within("marker", clause) or is_past(scan, clause):
            continue
        whole = list(range(left[0], left[-1] + 1))
        said = _text(scan, whole if all(_is_open(scan, at) for at in whole) else left)
        if changed := renamed(product, said):
            product = changed
            scan.claim("product", Finding("product", left[0], left[-1] + 1, said, "add"))


def _find_refused(scan: Scan) -> None:
    """Makers, features and shops that will not do: "no JBL or Bose", "non-Apple", "not from Acme"."""
    sentence = scan.sentence
    for match in scan.find(
        "non #word"
    ):  # "non-Apple charger" refuses a maker, while "non-stick pan" names a kind
        if read_wanted(name := sentence.typed(match.start + 1, match.end)).brand:
            scan.found("avoided", match, name, "add")
    for negation in scan.find("goods_negation"):
        if not sentence.is_free(negation.start) or _is_in_name(scan, negation):
            continue
        for start, end in _items(scan, negation.end):
            typed, span = sentence.typed(start, end), Finding("", negation.start, end, None)
            is_country = "selling" in negation and any(
                e.kind == "country" for e in gazetteer.entries(key_of(typed))
            )
            if site := scan.at("site", start):
                scan.found("sellers", span, site.parts("shop")[0].typed, "avoid")
            elif scan.at("matter_of_degree", start) or is_country or len(typed.split()) > 3:
                sentence.claim(span.start, end, "marker")
                scan.give_up(span)
            else:
                note = f'"{typed}" is ruled out only where a title says it' if typed.islower() else ""
                scan.found(
                    "sellers" if "selling" in negation else "avoided",
                    span,
                    typed,
                    "avoid" if "selling" in negation else "add",
                    note,
                )


def _is_in_name(scan: Scan, negation: Match) -> bool:
    """ "Do Not Disturb sign", "forget-me-not seeds": nothing comes before, or it is written as a title."""
    sentence, start = scan.sentence, negation.start
    if scan.situation.request is None and not any(map(scan.is_content, range(start))):
        return True
    is_title = sentence.is_capitalised(start) and not sentence.typed(start, start + 1).isupper()
    is_joined = sentence.tokens[start].dashed and sentence.text[sentence.tokens[start].start - 1] != " "
    is_named = is_a_product(sentence.typed(0, start))
    describes_next = scan.at("no (show | pull | drill | iron | sew | tie | #number)", start) or (
        scan.is_content(start + 2) and not is_named
    )
    is_bare_no = sentence.word(start) == "no" and scan.is_content(start - 1) and bool(describes_next)
    return sentence.word(start - 1) != "," and (
        is_title or is_joined or is_bare_no or sentence.word(start - 1) in ("do", "me")
    )


def _items(scan: Scan, start: int) -> list[tuple[int, int]]:
    """The spans of "JBL, Bose or the Sony XM4". What follows a comma is in the list only if it goes on to an "or"."""
    sentence, items, sure = scan.sentence, list[tuple[int, int]](), 0
    while True:
        site = grammar().at("site", sentence, start)
        end = site.end if site else start
        if grammar().at("matter_of_degree", sentence, start):
            end += 1 + (sentence.word(start + 1) == "in")
        while (
            not site
            and sentence.is_free(end)
            and sentence.tokens[end].kind != "mark"
            and not scan.at("shopping", end)
        ):
            if not sentence.tokens[end].glued and sentence.word(end) in words().function:
                break
            end += 1
        if end == start:
            return items[:sure]
        items.append((start, end))
        sure = sure if len(items) > 1 and sentence.word(items[-2][1]) == "," else len(items)
        if not (joint := grammar().at("(or | nor | and | / | ,) {or | the | a | an | from}", sentence, end)):
            return items[:sure]
        start = joint.end
