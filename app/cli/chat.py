"""`vouch chat`: searches, trips and their follow-ups, as a conversation in the terminal."""

import sys
from dataclasses import dataclass, field
from typing import Any

import typer

from app.cli.search import follow_search
from app.cli.terminal import say
from app.cli.trips import follow_plan, print_plan
from app.problems import refusing_invalid
from backend.core.threads import off_loop
from backend.domain.answer import Kind
from backend.engine.engine import Engine
from backend.memory.runs import last_in_session
from backend.runs.commands import OPERATOR, Refused, UserMessage
from backend.runs.lifecycle import RunHandle

GREETING = (
    'Search ("flight from Oslo to Rome next Friday") or plan ("5 days in Lisbon in May from London"), '
    'then change it: "only nonstop", "cheaper hotel". "quit" ends this.'
)
FAREWELLS = ("quit", "exit", "bye")


@dataclass
class Chat:
    """A search and a trip are separate sessions, and the engine chooses which a line belongs to."""

    engine: Engine
    demo: bool
    sessions: dict[Kind, str] = field(default_factory=dict)
    last: Kind | None = None

    async def resume(self, session_id: str) -> None:
        self.last = "search" if await last_in_session(self.engine.store, OPERATOR, session_id) else "trip"
        self.sessions[self.last] = session_id

    async def turn(self, line: str) -> None:
        with refusing_invalid():
            message = UserMessage(
                text=line,
                search_session=self.sessions.get("search"),
                trip_session=self.sessions.get("trip"),
                last=self.last,
                demo=self.demo,
            )
        run: RunHandle[Any] = await self.engine.handle(message)
        self.last = kind = run.result.kind
        self.sessions[kind] = run.session_id
        if kind == "trip":
            print_plan(await follow_plan(run))
        else:
            await follow_search(run, self.engine, as_json=False)


async def converse(session_id: str | None, demo: bool) -> None:
    async with Engine() as engine:
        chat = Chat(engine, demo)
        if session_id:
            await chat.resume(session_id)
        typer.echo(GREETING, err=True)
        while True:
            typer.echo("> ", nl=False, err=True)
            line = await off_loop(sys.stdin.readline)
            if not line or line.strip().lower() in FAREWELLS:
                break
            try:
                if line.strip():
                    await chat.turn(line)
            except Refused as refusal:
                say(f"Error: {refusal}", err=True)
    if chat.last:
        typer.echo(f"\nTo go on later: chat --session {chat.sessions[chat.last]}", err=True)
