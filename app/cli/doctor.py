"""`vouch doctor`: prints the set-up checks as a table, and with `--live` the result of a real call to each part."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.cli.exits import BAD_USAGE, FAILED
from app.cli.report import plain
from backend.domain import words
from backend.engine.engine import Engine
from backend.features.doctor import Check, Finding, Verdict, checkup, paid_calls, probes, try_all
from backend.features.doctor.recording import RecordingWeb
from backend.sources.browser.chromium import install_chromium

COLOURS = {"ready": "green", "off": "yellow", Verdict.WORKS: "green"}


def run_doctor(install_browser: bool, live: bool, save_to: Path | None = None) -> int:
    if install_browser:
        install_chromium()
    return asyncio.run(_examine(Console(highlight=False), live, save_to))


async def _examine(console: Console, live: bool, save_to: Path | None) -> int:
    async with Engine() as engine:
        with Console(stderr=True).status("Checking. The first time, this fetches a 90 MB embedding model."):
            checks = await checkup(engine)
        _print_checks(console, checks)
        all_work = True
        if save_to:
            async with aclosing(RecordingWeb(save_to, engine.settings)) as web:
                all_work = await _try_live(console, engine, web)
            saved = words.count(len(web.files), "file")
            console.print(plain(f"Saved the replies, without keys, as {saved} in {save_to}."))
        elif live:
            all_work = await _try_live(console, engine)
        else:
            console.print(
                "Ready means set up, not tried: `vouch doctor --live` calls each. Every model is optional."
            )
    if any(check.state == "unusable" for check in checks):
        return BAD_USAGE
    return 0 if all_work else FAILED


async def _try_live(console: Console, engine: Engine, web: RecordingWeb | None = None) -> bool:
    chosen = probes(engine, web)
    console.print(plain(f"Trying {words.count(len(chosen), 'part')} at once, with {paid_calls(chosen)}."))
    landed: list[Finding] = []
    with Console(stderr=True).status("Waiting") as status:

        def count(finding: Finding) -> None:
            landed.append(finding)
            status.update(f"{len(landed)} of {len(chosen)} are back")

        findings = await try_all(chosen, engine.settings, landed=count)
    table = _table("Part", "Result", "Time")
    for finding in findings:
        took = f"{finding.seconds:.1f} s"
        table.add_row(plain(finding.name), _state(finding.verdict), took, plain(finding.detail))
    console.print(table)
    verdicts = [finding.verdict for finding in findings]
    counts = (f"{verdict.capitalize()}: {verdicts.count(verdict)}" for verdict in Verdict)
    console.print(". ".join(counts) + ".")
    if Verdict.COULD_NOT_ASK in verdicts:
        console.print("Where a part could not be asked, check your connection and its key, then try again.")
    if Verdict.NO_LONGER_FITS in verdicts:
        console.print(
            "A reply that no longer fits means that the service has changed. Look for a newer Vouch, "
            "or report it with the replies that `vouch doctor --live --save FOLDER` keeps."
        )
    return all(verdict is Verdict.WORKS for verdict in verdicts)


def _print_checks(console: Console, checks: Sequence[Check]) -> None:
    table = _table("Area", "Part", "State")
    for check in checks:
        detail = check.detail + (f" See {check.link}" if check.link else "")
        table.add_row(check.area, check.name, _state(check.state), plain(detail))
    console.print(table)


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE)
    for heading in (*headings, "Detail"):
        table.add_column(heading, overflow="fold")
    return table


def _state(state: str) -> Text:
    return plain(state, COLOURS.get(state, "red"))
