"""Sources' pictures. They are fetched through the guard and drawn again small, so the user's browser asks no other site."""

import asyncio
import io
from base64 import b64encode
from collections.abc import Iterable

from backend.core.failure import SourceFailure
from backend.core.threads import off_loop
from backend.domain.address import web_link
from backend.sources.fetcher import Fetcher

SIDE, MOST_PIXELS = 160, 16_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MOST_KEPT, AT_ONCE, FETCH_SECONDS = 1000, 6, 8


def picture_in(value: object) -> str | None:
    """The address in a reply's picture, or in the first of its pictures. One of an odd shape costs only itself."""
    value = value[0] if isinstance(value, list) and value else value
    if isinstance(value, dict):
        value = value.get("thumbnail") or value.get("url") or value.get("src")
    return web_link(value) if isinstance(value, str) else None


class Pictures:
    """Keeps the latest in memory, as `data:` addresses. One that failed is not asked for again."""

    def __init__(self) -> None:
        self._fetches: dict[str, asyncio.Task[str | None]] = {}
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def load(self, urls: Iterable[str], fetcher: Fetcher, seconds: float) -> dict[str, str]:
        """Those that are in hand within that time. The rest go on loading, for the next call."""
        wanted = {
            url: self._fetches.pop(url)
            if url in self._fetches
            else asyncio.create_task(self._fetch(url, fetcher))
            for url in dict.fromkeys(urls)
        }
        self._fetches.update(wanted)
        while len(self._fetches) > MOST_KEPT:
            self._fetches.pop(next(iter(self._fetches))).cancel()
        if wanted and seconds:
            await asyncio.wait(wanted.values(), timeout=seconds)
        done = {url: task.result() for url, task in wanted.items() if task.done() and not task.cancelled()}
        return {url: picture for url, picture in done.items() if picture}

    def close(self) -> None:
        for task in self._fetches.values():
            task.cancel()

    async def _fetch(self, url: str, fetcher: Fetcher) -> str | None:
        try:
            async with self._slots, asyncio.timeout(FETCH_SECONDS):
                fetched = await fetcher.fetch(url, is_picture=True)
        except (SourceFailure, TimeoutError):
            return None
        return await off_loop(lambda: thumbnail(fetched.body)) if fetched.status == 200 else None


def thumbnail(data: bytes) -> str | None:
    from PIL import Image  # slow to import, and only the page needs it

    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                return None
            picture.thumbnail((SIDE, SIDE))
            picture.convert("RGBA").save(small := io.BytesIO(), "WEBP")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return f"data:image/webp;base64,{b64encode(small.getvalue()).decode()}"
