"""`vouch search`: runs one search, printing its agents' messages to standard error as it goes."""

import asyncio
from typing import Any

import typer
from rich.console import Console
from rich.text import Text

from app.cli import exits
from app.cli.pages import page_named
from app.cli.report import plain, print_result
from app.cli.terminal import say_json
from app.problems import refusing_invalid
from backend.core.bus import Message
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.runs.commands import SearchCommand
from backend.runs.lifecycle import RunHandle

# The rest only repeat what the result is about to say.
PROGRESS = frozenset({"request", "order", "report", "diagnosis", "warning", "remedy", "model", "browser"})


def run_search(text: str, pages: list[str], as_json: bool, **options: Any) -> int:
    """`options` are the other fields of the SearchCommand."""
    with refusing_invalid():
        command = SearchCommand(query=text, pages=tuple(map(page_named, pages)), **options)

    async def once() -> int:
        async with Engine() as engine:
            result = await search_once(engine, command, as_json)
        if not as_json:
            typer.echo(f'To answer or change it: search "..." --session {result.session_id}', err=True)
        return exits.status_of(result.status)

    return asyncio.run(once())


async def search_once(engine: Engine, command: SearchCommand, as_json: bool) -> Result:
    # An address that the operator typed may be a private one.
    typed = tuple(page.url for page in command.pages if page.url and page.html is None)
    run = await engine.handle(command, settings=engine.settings.but(typed_urls=typed))
    return await follow_search(run, engine, as_json)


async def follow_search(run: RunHandle[Result], engine: Engine, as_json: bool) -> Result:
    progress = Console(stderr=True, highlight=False)
    with progress.status("Searching") as spinner:
        async for event in run.bus.follow():
            if not isinstance(event, Message):
                spinner.update(plain(f"So far: {event.headline}"))
            elif event.kind in PROGRESS:
                line = Text.assemble((f"{event.sender} → {event.to}  ", "dim"), plain(event.text))
                progress.print(line, soft_wrap=True)
    await run.finished()
    if as_json:
        say_json(run.result.model_dump_json(indent=2))
    else:
        print_result(Console(highlight=False), run.result, engine.clock.now())
    return run.result
