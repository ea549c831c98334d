"""What the page, the terminal and every export say about an offer or a run, as plain text."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from backend.domain import words
from backend.domain.answer import Answer
from backend.domain.categories import rules_for
from backend.domain.insights import FEE_WORDS
from backend.domain.offer import Offer
from backend.domain.result import Result

INJECTED_LABEL = "Test run: faults were injected on purpose."
# A train's classes and a car's terms are choices in themselves, so each of those keeps its own row.
ONE_ROW_A_GROUP = ("flight", "hotel", "product", "compare")


class Row(NamedTuple):
    """One flight, stay or product: its best offer, and the others for it, in their order."""

    best: Offer
    others: tuple[Offer, ...]


def rows(offers: Sequence[Offer], result: Result) -> list[Row]:
    is_grouped = result.request.category in ONE_ROW_A_GROUP
    alike: dict[str, list[Offer]] = {}
    for offer in offers:
        alike.setdefault(offer.group if is_grouped and offer.group else offer.id, []).append(offer)
    return [Row(best, tuple(others)) for best, *others in alike.values()]


def difference(offer: Offer, best: Offer, result: Result) -> str:
    """What sets another seller's offer apart from its row's, such as " (used)" or " (with tax)"."""
    ours, theirs = columns(best, result), columns(offer, result)
    known = words.listed(FEE_WORDS[fee] for fee in best.unknown if fee not in offer.unknown)
    said = [
        *(
            theirs.get(fact, usual)
            for fact, usual in (("Condition", "new"), ("Cabin", "economy"))
            if theirs.get(fact) != ours.get(fact)
        ),
        f"with {known}" if known else "",
    ]
    if not any(said) and set(offer.catches) - set(best.catches):
        said.append("with a catch")
    return f" ({', '.join(filter(None, said))})" if any(said) else ""


def warnings(answer: Answer) -> list[str]:
    """Warnings that a result must not be taken for a real answer."""
    return ([answer.demo_label] if answer.demo else []) + ([INJECTED_LABEL] if answer.injected else [])


def moment(when: datetime | None) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if when else "time not recorded"


def unknown_fees(offer: Offer) -> str:
    return words.listed(FEE_WORDS[fee] for fee in offer.unknown)


def spoken(name: str | None) -> str:
    """A reason or an outcome, such as `wrong_item`, in words."""
    return (name or "").replace("_", " ")


def columns(offer: Offer, result: Result) -> dict[str, str]:
    facts = {"For": offer.part or "", "Dates": words.span(offer.dates) if offer.dates else ""}
    facts |= rules_for(result.request).columns(offer)
    if each := offer.unit_price:
        facts["Unit price"] = f"{each.price.written(result.request.country)} per {each.unit}"
    return {heading: fact for heading, fact in facts.items() if fact}


def share_of(offer: Offer, result: Result) -> str:
    """One of the offers that another is made of, in a line."""
    price = offer.total.written(result.request.country) if offer.total else "no price"
    if offer.delivery and offer.delivery.amount:
        price += f" with its {offer.delivery.written(result.request.country)} delivery"
    told = (fact for heading, fact in columns(offer, result).items() if heading not in ("For", "Dates"))
    name = (
        offer.title
        if (offer.part or "").casefold() in offer.title.casefold()
        else f"{offer.part}: {offer.title}"
    )
    return " · ".join((name, f"{price} from {offer.seller}", *told, *offer.notes))


def particulars(offer: Offer, result: Result) -> list[str]:
    return [*(f"{heading}: {fact}" for heading, fact in columns(offer, result).items()), *offer.notes]


def source_of(offer: Offer, result: Result) -> str:
    names = {status.id: status.name for status in result.platforms}
    used = (platform for each in offer.includes or (offer,) for platform in (each.platform, *each.also_on))
    return words.listed(names.get(platform, platform) for platform in dict.fromkeys(used))
