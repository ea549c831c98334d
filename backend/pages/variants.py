"""Which of a product's sizes or colours a link names."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from backend.pages.values import PageOffer
from backend.pages.words import words_of

# Parameters that say who is asking, and not what for.
INCIDENTAL = re.compile(
    r"utm_.*|_.*|.*(clid|session.*|sessid)|sid|srsltid|ref_?|referrer|source|tag|aff.*"
    r"|currency|country|lang|language|locale"
)
NAMES_AN_OPTION = re.compile(r"variant|variation|sku|size|colou?r|option|attribute")


def linked_variants(variants: Sequence[PageOffer], link: str | None) -> list[PageOffer] | None:
    """Those that the link names. None if it names none in particular, and empty if the one it names is not there."""
    if not link or not variants:
        return None
    asked, named = _parameters(link), list(variants)
    for part in ("path", "fragment"):
        named = [each for each in named if _part(each.url, part) == _part(link, part)] or named
    for name, value in asked.items():
        stated = [_parameters(each.url).get(name) for each in named]
        if any(stated):
            named = [each for each, theirs in zip(named, stated, strict=True) if theirs == value]
        if NAMES_AN_OPTION.search(name):
            named = [each for each in named if _is_called(each, value)] or named
    return named if len(named) < len(variants) else None


def _is_called(variant: PageOffer, value: str) -> bool:
    return value == (variant.sku or "").casefold() or set(words_of(value)) <= set(words_of(variant.title))


def _part(url: str | None, name: str) -> str:
    return unquote(getattr(urlsplit(url or ""), name)).strip("/")


def _parameters(url: str | None) -> dict[str, str]:
    pairs = parse_qsl(urlsplit(url or "").query.casefold())
    return {name: value for name, value in pairs if not INCIDENTAL.fullmatch(name)}
