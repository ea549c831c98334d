"""Answers a question about what a plan costs: the whole, a part, a share, or what is left of the budget."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from backend.domain import words
from backend.domain.inquiry import Inquiry
from backend.domain.money import Money
from backend.trip.itinerary.budget import as_shown, total_of
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Line, Plan, Trip

_BASES = {"quote": "a quote", "estimate": "an estimate"}
TOPICS = ("cost", "basis", "fees", "left", "biggest", "currency")


def about_costs(plan: Plan, trip: Trip, notebook: Notebook, inquiry: Inquiry) -> Iterator[str]:
    costs, request = trip.budget, plan.request

    def written(amount: Decimal) -> str:
        money = Money(amount=amount, currency=costs.currency)
        rates = (
            r for r in notebook.rates if r.quote == costs.currency and r.base in inquiry.currency.split()
        )
        other = next((Money(amount=round(amount / r.rate, 0), currency=r.base) for r in rates), None)
        return money.rounded().written(request.country) + (
            f" (about {other.written(request.country)})" if other else ""
        )

    def shares(lines: Sequence[Line]) -> str:
        nights = sum(
            stop.nights for stop in trip.route if any(stop.stay and line.offer == stop.stay for line in lines)
        )
        count, unit = {"day": (len(trip.days), "a day"), "night": (nights, "a night")}.get(
            inquiry.per, (request.heads, "each")
        )
        return f", about {written(round(total_of(lines) / count, 0))} {unit}" if count > 1 else ""

    kinds = {
        line.category: [each for each in costs.lines if each.category == line.category]
        for line in costs.lines
    }
    if inquiry.topic == "currency":
        local = [r for r in notebook.rates if r.base != "USD"] or notebook.rates
        yield from (
            f"Prices there are in {r.base}. 1 {r.base} is about {r.rate:.3g} {r.quote}." for r in local
        )
        yield f"The plan's sums are in {costs.currency}."
        return
    if inquiry.topic == "left":
        if costs.limit is None:
            yield "You have set no budget."
        else:
            side = "under" if costs.total <= costs.limit else "over"
            margin = abs(costs.limit - as_shown(costs.lines)) or abs(costs.limit - costs.total)
            yield f"The plan is {written(margin)} {side} your budget of {written(costs.limit)}."
    elif inquiry.topic == "biggest" and costs.lines:
        kind, line = (
            max(kinds, key=lambda each: total_of(kinds[each])),
            max(costs.lines, key=lambda each: each.amount),
        )
        yield f"The most goes on {kind}, {written(as_shown(kinds[kind]))}."
        yield f"The largest line is {line.label}, {written(as_shown([line]))}."
    elif inquiry.spending or inquiry.places:
        lines = [line for line in costs.lines if inquiry.spending in ("", line.category)]
        there = [line for line in lines if any(place.name in line.label for place in inquiry.places)]
        lines = there or (lines if inquiry.spending else [])
        if lines:
            what = (
                "That comes"
                if there
                else "The stays come"
                if inquiry.spending == "stays"
                else f"{inquiry.spending.capitalize()} comes"
            )
            yield f"{what} to {written(as_shown(lines))}{shares(lines)}."
            yield from (
                f"{line.label}: {written(as_shown([line]))}, {_BASES[line.basis]} ({line.detail})."
                for line in lines
            )
            return
        if inquiry.spending:
            yield f"Nothing is counted for {inquiry.spending}."
    parts = words.listed(f"{kind} {written(round(total_of(lines), 0))}" for kind, lines in kinds.items())
    unknown = f" Not in that: {'; '.join(costs.unknown)}." if costs.unknown else ""
    total = f"It comes to {written(as_shown(costs.lines))} for {words.party(request)}{shares(costs.lines)}"
    yield f"{total}{parts and ': '}{parts}.{unknown}"
    if inquiry.currency and not {costs.currency, *(r.base for r in notebook.rates)} & {
        *inquiry.currency.split()
    }:
        yield f"For another currency, say “prices in {inquiry.currency.split()[0]}”."
