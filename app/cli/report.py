"""A result, printed for a person."""

import re
from collections import Counter
from datetime import datetime

from rich import box
from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from app import labels
from backend.market.decision import coverage
from backend.market.insights import short
from backend.market.offer import Offer
from backend.market.result import Result
from backend.market.rules import understood

OFFERS_SHOWN = 8


def plain(text: str, style: str = "") -> Text:
    """A shop's words stay words: no markup, and no control codes for the terminal."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style)


def print_result(console: Console, result: Result, now: datetime) -> None:
    console.print()
    if line := understood(result.request):
        console.print(plain(line, "bold"))
    if result.request.assumptions:
        console.print(plain(f"Assumed: {'; '.join(result.request.assumptions)}", "dim"))
    if pick := result.pick:
        console.print(_pick(pick, result, now))
        console.print(plain(pick.url or ""), soft_wrap=True)
        console.print(_offers(result))
    else:
        console.print(plain(result.summary))
    if result.excluded:
        reasons = Counter(map(labels.reason, result.excluded))
        console.print(
            plain("Left out: " + ", ".join(f"{reason} ({n})" for reason, n in reasons.most_common()))
        )
    for standing in result.platforms:
        line = (
            f"{standing.name}: {labels.OUTCOMES[standing.outcome]}. {standing.detail} {standing.credit or ''}"
        )
        console.print(plain(line, "" if standing.outcome.failed else "dim"), soft_wrap=True)
        if standing.outcome != "ok" and standing.url:
            console.print(plain(f"  {standing.url}", "dim"), soft_wrap=True)
    if labels.suggests_demo(result):
        console.print("To see Vouch work on invented offers, add --demo.")


def _pick(pick: Offer, result: Result, now: datetime) -> Panel:
    heading = Text.assemble(plain(labels.total(pick, result), "bold green"), "  ", plain(pick.title, "bold"))
    facts = plain(" · ".join((pick.seller, *labels.facts(pick, result).values(), *pick.notes)))
    receipt = (plain(f"  {line}", "dim") for line in labels.receipt(pick, result))
    body = Group(heading, facts, "", plain(result.summary), "", Text("Receipt", "dim"), *receipt)
    subtitle = f"{coverage(result.platforms)} · {labels.age(pick, now)}"
    return Panel(body, title="The pick", title_align="left", subtitle=subtitle, subtitle_align="left")


def _offers(result: Result) -> Table:
    more = len(result.offers) - OFFERS_SHOWN
    table = Table(
        "Total",
        "Offer",
        "Seller",
        "Notes",
        box=box.SIMPLE,
        caption=f"{more} more with --json" if more > 0 else None,
    )
    for offer in result.offers[:OFFERS_SHOWN]:
        notes = (*offer.badges, *labels.facts(offer, result).values(), labels.unknown_fees(offer))
        notes += tuple(catch.text for catch in offer.catches)
        cells = (
            labels.total(offer, result),
            short(offer.title),
            offer.seller,
            " · ".join(filter(None, notes)),
        )
        table.add_row(*map(plain, cells))
    return table
