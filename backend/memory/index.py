"""The semantic index: which recorded wording means the same as a new one.

It holds only vectors of wordings that the record has, and adds any that it lacks, so it can be deleted
at any time.
"""

import logging
import shutil
import threading
from collections.abc import Sequence
from typing import Any

from filelock import FileLock, Timeout

from backend.memory.embeddings import Embed, fetch_model, load_embedder
from backend.memory.store import digest
from backend.settings import Settings

# Low enough for "room heater" and "space heater" (0.74). The hard fields have already matched.
SAME_MEANING = 0.7
log = logging.getLogger(__name__)


class WordingIndex:
    """Every method blocks. Where the index cannot be had it finds nothing, and exact look-ups carry on."""

    def __init__(self, settings: Settings) -> None:
        self.problem: str | None = None
        self._settings = settings
        self._folder = settings.vouch_data_dir / "chroma"
        # Chroma gives wrong answers once a second process has written to its folder.
        self._ownership = FileLock(settings.vouch_data_dir / "chroma.lock", thread_local=False)
        self._turn = threading.Lock()
        self._opened: tuple[Embed, Any] | None = None

    def fetch_model(self) -> None:
        """Downloads the model if it is missing. It is loaded by the first search that needs it."""
        if self._settings.vouch_offline:
            return
        try:
            fetch_model(self._settings)
        except Exception as error:  # the hub's errors share no base
            log.info("The embedding model could not be downloaded (%s).", type(error).__name__)

    def prepare(self, *, download: bool) -> bool:
        with self._turn:
            return self._open(download) is not None

    def nearest(self, wording: str, candidates: Sequence[str]) -> str | None:
        return next(iter(self.alike(wording, candidates)), None)

    def alike(self, wording: str, candidates: Sequence[str]) -> list[str]:
        """The candidates that mean the same, nearest first."""
        with self._turn:
            if (opened := self._open(download=False)) is None:
                return []
            embed, collection = opened
            by_id = {digest(candidate): candidate for candidate in candidates}
            try:
                if missing := sorted(by_id.keys() - set(collection.get(ids=list(by_id), include=[])["ids"])):
                    collection.add(ids=missing, embeddings=embed([by_id[key] for key in missing]))
                found = collection.query(
                    embed([wording]), ids=list(by_id), n_results=len(by_id), include=["distances"]
                )
            except Exception as error:  # Chroma's errors share no base
                log.warning("The semantic index failed: %s", error)
                return []
            ranked = zip(found["ids"][0], found["distances"][0], strict=True)
            return [by_id[key] for key, distance in ranked if 1 - distance >= SAME_MEANING]

    def close(self) -> None:
        self._ownership.release(force=True)

    def _open(self, download: bool) -> tuple[Embed, Any] | None:
        if self._opened is None:
            try:
                self._ownership.acquire(blocking=False)
                self._opened, self.problem = (
                    (load_embedder(self._settings, download=download), self._collection()),
                    None,
                )
            except Timeout:
                self.problem = "another Vouch process has the index"
            except Exception as error:  # no network, no torch, a damaged download: all mean no index
                self.problem = (
                    f"the embedding model or its index could not be loaded ({type(error).__name__})"
                )
                self.close()
        return self._opened

    def _collection(self) -> Any:
        import chromadb
        from chromadb.api.shared_system_client import SharedSystemClient
        from chromadb.config import Settings as ChromaSettings

        def connect() -> Any:
            client = chromadb.PersistentClient(self._folder, ChromaSettings(anonymized_telemetry=False))
            return client.get_or_create_collection(
                "wordings", configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )

        try:
            return connect()
        except Exception as error:
            log.warning("The semantic index is damaged, and is being rebuilt: %s", error)
            SharedSystemClient.clear_system_cache()
            shutil.rmtree(self._folder, ignore_errors=True)
            return connect()
