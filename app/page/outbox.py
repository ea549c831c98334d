"""Sends each message once.

The browser repeats a click or a message in any poll that leaves at the same moment, so its callback runs twice,
in two threads. The second stops the first at its next use of Streamlit, session state included. So what
was sent is recorded in a plain object, with no Streamlit call between sending and recording.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from backend.runs.lifecycle import RunHandle

REPEAT_SECONDS = 0.5


@dataclass
class Sent:
    message: object
    run: RunHandle[Any]
    at: float = field(default_factory=time.monotonic)
    is_drawn: bool = False


@dataclass
class Outbox:
    last: Sent | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def send(self, message: object, start: Callable[[], RunHandle[Any]]) -> RunHandle[Any]:
        """Starts a run, or returns the last one if `message` repeats it. `start` must not call Streamlit."""
        with self.lock:
            last = self.last
            is_recent = last and (not last.is_drawn or time.monotonic() - last.at < REPEAT_SECONDS)
            if not (last and is_recent and last.message == message):
                self.last = last = Sent(message, start())
            return last.run


def outbox() -> Outbox:
    box: Outbox = st.session_state.setdefault("outbox", Outbox())
    return box
