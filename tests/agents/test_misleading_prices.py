"""A figure that is not the price never wins, and a shop that could not be asked is not called empty."""

import pytest

from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.shops import SHELL, card, status
from tests.support.world import PHONE, outcomes, reasons, total

OOPS = "<h1>An error occurred</h1>"


@pytest.mark.usefixtures("one_shop")
async def test_a_shopping_row_counts_only_with_a_full_price_and_stock(world):
    rows = (
        row(PHONE, "$310.00 upfront", "deposit"),
        row(PHONE, "$320.00 with trade-in", "swap"),
        row(PHONE, "From $330", "start"),
        row(PHONE, "$340.00", "gone", delivery="Sold out"),
        row(PHONE, "$350.00 refurbished", "mended"),
        row(PHONE, "$480.00", "honest"),
    )
    world.service("serpapi", shopping(*rows))

    result = await world.search(PHONE)

    assert total(result) == "480.00 USD"
    assert reasons(result) == {
        "deposit": "lead",
        "swap": "lead",
        "start": "lead",
        "gone": "sold_out",
        "mended": "condition",
    }


async def test_a_bid_loses_and_a_price_before_tax_says_so(world):
    world.shop("hammer", card("£210.00", more="<p>3 bids</p>"), country="GB")
    world.shop("trade", card("£400.00 + VAT", more="<p>Free delivery</p>"), country="GB")

    result = await world.search(PHONE)

    assert (result.pick.platform, result.pick.unknown, reasons(result)) == (
        "trade",
        ("tax",),
        {"hammer": "lead"},
    )


async def test_each_wall_has_its_own_outcome_and_sentence(world):
    def sent_home(call):
        return "<h1>Welcome</h1>" if call.path == "/" else Reply("", 302, {"Location": "/"})

    shops = {
        "closed": ("<h1>Under maintenance</h1>", "error", "maintenance"),
        "broken": (OOPS, "error", "error page"),
        "refusing": (Reply(OOPS, 403), "blocked", "403"),
        "busy": ("<h1>You are in the queue</h1>", "blocked", "waiting room"),
        "private": ("<h1>Log in</h1><input type=password>", "blocked", "sign-in"),
        "moved": (sent_home, "error", "home page"),
        "shell": (SHELL, "empty", "No offers"),
    }
    for name, (answer, _, _) in shops.items():
        world.shop(name, answer)

    result = await world.search(PHONE)

    assert outcomes(result) == {name: outcome for name, (_, outcome, _) in shops.items()}
    for name, (_, _, words) in shops.items():
        assert words in status(result, name).detail
