"""The page's way to the engine. Streamlit runs each script in a thread, and the engine lives on the loop."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from pydantic import ValidationError

from app.problems import explained
from backend.ask import Ask, Refused, Revision, Say
from backend.engine import Engine
from backend.memory.runs import Saved
from backend.memory.store import StoreError
from backend.memory.trips import Conversation, Exchange, SavedPlan
from backend.run import Run
from backend.settings import SettingsError

T = TypeVar("T")
PROBLEMS = (Refused, SettingsError, StoreError)


@dataclass
class Desk:
    engine: Engine
    demo: bool
    token: str | None
    loop: asyncio.AbstractEventLoop | None = None
    """Set once the server has started."""

    def search(self, query: str, **options: Any) -> None:
        try:
            self._show(self.engine.search(Ask(query=query, **options)))
        except ValidationError as error:
            st.session_state.problem = explained(error.errors()).replace("query: it", "The search")

    def revise(self, run_id: str, revision: Revision) -> None:
        self._show(self.engine.revise(run_id, revision))

    def cancel(self, run_id: str) -> None:
        self._call(self.engine.cancel(run_id))

    def find(self, run_id: str) -> Saved | SavedPlan:
        # Holding the run keeps it whole in memory; the record may hold only part of it.
        st.session_state.run = run = self.engine.live(run_id)
        return run.saved() if run else self._call(self.engine.find(run_id))

    def say(self, message: str, session_id: str | None, demo: bool) -> None:
        try:
            run = self._call(self.engine.chat(Say(message=message, session_id=session_id, demo=demo)))
        except ValidationError as error:
            st.session_state.problem = explained(error.errors())
        except PROBLEMS as problem:
            st.session_state.problem = str(problem)
        else:
            st.query_params["trip"] = run.session_id

    def conversation(self, session_id: str) -> list[Exchange]:
        return self._call(self.engine.conversation(session_id))

    def trips(self) -> list[Conversation]:
        return self._call(self.engine.trips())

    def screens(self, run_id: str) -> dict[str, bytes]:
        run = self.engine.live(run_id)
        return dict(run.bus.screens) if run else {}

    def _show(self, starting: Coroutine[Any, Any, Run]) -> None:
        try:
            st.session_state.run = run = self._call(starting)
        except PROBLEMS as problem:
            st.session_state.problem = str(problem)
        else:
            st.query_params["run"] = run.id

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        assert self.loop is not None
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()
