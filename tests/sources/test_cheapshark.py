import pytest

from backend.domain.categories.games import closest, game_in, inspect_game
from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.world import catches, only, outcomes, reasons, total


def cheapshark(*titles, prices=("5.99", "59.99", "59.99")):
    def answer(call):
        if call.path.endswith("/stores"):
            return [
                {"storeID": str(n), "storeName": name} for n, name in enumerate(("Key Kiosk", "Steam", "GOG"))
            ]
        if "id" in call.params:
            return {
                "deals": [
                    {"storeID": str(n), "dealID": "a%2Bb%3D", "price": price}
                    for n, price in enumerate(prices)
                ]
            }
        return [
            {"gameID": title, "external": title, "cheapest": "1.99", "cheapestDealID": "x"}
            for title in titles
        ]

    return answer


@pytest.mark.parametrize(
    ("product", "game"),
    [
        ("Hades II steam key", ("Hades II", True, "steam")),
        ("Cyberpunk 2077 (PC)", ("Cyberpunk 2077", True, None)),
        ("PC game Factorio", ("Factorio", True, None)),
        ("PC Building Simulator on GOG", ("PC Building Simulator", True, "GOG")),
        ("Stardew Valley", ("Stardew Valley", False, None)),
        *(
            (other, None)
            for other in (
                "Elden Ring PS5",
                "steam iron",
                "gaming PC",
                "headset for PC",
                "Dell PC",
                "Steam Deck",
                "Catan board game",
            )
        ),
    ],
)
def test_which_words_can_name_a_pc_game(product, game):
    assert game_in(product) == game


@pytest.mark.parametrize(
    ("product", "titles", "chosen"),
    [
        ("Hades PC", ["Hades II", "Hades Original Soundtrack", "Hades"], "Hades"),
        ("Hades PC", ["Hades II", "Hades Original Soundtrack"], None),
        ("Hades 2 PC", ["Hades", "Hades II"], "Hades II"),
        (
            "Witcher 3 PC",
            ["The Witcher 3: Wild Hunt - Blood and Wine", "The Witcher® 3: Wild Hunt"],
            "The Witcher® 3: Wild Hunt",
        ),
        ("Disco Elysium", ["Disco Elysium - The Final Cut"], "Disco Elysium - The Final Cut"),
        ("Vagabond", ["Vagabond Saga"], None),
    ],
)
def test_the_game_itself_is_told_from_its_sequels_and_add_ons(product, titles, chosen):
    assert closest(game_in(product), titles) == chosen


def test_an_edition_that_was_not_asked_for_is_not_passed_off_as_the_game():
    def said(product):
        return [finding.text for finding in inspect_game(product, "Lantern Keep Deluxe Edition", "Steam")]

    assert said("Lantern Keep PC") == ["Not confirmed: that you want this edition."]
    assert said("Lantern Keep deluxe edition PC") == []


async def test_a_deep_discount_wins_and_its_link_goes_through_cheapshark(world):
    server = only(world, "cheapshark", cheapshark("Lantern Keep 2 Season Pass", "Lantern Keep 2"))

    result = await world.search("Lantern Keep 2 for PC")

    assert server.calls[0].params == {"title": "Lantern Keep 2"}
    assert (total(result), result.pick.seller, len(result.groups)) == ("5.99 USD", "Key Kiosk", 1)
    assert result.pick.url == "https://www.cheapshark.com/redirect?dealID=a%2Bb%3D"
    assert reasons(result, "title") == {"Lantern Keep 2 Season Pass": "accessory"}


async def test_a_store_that_was_named_comes_first(world):
    only(world, "cheapshark", cheapshark("Lantern Keep", prices=("18.00", "20.00", "19.00")))

    assert (await world.search("cheapest Lantern Keep on Steam")).pick.seller == "Steam"


async def test_a_download_does_not_beat_the_thing_of_the_same_name(world, one_shop):
    world.service("cheapshark", cheapshark("Wingspan", prices=("19.99",)))
    world.service("serpapi", shopping(row("Wingspan", "$29.00")))
    world.variables["VOUCH_PLATFORMS"] = "cheapshark,google_shopping"

    result = await world.search("cheapest Wingspan")

    assert (total(result), len(result.groups)) == ("29.00 USD", 2)
    assert "as a download for PC" in catches(result.offers[1])


async def test_abroad_its_us_price_is_not_taken_for_the_local_one(world):
    only(world, "cheapshark", cheapshark("Lantern Keep", prices=("20.00",)))

    result = await world.search("Lantern Keep for PC", country="DE", currency="EUR")

    assert (total(result), catches(result.pick)) == (
        "16.00 EUR",
        "Not confirmed: that this US price holds in your country.",
    )


async def test_it_is_not_asked_about_other_goods_and_a_refusal_is_a_block(world):
    server = only(world, "cheapshark", Reply({"error": "Generic User-Agent"}, 400))

    assert (outcomes(await world.search("kettle")), server.calls) == ({}, [])
    assert outcomes(await world.search("Lantern Keep for PC")) == {"cheapshark": "blocked"}
