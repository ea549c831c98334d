"""The semantic index: which recorded wording means the same as a new one.

It holds only vectors of wordings that the store has, and adds any that it lacks, so it can be deleted
at any time.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from backend.core.settings import Settings
from backend.core.threads import in_background, off_loop
from backend.memory.chroma import ChromaFolder, ChromaServer, Unavailable
from backend.memory.embeddings import Embed, fetch_model, has_model, load_embedder
from backend.memory.store import digest

# Low enough for "room heater" and "space heater" (0.74). The hard fields have already matched.
SAME_MEANING = 0.7
REST_SECONDS = 30
"""How long an index that failed is left alone."""
CLOSING_SECONDS = 0.5
PATIENCE_SECONDS = 4
T = TypeVar("T")
log = logging.getLogger(__name__)


class WordingIndex:
    """The semantic index. If it is unavailable it finds nothing, and exact look-ups still work. Its sync methods block."""

    def __init__(self, settings: Settings) -> None:
        self.problem: str | None = None
        self._settings = settings
        url = settings.chroma_url
        self._chroma = ChromaServer(url, settings) if url else ChromaFolder(settings.vouch_data_dir)
        self._turn = threading.Lock()
        self._embed: Embed | None = None
        self._retry_at, self._is_closed = 0.0, False

    def fetch_model(self) -> None:
        """Downloads the model if it is missing. It is loaded by the first search that needs it."""
        if self._settings.vouch_offline:
            return
        try:
            fetch_model(self._settings, download=True)
        except Exception as error:  # the hub's errors share no base
            log.info("The embedding model could not be downloaded (%s).", type(error).__name__)

    def prepare(self, *, download: bool) -> bool:
        """Loads everything, and tries it on one wording. If it fails, `problem` says why."""
        with self._turn:
            return bool(self._attempt(lambda embed: self._alike(embed, "kettle", ["kettle"]), download))

    def obstacle(self) -> str | None:
        """Why it cannot be used. Until a search has needed it, this is told without loading anything."""
        if self._embed or self.problem:
            self.prepare(download=False)
            return self.problem
        with self._turn:
            try:
                self._chroma.reach()
            except Unavailable as error:
                return str(error)
            finally:
                self._chroma.close()
        return None if has_model(self._settings) else "the embedding model is not on this machine"

    def news(self) -> str | None:
        """A notice that the index was recently rebuilt, and why."""
        return self._chroma.news()

    async def alike_in_time(self, wording: str, candidates: Sequence[str]) -> list[str]:
        """`alike`, for a search: it does not wait long, nor load the model with nothing to compare."""
        if wording and (worded := [candidate for candidate in candidates if candidate]):
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    return await off_loop(lambda: self.alike(wording, worded))
        return []

    def alike(self, wording: str, candidates: Sequence[str]) -> list[str]:
        """The candidates that mean the same, nearest first."""
        if self.problem is None:
            with self._turn:
                if self.problem is None:  # it may have failed while this waited
                    return self._attempt(lambda embed: self._alike(embed, wording, candidates)) or []
        elif time.monotonic() >= self._retry_at:
            # Retried in the background, so that no search waits for an index that is still unavailable.
            self._retry_at = time.monotonic() + REST_SECONDS
            in_background(lambda: self.prepare(download=False))
        return []

    def close(self) -> None:
        self._is_closed = True
        if self._turn.acquire(timeout=CLOSING_SECONDS):  # otherwise whoever has the turn closes it
            try:
                self._chroma.close()
            finally:
                self._turn.release()

    def _attempt(self, work: Callable[[Embed], T], download: bool = False) -> T | None:
        if self._is_closed:
            return None
        try:
            self._chroma.reach()
            done = work(self._embedder(download))
            self.problem = None
            return done
        except Unavailable as error:
            if self._settings.chroma_url and str(error) != self.problem:
                log.warning("Only exact repeats are served from the cache for now: %s.", error)
            self.problem, self._retry_at = str(error), time.monotonic() + REST_SECONDS
            return None
        finally:
            if self.problem or self._is_closed:
                self._chroma.close()

    def _embedder(self, download: bool) -> Embed:
        try:
            self._embed = self._embed or load_embedder(self._settings, download=download)
        except Exception as error:  # no network, no torch, a damaged download: all mean no index
            raise Unavailable(f"the embedding model could not be loaded ({type(error).__name__})") from None
        return self._embed

    def _alike(self, embed: Embed, wording: str, candidates: Sequence[str]) -> list[str]:
        by_id = {digest(candidate): candidate for candidate in candidates}
        ids, asked = sorted(by_id), embed([wording])
        # A rebuild between two steps empties the index, and then they are gone through again.
        for _ in range(2):
            known = self._chroma.use(lambda wordings: wordings.get(ids=ids, include=[])["ids"])
            vectors = {key: embed([by_id[key]])[0] for key in ids if key not in known}
            found = self._chroma.use(partial(_distances, asked, ids, vectors))
            if len(found) == len(ids):
                break
        return [by_id[key] for key, distance in found if 1 - distance >= SAME_MEANING]


def _distances(
    asked: list[list[float]], ids: list[str], new: dict[str, list[float]], wordings: Any
) -> list[tuple[str, float]]:
    if new:
        # Another process may be adding them too.
        wordings.upsert(ids=list(new), embeddings=list(new.values()))
    if not (held := wordings.get(ids=ids, include=[])["ids"]):
        return []
    found = wordings.query(asked, ids=held, n_results=len(held), include=["distances"])
    return list(zip(found["ids"][0], found["distances"][0], strict=True))
