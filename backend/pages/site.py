"""Where a page is from: its address, its site's name and its market."""

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urljoin, urlsplit

from babel.core import UnknownLocaleError, get_global
from babel.numbers import get_decimal_symbol

from backend.domain.address import LONGEST, is_web_address
from backend.domain.codes import country_code
from backend.pages.document import Document
from backend.pages.prices import CODES, Market
from backend.pages.words import words_of

SAVED_FROM = re.compile(r"<!--\s{0,9}(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
DECLARED_CURRENCY = re.compile(
    r"""urrency(?:_?[cC]ode)?\\?["']?\s{0,3}(?:[:=]|content=)\s{0,3}\\?["']([A-Z]{3})\b"""
)
# The links by which a page points to others of its own site.
OWN_LINKS = frozenset(("alternate", "home", "index", "next", "prev", "search"))
# A site's own host and its name, and not that of its adverts or its help desk.
MAIN_SITE = re.compile(r"(https?://(?:www\.|shop\.|store\.)?([\w-]+)(?:\.com?)?\.\w+/)")
# Country domains that are sold to everyone.
GENERIC_DOMAINS = frozenset(("ai", "cc", "co", "eu", "fm", "gg", "io", "ly", "me", "sh", "to", "tv", "ws"))
# Languages that do not point to one country.
WIDESPREAD = frozenset(("ar", "en", "es", "fr", "pt", "zh"))


@lru_cache(maxsize=64)
def absolute(link: str | None, base: str | None) -> str | None:
    if not link or len(link) > LONGEST:
        return None
    with suppress(ValueError):
        if is_web_address(address := urljoin(base or "", link.strip())):
            return address.replace(" ", "%20")
    return None


def own_address(document: Document, html: str) -> str | None:
    canonical = (it.get("href") for it in document.tagged("link") if it.get("rel").lower() == "canonical")
    saved = SAVED_FROM.search(html, 0, 4096)
    claims = (*canonical, document.meta.get("og:url"), saved[1] if saved else None)
    return next(filter(None, (absolute(claim, saved[1] if saved else None) for claim in claims)), None)


def home(document: Document, url: str | None) -> str | None:
    """The page's site: by its address, its links to itself, or the host of its links that its title names or most go to."""
    own = (link for link in document.tagged("link") if link.get("rel").lower() in OWN_LINKS)
    claims = (url, *(each.get("href") for each in (*document.tagged("base"), *own)))
    if origin := next(filter(None, map(_origin, claims)), None):
        return origin
    links = (*document.tagged("a")[:500], *document.tagged("form"))
    origins = (_origin(each.get("href") or each.get("action")) for each in links)
    sites = Counter(site.groups() for origin in origins if (site := MAIN_SITE.fullmatch(origin or "")))
    words = words_of(f"{document.title[:200]} {site_name(document) or ''}")
    names = {*words, *map("".join, pairwise(words))}
    named = [origin for (origin, name), _ in sites.most_common() if name.replace("-", "") in names]
    usual = [origin for (origin, _), count in sites.items() if count >= 3 and count * 2 > sites.total()]
    return next(iter(named or usual), None)


def _origin(link: str | None) -> str | None:
    return urljoin(address, "/") if (address := absolute(link, None)) else None


def link_base(document: Document, url: str | None) -> str | None:
    return next(filter(None, (absolute(base.get("href"), url) for base in document.tagged("base"))), url)


def site_name(document: Document) -> str | None:
    name = document.meta.get("og:site_name") or document.meta.get("application-name")
    return name[:80] if name else None


def completed(market: Market, document: Document, html: str, url: str | None) -> Market:
    declared = set() if market.currency else set(DECLARED_CURRENCY.findall(html)).intersection(CODES)
    # Several are a currency switcher's list.
    currency = declared.pop() if len(declared) == 1 else market.currency
    market = Market(country=market.country or _country(document, url), currency=currency)
    with suppress(UnknownLocaleError, ValueError):
        return market.but(decimal_mark=market.country and get_decimal_symbol(f"und_{market.country}"))
    return market


def _country(document: Document, url: str | None) -> str | None:
    host = (urlsplit(address).hostname or "") if (address := absolute(url, None)) else ""
    domain = host.rpartition(".")[2]
    lang = next((root.get("lang") for root in document.tagged("html")), "")
    language, *regions = re.split("[-_]", (lang or document.meta.get("og:locale", "")).lower())
    likely = "" if language in WIDESPREAD else get_global("likely_subtags").get(language, "")
    is_national = domain not in GENERIC_DOMAINS or host.endswith(f".com.{domain}")
    for code in (domain if is_national else "", *regions[-1:], str(likely).rpartition("_")[2]):
        if len(code) == 2:
            with suppress(ValueError):
                return country_code(code)
    return None
