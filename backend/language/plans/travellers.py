"""Wishes about who is going, what they need and what they will spend."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from backend.domain.request import ADULT_FROM, Goal
from backend.language import values
from backend.language.claims import Claim, Op
from backend.language.learned.tags import Tagged
from backend.language.plans.wish import Declined, Handler, Wish, fixed, needed, one
from backend.language.rules.money import LEAST_BARE_BUDGET
from backend.language.rules.party import ages_in, claim_party, find_party
from backend.language.sentence import Sentence
from backend.language.vocabulary import grammar
from backend.places import candidates

_DIET_KNOWN = (
    "The plan has that diet, so nothing has changed. It cannot promise it: places whose listing confirms it come first, "
    "and any other is marked as not confirmed. Say “skip” and a name to leave one out."
)
_HOW_MANY = "I cannot tell who is going then, so nothing has changed. Say who is going, as in “2 adults and 2 children”."


def recount(op: Op, wish: Wish) -> Iterator[Claim]:
    slots = needed(wish.take("who") or None)
    if len(slots) > 1 and wish.scan.before(
        "so | makes | be | are | were", slots[-1].start, 2
    ):  # "…, so 3 adults"
        yield from _whole_party(wish, slots[-1:])
        return
    for person in (each for slot in slots for each in _people(wish, slot)):
        aged = wish.match(person, "<stated_age> | <aged>")
        ages = tuple(age for age in ages_in(aged) if age < ADULT_FROM) if aged else ()
        counted = wish.match(person, "<heads> !(<years> | <months>) | <parents> | <twins> | couple | both")
        count = max(
            len(ages),
            counted.whole("heads", 2) if counted and not (aged and counted.start >= aged.start) else 1,
        )
        is_young = ages or (
            wish.match(person, "young_one") and not aged and (op == "more" or wish.request.children)
        )
        name = (
            "infants"
            if wish.match(person, "infant_noun") and not ages
            else "children"
            if is_young
            else "adults"
        )
        if not counted and not ages and wish.match(person, "some_people"):
            if (name, op) != ("children", "less"):
                raise Declined(_HOW_MANY)
            count = wish.request.children
        if (name, op) == ("adults", "less") and not _may_leave(wish, person, count):
            raise Declined(_HOW_MANY)
        yield wish.claim(name, count, op)
        if ages and op == "more":
            yield wish.claim("child_ages", ages, "add")


def party(wish: Wish) -> Iterator[Claim]:
    yield from _whole_party(wish, needed(wish.take("who", "count") or None))


def _whole_party(wish: Wish, slots: list[Tagged]) -> Iterator[Claim]:
    scan = wish.only(Tagged("who", slots[0].start, slots[-1].end))
    find_party(scan)
    claim_party(scan)
    if scan.claims and not scan.unread:
        yield from scan.claims
    elif bare := wish.match(one(slots), "<heads> | <me>"):
        people = _people(wish, slots[0])
        if len(people) > 1 and (
            "heads" in bare or wish.match(slots[0], "<young_one> | <some_people> | <parents>")
        ):
            raise Declined(_HOW_MANY)
        yield wish.claim("travellers", bare.whole("heads", len(people)))
    else:
        raise Declined(_HOW_MANY)


def _people(wish: Wish, slot: Tagged) -> list[Tagged]:
    """Each of a list. The "and" of "aged 4 and 9" parts nobody."""
    joints = [
        at
        for at in range(slot.start, slot.end)
        if wish.scan.at("(and | , | plus) !(<age> (<token> | !#word) | <aged>)", at)
    ]
    ends = pairwise([slot.start - 1, *joints, slot.end])
    return [Tagged("who", start + 1, end) for start, end in ends if start + 1 < end]


def _may_leave(wish: Wish, person: Tagged, count: int) -> bool:
    """In a family, a friend or a grandmother who drops out may never have been counted."""
    request, earlier = wish.request, wish.situation.dialogue.earlier
    was_added = request.adults > 2 or any(each.adults < request.adults for each in earlier)
    is_counted = (
        request.travellers == request.adults or was_added or wish.match(person, "<a_spouse> | <adult_noun>")
    )
    return count < request.adults and bool(is_counted)


def budget(op: Op, wish: Wish) -> Iterator[Claim]:
    wish.take("who")
    if wish.says("<spending> &(budget | spend | costs) | (for | on) <spending>") and not wish.says(
        "including"
    ):
        raise Declined("A budget is for the whole trip, or for a room for a night, so nothing has changed.")
    said = wish.sum()
    is_a_fragment = op == "set" and not said.currency and said.amount < LEAST_BARE_BUDGET  # "five and a half"
    yield wish.claim("budget", needed(None) if is_a_fragment else said, op)


def currency(wish: Wish) -> Iterator[Claim]:
    named = needed(wish.match(one(wish.take("sum", "what")), "<currency>"))
    yield wish.claim("currency", values.currency_in(named, wish.situation.buyer.currency)[0])


def diet(wish: Wish) -> Iterator[Claim]:
    wish.take("what", "who")
    named = {match.meaning for match in wish.only(wish.part).find("diet")}
    if named and named <= {*wish.request.diet} and not wish.says("no longer | anymore | any more | <drop>"):
        raise Declined(_DIET_KNOWN)
    for match in needed(wish.only(wish.part).find("diet") or None):
        yield wish.claim(
            "diet", match.meaning, "drop" if wish.says("no longer | anymore | any more | <drop>") else "set"
        )


def step_free(wish: Wish) -> Iterator[Claim]:
    """What it names is what they cannot manage, unless a hotel could have it."""
    wish.taken.update(
        slot for slot in wish.part.slots if not wish.match(slot, "facility") and slot.tag == "what"
    )
    yield wish.claim("step_free", True)


def not_eaten(wish: Wish) -> Iterator[Claim]:
    wish.take("who")
    foods = [slot for slot in wish.take("what") if not _is_the_eater(wish, slot)]
    for slot in needed(foods or None):
        yield wish.limit("not_eaten", wish.typed(slot).lower())


def _is_the_eater(wish: Wish, slot: Tagged) -> bool:
    return wish.scan.at("<denial> (eat | have | do | touch) | is allergic | has", slot.end) is not None


def passport(wish: Wish) -> Iterator[Claim]:
    slot = one(wish.take("what", "town"))
    countries = (entry.country for entry in candidates(wish.typed(slot)) if entry.kind == "country")
    if not (country := nationality_in(wish, slot) or next(countries, None)):
        raise Declined("Which country is that? Say “my passport is from” and its name.")
    yield wish.claim("passport", country)


def nationality_in(wish: Wish, slot: Tagged) -> str | None:
    """The country of "Indian", or of "Indians"."""
    said = wish.typed(slot)
    singular = Sentence(said.removesuffix("s") if said[3:] else said)
    named = grammar().at("nationality", singular, 0) or wish.match(slot, "nationality")
    return named.meaning if named else None


HANDLERS: dict[str, Handler] = {
    "joins": partial(recount, "more"), "leaves": partial(recount, "less"), "party": party,
    "budget": partial(budget, "set"), "budget_up": partial(budget, "more"), "budget_down": partial(budget, "less"),
    "no_budget": fixed("budget", op="drop"), "cheaper": fixed("goal", Goal.CHEAPEST), "currency": currency,
    "diet": diet, "not_eaten": not_eaten, "step_free": step_free, "passport": passport,
    "cheaper_meals": fixed("meal_style", "cheap"), "nicer_meals": fixed("meal_style", "comfort"),
}  # fmt: skip
