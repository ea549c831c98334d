"""Reads a price ceiling with its currency and basis, and the currency that the user wants prices in."""

import re
from decimal import Decimal

from babel.numbers import get_currency_precision

from backend.domain.request import Budget
from backend.language.grammar import Match
from backend.language.request.draft import Draft
from backend.language.request.party import MOST_OTHERWISE
from backend.language.request.vocabulary import grammar, words

_RUPEES = frozenset({"INR", "PKR", "NPR", "LKR"})
# Meanings in the grammar's table of currencies.
_POUNDS, _CROWNS = "GBP EGP", ("SEK NOK DKK ISK", "NOK DKK")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_LAKH, _CRORE = 100_000, 10_000_000
# Below this, a lone "4k" or "8k" is a screen's resolution or a race.
_LEAST_BARE_THOUSANDS = 10
# Below this, a number with no currency and no firm bound more likely counts something.
LEAST_BARE_BUDGET = 50


def read_budget(draft: Draft, *, for_goods: bool) -> Budget | None:
    budget = None
    for at in range(len(draft.sentence)):
        match = grammar().at("budget", draft.sentence, at)
        if match is None or _opens_with_model(draft, match):
            continue
        amount = match.parts("amount")[-1]
        if not _is_money(draft, match, amount, for_goods):
            continue
        match.claim("budget")
        if match.value("bound") == "floor":
            draft.cannot_check(match.typed)
            continue
        if low := match.part("low"):
            draft.cannot_check(f"at least {low.typed}")
        if "bound" not in match and "bound_after" not in match:
            draft.assume(f"{match.typed} read as the most to pay")
        budget = budget_in(draft, match)
    if budget and budget.amount <= 0:
        draft.faults.append("Nothing can be had for a budget of 0. What is the most you would pay?")
    return budget


def read_currency(draft: Draft, budget: Budget | None) -> str:
    """The currency to compare in: one that the text names, or else the buyer's."""
    if named := draft.take_last("pay_in"):
        return _currency(draft, named)
    return budget.currency if budget else draft.buyer.currency


def _opens_with_model(draft: Draft, match: Match) -> bool:
    """The first word of "V15 £400", "Pixel 9 - $500" or "Pro Max $900" is no part of the budget."""
    first, low = draft.sentence.tokens[match.start], match.part("low")
    if first.word == "max":
        return draft.before("max_model", match.start) is not None
    if first.number is None:
        return False
    is_unlike = low is not None and "currency" not in low and "currency" in match.parts("amount")[-1]
    return first.glued or (is_unlike and match.parts("currency")[0].end < match.parts("figure")[-1].end)


def _is_money(draft: Draft, match: Match, amount: Match, for_goods: bool) -> bool:
    sentence, currency = draft.sentence, match.value("currency")
    is_bounded = match.value("bound") == "firm" or "bound_after" in match
    next_word = sentence.word(match.end)
    is_followed = next_word.isalpha() and next_word not in words().function
    describes_next = for_goods and is_followed and not grammar().at("closing", sentence, match.end)
    if currency == _POUNDS:  # also a weight
        return not for_goods or (
            is_bounded and not describes_next and draft.buyer.currency in _POUNDS.split()
        )
    if currency:
        # "A $50 gift card" has one, and "a $900 laptop" has not.
        has_face_value = describes_next and draft.says("face_value")
        return "bound" in match or is_bounded or not has_face_value
    scale = sentence.word(amount.end - 1) if "scale" in amount else ""
    if scale == "l":  # also litres
        is_rupees = not for_goods or not draft.says("measured_in_litres")
        return is_rupees and not describes_next and (is_bounded or ("bound" in match and not for_goods))
    if scale == "k" and (not is_bounded or ("bound" not in match and sentence.word(match.end - 1) == "max")):
        is_large = (amount.number or 0) >= _LEAST_BARE_THOUSANDS
        return not for_goods or (is_large and not describes_next and ("bound" in match or not next_word))
    if scale:
        return is_bounded or (not describes_next and amount.whole("scale") in (_LAKH, _CRORE))
    is_other_figure = any(grammar().at(name, sentence, amount.end) for name in ("counted", "in_month"))
    if is_other_figure and "per" not in match:  # the "pn" of "150pn" counts nothing
        return False
    if draft.before("child_noun", match.start) or match.value("bound") == "floor":
        return False  # "children under 10"
    if is_bounded:
        is_count = (amount.number or 0) <= MOST_OTHERWISE and sentence.word(amount.start - 1) == "for"
        is_model = for_goods and sentence.word(match.end - 1) == "max"
        return not is_count and ("bound" in match or not is_model)
    if (amount.number or 0) < LEAST_BARE_BUDGET:
        return False
    is_loose = sentence.word(match.start) in ("max", "maximum", "up", "upto", "within")
    if for_goods:  # "Air Max 90", "up to 100 watts"
        return is_loose and sentence.word(match.start) != "max" and not is_followed
    return is_loose or "per" in match


def budget_in(draft: Draft, match: Match) -> Budget:
    """The last amount of the match, with its currency and basis."""
    amount = match.parts("amount")[-1]
    scale = amount.whole("scale", 1)
    written, currency = amount.parts("figure")[0], _currency(draft, match)
    if scale == 1 and _DOTTED_THOUSANDS.fullmatch(written.typed) and get_currency_precision(currency) < 3:
        scale = 1000
    figure = (written.number or Decimal(0)) * scale
    if "currency" not in match and scale in (_LAKH, _CRORE) and currency not in _RUPEES:
        currency = "INR"
    bases = {part.meaning for part in match.parts("per")}
    return Budget(
        amount=Decimal(f"{figure.normalize():f}"),
        currency=currency,
        per="night" if bases & {"night", "person_night"} else "day" if "day" in bases else "total",
        per_person=bool(bases & {"person", "person_night"}),
    )


def _currency(draft: Draft, match: Match) -> str:
    own = draft.buyer.currency
    # In "$900 CAD" the code says more than the sign.
    named = min(match.parts("currency"), key=lambda part: len(part.meaning), default=None)
    if named is None or own in named.meaning.split():
        return own
    likeliest = named.meaning.split()[0]
    if named.meaning in _CROWNS:  # none of them is the obvious one
        draft.assume(f"{named.typed} read as {likeliest}")
    return likeliest
