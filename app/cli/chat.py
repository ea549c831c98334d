"""`vouch chat`: searches, trips and their follow-ups, as a conversation in the terminal."""

import asyncio
import sys
from dataclasses import dataclass

import typer

from app.cli.search import search_command, search_once
from app.cli.terminal import say
from app.cli.trips import plan_turn, print_plan, trip_message
from backend.core.threads import off_loop
from backend.engine.engine import Engine
from backend.language.follow_up import begins_a_trip, plainly_asked
from backend.memory.runs import last_in_session
from backend.runs.commands import LONGEST_TEXT, OPERATOR, Refused

GREETING = (
    'Search ("flight from Oslo to Rome next Friday") or plan ("5 days in Lisbon in May from London"), '
    'then change it: "only nonstop", "cheaper hotel". "quit" ends this.'
)
FAREWELLS = ("quit", "exit", "bye")


@dataclass
class Chat:
    """A search and a trip are separate sessions. A line goes on with whichever was last, unless it begins the other."""

    engine: Engine
    demo: bool
    search_id: str | None = None
    trip_id: str | None = None
    is_searching: bool = False

    async def resume(self, session_id: str) -> None:
        self.is_searching = await last_in_session(self.engine.store, OPERATOR, session_id) is not None
        self.search_id, self.trip_id = (session_id, None) if self.is_searching else (None, session_id)

    async def turn(self, line: str) -> None:
        if self._is_search(line):
            command = search_command(line, session_id=self.search_id, demo=self.demo)
            result = await search_once(self.engine, command, as_json=False)
            self.search_id, self.is_searching = result.session_id, True
        else:
            plan = await plan_turn(self.engine, trip_message(line, self.trip_id, self.demo))
            self.trip_id, self.is_searching = plan.session_id, False
            print_plan(plan)

    def _is_search(self, line: str) -> bool:
        buyer, now = self.engine.environment.settings().buyer, self.engine.clock.now()
        if self.is_searching:
            return not begins_a_trip(line[:LONGEST_TEXT], buyer, now)
        # To a planner, "cheaper hotel" is a change, so only a whole request interrupts one.
        asked = plainly_asked(line[:LONGEST_TEXT], buyer, now, is_whole=self.trip_id is not None)
        return asked not in (None, "trip")


def converse(session_id: str | None, demo: bool) -> None:
    asyncio.run(_converse(session_id, demo))


async def _converse(session_id: str | None, demo: bool) -> None:
    async with Engine() as engine:
        talk = Chat(engine, demo)
        if session_id:
            await talk.resume(session_id)
        typer.echo(GREETING, err=True)
        while True:
            typer.echo("> ", nl=False, err=True)
            line = await off_loop(sys.stdin.readline)
            if not line or line.strip().lower() in FAREWELLS:
                break
            try:
                if line.strip():
                    await talk.turn(line)
            except Refused as refusal:
                say(f"Error: {refusal}", err=True)
    if last := talk.search_id if talk.is_searching else talk.trip_id:
        typer.echo(f"\nTo go on later: chat --session {last}", err=True)
