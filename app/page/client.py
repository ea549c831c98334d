"""The page's way to the engine. Streamlit runs each script in a thread, and the engine lives on the loop."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st
from pydantic import ValidationError

from app.problems import in_words
from backend.core.settings import SettingsError
from backend.domain.answer import Status
from backend.engine.engine import Engine
from backend.features.history import whose
from backend.memory.runs import Saved
from backend.memory.store import StoreError
from backend.runs.commands import OPERATOR, Refused, Revision, SearchCommand, TripMessage, UserMessage
from backend.trip.store import Conversation, Exchange, SavedPlan

if TYPE_CHECKING:
    from backend.domain.result import Result
    from backend.runs.lifecycle import RunHandle

T = TypeVar("T")
PROBLEMS = (Refused, SettingsError, StoreError)


@contextmanager
def reporting_problems() -> Iterator[None]:
    """For a callback, which runs before the page: a refusal is kept for the page to show."""
    try:
        yield
    except PROBLEMS as problem:
        st.session_state.problem = str(problem)


class Visitor:
    """Without sign-in there is one, the operator."""

    @property
    def owner(self) -> str:
        """Of what they start."""
        return OPERATOR

    @property
    def owners(self) -> tuple[str, ...]:
        """Whose searches and trips they may use. The first is their own."""
        return (OPERATOR,)

    @property
    def is_operator(self) -> bool:
        return True

    def is_admitted(self) -> bool:
        """Whether the gate would still let them in as it did. Any thread may ask."""
        return True

    def recheck(self) -> None:
        """Drops whatever is under way, and goes back to the gate, if they are no longer admitted."""
        if not self.is_admitted():
            st.rerun()


@dataclass
class EngineClient:
    engine: Engine
    demo: bool
    token: str | None
    loop: asyncio.AbstractEventLoop | None = None
    """Set once the server has started."""

    @property
    def visitor(self) -> Visitor:
        """Whoever this page is being drawn for. The gate has let them in before any page runs."""
        visitor: Visitor = st.session_state.visitor
        return visitor

    @property
    def owner(self) -> str:
        return self.visitor.owner

    def owner_of(self, run_or_session_id: str | None) -> str:
        """Whom to act as for it. For one that is new or not theirs, that is the visitor."""
        own, *others = owners = self.visitor.owners
        if not (others and run_or_session_id):
            return own
        return self.call(whose(self.engine, owners, run_or_session_id)) or own

    def start(self, sentence: str, demo: bool, thorough: bool = False) -> None:
        """A search or a trip, whichever the engine takes it for."""
        try:
            message = UserMessage(text=sentence, demo=demo, thorough=thorough)
        except ValidationError as error:
            st.session_state.problem = in_words(error.errors()).replace("text: it", "The search")
            return
        with reporting_problems():
            run = self.call(self.engine.handle(message, self.owner))
            if run.result.kind == "trip":
                st.session_state.update(new_trip=run.session_id, trip_demo=demo, demo_switch=demo)
            else:
                st.session_state.run, st.query_params["run"] = run, run.id

    def search(self, query: str, **options: Any) -> None:
        try:
            command = SearchCommand(query=query, **options)
            with reporting_problems():
                self._show(self.engine.handle(command, self.owner_of(command.session_id)))
        except ValidationError as error:
            st.session_state.problem = in_words(error.errors()).replace("query: it", "The search")

    def revise(self, run_id: str, revision: Revision) -> None:
        with reporting_problems():
            self._show(self.engine.revise(run_id, revision, self.owner_of(run_id)))

    def cancel(self, run_id: str) -> None:
        with reporting_problems():
            self.call(self.engine.cancel(run_id, self.owner_of(run_id)))

    def find(self, run_id: str) -> Saved | SavedPlan:
        # Holding the run keeps it whole in memory; the record may hold only part of it.
        owner = self.owner_of(run_id)
        st.session_state.run = run = self.engine.live(run_id, owner)
        return cast("Saved | SavedPlan", run.saved()) if run else self.call(self.engine.find(run_id, owner))

    def running(self, run_id: str) -> Saved | SavedPlan:
        """For a fragment that follows a run. Once that has ended or is gone, the whole page is drawn again."""
        try:
            saved = self.find(run_id)
        except PROBLEMS:
            st.rerun()
        if saved.result.status is not Status.RUNNING:
            st.rerun()
        return saved

    def say(self, message: str, session_id: str | None, demo: bool) -> str | None:
        """The conversation that it joined. A message that is refused goes back into the box."""
        try:
            command = TripMessage(message=message, session_id=session_id, demo=demo)
            run = self.call(self.engine.handle(command, self.owner_of(session_id)))
        except ValidationError as error:
            st.session_state.update(problem=in_words(error.errors()), message=message)
        except PROBLEMS as problem:
            st.session_state.update(problem=str(problem), message=message)
        else:
            st.query_params["trip"] = run.session_id
            return run.session_id
        return None

    def conversation(self, session_id: str) -> list[Exchange]:
        return self.call(self.engine.conversation(session_id, self.owner_of(session_id)))

    def trips(self) -> list[Conversation]:
        trips = (trip for owner in self.visitor.owners for trip in self.call(self.engine.trips(owner)))
        return sorted(trips, key=lambda trip: trip.at, reverse=True)

    def screens(self, run_id: str) -> dict[str, bytes]:
        run = self.engine.live(run_id, self.owner_of(run_id))
        return dict(run.bus.screens) if run else {}

    def _show(self, starting: Coroutine[Any, Any, "RunHandle[Result]"]) -> None:
        st.session_state.run = run = self.call(starting)
        st.query_params["run"] = run.id

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        assert self.loop is not None
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()
