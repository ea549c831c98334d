"""Garbled inputs for the parsers, and what must hold of any reading. scripts/fuzz.py runs these for longer."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from backend.domain.categories import RULES
from backend.domain.codes import currency_of
from backend.domain.grounding import is_grounded
from backend.domain.request import Buyer
from backend.language.claims import Situation
from backend.language.dates.phrases import read_dates
from backend.language.phrasing import sentence_for
from backend.language.reader import read, read_request
from backend.pages.decoding import NotAPage, decode_page
from backend.pages.prices import SIGNS, Market, find_prices, read_delivery, read_price
from backend.pages.reader import read_page

TESTS = Path(__file__).parents[1]
COUNTRIES = st.sampled_from(["US", "IN", "GB", "DE", "SE", "KW", "JP"])
MOMENTS = st.sampled_from(
    [
        datetime(*day, 23, 30, tzinfo=UTC)
        for day in [(2027, 6, 9), (2028, 2, 29), (2027, 12, 31), (2027, 1, 30)]
    ]
)
NUMBERS = f"0 00 -1 1 2 12 13 24 29 30 31 32 60 99 366 0000 2020 9999 99999 1e9 0.0 1.5 0.001 0k {'9' * 30}"
TIMES = "24:00 0:60 31/2 0/0 9999-12-31 0001-01-01"
MARKS = "² ½ ① ٣ ३ ５ İ ß ﬁ 😀 \0 \u202e \u0301 ± +/- - – / . , ( ) \" ' % & $"
VALUES = 'null [] {} [[]] true 1e999 NaN "" "²" "NaN" "http://[" &#0; &#xd800; \\ud800 <!-- <table>'
ODD_WORDS = f"{NUMBERS} {TIMES} {MARKS}".split()
ODD_MARKUP = [*VALUES.split(), ' href="http://["', " hidden", " itemscope", '<base href="//[">', "9" * 5000]
WORD = re.compile(r"\s*(?:\d+|[^\W\d]+|\S)")
MARKUP = re.compile(r'</?\w+>?|"[^"<>]*"|\d+|[^<>"\d]+|.', re.DOTALL)
SEARCHES = [
    "flight from London to Paris 11-14 July for 2 adults and 1 child, after 6pm, under $900",
    "flight from BLR to DEL on 11 July give or take 2 days",
    "hotel in Porto 11-14 July for 2 under $150 a night with pool",
    "iPhone 15 128GB under $800",
    "train Delhi to Agra on 11 July",
    "bus from Berlin to Prague tomorrow",
    "rental car in Faro 2-9 July",
    "jazz in Amsterdam next weekend",
    "Thai restaurant in Austin tomorrow at 8pm",
]


@cache
def texts_in(pattern: str) -> list[str]:
    """The strings in those test files: real inputs, which garble into better ones than noise does."""
    trees = [ast.parse(file.read_text(encoding="utf-8")) for file in sorted(TESTS.glob(pattern))]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return sorted({text for text in constants if isinstance(text, str) and " " in text.strip()})


@cache
def pages() -> list[str]:
    shapes = (TESTS / "pages/shapes.txt").read_text(encoding="utf-8").splitlines()
    return [text for text in (*shapes, *texts_in("pages/test_*.py")) if "<" in text]


@st.composite
def garbled(draw, seeds, piece, oddities):
    """A seed with some pieces dropped, repeated, made odd, or taken from another."""
    random = draw(st.randoms(use_true_random=True))
    pieces = piece.findall(random.choice(seeds()))
    for _ in range(random.randint(1, 5)):
        other = piece.findall(random.choice(seeds()))
        at, start = random.randint(0, len(pieces)), random.randrange(len(other))
        numbers = [place for place, each in enumerate(pieces) if each.strip().isdigit()]
        odd = random.choice(["", " ", " "]) + random.choice(oddities)
        match random.randrange(7):
            case 0:
                del pieces[at : at + random.randint(1, 3)]
            case 1:
                pieces[at:at] = pieces[at : at + 3] * random.choice([1, 1, 2, 30])
            case 2:
                pieces[at : at + random.randint(0, 1)] = [odd]
            case 3 if numbers:
                pieces[random.choice(numbers)] = odd
            case 4:
                pieces += [" ", *other]
            case _:
                pieces[at:at] = [" ", *other[start : start + random.randint(1, 6)]]
    return "".join(pieces)


def sentences(pattern, oddities=ODD_WORDS):
    return garbled(lambda: texts_in(pattern), WORD, oddities).map(lambda text: text[:500])


def buyer_in(country):
    return Buyer(country=country, currency=currency_of(country))


def assert_searchable(request, now):
    today = now.astimezone(ZoneInfo(buyer_in("US").timezone)).date()
    assert type(request).model_validate_json(request.model_dump_json()) == request
    assert request.adults >= 1
    assert request.budget is None or request.budget.amount > 0
    assert request.start_date is None or request.start_date >= today
    assert None in (request.start_date, request.end_date) or request.start_date <= request.end_date
    assert sentence_for(request, "USD")


def check_request(text, country, now):
    reading = read_request(text, buyer_in(country), now)
    if reading.question is None and reading.request.category in RULES:
        assert_searchable(reading.request, now)


@cache
def searched(query, country, now):
    return replace(
        Situation.at(buyer_in(country), now), request=read_request(query, buyer_in(country), now).request
    )


def check_follow_up(text, query, country, now):
    reading = read(text, searched(query, country, now))
    if (
        reading.act == "change"
        and not (reading.question or reading.refusal)
        and reading.request.category in RULES
    ):
        assert_searchable(reading.request, now)


def check_dates(text, country, now):
    phrases = read_dates(text, now.date(), country)
    assert all(one.end <= following.start for one, following in pairwise(phrases))


def check_money(text, country):
    market, reached = Market(country=country), 0
    for money, start, end in find_prices(text, market):
        assert reached <= start < end <= len(text)
        assert money.amount >= 0
        assert is_grounded(money.amount, text[start:end])
        reached = end
    if price := read_price(text, market):
        fee = read_delivery(text, price, market)
        assert fee is None or fee.currency == price.currency


def check_page(html, encoding, country):
    with suppress(NotAPage):
        saved = decode_page(html.encode(encoding, errors="replace"))
        page = read_page(saved.html, "https://shop.example/search", Market(country=country))
        assert page.model_dump_json()
        for offer in page.offers:
            assert offer.title
            assert offer.url is None or offer.url.lower().startswith(("http://", "https://"))
            # Only a word that may be a currency that we do not know leaves a price with none.
            has_a_unit = not offer.quote.rstrip(" *.,;:/-–—")[-1:].isdigit()
            assert offer.price is None or (offer.price > 0 and (offer.currency or has_a_unit))
            assert offer.price is None or is_grounded(offer.price, offer.quote)


class Target(NamedTuple):
    check: Callable[..., None]
    inputs: st.SearchStrategy


TARGETS = {
    "requests": Target(check_request, st.tuples(sentences("language/test_*.py"), COUNTRIES, MOMENTS)),
    "follow-ups": Target(
        check_follow_up,
        st.tuples(sentences("language/test_follow*.py"), st.sampled_from(SEARCHES), COUNTRIES, MOMENTS),
    ),
    "dates": Target(check_dates, st.tuples(sentences("language/test_date*.py"), COUNTRIES, MOMENTS)),
    "money": Target(
        check_money, st.tuples(sentences("pages/test_prices.py", [*ODD_WORDS, *SIGNS]), COUNTRIES)
    ),
    "pages": Target(
        check_page,
        st.tuples(
            garbled(pages, MARKUP, ODD_WORDS + ODD_MARKUP),
            st.sampled_from(["utf-8", "utf-8", "utf-16", "cp1252"]),
            COUNTRIES,
        ),
    ),
}
