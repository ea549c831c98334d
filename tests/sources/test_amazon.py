import pytest

from tests.support.reference import recorded
from tests.support.replies import NOTHING
from tests.support.world import PHONE, reasons, total


def amazon(*rows):
    return lambda call: {"organic_results": rows} if call.params["engine"] == "amazon" else NOTHING


@pytest.mark.parametrize(
    ("country", "domain", "price", "expected"),
    [
        ("IN", "amazon.in", "₹41,999", "41999.00 INR"),
        ("GB", "amazon.co.uk", "£399.00", "399.00 GBP"),
        ("AT", "amazon.de", "1.049,00 €", "1049.00 EUR"),
    ],
)
async def test_the_buyers_own_amazon_is_asked(world, country, domain, price, expected):
    server = world.service("serpapi", amazon({"title": PHONE, "price": price, "extracted_price": 1.049}))

    result = await world.search(PHONE, country=country)

    asked = [call.params for call in server.calls if call.params["engine"] == "amazon"]
    assert [(params["amazon_domain"], params["k"]) for params in asked] == [(domain, PHONE)]
    assert total(result) == expected


async def test_delivery_for_members_and_cashback_do_not_set_the_total(world):
    lines = ["FREE delivery for Prime members", "$6.99 delivery Fri, Jun 4"]
    row = {"title": PHONE, "price": "$400.00", "delivery": lines, "extracted_secondary_price": 5}
    world.service("serpapi", amazon(row, {"title": f"{PHONE} Obsidian"}))

    result = await world.search(PHONE)

    assert (total(result), result.pick.unknown) == ("406.99 USD", ("tax",))
    assert list(reasons(result).values()) == ["no_price"]


async def test_a_recorded_page_is_read(world):
    world.service("serpapi", amazon(*recorded("serpapi/amazon_in_5g_smartphone.json")["organic_results"]))

    result = await world.search("cheapest 5G smartphone", country="IN")

    assert (total(result), result.pick.unknown) == ("13900.00 INR", ())
