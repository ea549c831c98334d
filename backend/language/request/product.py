"""Reads a request for goods: the user's words for the thing, less filler, budget and condition."""

from backend.domain.matching.spec import describe
from backend.domain.request import Condition, Goal, ProductRequest
from backend.language.request.budget import read_budget, read_currency
from backend.language.request.draft import Draft
from backend.language.request.shopping import read_rating, read_shops, take_quantity, take_refused
from backend.language.request.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import key_of

# Beyond this many words the text is a description, and a model may pick the thing's name out of it.
_LONGEST_NAME_WORDS = 12
_LONGEST_CLOSING = 8
_LEAD_INS = (",", "for", "at", "in", "with", "and", "the")
_BRACKETS = {")": "(", "]": "["}


def read_product(draft: Draft, hinted_name: str | None) -> ProductRequest:
    budget = read_budget(draft, for_goods=True)
    currency, condition, rating = read_currency(draft, budget), _condition(draft), read_rating(draft)
    sellers = read_shops(draft)
    for wish in draft.take("delivery"):
        draft.cannot_check(wish.typed)
    refused, goal = take_refused(draft), _goal(draft)
    _trim(draft)
    take_quantity(draft, has_budget=budget is not None)
    name = _remaining(draft)
    if len(name.split()) > _LONGEST_NAME_WORDS:
        if hinted_name and hinted_name.casefold() in name.casefold():
            for rest in name.casefold().split(hinted_name.casefold(), 1):
                if rest.strip(" ,."):
                    draft.cannot_check(rest.strip(" ,."))
            name = hinted_name
        else:
            draft.unsure.append("product")
    spec = describe(name)
    return ProductRequest(
        product=name,
        model=spec.model,
        size=spec.size,
        condition=condition,
        goal=goal,
        budget=budget,
        currency=currency,
        min_rating=rating,
        sellers=sellers,
        avoided=refused.words_against(draft, name),
        avoided_sellers=(*refused.shops, *refused.shops_or_makers),
    )


def _condition(draft: Draft) -> Condition:
    stated = draft.meaning("condition")
    if stated is None:
        draft.assume("new")
    return Condition(stated or "new")


def _goal(draft: Draft) -> Goal:
    goal = Goal.CHEAPEST
    for match in list(grammar().find("goal", draft.sentence)):
        # A "tank top" and the "fastest SSD" keep their words.
        is_leading = not any(draft.is_content(at) for at in range(match.start))
        if match.meaning == "fastest" or (
            match.meaning == "best" and not (is_leading and match.typed.lower() == "best")
        ):
            continue
        match.claim("goal")
        if match.meaning in (Goal.BEST_RATED, Goal.BEST_VALUE):
            goal = Goal(match.meaning)
    return goal


def _trim(draft: Draft) -> None:
    """Claims the words of asking at either end."""
    sentence = draft.sentence
    start, end = 0, len(sentence)
    while start < end:
        if not sentence.is_free(start):
            start += 1
        elif opening := grammar().at("opening", sentence, start):
            opening.claim("filler")
        else:
            break
    while start < end:
        if not sentence.is_free(end - 1):
            end -= 1
        elif draft.before("chat_in_name", end):
            break
        elif closing := draft.before("closing", end, _LONGEST_CLOSING):
            closing.claim("filler")
        elif not _claim_market(draft, end):
            break
    # A comma or "for" that only led up to the budget goes with it.
    for at in range(end - 1, start, -1):
        if not sentence.is_free(at + 1) and sentence.word(at) in _LEAD_INS:
            sentence.claim(at, at + 1, "filler")


def _claim_market(draft: Draft, end: int) -> bool:
    """A closing "in India" says where to shop, which the buyer's country already settles."""
    sentence = draft.sentence
    for start in range(max(1, end - 3), end):
        lead = start - 1 - (sentence.word(start - 1) == "the")
        key = key_of(sentence.typed(start, end))
        if sentence.word(lead) != "in" or sentence.word(lead - 1) == "made" or key in words().everyday:
            continue
        places = [entry for entry in gazetteer.entries(key) if entry.fame >= 6.5 and entry.naming != "code"]
        if places:
            if all(place.country != draft.buyer.country for place in places):
                draft.cannot_check(sentence.typed(lead, end))
            sentence.claim(lead, end, "place")
            return True
    return False


def _remaining(draft: Draft) -> str:
    """The unclaimed text as it was typed, with its own punctuation."""
    sentence, kept, resume = draft.sentence, [], 0
    if not any(
        sentence.is_free(at) and token.word not in words().function
        for at, token in enumerate(sentence.tokens)
    ):
        return ""
    for at, token in enumerate(sentence.tokens):
        if not sentence.is_free(at):
            kept.append(sentence.text[resume : token.start] if sentence.is_free(at - 1) else "")
            resume = token.end
    kept.append(sentence.text[resume:])
    pieces = " ".join(kept).split()
    name = " ".join(piece for piece in pieces if piece.strip("()[]:'‘’“”-–—~")).strip(" ,:;-–—")
    return name if all(name.count(a) == name.count(b) for a, b in _BRACKETS.items()) else name.strip("()[] ")
