"""A search or a trip as one CSV table, whose first column says what each row is."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal

from backend.domain.address import web_link
from backend.domain.facts import particulars, source_of, warnings
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.request import Dates
from backend.domain.result import Result
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Plan, Trip

Cell = str | int | Decimal | date | None
Row = Mapping[str, Cell]

SEARCH_COLUMNS = (
    *("row", "rank", "title", "seller", "total", "currency", "unknown_fees", "status", "detail"),
    *("start_date", "end_date", "source", "seen_at", "quote", "working", "url", "credit", "label"),
    *("group", "commission", "part"),
)
TRIP_COLUMNS = (
    *("row", "date", "place", "start", "end", "kind", "title", "amount", "currency", "basis"),
    *("unknown_fees", "detail", "source", "seen_at", "url", "label", "commission"),
)
# Where a formula could begin. A spreadsheet set for Europe also starts a new cell at a semicolon.
_FORMULA = re.compile(r"""^(?=[-+=@－＋＝＠])|(?<=;)(?=[ "]*(?:=|[-+@][^;]*[(|]))""")


def _search_rows(result: Result) -> Iterator[Row]:
    for rank, offer in enumerate(result.offers, 1):
        status = "pick" if offer.id == result.best else "ranked"
        yield _offer(offer, result) | {"row": "offer", "rank": rank, "status": status}
        for each in offer.includes:
            yield _offer(each, result) | {"row": "included", "rank": rank}
    for part in result.parts:
        best = _offer(part.best, result) if part.best else {"detail": part.detail, "url": web_link(part.url)}
        yield {**best, "row": "part", "status": part.status, "part": part.label}
    for offer in result.excluded:
        yield _offer(offer, result) | {"row": "left out", "status": offer.reason}
    for day in result.calendar:
        cheapest = result.offer(day.offer or "")
        found = _offer(cheapest, result) if cheapest else {"detail": day.detail}
        yield {**found, **_dates(day), **_total(day.total), "row": "date", "status": day.status}
    for platform in result.platforms:
        yield {
            "row": "source",
            "source": platform.name,
            "status": platform.outcome,
            "detail": platform.detail,
            "seen_at": _instant(platform.fetched_at),
            "url": web_link(platform.url),
            "credit": platform.credit,
        }
    yield {"row": "search", "title": result.query, "status": result.status, "detail": result.summary}


def _offer(offer: Offer, result: Result) -> dict[str, Cell]:
    told = (offer.detail, *particulars(offer, result), *(caveat.text for caveat in offer.catches))
    credits = (s.credit for s in result.platforms if s.id in (offer.platform, *offer.also_on))
    return {
        **_total(offer.total),
        **_dates(offer.dates or result.request.dates),
        "title": offer.title,
        "seller": offer.seller,
        "unknown_fees": " ".join(offer.unknown),
        "detail": _joined(told),
        "source": source_of(offer, result),
        "seen_at": _instant(offer.receipt.fetched_at),
        "quote": offer.receipt.quote,
        "working": " ".join(offer.receipt.steps),
        "url": web_link(offer.url),
        "credit": _joined(credits),
        "group": offer.group,
        "part": offer.part,
        "commission": offer.commission,
    }


def _trip_rows(plan: Plan, trip: Trip) -> Iterator[Row]:
    costs = trip.budget
    for day in trip.days:
        for item in day.items:
            own = item.model_dump(include={"start", "end", "kind", "title", "url"})
            yield own | {"row": "item", "date": day.date, "place": day.place, "detail": item.note}
    for line in costs.lines:
        yield {
            "row": "cost",
            "kind": line.category,
            "title": line.label,
            "amount": line.amount,
            "currency": costs.currency,
            "basis": line.basis,
            "unknown_fees": " ".join(line.offer.unknown) if line.offer else None,
            "detail": line.detail,
            "source": line.offer.platform if line.offer else None,
            "seen_at": _instant(line.offer.receipt.fetched_at) if line.offer else None,
            "url": web_link(line.url),
            "commission": line.offer.commission if line.offer else None,
        }
    for cost in costs.unknown:
        yield {"row": "unknown cost", "title": cost, "detail": "Not in the total"}
    yield {"row": "total", "title": plan.title, "amount": costs.total, "currency": costs.currency}
    for check in trip.checks:
        kind = "passed" if check.passed else "failed"
        yield {"row": "check", "kind": kind, "title": check.name, "detail": check.detail}
    for gap in plan.gaps:
        yield {"row": "gap", "detail": gap}
    for credit in plan.credits:
        yield {"row": "source", "source": credit.name, "detail": credit.licence, "url": web_link(credit.url)}


def _total(money: Money | None) -> Row:
    return {"total": money.amount, "currency": money.currency} if money else {}


def _dates(dates: Dates | None) -> Row:
    return {"start_date": dates.start_date, "end_date": dates.end_date} if dates else {}


def _instant(when: datetime | None) -> datetime | None:
    return when and when.astimezone(UTC).replace(microsecond=0)


def _joined(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))


def sheet_of(answer: Result | Plan) -> bytes:
    if isinstance(answer, Plan):
        assert answer.trip
        return _written(TRIP_COLUMNS, _trip_rows(answer, answer.trip), warnings(answer))
    return _written(SEARCH_COLUMNS, _search_rows(answer), warnings(answer))


def _written(columns: Sequence[str], rows: Iterable[Row], labels: Sequence[str]) -> bytes:
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _cell(value) for name, value in row.items()} | {"label": " ".join(labels)})
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel reads ₹ in the system's code page


def _cell(value: Cell) -> str:
    match value:
        case None:
            return ""
        case str():
            return _FORMULA.sub("'", plain(value))
        case date():
            return value.isoformat()
    return f"{Decimal(value):f}"
