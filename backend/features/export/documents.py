"""A search or a trip as Markdown, from which the PDF is made too. Untrusted text goes through `text` or `link`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from backend.domain import facts, words
from backend.domain.categories import understood
from backend.domain.decision import coverage
from backend.domain.facts import (
    INJECTED_LABEL,
    moment,
    particulars,
    source_of,
    spoken,
    unknown_fees,
    warnings,
)
from backend.domain.listing import Outcome, PlatformStatus
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.result import DEMO_LABEL, Result
from backend.trip.itinerary.markup import blocks, bullets, link, table, text
from backend.trip.itinerary.plan import Line, Plan


def search_document(result: Result, now: datetime) -> str:
    request = result.request
    assumed = f" (assumed: {'; '.join(request.assumptions)})" if request.assumptions else ""
    sections = {
        "The pick": result.pick and _pick(result.pick, result),
        "Each search": result.parts and _parts(result),
        "Price calendar": result.calendar and _calendar(result),
        "Offers": result.offers and _offers(result),
        "Left out": result.excluded and _left_out(result),
        "Sources": blocks(f"{coverage(result.platforms)}.", bullets(map(_source, result.platforms))),
    }
    return blocks(
        f"# {text(result.query)}",
        *(f"> **{warning}**" for warning in warnings(result)),
        text(understood(request) + assumed),
        text(result.summary.replace(DEMO_LABEL, "")),
        bullets(text(found.text) for found in result.insights if found.text not in result.summary),
        *(f"## {title}\n\n{body}" for title, body in sections.items() if body),
        _footer(result, now),
    )


def trip_document(plan: Plan, now: datetime) -> str:
    """The write-up as the page shows it, and the receipts that it leaves to the page."""
    assert plan.trip
    costs = plan.trip.budget
    title, _, write_up = plan.response.partition("\n\n")

    def receipt(line: Line, offer: Offer) -> tuple[str, ...]:
        amount = _money(Money(amount=line.amount, currency=costs.currency), plan)
        return _linked(line.label, offer), amount, _sentences(_workings(offer)), _seen(offer, offer.platform)

    rows = [receipt(line, line.offer) for line in costs.lines if line.offer]
    receipts = f"## Receipts\n\n{table(('Quote', 'Total', 'Working', 'Seen'), rows)}" if rows else None
    return blocks(
        title, f"> **{INJECTED_LABEL}**" if plan.injected else "", write_up, receipts, _footer(plan, now)
    )


def _footer(answer: Result | Plan, now: datetime) -> str:
    return f"*Exported from Vouch, {moment(now)}. Prices are as they were when seen. Run {answer.run_id}.*"


def _money(money: Money | None, answer: Result | Plan) -> str:
    return text(money.written(answer.request.country)) if money else "no price"


def _sentences(parts: Iterable[str]) -> str:
    return text(" · ".join(filter(None, parts)))


def _workings(offer: Offer) -> list[str]:
    lines = (
        f"Read: “{offer.receipt.quote}”" if offer.receipt.quote else "",
        " ".join(offer.receipt.steps),
        f"Unknown, so not in the total: {unknown_fees(offer)}" if offer.unknown else "",
    )
    return list(filter(None, lines))


def _linked(label: str, offer: Offer) -> str:
    if offer.includes:
        return " + ".join(_linked(each.title, each) for each in offer.includes)
    return link(label, offer.url) + (f" *({text(offer.commission)})*" if offer.commission else "")


def _seen(offer: Offer, source: str) -> str:
    return text(f"{moment(offer.receipt.fetched_at)}, {source}")


def _total(offer: Offer, result: Result) -> str:
    unknown = f" ({unknown_fees(offer)} unknown)" if offer.unknown else ""
    return f"**{_money(offer.total, result)}**" + unknown


def _pick(pick: Offer, result: Result) -> str:
    seen = f"Seen {moment(pick.receipt.fetched_at)} on {source_of(pick, result)} ({pick.receipt.tier} tier)"
    return blocks(
        f"**{_money(pick.total, result)}** from {text(pick.seller)}: {_linked(pick.title, pick)}",
        _sentences(particulars(pick, result)),
        bullets(map(text, (seen, *_workings(pick)))),
        bullets(_sentences((facts.share_of(each, result), *_workings(each))) for each in pick.includes),
    )


def _parts(result: Result) -> str:
    rows = (
        (
            text(part.label),
            _total(part.best, result),
            _linked(part.best.title, part.best),
            text(part.best.seller),
        )
        if part.best
        else (text(part.label), "no price", link(part.detail, part.url), "")
        for part in result.parts
    )
    return table(("Search", "Total", "Its best offer", "Seller"), rows)


def _offers(result: Result) -> str:
    def seller(other: Offer, best: Offer) -> str:
        catches = (caveat.text for caveat in other.catches if caveat not in best.catches)
        said = text(" ".join((facts.difference(other, best, result), *catches)))
        return f"{_total(other, result)} from {_linked(other.seller, other)} {said}".strip()

    def row(rank: int, offer: Offer, others: Sequence[Offer]) -> tuple[str, ...]:
        also = f"Also {'; '.join(seller(other, offer) for other in others)}" if others else ""
        more = _sentences((*offer.badges, *particulars(offer, result), *(c.text for c in offer.catches)))
        what = " · ".join(filter(None, (_linked(offer.title, offer), more, also)))
        seen = _seen(offer, source_of(offer, result))
        return str(rank), _total(offer, result), what, text(offer.seller), seen

    ranked = (row(rank, *each) for rank, each in enumerate(facts.rows(result.offers, result), 1))
    return table(("Rank", "Total", "Offer", "Seller", "Seen"), ranked)


def _left_out(result: Result) -> str:
    rows = (
        (
            _total(offer, result),
            _linked(offer.title, offer) + (f" · {words.span(offer.dates)}" if offer.dates else ""),
            text(offer.seller),
            f"**{spoken(offer.reason).capitalize()}.** {text(offer.detail or '')}",
            _seen(offer, source_of(offer, result)),
        )
        for offer in result.excluded
    )
    return table(("Total", "Offer", "Seller", "Why", "Seen"), rows)


def _calendar(result: Result) -> str:
    rows = (
        (
            words.span(day),
            _money(day.total, result) if day.total else spoken(day.status),
            _linked(offer.title, offer) if (offer := result.offer(day.offer or "")) else text(day.detail),
        )
        for day in result.calendar
    )
    return table(("Dates", "Lowest total", "Offer"), rows)


def _source(status: PlatformStatus) -> str:
    when = f", {moment(status.fetched_at)}" if status.fetched_at else ""
    outcome = {Outcome.OK: "answered", Outcome.EMPTY: "had nothing", Outcome.SKIPPED: "not asked"}
    told = f"{outcome.get(status.outcome) or spoken(status.outcome)}{when}. {status.detail} {status.credit or ''}"
    return f"{link(status.name, status.url)}: {text(told)}"
