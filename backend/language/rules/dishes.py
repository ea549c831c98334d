"""Reads a wish for a dish or a kind of food as a pin on a restaurant whose listing mentions it."""

from dataclasses import replace

from backend.domain.categories.names import mentions
from backend.language.rules.plan_parts import clause_at, days_in, stops_in, with_when
from backend.language.rules.scan import Finding, Scan
from backend.language.values import PlanEntry

_NO_DISH = (
    "No place to eat that is listed there mentions “{}”, so nothing has changed. "
    "If you know one, say “dinner at” with its name, day and time."
)


def claim_dishes(scan: Scan) -> None:
    _claim_dish(scan)
    _claim_eatery_instead(scan)


def _claim_dish(scan: Scan) -> None:
    """ "Ramen for dinner on Saturday" pins a restaurant whose listing mentions it."""
    shown = scan.situation.shown
    for match in scan.find("dish") if shown.towns else ():
        clause, dish = clause_at(scan, match.start), match.parts("dish_name")[0]
        word = scan.word(dish.start)
        is_kind = scan.at("<interest> | <diet> | <not_a_dish>", dish.start)
        if scan.word(dish.end) == "food" and not scan.at("diet", dish.start):
            is_kind = None  # "street food for dinner"
        if is_kind or not scan.is_content(dish.start) or scan.says("<denial> | <marker>", clause):
            continue
        towns = stops_in(scan, clause)
        entry = with_when(scan, dish, list(days_in(scan, clause)), PlanEntry(dish.typed))
        serving = [
            each
            for each in shown.listed
            if each.kind == "meal"
            and mentions(f"{each.name} {each.summary}", word)
            and each.town in ([town.name for _, town in towns] or [each.town])
            and any(day in each.days_there for day in entry.days or each.days_there)
        ]
        scan.sentence.claim(clause.start, clause.stop, "plan")
        finding = Finding("plan", match.start, match.end, None)
        if serving:
            scan.claim("sight", finding, replace(entry, meant=(min(serving, key=lambda each: each.day),)))
        else:
            scan.claim("doubt", finding, _NO_DISH.format(dish.typed))


def _claim_eatery_instead(scan: Scan) -> None:
    """ "Somewhere Japanese instead" takes the day of the restaurant that the message drops."""
    dropped = (claim.value.meant for claim in scan.claims if claim.field == "sight" and claim.op == "avoid")
    old = next((each for meant in dropped for each in meant if each.kind == "meal" and each.day), None)
    for match in scan.find("(somewhere | something) <dish_name> [instead]")[:1] if old else ():
        assert old
        kind = match.parts("dish_name")[0].typed
        spare = (each for each in scan.situation.shown.listed if each.kind == "meal" and not each.day)
        fitting = [
            each for each in spare if each.town == old.town and mentions(f"{each.name} {each.summary}", kind)
        ]
        if fitting:
            entry = PlanEntry(kind, (fitting[0],), (old.day,))
            scan.claim("sight", Finding("plan", match.start, match.end, entry))
