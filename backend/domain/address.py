"""Decides which addresses from a page, a supplier or a model may become links."""

import re
from urllib.parse import quote, urlsplit

LONGEST = 8000
UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f\ud800-\udfff]")
_HOST = (
    r"(?:(?:[^\W_][\w-]{0,62}\.){1,9}[a-z]{2,24}|(?P<local>localhost|\d{1,3}(?:\.\d{1,3}){3}))(?::\d{1,5})?"
)
_LINK_ALONE = re.compile(rf"{_HOST}[/?]\S*|www\.\S+|[\w.-]+\.(com|shop|store)", re.IGNORECASE)
_LINK_AMONG_WORDS = re.compile(rf"{_HOST}/[a-z\d]\S*")
# A bare address among words. Its ending is one that no sentence with a missing space would have: "at 5.pm".
SHOP_HOST = (
    r"(?:[a-z0-9][a-z0-9-]{0,62}\.){0,4} (?=[0-9-]{0,62}[a-z]) [a-z0-9][a-z0-9-]{1,62} \."
    r"(?: com|net|org|biz|info|shop|store|online|boutique|coffee|eco|example | (?!am|pm|to|on|or)[a-z]{2} )"
    r"(?! [\w@-] | [./]\w )"
)


def is_shop_host(text: str) -> bool:
    return re.fullmatch(SHOP_HOST, text, re.VERBOSE | re.IGNORECASE | re.ASCII) is not None


def is_on_site(host: str, site: str) -> bool:
    """Whether `host` is that site or a part of it, and no look-alike."""
    site = site.removeprefix("www.")
    return bool(site) and (host == site or host.endswith(f".{site}"))


def with_schemes(text: str) -> str:
    """`text` with a scheme before each link that was typed without one, as a browser would add it."""
    link = _LINK_ALONE if len(text.split()) == 1 else _LINK_AMONG_WORDS

    def completed(word: re.Match[str]) -> str:
        found = link.fullmatch(word[0])
        return f"{'http' if found['local'] else 'https'}://{word[0]}" if found else word[0]

    return re.sub(r"\S+", completed, text)


def is_web_address(url: str) -> bool:
    """Whether it is plain http(s). Text before an @ is refused: it is a password, or another site's name as a disguise."""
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
