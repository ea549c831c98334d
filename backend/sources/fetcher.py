"""Fetches web pages from untrusted addresses, checking every redirect and the size of the reply."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial

import httpcore
import httpx

from backend.core.failure import SourceFailure, network_failures
from backend.core.guard import PORTS, Guard
from backend.core.http import CONNECT_SECONDS, USER_AGENT, no_cookies
from backend.core.network import tls
from backend.core.threads import off_loop_if
from backend.domain.listing import Outcome
from backend.pages.decoding import MAX_BYTES, NotAPage, SavedPage, decode_page
from backend.sources.robots import Robots

MOST_REDIRECTS = 8
QUICK_TO_DECODE = 20_000
# A body gets a few seconds' grace, and must then keep up with a poor mobile connection.
GRACE_SECONDS = 3
SLOWEST_BYTES_A_SECOND = 20_000
NOT_PAGES = {"application/pdf": "a PDF", "image/": "an image", "video/": "a video", "audio/": "a sound file"}
HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml",
    "Accept-Encoding": "gzip",  # the page's decoder inflates it, and stops at the size limit
    "Accept-Language": "en",
}
PICTURE_HEADERS = {"Accept": "image/webp,image/png,image/jpeg", "Accept-Encoding": "identity"}


@dataclass(frozen=True)
class Fetched:
    url: str
    """After any redirects."""
    status: int
    headers: Mapping[str, str]
    body: bytes

    async def page(self) -> SavedPage:
        decode = partial(decode_page, self.body, self.headers.get("content-type", ""))
        try:
            return await off_loop_if(len(self.body) > QUICK_TO_DECODE, decode)
        except NotAPage as error:
            raise SourceFailure(Outcome.ERROR, str(error)) from None


class Fetcher:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._clients: dict[Guard, httpx.AsyncClient] = {}
        self.robots = Robots(self._status_and_body)

    def allowing(self, urls: Iterable[str]) -> "Fetcher":
        """A fetcher for one run, which may also reach these hosts. It is closed with this one."""
        wider = copy(self)
        wider.guard = self.guard.allowing(urls)
        wider.robots = self.robots.through(wider._status_and_body)
        return wider

    def _client_for(self, url: httpx.URL) -> httpx.AsyncClient:
        """An allowed host has a client of its own, so that no other run finds a connection to it left open."""
        end = url.raw_host.decode(), url.port or PORTS.get(url.scheme, 0)
        guard = Guard(self.guard.offline, self.guard.allowed & {end})
        if guard not in self._clients:
            self._clients[guard] = httpx.AsyncClient(
                transport=_GuardedTransport(guard),
                headers=HEADERS,
                cookies=no_cookies(),
                timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
                trust_env=False,  # behind a proxy, the address that is connected to could not be checked
            )
        return self._clients[guard]

    async def fetch(self, url: str, *, obey_robots: bool = False, is_picture: bool = False) -> Fetched:
        """Fetches a page. With `obey_robots`, each hop must be allowed by its site's robots.txt."""
        cookies = httpx.Cookies()  # some shops set one and redirect; it lasts for this fetch alone
        with network_failures(url):
            request = self._client_for(httpx.URL(url)).build_request(
                "GET", url, headers=PICTURE_HEADERS if is_picture else None
            )
        for _ in range(MOST_REDIRECTS + 1):
            if obey_robots:
                await self.robots.wait_turn(str(request.url))
            with network_failures(str(request.url)):
                cookies.set_cookie_header(request)
                response = await self._client_for(request.url).send(request, stream=True)
                try:
                    if response.next_request is None:
                        return Fetched(
                            str(request.url),
                            response.status_code,
                            response.headers,
                            await _body(response, is_picture),
                        )
                finally:
                    await response.aclose()
            cookies.extract_cookies(response)
            request = response.next_request
        raise SourceFailure(Outcome.ERROR, f"It redirects in a loop, or over {MOST_REDIRECTS} times.")

    async def _status_and_body(self, url: str) -> tuple[int, bytes]:
        fetched = await self.fetch(url)
        return fetched.status, fetched.body

    async def aclose(self) -> None:
        for client in list(self._clients.values()):
            await client.aclose()


async def _body(response: httpx.Response, is_picture: bool) -> bytes:
    kind = response.headers.get("content-type", "").lower()
    what = next((what for prefix, what in NOT_PAGES.items() if kind.startswith(prefix)), None)
    if what and not (is_picture and kind.startswith("image/")):
        raise SourceFailure(Outcome.ERROR, f"It is {what}, not a web page.")
    body, started = bytearray(), asyncio.get_running_loop().time()
    try:
        async with asyncio.timeout(GRACE_SECONDS) as patience:
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise SourceFailure(Outcome.ERROR, "The page is over 10 MB, or has no end.")
                now = asyncio.get_running_loop().time()
                patience.reschedule(min(started + len(body) / SLOWEST_BYTES_A_SECOND, now) + GRACE_SECONDS)
    except TimeoutError:
        raise SourceFailure(Outcome.TIMEOUT, "The page trickles in too slowly to wait for.") from None
    return bytes(body)


class _GuardedTransport(httpx.AsyncHTTPTransport):
    def __init__(self, guard: Guard) -> None:
        # httpx has no option for the network backend, so the pool that it would build is built here.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=tls(),
            max_connections=None,
            max_keepalive_connections=20,
            keepalive_expiry=30,
            network_backend=_GuardedNetwork(guard),
        )


class _GuardedNetwork(httpcore.AsyncNetworkBackend):
    def __init__(self, guard: Guard) -> None:
        self._guard, self._network = guard, httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        *first, last = await self._guard.resolve(host, port)
        for address in first:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, timeout)
        return await self._network.connect_tcp(last, port, timeout)
