"""Answers "why this one?" and "why not that one?" from a result's receipts and reasons."""

import re
from decimal import Decimal

from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.categories.anywhere import destination_of
from backend.domain.categories.base import rating_column
from backend.domain.categories.names import mentions
from backend.domain.choices import losses
from backend.domain.exclusion import Reason
from backend.domain.inquiry import Pointer
from backend.domain.insights import short
from backend.domain.offer import OVERRULED, UNCONFIRMED, Offer
from backend.domain.ranking import BADGES, goal_in_force, measurable
from backend.domain.request import Goal
from backend.domain.result import Result

_SUPERLATIVES = {Goal.CHEAPEST: "cheapest", Goal.FASTEST: "quickest", Goal.BEST_RATED: "best rated"}


def explanation(result: Result, pointer: Pointer) -> str:
    goal = pointer.goal if pointer.goal in _SUPERLATIVES and pointer == Pointer(goal=pointer.goal) else None
    if goal and result.request.category == "compare":
        bests = (
            f"{part.label}: {_with_figure(part.best, goal, result)}" for part in result.parts if part.best
        )
        return f"The pick for each. {'. '.join(bests)}." if result.pick else absent(result, Pointer())
    leader = next((offer for offer in result.offers if goal and BADGES[goal] in offer.badges), None)
    if goal and leader:
        first = f"Of those that meet your request, the {_SUPERLATIVES[goal]} is {_with_figure(leader, goal, result)}."
        is_the_pick = leader.id == result.best and pointed_at(result, pointer)[:1] == [leader]
        rest = "It is the pick." if is_the_pick else _placing(result, pointer)
        return f"{first} {rest.replace(named(leader, result), 'It', 1)}"
    return _placing(result, pointer)


def _with_figure(offer: Offer, goal: Goal, result: Result) -> str:
    """The offer, with what that goal judges it by."""
    if goal is Goal.BEST_RATED:
        return (
            f"{named(offer, result)}, rated {rating}"
            if (rating := rating_column(offer))
            else f"{named(offer, result)}, unrated"
        )
    minutes = (
        rules_for(result.request).minutes(offer)
        if goal is Goal.FASTEST and not offer.overall_minutes
        else None
    )
    return named(offer, result) + (f", at {words.duration(round(minutes))}" if minutes else "")


def _placing(result: Result, pointer: Pointer) -> str:
    found = pointed_at(result, pointer)
    if not found:
        return absent(result, pointer)
    offer, pick = found[0], result.pick
    among = f" It is the best placed of {len(found)} such offers." if len(found) > 1 else ""
    if offer.reason or pick is None:
        reason = str(offer.reason).replace("_", " ")
        return f"{named(offer, result)} was left out ({reason}): {offer.detail}{among}"
    if offer.id == pick.id:
        return f"{named(offer, result)} is the pick: {_merit(pick, result)}.{_proof(pick)}"
    place = f"number {result.offers.index(offer) + 1} of {len(result.offers)}"
    catches = "".join(f" {caveat.text}" for caveat in offer.catches)
    shortfall = _shortfall(offer, pick, result)
    return f"{named(offer, result)} is {place}: {shortfall}.{catches}{among}{_proof(offer)}"


def pointed_at(result: Result, pointer: Pointer) -> list[Offer]:
    """The offers that a pointer matches, the best ranked first."""
    if pointer.place is not None:
        ranked = result.offers
        return list(ranked[-1:] if pointer.place < 0 else ranked[pointer.place - 1 : pointer.place])
    if not (pointer.goal or pointer.amount or pointer.names):
        return [result.pick] if result.pick else []
    found = [*result.offers, *result.excluded]
    if pointer.amount:
        found = [offer for offer in found if _costs(offer, pointer.amount)]
    if pointer.names:
        # "Shop B" is first of all a seller, and only then words that may be anywhere.
        about = {offer.id: _about(offer, result) for offer in (*result.offers, *result.excluded)}
        # "Why is Meridian so dear?" points by one word. With a figure, every word must hold: "flight MX 12".
        known = tuple(name for name in pointer.names if any(_names(text, (name,)) for text in about.values()))
        is_exact = not known or any(
            name[:1].isupper() or name[:1].isdigit() for name in set(pointer.names) - set(known)
        )
        names = pointer.names if is_exact else known
        sold = [offer for offer in found if _names(offer.seller, names)]
        found = sold or [offer for offer in found if _names(about[offer.id], names)]
    if pointer.goal is None:
        return found
    winners = [offer for offer in found if BADGES[pointer.goal] in offer.badges]
    if pointer.goal is Goal.CHEAPEST and all(offer.id == result.best for offer in winners):
        # If the pick is the cheapest that was ranked, "the cheaper one" is one that was left out.
        alike = (offer for offer in found if offer.reason not in (Reason.ACCESSORY, Reason.WRONG_ITEM))
        priced = [offer for offer in alike if offer.total and offer.total.currency == result.request.currency]
        return sorted(priced, key=lambda offer: offer.total.amount if offer.total else 0)[:1]
    return winners


def _costs(offer: Offer, amount: Decimal) -> bool:
    """Whether an offer costs that amount, as its total or its price before fees, with or without the cents."""
    quoted = re.findall(r"^\d+(?:\.\d+)?", offer.receipt.steps[0]) if offer.receipt.steps else []
    figures = [*map(Decimal, quoted), *([offer.total.amount] if offer.total else [])]
    return any(figure == amount or (amount % 1 == 0 and abs(figure - amount) < 1) for figure in figures)


def _about(offer: Offer, result: Result) -> str:
    sources = (s.name for s in result.platforms if s.id in (offer.platform, *offer.also_on))
    facts = rules_for(result.request).columns(offer).values()
    return " ".join((offer.title, offer.part or "", offer.seller, *sources, *facts))


def _names(text: str, names: tuple[str, ...]) -> bool:
    have = re.findall(r"[^\W_]+", text.casefold())
    return all(name.casefold() in have or (len(name) > 1 and mentions(text, name)) for name in names)


def absent(result: Result, pointer: Pointer) -> str:
    if pointer == Pointer():
        return "There is no pick to explain."
    for status in result.platforms:
        if pointer.names and not pointer.amount and _names(status.name, pointer.names):
            outcome = status.outcome.replace("_", " ")
            return f"There is no offer from {status.name} here ({outcome}). {status.detail}".strip()
    seen = words.count(len(result.offers) + len(result.excluded), "offer")
    if pointer.goal and not pointer.names and result.offers:
        return "These offers' sources give nothing to compare them by in that way."
    if not (said := " ".join((*pointer.names, *([f"{pointer.amount}"] if pointer.amount else [])))):
        return f"There is no such offer: this search ranked {len(result.offers)}."
    return f"“{short(said)}” is not among the {seen} that this search saw, ranked or left out."


def named(offer: Offer, result: Result) -> str:
    total = offer.total.written(result.request.country) if offer.total else "no price"
    when = f", {words.span(offer.dates)}" if offer.dates else ""
    when += (
        f", about {words.duration(offer.overall_minutes)} from centre to centre"
        if offer.overall_minutes
        else ""
    )
    when += f", to {place.name}" if (place := destination_of(offer)) else ""
    return f"{short(offer.title)} ({total} from {offer.seller}{when})"


def _goal(result: Result) -> Goal:
    return goal_in_force(result.request.goal, result.offers, rules_for(result.request))


def _merit(pick: Offer, result: Result) -> str:
    if pick.has_caveat(OVERRULED):
        return "it does not meet your request, but you had it ranked all the same, and it comes first"
    if len(result.offers) == 1:
        return "it is the only offer that meets your request"
    if pick.total is None and _goal(result) is Goal.BEST_VALUE:
        return "no source gave a price for it, and it ranks first on what is known"
    if BADGES[_goal(result)] not in pick.badges:
        return "it is known to meet your request, and those that could be compared are not"
    best = {
        Goal.CHEAPEST: "the lowest total"
        + (", allowing for bags," if any(o.estimated_fees for o in result.offers) else ""),
        Goal.FASTEST: "the shortest journey",
        Goal.BEST_RATED: "the best rating, allowing for how many gave it,",
        Goal.BEST_VALUE: f"the best value score, {_score(pick)},",
    }[_goal(result)]
    sure = [o for o in result.offers if pick.has_caveat(UNCONFIRMED) or not o.has_caveat(UNCONFIRMED)]
    meet = "meet" if len(sure) == len(result.offers) else "are known to meet"
    silent = sum(_goal(result) not in measurable([offer], rules_for(result.request)) for offer in sure)
    caveat = f", though {silent} of them gave no such figure" if silent else ""
    return f"it has {best} of the {len(sure)} that {meet} your request{caveat}"


def _shortfall(offer: Offer, pick: Offer, result: Result) -> str:
    rules, goal = rules_for(result.request), _goal(result)
    price = "it has no price" if offer.total is None else "the pick has no price to set against it"
    if offer.total and pick.total:
        gap = offer.total - pick.total
        written = gap.but(amount=abs(gap.amount)).written(result.request.country)
        side = "more" if gap.amount > 0 else "less"
        price = f"it costs {written} {side} than the pick" if gap.amount else "it costs the same as the pick"
    if offer.has_caveat(UNCONFIRMED) and not pick.has_caveat(UNCONFIRMED):
        return f"{price}, and is not known to meet all that you asked"
    if goal is Goal.CHEAPEST and offer.estimated_fees and not pick.estimated_fees:
        return f"{price}, before about {offer.estimated_fees.written(result.request.country)} for bags"
    if goal is Goal.BEST_VALUE and offer.total:
        loss = "" if offer.catches else next(losses(result.request, offer, pick), "")
        scores = f"Its value score is {_score(offer)} against the pick's {_score(pick)}"
        return f"{price}, and {loss}. {scores}" if loss else f"{price}. {scores}"
    if goal is Goal.FASTEST:
        ours, theirs = (
            words.duration(round(m)) if (m := rules.minutes(o)) else "unknown" for o in (offer, pick)
        )
        return f"its time is {ours} against the pick's {theirs}, and {price}"
    if goal is Goal.BEST_RATED:
        ours, theirs = (rating_column(each) or "unknown" for each in (offer, pick))
        return (
            f"its rating is {ours} against the pick's {theirs}, allowing for how many gave each, and {price}"
        )
    return price


def _score(offer: Offer) -> str:
    return f"{offer.points} ({', '.join(f'{part.name} {part.points}' for part in offer.score)})"


def _proof(offer: Offer) -> str:
    return f" Receipt: {' '.join(offer.receipt.steps)}." if offer.receipt.steps else ""
