"""`vouch plan` and `vouch chat`: the trip planner in the terminal."""

import asyncio
import sys

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.markdown import Markdown

from app.cli.exits import status_of
from app.cli.report import plain
from app.problems import explained
from backend.ask import Refused, Say
from backend.bus import Message
from backend.engine import Engine
from backend.market.trip.plan import Plan
from backend.threads import off_loop

GREETING = (
    'Where to? Try "5 days in Lisbon in May from London", then change it: "cheaper hotel". "quit" ends this.'
)
FAREWELLS = ("quit", "exit", "bye")


def run_plan(text: str, session_id: str | None, as_json: bool, demo: bool) -> int:
    say = _say(text, session_id, demo)

    async def once() -> Plan:
        async with Engine() as engine:
            return await _turn(engine, say)

    plan = asyncio.run(once())
    if as_json:
        typer.echo(plan.model_dump_json(indent=2))
    else:
        _print(plan)
        typer.echo(f'To answer or change it: plan "..." --session {plan.session_id}', err=True)
    return status_of(plan.status)


def run_chat(session_id: str | None, demo: bool) -> None:
    asyncio.run(_converse(session_id, demo))


async def _converse(session_id: str | None, demo: bool) -> None:
    async with Engine() as engine:
        typer.echo(GREETING, err=True)
        while True:
            typer.echo("> ", nl=False, err=True)
            line = await off_loop(sys.stdin.readline)
            if not line or line.strip().lower() in FAREWELLS:
                break
            if not line.strip():
                continue
            try:
                plan = await _turn(engine, _say(line, session_id, demo))
            except Refused as refusal:
                typer.echo(f"Error: {refusal}", err=True)
            else:
                session_id = plan.session_id
                _print(plan)
    if session_id:
        typer.echo(f"\nTo go on later: chat --session {session_id}", err=True)


def _say(text: str, session_id: str | None, demo: bool) -> Say:
    try:
        return Say(message=text, session_id=session_id, demo=demo)
    except ValidationError as error:
        raise Refused(explained(error.errors())) from None


async def _turn(engine: Engine, say: Say) -> Plan:
    progress = Console(stderr=True, highlight=False)
    run = await engine.chat(say)
    with progress.status("Planning") as spinner:
        async for news in run.bus.follow():
            if isinstance(news, Message) and news.kind == "tool_start":
                spinner.update(plain(news.text))
            elif isinstance(news, Message) and news.kind in ("thinking", "warning"):
                progress.print(plain(news.text, "dim"), soft_wrap=True)
    return run.result


def _print(plan: Plan) -> None:
    """Rendered for a terminal. Sent to a file or a pipe, it stays Markdown."""
    console = Console()
    console.print(Markdown(plan.response)) if console.is_terminal else typer.echo(plan.response)
