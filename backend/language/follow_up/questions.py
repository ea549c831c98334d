"""Reads "why not the IndiGo one?" as a pointer to an offer."""

import re
from decimal import Decimal

from backend.domain.explanation import Pointer
from backend.domain.request import Goal
from backend.language.request.vocabulary import words
from backend.language.sentence import Sentence

_WHY = re.compile(
    r"\W*(?:(?:and|but|so|ok|okay|hmm|wait)\W+)*(?:why|y|whynot|how come|explain|what(?:'?s|’s| is| was) wrong with"
    r"|what happened to)\b(?! not (?:try|go|leave|fly|make|add)\b)(?P<not> not\b)?(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_PLACE = re.compile(
    r"(?:\b(?:o|(?:offer|option|number|no\.?) )|#)([1-9]\d{0,2})\b|\brunner.?up\b", re.IGNORECASE
)
_AMOUNT = re.compile(
    r"(?:[$€£₹¥]|\brs\.?) ?(\d[\d,]{0,14}(?:\.\d+)?)(k\b)?"
    r"|^\W*(?:the )?(\d[\d,]{2,14}(?:\.\d+)?)(?= one|\W*$| (?:dollar|euro|pound|rupee))",
    re.IGNORECASE,
)
_TWELVE_HOURS = re.compile(r"\b(\d\d?)(?::(\d\d))?\s?([ap])\.?m\b", re.IGNORECASE)
_EUROS_AFTER = re.compile(r"(?<![\d,.])(\d{1,3}(?:\.\d{3})+|\d+)(?:,(\d\d))?\s?€")
_GOALS = {
    Goal.CHEAPEST: ("cheapest", "cheaper", "cheap", "lowest"),
    Goal.FASTEST: ("fastest", "faster", "quickest", "quicker"),
    Goal.BEST_RATED: ("rated",),
}
# These are part of the question, and name no offer.
_ASKING = re.compile(
    "flight|hotel|train|bus|car|restaurant|event|item|listing|result|winner|wins?|won|best|better|top|chosen?|recommended"
    "|expensive|dear|pricey|left|excluded|rank(ed)?|shown|missing|dropped|rejected|didnt|wasnt|high(est)?|(dollar|euro|pound|rupee)s?"
)


def read_why(text: str) -> Pointer | None:
    if (asked := _WHY.match(text)) is None:
        return None
    rest = asked["rest"].strip(" ?!.")
    pointer, rest = Pointer(typed=rest), _as_stored(rest)
    if place := _PLACE.search(rest):
        return pointer.but(place=int(place[1] or 2))
    if amount := _AMOUNT.search(rest):
        figure = Decimal((amount[1] or amount[3]).replace(",", "")) * (1000 if amount[2] else 1)
        pointer, rest = pointer.but(amount=figure), rest.replace(amount[0], " ")
    sentence, names = Sentence(rest), list[str]()
    is_this = any(token.word in ("this", "it", "that") for token in sentence.tokens)
    for at, token in enumerate(sentence.tokens):
        typed = sentence.typed(at, at + 1)
        goal = next((goal for goal, said in _GOALS.items() if token.word in said), None)
        if token.kind == "ordinal" or token.word in ("last", "next"):
            return pointer.but(place=int(token.number or (-1 if token.word == "last" else 2)))
        if goal:
            pointer = pointer if is_this else pointer.but(goal=goal)  # "why is this the cheapest?"
        elif token.kind == "clock":
            names += typed.zfill(5).split(":")
        elif token.glued and names and token.kind != "mark":
            names[-1] += typed
        elif token.word == "direct":
            names.append("nonstop")
        elif token.kind != "mark" and (_is_letter(typed, names) or _is_name(token.word)):
            names.append(typed)
    if names or pointer.goal or pointer.amount:
        return pointer.but(names=tuple(names))
    is_suggestion = asked["not"] and rest and not is_this  # "why not a day later"
    return None if is_suggestion else Pointer()


def _as_stored(text: str) -> str:
    """People repeat a time or a price as their page showed it: "5:10 pm", "1.299,50 €"."""
    text = _TWELVE_HOURS.sub(lambda at: f"{int(at[1]) % 12 + 12 * (at[3] in 'pP')}:{at[2] or '00'}", text)
    return _EUROS_AFTER.sub(lambda price: f"€{price[1].replace('.', '')}.{price[2] or 0}", text)


def _is_letter(typed: str, names: list[str]) -> bool:
    """The A of "Shop A"."""
    return len(typed) == 1 and bool(names)


def _is_name(word: str) -> bool:
    return word not in words().filler and not _ASKING.fullmatch(word)
