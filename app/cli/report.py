"""A result, printed for a person."""

from collections import Counter
from collections.abc import Iterable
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
from backend.domain.listing import Outcome, PlatformStatus
from backend.domain.offer import Offer
from backend.domain.result import DEMO_LABEL, Result

ROWS_SHOWN = 8
FEWEST_OTHERS = 2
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
        for each in pick.includes or (pick,):
            if pick.includes:
                console.print(_local(facts.share_of(each, result), result))
            console.print(plain(each.url or ""), soft_wrap=True)
            if each.commission:
                console.print(plain(each.commission, "dim"))
        console.print(_offers(result))
    else:
        console.print(_local(result.summary, result))
    for part in (
        result.parts if labels.has_sides(result) else (part for part in result.parts if not part.best)
    ):
        about = f"{short(part.best.title)}, {part.best.seller}" if part.best else part.detail
        price = " ".join(
            filter(
                None,
                (
                    labels.part_price(part, result),
                    labels.part_gap(part, result) and f"({labels.part_gap(part, result)})",
                ),
            )
        )
        console.print(_local(f"{part.label}: {price}. {about}", result))
        console.print(plain(f"  {(part.best and part.best.url) or part.url or ''}", "dim"), soft_wrap=True)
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
        if any(status.outcome in (Outcome.BLOCKED, Outcome.CAPTCHA) for status in result.platforms):
            console.print(plain("Here, pass a page that you saved with --page FILE."))
    if labels.suggests_demo(result):
        console.print(TRY_DEMO)


def _status_of(status: PlatformStatus) -> Text:
    """A platform's status as text. A failure's detail already names its outcome."""
    failed = status.outcome.failed
    outcome = "" if failed and status.detail else f"{labels.OUTCOMES[status.outcome]}."
    terms = (status.credit, status.commission) if status.outcome is Outcome.OK else ()
    parts = (f"{status.name}:", outcome, status.detail, *terms)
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
    """A flight, stay or product is named once, with a line under it for each other seller."""
    rows = facts.rows(result.offers, result)[:ROWS_SHOWN]
    most_others = max(FEWEST_OTHERS, ROWS_SHOWN // len(rows))
    table = Table("Total", "Offer", "Seller", "Notes", box=box.SIMPLE)
    for best, others in rows:
        table.add_row(*_cells(best, short(best.title), facts.columns(best, result).values(), result))
        for other in others[:most_others]:
            told = facts.columns(other, result).items() - facts.columns(best, result).items()
            table.add_row(*_cells(other, "  also from", (fact for _, fact in sorted(told)), result))
    more = len(result.offers) - table.row_count
    table.caption = f"{more} more with --json" if more else None
    return table


def _cells(offer: Offer, name: str, about: Iterable[str], result: Result) -> list[Text]:
    catches = (caveat.text for caveat in offer.catches if offer.id != result.best)
    remarks = " · ".join(filter(None, (*offer.badges, *about, labels.unknown_fees(offer), *catches)))
    return [_local(cell, result) for cell in (labels.total(offer, result), name, offer.seller, remarks)]
