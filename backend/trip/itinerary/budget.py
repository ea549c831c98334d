"""What a trip costs. A quote has a receipt, an estimate has a basis, and an unknown cost has a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from backend.domain import words
from backend.domain.address import web_link
from backend.domain.codes import country_name
from backend.domain.details import Flight
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.meals import SHARES, meal_at
from backend.trip.itinerary.outings import Outing
from backend.trip.itinerary.passages import Passage
from backend.trip.itinerary.plan import Costs, Day, Item, Line, Spending, Stop
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.travel import Travel
from backend.trip.itinerary.wishes import Wishes

STYLES = {"cheap": "simple", "value": "mid-range", "comfort": "generous"}
FEES = {"bags": "checked bags", "tax": "taxes"}
MOST_NAMED = 6
USUAL_CHILD_AGE, EATS_LESS_BELOW = 8, 12
CHILD_PORTION = Decimal("0.6")
MODES = {"train": "Train", "bus": "Bus", "car": "Fuel and tolls"}
Entry = Line | str
"""A budget line, or the name of a cost that is not known."""


def costs_of(
    stops: Sequence[Stop],
    days: Sequence[Day],
    travel: Travel,
    outings: Sequence[Outing],
    car: Offer | None,
    wishes: Wishes,
    findings: Findings,
) -> Costs:
    currency = wishes.request.currency
    listed = {(sight.name, sight.url): sight for sights in findings.sights.values() for sight in sights}
    venues = [
        (item, listed[key])
        for day in days
        for item in day.items
        if (key := (item.title, item.url or "")) in listed
    ]
    fares = [
        *_fares(travel, currency),
        *([_quoted("Hire car", "travel", car, currency)] if wishes.request.hire_car else ()),
    ]
    stays = list(_stays(stops, currency))
    essentials = [*fares, *stays]
    day_trips = (
        _fare(outing.there, f"to {outing.place.name} and back", currency, ways=2) for outing in outings
    )
    meals = [
        (item, sight)
        for item, sight in venues
        if item.kind == "meal" and _price_of(sight, wishes, findings) is not None
    ]
    entries = [
        *fares,
        *day_trips,
        *stays,
        *_meals(meals, wishes, findings),
        *_allowances(stops, [item for item, _ in meals], wishes, findings),
        *_entry_fees([sight for item, sight in venues if item.kind != "meal"], wishes, findings),
    ]
    lines = tuple(entry for entry in entries if isinstance(entry, Line))
    unknown = [entry for entry in entries if isinstance(entry, str)] + list(_extras(lines, travel, wishes))
    limit = wishes.limit and findings.converted(wishes.limit, currency)
    return Costs(
        lines=lines,
        total=total_of(lines),
        currency=currency,
        unknown=tuple(unknown),
        lacks_essentials=any(isinstance(entry, str) for entry in essentials),
        limit=limit.amount if limit else None,
    )


def as_shown(lines: Sequence[Line]) -> Decimal:
    """Their sum, in whole units if any is an estimate."""
    return round(total_of(lines), 0) if any(line.basis == "estimate" for line in lines) else total_of(lines)


def total_of(lines: Sequence[Line]) -> Decimal:
    return sum((line.amount for line in lines), Decimal(0))


def _quoted(label: str, category: Spending, offer: Offer | None, currency: str) -> Entry:
    if offer is None or offer.total is None or offer.total.currency != currency:
        return label[0].lower() + label[1:]
    return Line(
        label=plain(label),
        amount=offer.total.amount,
        basis="quote",
        category=category,
        detail=plain(offer.seller, 60),
        url=web_link(offer.url),
        offer=offer,
    )


def _fares(travel: Travel, currency: str) -> Iterator[Entry]:
    is_return = bool(travel.out and travel.out.hop.back_on)
    for passage in travel.passages:
        if not (is_return and passage is travel.home):
            hop = passage.hop
            yield _fare(
                passage,
                f"from {hop.origin.name} to {hop.destination.name}{' and back' if hop.back_on else ''}",
                currency,
            )


def _fare(passage: Passage, where: str, currency: str, ways: int = 1) -> Entry:
    if passage.estimate and passage.mode in MODES:
        why = "" if passage.mode == "car" or ways > 1 else "No source had this fare. "
        return Line(
            label=f"{MODES[passage.mode]} {where}",
            amount=(passage.estimate * ways).rounded().amount,
            basis="estimate",
            category="travel",
            detail=f"{why}Vouch's rough rate for {ways * passage.hop.km:.0f} km, for the whole party",
            url=passage.link or (passage.offer and web_link(passage.offer.url)),
        )
    is_flight = passage.offer and isinstance(passage.offer.details, Flight)
    what = ("Flights" if passage.hop.back_on else "Flight") if is_flight else "Fare"
    return _quoted(f"{what} {where}", "travel", passage.offer, currency)


def _stays(stops: Sequence[Stop], currency: str) -> Iterator[Entry]:
    for stop in stops:
        if stop.nights and not stop.own_stay:
            where = f" at {plain(stop.stay.title, 80)}" if stop.stay else ""
            label = f"Lodging in {stop.name}, {words.count(stop.nights, 'night')}{where}"
            yield _quoted(label, "stays", stop.stay, currency)


def _ages(wishes: Wishes) -> list[int]:
    request = wishes.request
    return [*request.child_ages, *[USUAL_CHILD_AGE] * request.children][: request.children]


def _eaters(wishes: Wishes) -> tuple[Decimal, str]:
    """How many adults' portions the party eats, and that in words."""
    small = sum(age < EATS_LESS_BELOW for age in _ages(wishes))
    people = words.count(wishes.request.heads - small, "person", "people")
    children = f" and {words.count(small, 'child', 'children')} at {CHILD_PORTION:.0%}" if small else ""
    return wishes.request.heads - small + small * CHILD_PORTION, people + children


def _price_of(sight: Sight, wishes: Wishes, findings: Findings, age: int | None = None) -> Decimal | None:
    """For an adult, or for a child of that age."""
    concessions = [each.price for each in sight.child_prices if age is not None and age <= each.up_to_age]
    prices = (
        findings.converted(price, wishes.request.currency) for price in (sight.price, *concessions) if price
    )
    return min((price.amount for price in prices if price), default=None) if sight.price else None


def _meals(meals: Sequence[tuple[Item, Sight]], wishes: Wishes, findings: Findings) -> Iterator[Entry]:
    portions, people = _eaters(wishes)
    if each := sum((_price_of(sight, wishes, findings) or 0 for _, sight in meals), Decimal(0)):
        yield Line(
            label="Meals at the places named",
            amount=Money(amount=each * portions, currency=wishes.request.currency).rounded().amount,
            basis="estimate",
            category="food",
            detail=f"The guide's prices for {words.count(len(meals), 'meal')} × {people}; they may be out of date",
        )


def _allowances(
    stops: Sequence[Stop], priced: Sequence[Item], wishes: Wishes, findings: Findings
) -> Iterator[Entry]:
    """`priced` are the meals that have a line of their own."""
    request = wishes.request
    days: Counter[str | None] = Counter()
    for stop in stops:
        days[stop.country] += stop.nights + (stop is stops[-1])
    kinds: tuple[tuple[str, Spending], ...] = (
        ("Other food" if priced else "Food", "food"),
        ("Local transport", "local transport"),
    )
    for name, category in kinds:
        for country, count in days.items():
            level, is_food = allowance(country), category == "food"
            style = "comfort" if request.by_taxi and not is_food else request.meal_style
            daily = Money(amount=(level.food if is_food else level.transport)[style], currency="USD")
            label = f"{name} in {country_name(country)}" if country and len(days) > 1 else name
            if (each := findings.converted(daily, request.currency)) is None:
                yield f"{label[0].lower()}{label[1:]} (roughly {daily.amount} USD a person a day; no exchange rate)"
                continue
            each = each.but(amount=Decimal(f"{each.amount:.2g}"))  # more digits would be false precision
            there = [stop for stop in stops if stop.country == country and is_food]
            eaten = sum(
                SHARES[meal_at(m.start)]
                for m in priced
                if any(s.arrives <= m.start < s.leaves for s in there)
            )
            heads, people = (
                _eaters(wishes)
                if is_food
                else (request.heads, words.count(request.heads, "person", "people"))
            )
            less = f", less {eaten} days' worth for the meals named" if eaten else ""
            kind = "taxi" if request.by_taxi and not is_food else STYLES[style]
            basis = (
                f"{each.written(request.country)} a day × {people} × {words.count(count, 'day')}{less}, "
                f"Vouch's rough {kind} allowance for {level.level} countries"
            )
            amount = (each * (heads * (count - eaten))).rounded().amount
            yield Line(label=label, amount=amount, basis="estimate", category=category, detail=basis)


def _entry_fees(sights: Sequence[Sight], wishes: Wishes, findings: Findings) -> Iterator[Entry]:
    request = wishes.request
    party = [*[None] * request.adults, *_ages(wishes)]
    paid = [sight for sight in sights if _price_of(sight, wishes, findings)]
    if paid:
        total = sum(
            (_price_of(sight, wishes, findings, age) or 0 for sight in paid for age in party), Decimal(0)
        )
        reduced = sum(bool(sight.child_prices) for sight in paid)
        aged = (
            "" if len(request.child_ages) >= request.children else f", taking a child to be {USUAL_CHILD_AGE}"
        )
        where = "where listed" if reduced < len(paid) else "as listed"
        children = (
            f", with children's prices {where}{aged}" if reduced else ", with children at the full price"
        )
        children = children if request.children else ""
        yield Line(
            label="Entry fees",
            amount=Money(amount=total, currency=request.currency).rounded().amount,
            basis="estimate",
            category="entry",
            detail=f"The guide's prices for {words.count(len(paid), 'sight')} × "
            f"{words.count(request.heads, 'person', 'people')}{children}; they may be out of date",
        )
    unpriced = [
        s.name for s in sights if _price_of(s, wishes, findings) is None and s.kind not in ("buy", "drink")
    ]
    if unpriced:
        yield f"any entry fee at {words.first_few(unpriced, MOST_NAMED)}"


def _extras(lines: Sequence[Line], travel: Travel, wishes: Wishes) -> Iterator[str]:
    for category, what in (("travel", "fares"), ("stays", "stays")):
        fees = {
            fee for line in lines if line.offer and line.category == category for fee in line.offer.unknown
        }
        if fees:
            yield f"{words.listed(FEES.get(fee, fee) for fee in sorted(fees))} that the {what} may not include"
    if any(passage.offer and isinstance(passage.offer.details, Flight) for passage in travel.passages):
        yield "getting to and from airports"
    if any(not each.is_meal for each in wishes.request.appointments):
        yield "your own bookings"
    if wishes.request.hire_car or wishes.request.travel_by == "car":
        yield "parking"
    if wishes.request.origin is None and not wishes.request.has_tickets:
        yield "getting there and back"
