"""Finds a price ceiling, a price that the user has seen, and the currency that they want prices in."""

from backend.domain.request import MOST_PEOPLE
from backend.language.grammar import Match
from backend.language.rules.scan import Finding, Scan
from backend.language.values import CRORE, LAKH, currency_in, sum_in
from backend.language.vocabulary import grammar, words

_POUNDS = "GBP EGP"
# Below this, a lone "4k" or "8k" is a screen's resolution or a race.
_LEAST_BARE_THOUSANDS = 10
# Below this, a number with no currency and no firm bound more likely counts something.
LEAST_BARE_BUDGET = 50


def find_money(scan: Scan, *, for_goods: bool) -> None:
    is_asked_again = (
        scan.request and scan.request.seen_price and scan.at("[and] (what | how) about | and at", 0)
    )
    asks_about_price = is_asked_again or scan.says("price_doubt")
    for at in range(len(scan.sentence)):
        match = grammar().at("budget", scan.sentence, at)
        if match is None or _opens_with_model(scan, match):
            continue
        is_bounded = match.value("bound") == "firm" or "bound_after" in match
        may_be_seen = asks_about_price and not scan.all("seen_price")
        is_seen = (
            may_be_seen
            and not is_bounded
            and match.value("bound") != "floor"
            and not scan.at("max | maximum | up | within", match.start)
        )
        if not (_is_money(scan, match, is_bounded, for_goods) or (is_seen and _is_bare_price(scan, match))):
            continue
        kind = "seen_price" if is_seen else "budget"
        finding = found_sum(scan, kind, match, is_bounded=is_bounded or "bound" in match)
        finding.is_inverse = match.value("bound") == "floor"
        if low := match.part("low"):
            finding.note = f"offers below {low.typed} are shown too"
    explain_doubt(scan)


def found_sum(scan: Scan, kind: str, match: Match, *, is_bounded: bool = False) -> Finding:
    amount, note = sum_in(match, scan.situation.buyer.currency)
    is_a_guess = kind == "budget" and not is_bounded
    return scan.found(
        kind, match, amount, note=f"{match.typed} read as the most to pay" if is_a_guess else note
    )


def explain_doubt(scan: Scan) -> None:
    if scan.all("seen_price"):
        scan.explain(*scan.find("price_doubt"))


def find_currency(scan: Scan) -> None:
    for match in scan.find("pay_in"):
        currency, note = currency_in(match, scan.situation.buyer.currency)
        scan.found("currency", match, currency, note=note)


def _opens_with_model(scan: Scan, match: Match) -> bool:
    """The first word of "V15 £400", "Pixel 9 - $500" or "Pro Max $900" is no part of the budget."""
    first, low = scan.sentence.tokens[match.start], match.part("low")
    if first.word == "max":
        return scan.before("max_model", match.start) is not None
    if first.number is None:
        return False
    is_unlike = low is not None and "currency" not in low and "currency" in match.parts("amount")[-1]
    return first.glued or (is_unlike and match.parts("currency")[0].end < match.parts("figure")[-1].end)


def _is_bare_price(scan: Scan, match: Match) -> bool:
    """The figure of "I saw it for 549"."""
    amount = match.parts("amount")[-1]
    is_led = scan.before("price_lead", amount.start) is not None
    return is_led and (amount.number or 0) >= _LEAST_BARE_THOUSANDS and not scan.at("counted", amount.end)


def _is_money(scan: Scan, match: Match, is_bounded: bool, for_goods: bool) -> bool:
    sentence, currency, amount = scan.sentence, match.value("currency"), match.parts("amount")[-1]
    next_word = sentence.word(match.end)
    is_followed = next_word.isalpha() and next_word not in words().function
    describes_next = for_goods and is_followed and not grammar().at("closing", sentence, match.end)
    if currency == _POUNDS:  # also a weight
        return not for_goods or (not describes_next and scan.situation.buyer.currency in _POUNDS.split())
    if currency:  # "a $50 gift card" has a face value, and "a $900 laptop" has not
        return "bound" in match or is_bounded or not (describes_next and scan.says("face_value"))
    scale = sentence.word(amount.end - 1) if "scale" in amount else ""
    if scale == "l":  # also litres
        is_rupees = not for_goods or not scan.says("measured_in_litres")
        return is_rupees and not describes_next and (is_bounded or ("bound" in match and not for_goods))
    if scale == "k" and (not is_bounded or ("bound" not in match and sentence.word(match.end - 1) == "max")):
        is_large = (amount.number or 0) >= _LEAST_BARE_THOUSANDS
        return not for_goods or (is_large and not describes_next and ("bound" in match or not is_followed))
    if scale:
        return (
            is_bounded
            or ("bound" in match and not for_goods)
            or (not describes_next and amount.whole("scale") in (LAKH, CRORE))
        )
    is_other_figure = any(grammar().at(name, sentence, amount.end) for name in ("counted", "in_month"))
    if (is_other_figure and "per" not in match) or scan.before("<child_noun> | rated | rating", match.start):
        return False  # the "pn" of "150pn" counts nothing, and "children under 10" is an age
    if is_bounded:
        counts_next = match.end == amount.end and (
            scan.is_content(match.end) or scan.at("and_a_half", match.end)
        )
        is_count = (amount.number or 0) <= MOST_PEOPLE and (
            sentence.word(amount.start - 1) == "for" or counts_next
        )
        is_model = for_goods and scan.word(match.end - 1) == "max" and not sentence.is_break(match.start - 1)
        return not is_count and ("bound" in match or not is_model)
    if (amount.number or 0) < LEAST_BARE_BUDGET:
        return False
    is_loose = scan.says("roughly", [match.start]) or match.value("bound") == "floor"
    if for_goods:  # "Air Max 90", "up to 100 watts"
        return is_loose and not is_followed
    return is_loose or "per" in match
