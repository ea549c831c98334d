"""What the HTTP clients of sources, models and traces share."""

import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

LONGEST_WAIT = 365 * 86400
"""Seconds. A header can hold a number too large to add to a date."""


@cache
def tls() -> ssl.SSLContext:
    """The shared TLS context, built once since reading the certificates takes 30 ms."""
    import httpx

    return httpx.create_ssl_context()


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Parses Retry-After, which is seconds or a date. A date is compared with the server's own clock."""
    after = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", after):
        return min(float(after), LONGEST_WAIT)
    with suppress(ValueError, TypeError):
        wait = parsedate_to_datetime(after) - parsedate_to_datetime(headers.get("date", ""))
        return max(wait.total_seconds(), 0)
    return None
