"""The two places where the semantic index can live: a folder of this process's own, or a Chroma server."""

import hashlib
import logging
import shutil
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
from filelock import FileLock, Timeout

from backend.core.settings import Settings
from backend.core.threads import in_background

HEARTBEAT_SECONDS = 0.5
CALL_SECONDS = 1.5
CONNECT_SECONDS = 10
"""Generous, since a heartbeat has just been answered, and most of it is Chroma's own imports."""
NEWS_SECONDS = 7 * 86400
"""How long `doctor` keeps reporting a rebuild."""
T = TypeVar("T")
log = logging.getLogger(__name__)


class Unavailable(Exception):
    """The index cannot be used for now. The message says why, and holds no secret."""


class _Connected:
    """What both places share: a client that is made when it is first needed."""

    _client: Any = None
    _collection: Any = None

    def news(self) -> str | None:
        return None

    def close(self) -> None:
        client, self._client, self._collection = self._client, None, None
        with suppress(Exception):
            client.close()


class ChromaFolder(_Connected):
    """Chroma's native code can crash on a damaged file, so it opens only a folder unchanged since it closed.

    Closing seals the folder with a checksum. One that does not match its seal is emptied, and fills again.
    """

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "chroma"
        self._seal, self._news = data_dir / "chroma.seal", data_dir / "chroma.rebuilt"
        # Chroma gives wrong answers once a second process has written to its folder.
        self._ownership = FileLock(data_dir / "chroma.lock", thread_local=False)

    def reach(self) -> None:
        try:
            self._ownership.acquire(blocking=False)
        except Timeout:
            raise Unavailable("another Vouch process has the index") from None
        except OSError as error:
            raise Unavailable(f"the index's folder cannot be used ({error.strerror})") from None

    def use(self, work: Callable[[Any], T]) -> T:
        """`work` is given the collection."""
        _import_chromadb()
        try:
            return self._try(work)
        except Unavailable:
            self._discard("it could not be read or written")
        try:
            return self._try(work)
        except Unavailable:
            self._empty()
            raise

    def news(self) -> str | None:
        with suppress(OSError, ValueError):
            if time.time() - self._news.stat().st_mtime < NEWS_SECONDS:
                return self._news.read_text(encoding="utf-8")
        return None

    def close(self) -> None:
        if self._client is not None:
            super().close()
            with suppress(OSError):
                self._seal.write_bytes(self._checksum())
        self._ownership.release(force=True)

    def _try(self, work: Callable[[Any], T]) -> T:
        try:
            if self._client is None:
                self._connect()
            return work(self._collection)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # Chroma's errors share no base, and a panic in it is no Exception
            log.debug("Chroma failed", exc_info=True)
            raise Unavailable(f"the index cannot be written ({type(error).__name__})") from None

    def _connect(self) -> None:
        if self._folder.exists():
            if not self._seal.exists():
                self._discard("the process that had it did not close it")
            elif self._seal.read_bytes() != self._checksum():
                self._discard("its files were damaged")
        self._seal.unlink(missing_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._client = _import_chromadb().PersistentClient(self._folder, _quiet_settings())
        self._collection = _wordings(self._client)

    def _discard(self, why: str) -> None:
        log.warning("The semantic index is being rebuilt, since %s. Nothing is lost.", why)
        self._empty()
        with suppress(OSError):
            news = f"The index was rebuilt on {date.today()}, since {why}. Nothing was lost."
            self._news.write_text(news, encoding="utf-8")

    def _empty(self) -> None:
        from chromadb.api.shared_system_client import SharedSystemClient

        super().close()
        SharedSystemClient.clear_system_cache()  # it keeps even a client that failed to start
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.unlink()  # a file in the folder's place

    def _checksum(self) -> bytes:
        whole = hashlib.sha256()
        for path in sorted(filter(Path.is_file, self._folder.rglob("*"))):
            with path.open("rb") as file:
                whole.update(bytes(path.relative_to(self._folder)))
                whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest().encode()


class ChromaServer(_Connected):
    """A Chroma server. Its client has no timeout, so each call runs in another thread and is waited for."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._url, self._settings = url.removesuffix("/api/v2"), settings

    def reach(self) -> None:
        if not all(map(self._settings.may_contact, self._route())):
            raise Unavailable("VOUCH_OFFLINE forbids the server at CHROMA_URL")
        if self._client is None:
            try:
                httpx.get(f"{self._url}/api/v2/heartbeat", timeout=HEARTBEAT_SECONDS).raise_for_status()
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise self._failed(error) from None

    def use(self, work: Callable[[Any], T]) -> T:
        chromadb = _import_chromadb()
        if self._client is None:
            connect = partial(chromadb.HttpClient, self._url, settings=_quiet_settings())
            self._client = self._in_time(connect, CONNECT_SECONDS)

        def call(client: Any = self._client) -> T:
            if self._collection is not None:
                with suppress(chromadb.errors.NotFoundError):  # the server has been emptied
                    return work(self._collection)
            self._collection = _wordings(client)
            return work(self._collection)

        return self._in_time(call, CALL_SECONDS)

    def _in_time(self, call: Callable[[], T], seconds: float) -> T:
        try:
            return in_background(call).result(seconds)
        except Exception as error:  # Chroma's errors share no base
            raise self._failed(error) from None

    def _route(self) -> list[str]:
        """The server, and the proxy through which Chroma's client would reach it."""
        parts, proxies = urlsplit(self._url), urllib.request.getproxies()
        proxy = proxies.get(parts.scheme) or proxies.get("all")
        is_direct = urllib.request.proxy_bypass(parts.hostname or "")
        return [self._url] if is_direct or not proxy else [self._url, proxy]

    def _failed(self, error: Exception) -> Unavailable:
        return Unavailable(
            f"the server at CHROMA_URL does not answer as Chroma does ({type(error).__name__})"
        )


def _import_chromadb() -> Any:
    try:
        import chromadb  # slow, so only when it is needed
    except UnicodeDecodeError:
        # Importing it builds default settings from that file. Vouch's clients do not use them.
        raise Unavailable(
            "Chroma cannot be loaded until .env in the current folder is saved as UTF-8"
        ) from None
    except Exception as error:
        raise Unavailable(f"Chroma could not be loaded ({type(error).__name__})") from None
    return chromadb


def _quiet_settings() -> Any:
    return _import_chromadb().Settings(anonymized_telemetry=False, _env_file=None)


def _wordings(client: Any) -> Any:
    cosine = {"hnsw": {"space": "cosine"}}
    return client.get_or_create_collection("wordings", configuration=cosine, embedding_function=None)
