"""A price that the reader is unsure of cannot win unchallenged, and what cannot be sent now ranks behind."""

import json

import pytest

from backend.core.handed_page import HandedPage
from backend.domain.offer import DOUBTFUL_PRICE
from tests.support.replies import completion, in_turn
from tests.support.world import PHONE, total

# The label is Swahili, which the table lacks.
EITHER = '<p>Bei ya leo <span class="price">$440.00</span></p><p class="price">$520.00</p>'


def page(body):
    return f"<div><h1>{PHONE}</h1>{body}</div>"


def listed(body):
    return f'<h1>Results</h1><li><a href="/item">{PHONE}</a>{body}</li>'


def shop_with(world, item):
    return world.shop("vague", lambda call: item if call.path == "/item" else listed(EITHER))


async def test_it_is_counted_at_the_dearer_amount_and_shows_the_other(world):
    world.shop("vague", page(EITHER))
    world.shop("plain", page('<p class="price">$499.00</p>'))

    result = await world.search(PHONE)

    doubted = result.offers[1]
    assert (total(result), doubted.total.amount, doubted.lower_total.amount) == ("499.00 USD", 520, 440)
    assert "$520.00 and $440.00" in doubted.catches[0].text
    assert "vague may be cheaper, at $440" in result.summary


async def test_one_amount_that_may_not_be_the_price_ranks_behind_a_sure_one(world):
    world.shop("vague", page('<p>Members of our circle pay just <span class="price">$440.00</span></p>'))
    world.shop("plain", page('<p class="price">$499.00</p>'))

    result = await world.search(PHONE)

    assert [(offer.total.amount, offer.has_caveat(DOUBTFUL_PRICE)) for offer in result.offers] == [
        (499, False),
        (440, True),
    ]


@pytest.mark.parametrize(
    ("item", "best", "doubts"),
    [
        (page('<p class="price">$440.00</p>'), "440.00 USD", 0),
        (page('<p class="price">$520.00</p>'), "499.00 USD", 0),
        (page('<p class="price">$440.00</p><p>Sold out</p>'), "499.00 USD", 0),
        (page('<p class="price">$12.00</p>'), "499.00 USD", 1),
        (page(EITHER), "499.00 USD", 1),
    ],
    ids=["the cheaper", "the dearer", "sold out", "neither", "as unsure"],
)
async def test_a_card_is_checked_against_its_own_page(world, item, best, doubts):
    shop_with(world, item)
    world.shop("plain", page('<p class="price">$499.00</p>'))

    result = await world.search(PHONE)

    assert (total(result), sum(offer.has_caveat(DOUBTFUL_PRICE) for offer in result.offers)) == (best, doubts)


async def test_a_doubt_that_cannot_change_the_pick_costs_no_request(world):
    vague = shop_with(world, page(EITHER))
    world.shop("plain", page('<p class="price">$430.00</p>'))

    await world.search(PHONE)

    assert "/item" not in [call.path for call in vague.calls]


@pytest.mark.parametrize(
    ("answer", "best"), [("$440.00", "440.00 USD"), ("$1.00", "520.00 USD"), (None, "520.00 USD")]
)
async def test_a_model_can_only_quote_one_of_the_amounts(world, answer, best):
    world.shop("vague", page(EITHER))
    model = world.service("groq", in_turn(completion({"price": answer}), completion({"sentences": []})))

    result = await world.search(PHONE)

    assert (total(result), result.pick.has_caveat(DOUBTFUL_PRICE)) == (best, answer != "$440.00")
    assert any("a model chose" in note for note in result.pick.notes) == (answer == "$440.00")
    assert "Bei ya leo" in json.dumps(model.calls[0].body)


@pytest.mark.parametrize(
    ("notice", "stock"),
    [("On backorder", "back_order"), ("Pre-order", "pre_order"), ("In store only", "in_store")],
)
async def test_what_cannot_be_sent_now_ranks_behind_and_is_still_named(world, notice, stock):
    world.shop("later", page(f'<p class="price">$440.00</p><p>{notice}</p>'))
    world.shop("now", page('<p class="price">$499.00</p><p>In stock</p>'))

    result = await world.search(f"cheapest {PHONE}")

    assert [(offer.seller, offer.stock) for offer in result.offers] == [("now", "in_stock"), ("later", stock)]
    assert "$59 less" in result.summary


CARD = f'<li><a href="/p/1">{PHONE}</a> $499.00</li>'
HELP = '<a href="https://cornershop.example/help">Help</a>'
SOCIAL = '<a href="https://social.example/corner">Follow us</a>'


@pytest.mark.parametrize(
    ("html", "seller", "url"),
    [
        (f'<link rel="search" href="https://www.corner.example/os.xml">{CARD}', "corner.example", "https://www.corner.example/p/1"),
        (f"<title>Corner Shop</title>{CARD}{SOCIAL}{HELP}", "cornershop.example", "https://cornershop.example/p/1"),
        (CARD + SOCIAL + '<a href="https://corner.example/a">More</a>' * 3, "corner.example", "https://corner.example/p/1"),
        (CARD.replace("/p/1", "https://corner.example/p/1"), "corner.example", "https://corner.example/p/1"),
        (CARD + SOCIAL, "An unknown shop", "file:list.html"),
    ],
    ids=["a link to itself", "its title", "most links", "the card's link", "nothing"],
)  # fmt: skip
async def test_a_saved_list_is_traced_to_its_site_or_asks_for_it(world, html, seller, url):
    pick = (await world.search(PHONE, pages=[HandedPage(html=html, name="list.html")])).pick

    assert (pick.seller, pick.url) == (seller, url)
    assert any("Which site is it from?" in note for note in pick.notes) == url.startswith("file:")
