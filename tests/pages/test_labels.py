"""The table of labels, and the same traps in each of its languages and in one that it lacks."""

from collections import defaultdict
from pathlib import Path

import pytest

from backend.domain.listing import Stock
from backend.pages.values import SURE
from backend.pages.words import data, pattern_of, phrases
from tests.pages.test_context import NAME, product, read

WORDINGS = Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines()[1:]
ROWS = {row[0]: row[1:] for row in (line.split(" | ") for line in WORDINGS)}
PRICE = '<p class="price">€80</p>'


def pages(trap):
    """The trap on either side of the price, on a product's page and on a card."""
    for body in (f"<p>{trap}</p>{PRICE}", f"{PRICE}<p>{trap}</p>"):
        yield product(body)
        yield f'<ul><li><a href="/a">{NAME}</a>{body}</li><li><a href="/b">Bulb</a>{PRICE}</li></ul>'


@pytest.mark.parametrize("language", sorted(set(data("labels")) - {"any"}))
def test_each_language_knows_the_usual_traps(language):
    *traps, sold_out = ROWS[language]
    for trap, amount in zip(traps, ("€64", "€71", "€99"), strict=True):
        for html in pages(trap.format(f'<span class="price">{amount}</span>')):
            offer = read(html, "DE").offers[0]
            assert (offer.title, offer.price, offer.rival) == (NAME, 80, None), html
    for html in pages(sold_out):
        assert read(html, "DE").offers[0].stock is Stock.SOLD_OUT, html


@pytest.mark.parametrize("label", ["Bei kwa wanachama {}", "{} fyrir félaga", "<small>Aelodau</small> {}"])
def test_a_label_that_the_table_lacks_is_no_title_and_a_reason_for_doubt(label):
    for html in pages(label.format('<span class="price">€64</span>')):
        offer = read(html, "DE").offers[0]
        assert (offer.title, offer.price, offer.rival.price) == (NAME, 80, 64), html
        assert 0.5 <= offer.confidence < SURE


@pytest.mark.parametrize("topic", ["amount", "stock"])
def test_no_phrase_means_one_thing_in_one_language_and_another_in_the_next(topic):
    meanings = defaultdict(set)
    for phrase, meaning in phrases(topic).entries:
        if words := pattern_of(phrase):
            meanings[phrase.strip()] |= {meaning, phrases(topic).exactly(words)}

    assert {phrase: found for phrase, found in meanings.items() if len(found) > 1} == {}
