"""The page's client for the engine. Streamlit runs each script in a thread, while the engine runs on the event loop."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast
from zoneinfo import ZoneInfo

import streamlit as st
from pydantic import ValidationError

from app.page.outbox import outbox
from app.problems import by_label, in_words, with_labels
from backend.core.settings import Settings, SettingsError
from backend.domain.answer import Status
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.features.history import whose
from backend.memory.runs import Saved
from backend.memory.store import StoreError
from backend.runs.commands import OPERATOR, Refused, Revision, SearchCommand, TripMessage, UserMessage
from backend.runs.lifecycle import RunHandle
from backend.trip.store import Conversation, Exchange, SavedPlan

T = TypeVar("T")
PROBLEMS = (Refused, SettingsError, StoreError)


@contextmanager
def reporting_problems(field: str = "", called: str = "") -> Iterator[None]:
    """Catches an error in a callback, which runs before the page is drawn, and stores it for the page to show.

    Given the `field` that holds what was typed, and what that is `called` on the page, it reports bad input too.
    """
    try:
        yield
    except PROBLEMS as problem:
        st.session_state.problem = str(problem)
    except ValidationError as error:
        if not field:
            raise
        st.session_state.problem = in_words(error.errors()).replace(f"{field}: it", called)


class Visitor:
    """The user of the page. Without sign-in there is only one, the operator."""

    @property
    def owner(self) -> str:
        """The owner recorded on the runs that this visitor starts."""
        return OPERATOR

    @property
    def owners(self) -> tuple[str, ...]:
        """The owners whose searches and trips this visitor may use. The first is their own."""
        return (OPERATOR,)

    @property
    def is_operator(self) -> bool:
        return True

    def is_admitted(self) -> bool:
        """Whether the gate would still admit this visitor in the same role. Safe from any thread."""
        return True

    def recheck(self) -> None:
        """Stops the script and returns to the gate if the visitor is no longer admitted."""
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
        """The visitor that this page is drawn for. The gate admits them before any page runs."""
        visitor: Visitor = st.session_state.visitor
        return visitor

    @property
    def owner(self) -> str:
        return self.visitor.owner

    @property
    def settings(self) -> Settings:
        return self.engine.settings

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.vouch_timezone)

    def owner_of(self, run_or_session_id: str | None) -> str:
        """The owner to act as for a run or session. For one that is new or not theirs, that is the visitor."""
        own, *others = owners = self.visitor.owners
        if not (others and run_or_session_id):
            return own
        return self.call(whose(self.engine, owners, run_or_session_id)) or own

    def start(self, sentence: str, demo: bool, thorough: bool = False) -> None:
        """Starts a search or a trip, whichever the engine routes the words to."""
        with reporting_problems("text", "The search"):
            message = UserMessage(text=sentence, demo=demo, thorough=thorough)
            owner = self.owner
            run = outbox().send(message, lambda: self.call(self.engine.handle(message, owner)))
            if run.result.kind == "trip":
                st.session_state.update(new_trip=run.session_id, trip_demo=demo, demo_switch=demo)
            else:
                st.session_state.run, st.query_params["run"] = run, run.id

    def search(self, query: str, **options: Any) -> None:
        with reporting_problems("query", "The search"):
            command = SearchCommand(query=query, **options)
            self._show(self.engine.handle(command, self.owner_of(command.session_id)))

    def revise(self, run_id: str, revision: Revision) -> None:
        with reporting_problems():
            self._show(self.engine.revise(run_id, revision, self.owner_of(run_id)))
        if revision.request and "problem" in st.session_state:
            st.session_state.problem = with_labels(st.session_state.problem)

    def cancel(self, run_id: str) -> None:
        with reporting_problems():
            self.call(self.engine.cancel(run_id, self.owner_of(run_id)))

    def find(self, run_id: str) -> Saved | SavedPlan:
        # Holding the run keeps all of it in memory; the store may hold only part of it.
        owner = self.owner_of(run_id)
        st.session_state.run = run = self.engine.live(run_id, owner)
        return cast("Saved | SavedPlan", run.saved()) if run else self.call(self.engine.find(run_id, owner))

    def running(self, run_id: str) -> Saved | SavedPlan:
        """The run that a fragment follows. Once it has ended or is gone, the whole page is redrawn."""
        try:
            saved = self.find(run_id)
        except PROBLEMS:
            st.rerun()
        if saved.result.status is not Status.RUNNING:
            st.rerun()
        return saved

    def say(self, message: str, session_id: str | None, demo: bool) -> str | None:
        """Sends a trip message and returns its conversation. A refused message goes back into the input box."""
        try:
            command = TripMessage(message=message, session_id=session_id, demo=demo)
            owner = self.owner_of(session_id)
            run = outbox().send(message, lambda: self.call(self.engine.handle(command, owner)))
        except ValidationError as error:
            st.session_state.update(
                problem=by_label(error, {"message": "The message", "session_id": "The trip's id"}),
                message=message,
            )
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

    def _show(self, starting: Coroutine[Any, Any, RunHandle[Result]]) -> None:
        st.session_state.run = run = self.call(starting)
        st.query_params["run"] = run.id

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        assert self.loop is not None
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()
