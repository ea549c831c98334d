"""`vouch search`: one search, with its agents' talk on standard error as it goes."""

import asyncio

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.text import Text

from app.cli import exits
from app.cli.pages import page_named
from app.cli.report import plain, print_result
from app.problems import explained
from backend.ask import Ask, Refused
from backend.bus import Message
from backend.engine import Engine
from backend.market.result import Result

# The rest only repeat what the result is about to say.
PROGRESS = frozenset({"request", "order", "report", "diagnosis", "warning", "remedy", "model", "browser"})


def run_search(
    text: str, pages: list[str], as_json: bool, *, thorough: bool, refresh: bool, demo: bool
) -> int:
    try:
        ask = Ask(
            query=text, pages=tuple(map(page_named, pages)), thorough=thorough, refresh=refresh, demo=demo
        )
    except ValidationError as error:
        raise Refused(explained(error.errors())) from None
    return exits.status_of(asyncio.run(_search(ask, as_json)).status)


async def _search(ask: Ask, as_json: bool) -> Result:
    progress = Console(stderr=True, highlight=False)
    async with Engine() as engine:
        engine.guard.allow(page.url for page in ask.pages if page.url and page.html is None)
        run = await engine.search(ask)
        with progress.status("Searching") as spinner:
            async for event in run.bus.follow():
                if not isinstance(event, Message):
                    spinner.update(plain(f"So far: {event.headline}"))
                elif event.kind in PROGRESS:
                    progress.print(
                        Text.assemble((f"{event.sender} → {event.to}  ", "dim"), plain(event.text)),
                        soft_wrap=True,
                    )
        if as_json:
            typer.echo(run.result.model_dump_json(indent=2))
        else:
            print_result(Console(highlight=False), run.result, engine.clock.now())
        return run.result
