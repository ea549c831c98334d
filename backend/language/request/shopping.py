"""Reads what a shopper says beside the thing's name: shops, a rating, how many, and what will not do."""

from dataclasses import dataclass, field

from backend.domain.categories.names import mentions
from backend.domain.matching.spec import describe
from backend.domain.matching.wanted import read_wanted
from backend.language.grammar import Match
from backend.language.request.draft import Draft, quoted
from backend.language.request.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import key_of

_JOINTS = ("or", "nor", "and", "/", ",")


@dataclass
class Refused:
    shops: list[str] = field(default_factory=list)
    shops_or_makers: list[str] = field(default_factory=list)
    """ "Not from Acme" does not say which Acme is."""
    names: list[str] = field(default_factory=list)

    def words_against(self, draft: Draft, product: str) -> tuple[str, ...]:
        """What a listing of `product` must not name. One model has one maker, who cannot be meant."""
        makers = [] if describe(product).is_specific else self.shops_or_makers
        avoided = []
        for name in dict.fromkeys(self.names + makers):
            if mentions(product, name):
                draft.cannot_check(f"not {name}")
                continue
            avoided.append(name)
            if name.islower():
                draft.assume(f'"{name}" is ruled out only where a title says it')
        return tuple(avoided)


def read_rating(draft: Draft) -> float | None:
    rating = None
    for match in list(grammar().find("goods_rating", draft.sentence)):
        is_measure = draft.sentence.tokens[match.end - 1].kind == "number" and draft.is_content(match.end)
        if 1 <= (match.number or 0) <= 5 and not is_measure:  # "rated 3 amps"
            match.claim("rating")
            rating = float(match.number or 0)
    return rating


def read_shops(draft: Draft) -> tuple[str, ...]:
    shops: list[str] = []
    for match in list(grammar().find("from_shop", draft.sentence)):
        is_refused = draft.negation_of(match.start) or draft.before("goods_negation", match.start)
        if not is_refused:
            match.claim("shop")
            shops += [shop.typed for shop in match.parts("shop")]
    return tuple(dict.fromkeys(shops))


def take_refused(draft: Draft) -> Refused:
    sentence, refused = draft.sentence, Refused()
    for at in range(len(sentence) - 2):
        # "Non-Apple charger" refuses a maker, while "non-stick pan" names a kind.
        if sentence.word(at) == "non" and read_wanted(sentence.typed(at + 1, at + 2)).brand:
            refused.names.append(sentence.typed(at + 1, at + 2))
            sentence.claim(at, at + 2, "negation")
    for negation in list(grammar().find("goods_negation", sentence)):
        if not sentence.is_free(negation.start) or _is_in_name(draft, negation):
            continue
        items = _items(draft, negation.end)
        if not items:
            continue
        sentence.claim(negation.start, items[-1][1], "negation")
        for start, end in items:
            typed = quoted(sentence.typed(start, end))
            site = grammar().at("site", sentence, start, claimed=True)
            if site and site.end == end:
                refused.shops.append(site.parts("shop")[0].typed)
            elif grammar().at("matter_of_degree", sentence, start, claimed=True) or (
                "selling" in negation and any(e.kind == "country" for e in gazetteer.entries(key_of(typed)))
            ):
                draft.cannot_check(sentence.typed(negation.start, end).lstrip(", "))
            else:
                (refused.shops_or_makers if "selling" in negation else refused.names).append(typed)
    return refused


def _is_in_name(draft: Draft, negation: Match) -> bool:
    """ "Do Not Disturb sign", "forget-me-not seeds": nothing comes before, or it is written as a title."""
    sentence, start = draft.sentence, negation.start
    if not any(draft.is_content(at) for at in range(start)):
        return True
    is_title = sentence.is_capitalised(start) and not sentence.typed(start, start + 1).isupper()
    is_joined = sentence.tokens[start].dashed and sentence.text[sentence.tokens[start].start - 1] != " "
    return sentence.word(start - 1) != "," and (
        is_title or is_joined or sentence.word(start - 1) in ("do", "me")
    )


def _items(draft: Draft, start: int) -> list[tuple[int, int]]:
    """The spans of "JBL, Bose or the Sony XM4"."""
    sentence, items = draft.sentence, list[tuple[int, int]]()
    sure = 0
    while True:
        site = grammar().at("site", sentence, start)
        end = site.end if site else start
        if grammar().at("matter_of_degree", sentence, start):
            end += 1 + (sentence.word(start + 1) == "in")
        while not site and _is_item_word(draft, end):
            end += 1
        if end == start:
            break
        items.append((start, end))
        # What follows a comma is in the list only if the list goes on to an "or".
        sure = sure if len(items) > 1 and sentence.word(items[-2][1]) == "," else len(items)
        if sentence.word(end) not in _JOINTS or not sentence.is_free(end):
            break
        start = end + 1
        while sentence.word(start) in ("or", "the", "a", "an", "from"):
            start += 1
    return items[:sure]


def _is_item_word(draft: Draft, at: int) -> bool:
    sentence = draft.sentence
    return (
        sentence.is_free(at)
        and sentence.tokens[at].kind != "mark"
        and (sentence.tokens[at].glued or sentence.word(at) not in words().function)
        and not grammar().at("goal", sentence, at)
        and not grammar().at("shopping", sentence, at)
    )


def take_quantity(draft: Draft, *, has_budget: bool) -> None:
    """A number before a named model counts it. Before anything else it may be a size or a pack."""
    sentence = draft.sentence
    free = [at for at in range(len(sentence)) if sentence.is_free(at)]
    match = grammar().at("quantity", sentence, free[0]) if free else None
    if match is None:
        return
    if match.end - match.start > 1 or describe(sentence.typed(match.end, free[-1] + 1)).is_specific:
        match.claim("quantity")
        draft.assume(f"{'prices and budget' if has_budget else 'prices'} are for one, not {match.number}")
