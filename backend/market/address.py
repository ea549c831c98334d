"""The one rule for which addresses from a page, a supplier or a model may become links."""

import re
from urllib.parse import quote, urlsplit

LONGEST = 8000
UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def is_web_address(url: str) -> bool:
    """Plain http(s). What stands before an @ is a password, or another site's name as a disguise."""
    if len(url) > LONGEST or UNSEEN.search(url) or not url.lower().startswith(("http://", "https://")):
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return bool(parts.hostname) and "@" not in parts.netloc


def web_link(url: str | None) -> str | None:
    """`url` fit to show as a link, or None if it is anything but a web address."""
    url = (url or "").strip()
    return quote(url, safe="%/:?#[]@!$&'()*+,;=~") if is_web_address(url) else None
