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
from backend.trip.itinerary.passages import Travel
from backend.trip.itinerary.plan import Costs, Day, Line, Spending, Stop
from backend.trip.itinerary.wishes import Wishes

STYLES = {"cheap": "simple", "value": "mid-range", "comfort": "generous"}
FEES = {"bags": "checked bags", "tax": "taxes"}
MOST_NAMED = 6
Entry = Line | str
"""A budget line, or the name of a cost that is not known."""


def costs_of(
    stops: Sequence[Stop], days: Sequence[Day], travel: Travel, wishes: Wishes, findings: Findings
) -> Costs:
    currency = wishes.request.currency
    essentials = [*_fares(travel, currency), *_stays(stops, currency)]
    entries = [*essentials, *_allowances(stops, wishes, findings), *_entry_fees(days, wishes, findings)]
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
        if is_return and passage is travel.home:
            continue
        offer, hop = passage.offer, passage.hop
        is_flight = offer and isinstance(offer.details, Flight)
        what = ("Flights" if hop.back_on else "Flight") if is_flight else "Fare"
        label = f"{what} from {hop.origin.name} to {hop.destination.name}{' and back' if hop.back_on else ''}"
        yield _quoted(label, "travel", offer, currency)


def _stays(stops: Sequence[Stop], currency: str) -> Iterator[Entry]:
    for stop in stops:
        if stop.nights:
            where = f" at {plain(stop.stay.title, 80)}" if stop.stay else ""
            label = f"Lodging in {stop.name}, {words.count(stop.nights, 'night')}{where}"
            yield _quoted(label, "stays", stop.stay, currency)


def _allowances(stops: Sequence[Stop], wishes: Wishes, findings: Findings) -> Iterator[Entry]:
    days: Counter[str | None] = Counter()
    for stop in stops:
        days[stop.country] += stop.nights + (stop is stops[-1])
    kinds: tuple[tuple[str, Spending], ...] = ("Food", "food"), ("Local transport", "local transport")
    for name, category in kinds:
        for country, count in days.items():
            level = allowance(country)
            daily = Money(
                amount=(level.food if category == "food" else level.transport)[wishes.request.meal_style],
                currency="USD",
            )
            label = f"{name} in {country_name(country)}" if country and len(days) > 1 else name
            if (each := findings.converted(daily, wishes.request.currency)) is None:
                yield f"{label[0].lower()}{label[1:]} (roughly {daily.amount} USD a person a day; no exchange rate)"
                continue
            each = each.but(amount=Decimal(f"{each.amount:.2g}"))  # more digits would be false precision
            basis = (
                f"{each.written(wishes.request.country)} a day × {words.count(wishes.request.heads, 'person', 'people')} × "
                f"{words.count(count, 'day')}, Vouch's rough {STYLES[wishes.request.meal_style]} "
                f"allowance for {level.level} countries"
            )
            amount = (each * (wishes.request.heads * count)).rounded().amount
            yield Line(label=label, amount=amount, basis="estimate", category=category, detail=basis)


def _entry_fees(days: Sequence[Day], wishes: Wishes, findings: Findings) -> Iterator[Entry]:
    currency = wishes.request.currency
    listed = {(sight.name, sight.url): sight for sights in findings.sights.values() for sight in sights}
    fees, unpriced = [], []
    for item in (item for day in days for item in day.items if item.kind in ("visit", "event")):
        sight = listed[item.title, item.url or ""]
        if sight.price and (fee := findings.converted(sight.price, currency)):
            fees.append(fee.amount)
        elif sight.kind not in ("buy", "drink"):
            unpriced.append(sight.name)
    if paid := [fee for fee in fees if fee]:
        yield Line(
            label="Entry fees",
            amount=Money(amount=sum(paid, Decimal(0)) * wishes.request.heads, currency=currency)
            .rounded()
            .amount,
            basis="estimate",
            category="entry",
            detail=f"The guide's adult prices for {words.count(len(paid), 'sight')} × "
            f"{words.count(wishes.request.heads, 'person', 'people')}; they may be out of date",
        )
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
    if wishes.request.origin is None:
        yield "getting there and back"
