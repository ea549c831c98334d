"""Reads a request for goods, or a change to one: its price, its bounds and what will not do."""

from backend.domain.categories.games import changed_game
from backend.domain.matching.wanted import read_wanted
from backend.language.claims import Several
from backend.language.goods import is_a_product, renamed, use_in
from backend.language.grammar import Match
from backend.language.rules.hints import weigh_refusals, weigh_sums
from backend.language.rules.items import claim_items, is_open, text_of
from backend.language.rules.money import find_currency, find_money
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import attach_markers, is_past, weigh_clauses
from backend.language.rules.wishes import claim_wishes, find_wishes, shop_named
from backend.language.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import key_of

_LONGEST_PLACE_WORDS = 3
_ONE_AT_A_TIME = "Which of them? Name one, or begin with “new search” and name each in full to compare them."


def claim_goods(scan: Scan, kind: str = "product") -> Several | None:
    sentence = scan.sentence
    scan.take("idiom")
    has_lakhs = scan.situation.buyer.currency == "INR" and not scan.says("measured_in_litres")
    for match in scan.find("size_bound"):  # before "under 10 kg" can be a budget, or "no bigger" a refusal
        is_other = (has_lakhs and scan.word(match.end - 1) == "l") or scan.before("max_model", match.start)
        if not is_other and read_wanted(f"one, {match.typed}").bounds:
            match.claim("size")
    find_money(scan, for_goods=True)
    weigh_sums(scan)
    # Any bound that is left is of a kind that listings are not checked for.
    for match in scan.find(
        "&(<at_least> | <at_most> | minimal | #number [#word] #word (or | and | minimum | at)) <size_bound>"
    ):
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
    weigh_refusals(scan, "product")
    several = None
    if product := getattr(scan.request, "product", ""):
        _claim_change(scan, product)
    else:
        _give_up_market(scan)
        several = claim_items(scan, kind)
    scan.unused.update(at for at in range(len(sentence)) if sentence.claims[at] == "size")
    weigh_clauses(
        scan, next((each.start for each in scan.claims if each.field == "product" and not product), None)
    )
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


def _give_up_market(scan: Scan) -> None:
    """A closing "in India" says where to shop, which the buyer's country already settles."""
    for lead in scan.find("in [the]"):
        end = _place_end(scan, lead.end)
        is_last = end is not None and (
            not scan.has_content(end, len(scan.sentence)) or scan.at("closing", end)
        )
        if end is None or not is_last or scan.word(lead.start - 1) == "made":
            continue
        named = gazetteer.entries(key_of(scan.sentence.typed(lead.end, end)))
        if places := [entry for entry in named if entry.fame >= 6.5 and entry.naming != "code"]:
            scan.sentence.claim(lead.start, end, "marker")
            if all(place.country != scan.situation.buyer.country for place in places):
                scan.give_up(Finding("market", lead.start, end, None))


def _claim_change(scan: Scan, product: str) -> None:
    """The words that are left, if they say another size, colour or model."""
    sentence = scan.sentence
    scan.take("aside")
    for match in scan.find("how_many_of"):
        scan.claim("quantity", Finding("product", match.start, match.end, int(match.number or 1)))
    for clause in scan.clauses:
        left = [at for at in clause if is_open(scan, at) and _may_describe(scan, at)]
        if (
            not left
            or scan.within("marker", clause)
            or is_past(scan, clause)
            or scan.word(left[-1] + 1) == "out"
        ):
            continue
        whole = list(range(left[0], left[-1] + 1))
        said = text_of(scan, whole if all(is_open(scan, at) for at in whole) else left)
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
        choice = next((at for at in whole if scan.word(at) == "or" and sentence.is_free(at)), None)
        if choice and renamed(product, sentence.typed(choice + 1, whole[-1] + 1)):
            scan.claim("doubt", Finding("product", left[0], left[-1] + 1, _ONE_AT_A_TIME))
        elif changed := renamed(product, said):
            product = changed
            scan.claim("product", Finding("product", left[0], left[-1] + 1, said, "add"))
        elif changed := changed_game(product, said, is_instead=is_instead):
            product = changed
            scan.claim("product", Finding("product", left[0], left[-1] + 1, changed))


def _may_describe(scan: Scan, at: int) -> bool:
    token = scan.sentence.tokens[at]
    if (token.kind == "mark" and token.word not in ("inch", "+")) or scan.at("twins", at):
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
            elif (
                is_shop
                and read_wanted(typed).brand
                and scan.word(negation.end - 1) == "from"
                and not scan.request
            ):
                scan.found("avoided", span, typed, "add")
            else:
                note = f'"{typed}" is ruled out only where a title says it' if typed.islower() else ""
                scan.found(kind, span, typed, "avoid" if is_shop else "add", note)


def _is_in_name(scan: Scan, negation: Match) -> bool:
    """ "Do Not Disturb sign", "forget-me-not seeds": nothing comes before, or it is written as a title."""
    sentence, start = scan.sentence, negation.start
    if (
        scan.request is None
        and not scan.has_content(0, start)
        and not scan.at("dont | do not (want | like) | anything | nothing from", start)
    ):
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
