"""`vouch plan`: the trip planner in the terminal."""

import asyncio

import typer
from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segment, Segments

from app import labels
from app.cli.exits import status_of
from app.cli.report import TRY_DEMO, plain
from app.cli.terminal import inert, say_json
from app.problems import refusing_invalid
from backend.core.bus import Message
from backend.domain.facts import INJECTED_LABEL
from backend.engine.engine import Engine
from backend.runs.commands import TripMessage
from backend.runs.lifecycle import RunHandle
from backend.trip.itinerary.markup import text as escaped
from backend.trip.itinerary.plan import Plan


def run_plan(text: str, session_id: str | None, as_json: bool, demo: bool) -> int:
    with refusing_invalid():
        command = TripMessage(message=text, session_id=session_id, demo=demo)

    async def once() -> int:
        async with Engine() as engine:
            plan = await follow_plan(await engine.handle(command))
        if as_json:
            say_json(plan.model_dump_json(indent=2))
        else:
            print_plan(plan)
            typer.echo(f'To answer or change it: plan "..." --session {plan.session_id}', err=True)
        return status_of(plan.status)

    return asyncio.run(once())


async def follow_plan(run: RunHandle[Plan]) -> Plan:
    progress = Console(stderr=True, highlight=False)
    with progress.status("Planning") as spinner:
        async for news in run.bus.follow():
            if isinstance(news, Message) and news.kind == "tool_start":
                spinner.update(plain(news.text))
            elif isinstance(news, Message) and news.kind in ("thinking", "warning"):
                progress.print(plain(news.text, "dim"), soft_wrap=True)
    return run.result


def print_plan(plan: Plan) -> None:
    """Rendered for a terminal. Sent to a file or a pipe, it stays Markdown."""
    console = Console()
    said = (f"**{INJECTED_LABEL}**\n\n" if plan.injected else "") + labels.local(plan.response, plan.request)
    said += "".join(f"\n\n*{escaped(disclosure)}*" for disclosure in labels.commissions(plan))
    if labels.suggests_demo(plan):
        said += f"\n\n{TRY_DEMO}"
    if not console.is_terminal:
        typer.echo(inert(said))
        return
    # Cleaned once it is rendered, since Markdown can spell any character as an entity.
    drawn = console.render(Markdown(said))
    console.print(Segments(Segment(inert(part.text), part.style) for part in drawn))
