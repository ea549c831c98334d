"""Calls SerpApi through its own client, google-search-results, which blocks."""

import logging
import os
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

import httpx
import requests
from requests.adapters import HTTPAdapter
from serpapi import SerpApiClient

from backend.core.failure import network_failures
from backend.core.http import CONNECT_SECONDS, USER_AGENT, Reply, check_size, no_cookies
from backend.core.settings import is_loopback
from backend.core.threads import off_loop
from backend.sources.source import ServiceClient

KEPT_CONNECTIONS = 50

# urllib3 logs URLs, even in warnings, and SerpApi's hold the key.
logging.getLogger("urllib3").setLevel(logging.CRITICAL)


async def search(client: ServiceClient, params: Mapping[str, Any]) -> Reply:
    """Each call has a thread of its own. An executor's threads would keep a command from ending."""
    client.check_address()
    with network_failures(client.url):
        query = dict(httpx.QueryParams(params))  # writes True as "true"
        call = _Search(client.url, query | {"api_key": client.key}, client.settings.search_timeout_seconds)
        try:
            reply = await off_loop(call.reply)
        finally:
            call.is_over.set()
    client.web.record("GET", client.url, {"params": query}, reply)
    return client.redacted(reply)


class _Search(SerpApiClient):  # type: ignore[misc]
    def __init__(self, url: str, params: Mapping[str, object], seconds: float) -> None:
        super().__init__(params, timeout=(CONNECT_SECONDS, seconds))
        self.BACKEND = url
        self.is_over = threading.Event()

    def get_response(self, path: str = "") -> requests.Response:
        """Overrides the client's, which reads a reply of any size, follows redirects, and reconnects for each call."""
        url, params = self.construct_url(path)
        session = _session(is_loopback(httpx.URL(url).host))
        return session.get(url, params=params, timeout=self.timeout, stream=True, allow_redirects=False)

    def reply(self) -> Reply:
        """Raises httpx's errors, with no text, in place of those of requests, whose text holds the key."""
        body = bytearray()
        try:
            with self.get_response() as response:
                for chunk in response.iter_content(65_536):
                    body += chunk
                    check_size(body)
                    if self.is_over.is_set():
                        break
        except requests.Timeout:
            raise httpx.TimeoutException("") from None
        except requests.ConnectionError:
            raise httpx.ConnectError("") from None
        except (OSError, ValueError):
            raise httpx.ReadError("") from None
        return Reply.of(response.status_code, response.headers, body)


@cache
def _session(is_local: bool) -> requests.Session:
    """With the proxy, cookie and certificate rules of `Web`."""
    session = requests.Session()
    session.trust_env = not is_local
    session.verify = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR") or True
    session.cookies = no_cookies()
    session.headers["User-Agent"] = USER_AGENT
    session.mount("https://", HTTPAdapter(pool_maxsize=KEPT_CONNECTIONS))
    return session
