import pytest

from tests.support.reference import recorded
from tests.support.replies import channel3, mcp_server, shop_offer, tool_calls
from tests.support.world import PHONE, catches, insight, only, outcomes, reasons, total

MIXED = channel3(
    PHONE,
    shop_offer("twice.example", 330, "used"),
    shop_offer("www.backmarket.com", 350, None),
    shop_offer("heap.example", 400, None),
    shop_offer("barn.example", 450),
    shop_offer("nought.example", 0),
)


async def test_an_unstated_condition_is_not_new(world):
    only(world, "channel3", MIXED)

    result = await world.search(PHONE)

    assert [(offer.seller, catches(offer)) for offer in result.offers] == [
        ("barn.example", ""),
        ("heap.example", "Not confirmed: that it is new."),
    ]
    assert reasons(result) == {
        "twice.example": "condition",
        "backmarket.com": "condition",
        "nought.example": "no_price",
    }
    assert result.pick.unknown == ("shipping", "tax")


@pytest.mark.parametrize(
    ("wish", "sure"),
    [
        ("refurbished", ["backmarket.com"]),
        ("any condition", ["twice.example", "backmarket.com", "heap.example", "barn.example"]),
    ],
)
async def test_nor_is_it_second_hand(world, wish, sure):
    only(world, "channel3", MIXED)

    result = await world.search(f"{PHONE}, {wish}")

    assert [offer.seller for offer in result.offers if not offer.catches] == sure


async def test_a_foreign_shop_does_not_beat_a_local_one(world):
    only(
        world,
        "channel3",
        channel3(PHONE, shop_offer("far.example", 300, currency="EUR"), shop_offer("barn.example", 450)),
    )

    result = await world.search(PHONE)

    assert result.pick.seller == "barn.example"
    assert "delivers to your country" in catches(result.offers[1])


async def test_it_is_not_asked_outside_its_market(world):
    server = world.service("channel3", MIXED)

    result = await world.search(PHONE, country="IN")

    assert server.calls == [] and "channel3" not in {status.id for status in result.platforms}


async def test_its_links_are_never_served_again_and_it_is_asked_ten_times_a_minute(world):
    server = only(world, "channel3", MIXED)

    first = await world.search(PHONE)
    narrowed = await world.search("not from heap.example", session_id=first.session_id)
    results = [await world.search(PHONE) for _ in range(9)]

    assert not any(result.pick.cached for result in (narrowed, *results[:-1]))
    assert (len(tool_calls(server)), outcomes(results[-1])) == (10, {})
    assert "at most 10 searches in 60 s" in results[-1].platforms[0].detail


async def test_a_real_reply(world):
    only(world, "channel3", mcp_server(recorded("channel3/search_products_sony_ch720n.json")))

    result = await world.search("Sony WH-CH720N")

    assert (total(result), result.pick.seller) == ("79.99 USD", "newegg.com")
    assert "It beats macys.com" in insight(result, "break_even")
