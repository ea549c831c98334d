"""`vouch doctor`: the check-up, as a table. A setting that cannot be used stops it before that, with status 2."""

import asyncio

from rich import box
from rich.console import Console
from rich.table import Table

from app.cli.report import plain
from backend.checkup import Check, checkup
from backend.engine import Engine
from backend.sources.browser.chromium import install_chromium


def run_doctor(install_browser: bool, live: bool) -> int:
    if install_browser:
        install_chromium()
    console = Console(highlight=False)
    with Console(stderr=True).status("Checking. The first time, this fetches a 90 MB embedding model."):
        checks = asyncio.run(_checks())
    table = Table("Area", "Part", "State", box=box.SIMPLE)
    table.add_column("Detail", overflow="fold")
    for check in checks:
        table.add_row(
            check.area,
            check.name,
            plain(check.state, "green" if check.state == "ready" else "yellow"),
            plain(check.detail),
        )
    console.print(table)
    console.print("Ready means set up, not tried: no source or model was called. Every model is optional.")
    return 0


async def _checks() -> list[Check]:
    async with Engine() as engine:
        return await checkup(engine)
