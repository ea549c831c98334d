"""The page's way to the engine. Streamlit runs each script in a thread, and the engine lives on the loop."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from pydantic import ValidationError

from app.problems import in_words
from backend.ask import OPERATOR, Ask, Refused, Revision, Say
from backend.engine import Engine
from backend.market.result import Status
from backend.memory.runs import Saved
from backend.memory.store import StoreError
from backend.memory.trips import Conversation, Exchange, SavedPlan
from backend.settings import SettingsError

if TYPE_CHECKING:
    from backend.lifecycle import RunHandle
    from backend.market.result import Result

T = TypeVar("T")
PROBLEMS = (Refused, SettingsError, StoreError)


@contextmanager
def telling() -> Iterator[None]:
    """For a callback, which runs before the page: a refusal is kept for the page to show."""
    try:
        yield
    except PROBLEMS as problem:
        st.session_state.problem = str(problem)


@dataclass(frozen=True)
class Visitor:
    owner: str = OPERATOR
    is_operator: bool = True


@dataclass
class Desk:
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

    def start(self, sentence: str, demo: bool, thorough: bool = False) -> None:
        """A search, or a request that the Trips page takes up."""
        with telling():
            if self.engine.is_trip(sentence):
                st.session_state.trip_request = sentence, demo
            else:
                self.search(sentence, demo=demo, thorough=thorough)

    def search(self, query: str, **options: Any) -> None:
        try:
            self._show(self.engine.search(Ask(query=query, **options), self.owner))
        except ValidationError as error:
            st.session_state.problem = in_words(error.errors()).replace("query: it", "The search")

    def revise(self, run_id: str, revision: Revision) -> None:
        self._show(self.engine.revise(run_id, revision, self.owner))

    def cancel(self, run_id: str) -> None:
        with telling():
            self.call(self.engine.cancel(run_id, self.owner))

    def find(self, run_id: str) -> Saved | SavedPlan:
        # Holding the run keeps it whole in memory; the record may hold only part of it.
        st.session_state.run = run = self.engine.live(run_id, self.owner)
        return run.saved() if run else self.call(self.engine.find(run_id, self.owner))

    def running(self, run_id: str) -> Saved | SavedPlan:
        """For a fragment that follows a run. Once that has ended or is gone, the whole page is drawn again."""
        with suppress(*PROBLEMS):
            if (saved := self.find(run_id)).result.status is Status.RUNNING:
                return saved
        st.rerun()

    def say(self, message: str, session_id: str | None, demo: bool) -> str | None:
        """The conversation that it joined. A message that is refused goes back into the box."""
        try:
            run = self.call(
                self.engine.chat(Say(message=message, session_id=session_id, demo=demo), self.owner)
            )
        except ValidationError as error:
            st.session_state.update(problem=in_words(error.errors()), message=message)
        except PROBLEMS as problem:
            st.session_state.update(problem=str(problem), message=message)
        else:
            st.query_params["trip"] = run.session_id
            return run.session_id
        return None

    def conversation(self, session_id: str) -> list[Exchange]:
        return self.call(self.engine.conversation(session_id, self.owner))

    def trips(self) -> list[Conversation]:
        return self.call(self.engine.trips(self.owner))

    def screens(self, run_id: str) -> dict[str, bytes]:
        run = self.engine.live(run_id, self.owner)
        return dict(run.bus.screens) if run else {}

    def _show(self, starting: Coroutine[Any, Any, "RunHandle[Result]"]) -> None:
        with telling():
            st.session_state.run = run = self.call(starting)
            st.query_params["run"] = run.id

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        assert self.loop is not None
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()
