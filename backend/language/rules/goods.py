"""Reads a request for goods: which of its words name the thing, or several things, and what will not do."""

from dataclasses import dataclass
from itertools import chain, pairwise, takewhile

from backend.domain.categories.games import changed_game
from backend.domain.matching.spec import describe
from backend.domain.matching.wanted import read_wanted
from backend.language.claims import Several
from backend.language.goods import is_a_product, renamed, use_in
from backend.language.grammar import Match
from backend.language.rules.money import find_currency, find_money
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import attach_markers, is_past, markers_before, weigh_clauses
from backend.language.rules.wishes import claim_wishes, find_wishes, shop_named
from backend.language.sentence import Sentence, runs_of, tokens_of
from backend.language.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import key_of

# With no word of buying, more words than this are a sentence and no name.
_LONGEST_NAME_WORDS = 14
_LONGEST_ITEM_WORDS = 7
_LONGEST_LEAD_WORDS = 3
_LONGEST_PLACE_WORDS = 3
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
    has_lakhs = scan.situation.buyer.currency == "INR" and not scan.says("measured_in_litres")
    for match in scan.find("size_bound"):  # before "under 10 kg" can be a budget, or "no bigger" a refusal
        is_other = (has_lakhs and scan.word(match.end - 1) == "l") or scan.before("max_model", match.start)
        if not is_other and read_wanted(f"one, {match.typed}").bounds:
            match.claim("size")
    find_money(scan, for_goods=True)
    # Any bound that is left is of a kind that listings are not checked for.
    for match in scan.find("&(<at_least> | <at_most> | minimal) <size_bound>"):
        if not scan.before("max_model", match.start) and scan.word(match.start) != "max":
            match.claim("marker")
            scan.give_up(match)
    find_currency(scan)
    find_wishes(scan, "product")
    for match in scan.take("delivery"):
        scan.give_up(match)
    _give_up_address(scan)
    attach_markers(scan)
    _find_refused(scan)
    if product := getattr(scan.request, "product", ""):
        _claim_change(scan, product)
    tokens = [] if product else _name_tokens(scan)
    several = _claim_names(scan, tokens) if tokens else None
    scan.unused.update(at for at in range(len(sentence)) if sentence.claims[at] == "size")
    weigh_clauses(scan, next(iter(tokens), None))
    claim_wishes(scan)
    return several


def _give_up_address(scan: Scan) -> None:
    """ "Shipped to Austin, Texas" is no part of the name, and no source is asked where it delivers."""
    for lead in scan.find("ship_to"):
        end = lead.end
        while further := _place_end(scan, end + (end > lead.end and scan.word(end) in (",", "in"))):
            end = further
        if end > lead.end:
            scan.sentence.claim(lead.start, end, "marker")
            scan.give_up(Finding("address", lead.start, end, None))


def _place_end(scan: Scan, start: int) -> int | None:
    sentence = scan.sentence
    for end in range(min(start + _LONGEST_PLACE_WORDS, len(sentence)), start, -1):
        typed = sentence.typed(start, end)
        if all(sentence.is_free(at) and sentence.kind(at) == "word" for at in range(start, end)):
            is_state = typed.isupper() and gazetteer.regions_coded(key_of(typed))
            is_word = typed.islower() and (typed in words().everyday or typed in words().filler)
            if is_state or (gazetteer.entries(key_of(typed)) and not is_word):
                return end
    own = grammar().at("own_address", sentence, start)
    return own.end if own else None


def _text(scan: Scan, tokens: list[int]) -> str:
    """Those tokens as they were typed, with their own punctuation."""
    sentence, pieces = scan.sentence, []
    for run in runs_of(tokens):
        start, end = sentence.tokens[run[0]].start, sentence.tokens[run[-1]].end
        pieces.append(sentence.text[start : end + (sentence.text[end : end + 1] in _BRACKETS)])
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
    priced = {at for price in scan.all("seen_price") for at in scan.clause_of(price.start)}
    chosen = max(
        known,
        key=lambda name: (
            name.tokens[0] in priced and name.text[0].isupper(),
            name.is_cued,
            is_a_product(name.text),
            " or " in name.text,
        ),
    )
    is_shopping, is_off_topic = bool(scan.findings) or scan.says("shopping"), scan.says("off_topic")
    nameless = (clause for name, clause in zip(names, scan.clauses, strict=True) if name is None)
    is_chat = any(scan.has_content(clause.start, clause.stop) for clause in nameless)
    is_question = scan.at("about_a_thing", 0) and not scan.says("versus")
    is_doubtful = is_chat or is_off_topic or scan.at("question_word", 0)
    is_plain = is_a_product(chosen.text) or (chosen.is_cued and not is_off_topic)
    if not is_shopping and (is_question or (is_doubtful and not is_plain)):
        return []
    at, tokens = names.index(chosen), list(chosen.tokens)
    for name in names[at + 1 :] if is_chat else filter(None, names[at + 1 :]):
        if name is None or name.is_cued or _is_apart(scan, tokens, name.tokens):
            break
        if any(
            len(piece) > _LONGEST_ITEM_WORDS for piece in _pieces(scan, name.tokens, "and &(a | an | #1-99)")
        ):
            break
        tokens += _joined(scan, tokens[-1], name.tokens)
    for lead in takewhile(bool, reversed(names[:at])) if not chosen.is_cued else ():
        if lead and len(lead.tokens) <= _LONGEST_LEAD_WORDS and not _is_apart(scan, lead.tokens, tokens):
            tokens = lead.tokens + _joined(scan, lead.tokens[-1], tokens)
    sizes = [n for n, reader in enumerate(scan.sentence.claims) if reader == "size" and n not in tokens]
    sizes = [n for n in sizes if not is_past(scan, scan.clause_of(n))]
    return tokens + (_joined(scan, tokens[-1], sizes) if sizes and sizes[0] - tokens[-1] == 2 else sizes)


def _is_apart(scan: Scan, first: list[int], second: list[int]) -> bool:
    """Whether a sentence ends between them."""
    return scan.says(".", range(first[-1] + 1, second[0]))


def _joined(scan: Scan, last: int, tokens: list[int]) -> list[int]:
    """With the comma and the article that part them from what comes before."""
    between = list(range(last + 1, tokens[0]))
    return between + tokens if all(_is_open(scan, at) for at in between) else tokens


def _name_in(scan: Scan, clause: range) -> _Name | None:
    sentence = scan.sentence
    cues = [cue for cue in scan.within("buying", clause) if not markers_before(scan, cue.start)]
    cue = next((cue for cue in cues if not is_past(scan, range(clause.start, cue.start))), None)
    start = _after_opening(scan, clause.start, clause.stop)
    body = range(start, _before_tail(scan, start, clause.stop))
    # "A case for my iPhone" tells no story.
    owned = {match.start + 1 for match in scan.within("for (my | our)", clause) if match.start > start}
    is_story = scan.says("story_word", (at for at in body if sentence.is_free(at) and at not in owned))
    if cue and (is_story or cue.start < start or scan.before("and | but | so", cue.start)):
        start = _after_opening(scan, max(cue.end, start), clause.stop)
    elif is_story or (is_past(scan, clause) and len(scan.clauses) > 1 and not scan.all("seen_price")):
        return None
    end = _before_closing(scan, start, _before_tail(scan, start, clause.stop))
    tokens = [at for at in range(start, end) if _is_open(scan, at)]
    # A comma or "for" that only led up to the budget goes with it.
    joint = "for | at | in | with | and | the | ,"
    tokens = [at for at in tokens if at + 1 in tokens or at + 1 >= end or not scan.at(joint, at)]
    free = (at for at in tokens if sentence.is_free(at) and sentence.kind(at) == "word")
    is_vague = all(scan.is_filler(at) or scan.at("no_name", at) for at in tokens)
    has_more = cue or len(scan.clauses) > 1 or scan.findings
    if all(map(scan.is_small, free)) or (is_vague and has_more):
        return None
    text, length = _text(scan, tokens), sum(not sentence.tokens[at].glued for at in tokens)
    if length > _LONGEST_NAME_WORDS and not cue and not is_a_product(text):
        return None
    return _Name(tokens, bool(cue or scan.before("after (a | an)", tokens[0])), text)


def _after_opening(scan: Scan, start: int, end: int) -> int:
    while start < end:
        if not _is_open(scan, start):
            start += 1
        elif opening := grammar().at("opening", scan.sentence, start):
            scan.explain(opening)
            start = opening.end
        else:
            break
    return min(start, end)


def _before_tail(scan: Scan, start: int, end: int) -> int:
    """Where the words turn from the thing to who it is for, or why."""
    free = filter(scan.sentence.is_free, range(start + 1, end))
    return next((at for at in free if scan.at("tail", at)), end)


def _before_closing(scan: Scan, start: int, end: int) -> int:
    while start < end and not scan.before("chat_in_name", end):
        if not _is_open(scan, end - 1):
            end -= 1
        elif closing := scan.before("closing", end, _LONGEST_CLOSING) or _market(scan, start, end):
            scan.explain(closing)
            end = closing.start
        else:
            break
    return end


def _market(scan: Scan, first: int, end: int) -> Finding | None:
    """A closing "in India" says where to shop, which the buyer's country already settles."""
    for start in range(max(first + 1, end - 3), end):
        key, lead = key_of(scan.sentence.typed(start, end)), scan.before("in [the]", start)
        places = [entry for entry in gazetteer.entries(key) if entry.fame >= 6.5 and entry.naming != "code"]
        if lead and places and scan.word(lead.start - 1) != "made" and key not in words().everyday:
            span = Finding("market", lead.start, end, None)
            if all(place.country != scan.situation.buyer.country for place in places):
                scan.give_up(span)
            return span
    return None


def _broken_thing(scan: Scan) -> list[int]:
    """The thing in "my kettle died, I need a new one"."""
    for broken in scan.find("broken_thing") if scan.says("buying") else ():
        broken.claim("story")
        return sorted(tokens_of(broken.parts("thing")[0]))
    return []


def _claim_names(scan: Scan, tokens: list[int]) -> Several | None:
    several, items = _several(scan, tokens)
    for at in tokens:
        scan.sentence.claim(at, at + 1, "product")
    first = ""
    for part, item in enumerate(items, 1 if several else 0):
        if count := _count(scan, item, is_listed=several == "basket"):
            _claim_quantity(scan, count, part)
        kept = [at for at in item if not count or not count.start <= at < count.end] or item
        name = _text(scan, kept)
        if first and several == "compare" and not is_a_product(name):  # "iPhone 15 or 16"
            name = renamed(first, name) or name
        note = ""
        if first and several == "basket" and (fuller := fitted(name, first)) != name:
            name, note = fuller, f"{name} read as {fuller}"
        first = first or name
        span = Finding("product", kept[0], max(kept) + 1, name)
        span.note = note
        claims = list(scan.sentence.claims)
        scan.claim("product", span, part=part, is_sure=len(scan.clauses) == 1)
        scan.sentence.claims[:] = claims  # only its own words, which may lie apart
    for match in scan.find("how_many_of") if not several else ():
        _claim_quantity(scan, match)
    scan.take("deciding" if several == "compare" else "together")
    return several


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


def _claim_quantity(scan: Scan, match: Match, part: int = 0) -> None:
    count = match.whole("dozens") or int(match.number or 1)
    scan.claim("quantity", Finding("product", match.start, match.end, count), part=part)


def _count(scan: Scan, item: list[int], *, is_listed: bool) -> Match | None:
    """A number before a named model or a plural counts it. Before anything else it may be a size or a pack."""
    for at in item[1:]:
        if (match := scan.at("how_many_of", at)) and match.end - 1 in item:
            return match
    match = scan.at("quantity", item[0])
    if match is None or match.end > item[-1]:
        return None
    rest = _text(scan, [at for at in item if at >= match.end])
    nouns = map(str.lower, rest.split(",")[0].split()[1:] or rest.split())
    is_plural = any(noun.endswith("s") and not noun.endswith("ss") for noun in nouns)
    is_count = is_listed or match.end - match.start > 1 or is_plural or describe(rest).is_specific
    return match if is_count else None


def _several(scan: Scan, tokens: list[int]) -> tuple[Several | None, list[list[int]]]:
    """Whether the name is really a choice between things or a list of them, and each one's tokens."""
    joint = "<versus> | than | and | with | ," if scan.says("deciding") else "<versus>"
    if (items := _things(scan, _pieces(scan, tokens, joint))) and _is_a_choice(scan, items):
        return "compare", items
    pieces = _pieces(scan, tokens, "and | , | + | plus")
    if (items := _things(scan, pieces)) and not scan.says("with | for", chain(*items[:-1])):
        names = [_text(scan, item) for item in items]
        has_article = scan.at("a | an | some | #1-99 x | #1-99 !<measure>", pieces[-1][0])
        is_list = len(items) > 2 and scan.says("and | +", tokens) and sum(map(is_a_product, names)) > 1
        if scan.says("together") or has_article or is_list or _are_kinds(names):
            return "basket", items
    return None, [tokens]


def _pieces(scan: Scan, tokens: list[int], joint: str) -> list[list[int]]:
    cuts = [-1, *(at for at in tokens if scan.at(joint, at)), len(scan.sentence)]
    return [piece for low, high in pairwise(cuts) if (piece := [at for at in tokens if low < at < high])]


def _things(scan: Scan, pieces: list[list[int]]) -> list[list[int]]:
    """The name in each piece. Empty unless there are several, and all are short."""
    items = [[at for at in piece if at >= _after_opening(scan, piece[0], piece[-1])] for piece in pieces]
    items = [item for item in items if not all(map(scan.is_filler, item))]
    are_short = all(len(_text(scan, item).split()) <= _LONGEST_ITEM_WORDS for item in items)
    return items if len(items) > 1 and are_short and not scan.says("one_item") else []


def _is_a_choice(scan: Scan, items: list[list[int]]) -> bool:
    first, *rest = names = [_text(scan, item) for item in items]
    is_named = all(is_a_product(name) or read_wanted(name).brand or name[:1].isupper() for name in names)
    is_variant = is_a_product(first) and all(name[:1].isdigit() and renamed(first, name) for name in rest)
    is_adjective = len(items[0]) == 1 and len(items[-1]) > 1
    return (is_named and not is_adjective) or is_variant or scan.says("<deciding> | vs | versus")


def _are_kinds(names: list[str]) -> bool:
    kinds = [read_wanted(name).kind for name in names]
    return all(kinds) and len({kind.name for kind in kinds if kind}) == len(kinds)


def _claim_change(scan: Scan, product: str) -> None:
    """The words that are left, if they say another size, colour or model."""
    sentence = scan.sentence
    scan.take("aside")
    for match in scan.find("how_many_of"):
        _claim_quantity(scan, match)
    for clause in scan.clauses:
        left = [at for at in clause if _is_open(scan, at) and _may_describe(scan, at)]
        if not left or scan.within("marker", clause) or is_past(scan, clause):
            continue
        whole = list(range(left[0], left[-1] + 1))
        said = _text(scan, whole if all(_is_open(scan, at) for at in whole) else left)
        if (lead := scan.before("for [a | an | my | the]", left[0])) and use_in(f"for {said}"):
            said, left[0] = f"for {said}", lead.start
        is_instead = scan.says("instead") or (scan.says("lead") and sentence.is_capitalised(left[0]))
        if scan.says("more_modes") and len(sizes := read_wanted(f"one, {said}").listing.measures) == 1:
            wanted = read_wanted(product)  # "15 inch is ok too" moves the bound that there is
            bounds = [
                wanted.bound_on(size)
                for size in wanted.listing.measures
                if size.dimension == sizes[0].dimension
            ]
            if len(bounds) == 1 and bounds[0]:
                said = f"at {'least' if bounds[0].is_floor else 'most'} {sizes[0]}"
        if changed := renamed(product, said):
            product = changed
            scan.claim("product", Finding("product", left[0], left[-1] + 1, said, "add"))
        elif changed := changed_game(product, said, is_instead=is_instead):
            product = changed
            scan.claim("product", Finding("product", left[0], left[-1] + 1, changed))


def _may_describe(scan: Scan, at: int) -> bool:
    token = scan.sentence.tokens[at]
    if token.kind == "mark" and token.word not in ("inch", "+"):
        return False
    return bool(scan.sentence.claims[at]) or token.glued or token.word == "plus" or not scan.is_filler(at)


def _find_refused(scan: Scan) -> None:
    """Makers, features and shops that will not do: "no JBL or Bose", "non-Apple", "not from Acme"."""
    sentence = scan.sentence
    for match in scan.find("non #word"):  # "non-Apple charger" refuses a maker; "non-stick pan" names a kind
        if read_wanted(name := sentence.typed(match.start + 1, match.end)).brand:
            scan.found("avoided", match, name, "add")
    for negation in scan.find("goods_negation"):
        if not sentence.is_free(negation.start) or _is_in_name(scan, negation):
            continue
        is_shop = "selling" in negation
        kind = "sellers" if is_shop else "avoided"
        for start, end in _items(scan, negation.end):
            typed, span = sentence.typed(start, end), Finding("", negation.start, end, None)
            is_country = is_shop and any(e.kind == "country" for e in gazetteer.entries(key_of(typed)))
            if site := scan.at("site", start):
                scan.found("sellers", span, shop_named(site), "avoid")
            elif scan.at("matter_of_degree", start) or is_country or len(typed.split()) > 3:
                sentence.claim(span.start, end, "marker")
                scan.give_up(span)
            else:
                note = f'"{typed}" is ruled out only where a title says it' if typed.islower() else ""
                scan.found(kind, span, typed, "avoid" if is_shop else "add", note)


def _is_in_name(scan: Scan, negation: Match) -> bool:
    """ "Do Not Disturb sign", "forget-me-not seeds": nothing comes before, or it is written as a title."""
    sentence, start = scan.sentence, negation.start
    if scan.request is None and not scan.has_content(0, start):
        return True
    is_title = sentence.is_capitalised(start) and not sentence.typed(start, start + 1).isupper()
    is_joined = sentence.tokens[start].dashed and sentence.text[sentence.tokens[start].start - 1] != " "
    runs_on = scan.is_content(start + 2) and not is_a_product(sentence.typed(0, start))
    describes_next = runs_on or scan.says("no (show | pull | drill | iron | sew | tie | #number)", [start])
    is_bare_no = scan.word(start) == "no" and scan.is_content(start - 1) and describes_next
    previous = scan.word(start - 1)
    return previous != "," and (is_title or is_joined or is_bare_no or previous in ("do", "me"))


def _items(scan: Scan, start: int) -> list[tuple[int, int]]:
    """The spans of "JBL, Bose or the Sony XM4". What follows a comma is in the list only if it goes on to an "or"."""
    sentence, items, sure = scan.sentence, list[tuple[int, int]](), 0
    while True:
        site = grammar().at("site", sentence, start)
        end = site.end if site else start
        if grammar().at("matter_of_degree", sentence, start):
            end += 1 + (sentence.word(start + 1) == "in")
        while not site and sentence.is_free(end) and (token := sentence.tokens[end]).kind != "mark":
            if scan.at("shopping", end) or (scan.is_small(end) and not token.glued):
                break
            end += 1
        if end == start:
            return items[:sure]
        items.append((start, end))
        sure = sure if len(items) > 1 and sentence.word(items[-2][1]) == "," else len(items)
        if not (joint := grammar().at("(or | nor | and | / | ,) {or | the | a | an | from}", sentence, end)):
            return items[:sure]
        start = joint.end
