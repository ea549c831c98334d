"""A result, printed for a person."""

from collections import Counter
from datetime import datetime

from rich import box
from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from app import labels
from app.cli.terminal import inert
from backend.domain import facts, words
from backend.domain.categories import understood
from backend.domain.decision import coverage
from backend.domain.insights import short
from backend.domain.listing import PlatformStatus
from backend.domain.offer import Offer
from backend.domain.result import DEMO_LABEL, Result

OFFERS_SHOWN = 8
TRY_DEMO = "To see Vouch work on invented offers, run it again with --demo."


def plain(text: str, style: str = "") -> Text:
    """Makes a shop's text safe to print: no markup, and no terminal control codes."""
    return Text(inert(text).replace("\n", " "), style)


def print_result(console: Console, result: Result, now: datetime) -> None:
    console.print()
    if result.injected:
        console.print(plain(facts.INJECTED_LABEL, "bold yellow"))
    if result.answer:  # the offers are those that were just shown
        console.print(_local(f"{result.answer} {DEMO_LABEL if result.demo else ''}".strip(), result))
        return
    if line := understood(result.request):
        console.print(_local(line, result, "bold"))
    if line := labels.assumed(result.request):
        console.print(_local(line, result, "dim"))
    if line := labels.unchecked(result.request):
        console.print(plain(f"⚠ {line}"))
    if pick := result.pick:
        console.print(_pick(pick, result, now))
        console.print(plain(pick.url or ""), soft_wrap=True)
        if pick.commission:
            console.print(plain(pick.commission, "dim"))
        console.print(_offers(result))
    else:
        console.print(_local(result.summary, result))
    if result.calendar:
        console.print(_calendar(result))
    if result.excluded:
        reasons = Counter(facts.spoken(offer.reason) for offer in result.excluded)
        console.print(
            plain("Left out: " + ", ".join(f"{reason} ({n})" for reason, n in reasons.most_common()))
        )
    for status in result.platforms:
        console.print(_status_of(status), soft_wrap=True)
        if status.outcome != "ok" and status.url:
            console.print(plain(f"  {status.url}", "dim"), soft_wrap=True)
    if not result.pick:
        for advice in dict.fromkeys(status.advice for status in result.platforms if status.advice):
            console.print(plain(advice))
    if labels.suggests_demo(result):
        console.print(TRY_DEMO)


def _status_of(status: PlatformStatus) -> Text:
    """A platform's status as text. A failure's detail already names its outcome."""
    failed = status.outcome.failed
    outcome = "" if failed and status.detail else f"{labels.OUTCOMES[status.outcome]}."
    parts = (
        f"{status.name}:",
        outcome,
        status.detail,
        status.credit,
        status.commission if status.outcome == "ok" else None,
    )
    return plain(" ".join(filter(None, parts)), "" if failed else "dim")


def _local(text: str, result: Result, style: str = "") -> Text:
    return plain(labels.local(text, result.request), style)


def _pick(pick: Offer, result: Result, now: datetime) -> Panel:
    price = plain(labels.total(pick, result), "bold green")
    heading = Text.assemble(price, "  ", _local(pick.title, result, "bold"))
    about = _local(" · ".join((pick.seller, *facts.columns(pick, result).values(), *pick.notes)), result)
    receipt = (plain(f"  {line}", "dim") for line in labels.receipt(pick, result))
    body = Group(heading, about, "", _local(result.summary, result), "", Text("Receipt", "dim"), *receipt)
    subtitle = f"{coverage(result.platforms)} · {labels.age(pick, now)}"
    return Panel(body, title="The pick", title_align="left", subtitle=subtitle, subtitle_align="left")


def _calendar(result: Result) -> Table:
    table = Table("Dates", "Lowest total", "", box=box.SIMPLE, title="Price calendar")
    lowest = labels.lowest_days(result)
    for day in result.calendar:
        offer = result.offer(day.offer) if day.offer else None
        price = labels.day_price(day, result) + (" (lowest)" if day in lowest else "")
        about = f"{short(offer.title)}, {offer.seller}" if offer else day.detail
        about += f" ({asked})" if offer and (asked := labels.day_coverage(day, result)) else ""
        style = "bold green" if day in lowest else "" if offer else "dim"
        table.add_row(*(_local(cell, result, style) for cell in (words.span(day), price, about)))
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    return table


def _offers(result: Result) -> Table:
    rows = facts.rows(result.offers, result)
    more = len(rows) - OFFERS_SHOWN
    caption = f"{more} more with --json" if more > 0 else None
    table = Table("Total", "Offer", "Seller", "Notes", box=box.SIMPLE, caption=caption)
    for row in rows[:OFFERS_SHOWN]:
        offer, others = row.best, labels.other_sellers(row, result)
        notes = (*offer.badges, *facts.columns(offer, result).values(), labels.unknown_fees(offer))
        notes += (*(caveat.text for caveat in offer.catches if offer.id != result.best), others)
        remarks = " · ".join(filter(None, notes))
        cells = labels.total(offer, result), short(offer.title), offer.seller, remarks
        table.add_row(*(_local(cell, result) for cell in cells))
    return table
