import pytest

from backend.runs.commands import Refused, Revision
from tests.support.replies import NOTHING, row, shopping
from tests.support.world import PHONE, reasons, total

pytestmark = pytest.mark.usefixtures("one_shop")

FREE = {"delivery": "Free delivery"}


async def test_each_trap_is_left_out_for_its_own_reason(world):
    world.service(
        "serpapi",
        shopping(
            row(f"Rugged Case for {PHONE}", "$15.00", "cases"),
            row("Google Pixel 8 Pro 128GB", "$480.00", "pro"),
            row(PHONE, "$19.99/mo", "monthly"),
            row(PHONE, "$21.00", "contract"),
            row(PHONE, "$300.00", "used", second_hand_condition="pre-owned"),
            row(PHONE, "", "silent"),
            row(PHONE, "$490.00", "fee", delivery="$12.50 delivery"),
            row(PHONE, "$499.00", "honest", **FREE),
            row(PHONE, "$650.00", "dear", **FREE),
        ),
    )

    result = await world.search(f"{PHONE} under $600")

    assert [(offer.seller, str(offer.total.amount)) for offer in result.offers] == [
        ("honest", "499.00"),
        ("fee", "502.50"),
    ]
    assert reasons(result) == {
        "cases": "accessory",
        "pro": "wrong_variant",
        "monthly": "instalment",
        "contract": "implausible",
        "used": "condition",
        "silent": "no_price",
        "dear": "over_budget",
    }


async def test_unknown_delivery_is_named_with_its_break_even(world):
    world.service("serpapi", shopping(row(PHONE, "$493.00", "Birch"), row(PHONE, "$499.00", "Cedar", **FREE)))

    result = await world.search(PHONE)

    assert result.pick.unknown == ("shipping", "tax")
    assert "It beats Cedar unless its delivery costs over $6." in result.summary


async def test_the_price_text_is_read_as_the_buyers_country_writes_it(world):
    google = world.service("serpapi", shopping(row(PHONE, "1.049,00 €", extracted_price=1.049)))

    result = await world.search(PHONE, country="de")

    assert (total(result), result.pick.unknown, google.calls[0].params["gl"]) == (
        "1049.00 EUR",
        ("shipping",),
        "de",
    )


async def test_nothing_within_budget_names_the_nearest(world):
    world.service("serpapi", shopping(row(PHONE, "$499.00", "Birch"), row(PHONE, "$20.00", "Carrier")))

    result = await world.search(f"{PHONE} under $300")

    assert (result.status, result.best) == ("empty", None)
    assert f"The nearest is {PHONE}, $499 from Birch." in result.summary


async def test_a_wide_spread_is_no_fault_where_no_model_was_named(world):
    world.service(
        "serpapi",
        shopping(*(row("Wireless Earbuds", f"${price}", f"s{price}") for price in (6, 90, 140, 250))),
    )

    result = await world.search("wireless earbuds")

    assert (total(result), result.pick.catches) == ("6.00 USD", ())


async def test_a_product_named_without_a_model_number_has_a_believable_price_too(world):
    world.service(
        "serpapi",
        shopping(*(row("Dyson Supersonic Hair Dryer", f"${price}", f"s{price}") for price in (25, 399, 429))),
    )

    assert reasons(await world.search("Dyson Supersonic")) == {"s25": "implausible"}


@pytest.mark.parametrize(
    "doubtful", ["Google Pixel 8", "Google Pixel 8 128GB 256GB", "Google Pixel 8 256GB Verizon"]
)
async def test_an_offer_known_to_be_the_thing_beats_a_cheaper_one_that_may_not_be(world, doubtful):
    world.service(
        "serpapi", shopping(row(doubtful, "$450", "Birch"), row("Google Pixel 8 256GB", "$550", "Cedar"))
    )

    result = await world.search("Google Pixel 8 256GB")

    assert [offer.seller for offer in result.offers] == ["Cedar", "Birch"]
    assert f"$100 less, but it has a catch: {result.offers[1].catches[0].text.lower()}" in result.summary


async def test_a_price_with_strings_attached_is_not_the_price(world):
    rows = row(f"{PHONE} with trade-in", "$299", "trade"), row(f"{PHONE}, new line required", "$249", "line")
    world.service("serpapi", shopping(*rows, row(f"{PHONE}, no contract", "$499")))

    assert reasons(await world.search(PHONE)) == {"trade": "constraint", "line": "constraint"}


async def test_an_adapter_works_one_way_in_the_ranking_and_in_the_cache(world):
    world.service("serpapi", shopping(row("DVI to HDMI Adapter", "$7"), row("HDMI to DVI Adapter", "$9")))

    first, second = await world.search("DVI to HDMI adapter"), await world.search("HDMI to DVI adapter")

    assert (total(first), total(second), second.pick.cached) == ("7.00 USD", "9.00 USD", False)


async def test_a_freak_row_costs_only_itself(world):
    freaks = row(f"{PHONE} \ud83d", "$510", "emoji"), row(PHONE, "", "huge", extracted_price=1e40)
    world.service("serpapi", shopping(*freaks, row(f"{PHONE} 😀 \\ud83d", "$499", rating=4.5, reviews=-20)))

    result = await world.search(PHONE)

    assert [offer.title for offer in result.offers] == [f"{PHONE} 😀 \\ud83d", f"{PHONE} ?"]
    assert reasons(result) == {"huge": "no_price"}


async def test_used_does_not_mean_broken(world):
    used = {"second_hand_condition": "used"}
    world.service(
        "serpapi", shopping(row(f"{PHONE} for parts", "$150", "broken", **used), row(PHONE, "$250", **used))
    )

    assert reasons(await world.search(f"used {PHONE}")) == {"broken": "condition"}


async def test_a_condition_is_sent_and_enforced(world):
    google = world.service(
        "serpapi", shopping(row(PHONE, "$310.00", "new"), row(f"{PHONE} (Renewed)", "$320.00", "renewed"))
    )

    result = await world.search(f"refurbished {PHONE}")

    assert (result.pick.seller, google.calls[0].params["q"]) == ("renewed", f"{PHONE} refurbished")


async def test_opening_the_pick_brings_the_shops_own_link_and_delivery(world):
    def answer(call):
        if call.params["engine"] == "google_shopping":
            return shopping(row(PHONE, "$490.00", "Birch", immersive_product_page_token="t"))
        stores = [
            {"name": "Birch", "link": "https://birch.example/p", "price": "$490.00", "shipping": "+ $15.00"},
            {"name": "Cedar", "link": "https://cedar.example/p", "price": "$499.00", "shipping": "Free"},
            {"name": "Carrier", "price": "$20.00", "monthly_payment_duration": 24},
        ]
        return {"product_results": {"stores": stores}}

    world.service("serpapi", answer)

    result = await world.search(PHONE)

    assert (total(result), result.pick.url) == ("499.00 USD", "https://cedar.example/p")
    assert reasons(result) == {"Carrier": "instalment"}


async def test_a_link_is_a_web_address_or_the_platforms_own(world):
    spaced = row(PHONE, "$490.00", "Birch", product_link="https://shop.example/s?q=Pixel 8")
    world.service(
        "serpapi", shopping(spaced, row(PHONE, "$499.00", "Cedar", product_link="javascript:alert(1)"))
    )

    first, second = (await world.search(PHONE)).offers

    assert first.url == "https://shop.example/s?q=Pixel%208"
    assert second.url.startswith("https://www.google.com/search?")


async def test_unit_prices_appear_where_packs_differ(world):
    world.service(
        "serpapi",
        shopping(
            row("Basmati Rice 1 kg", "$5.00", "a", **FREE), row("Basmati Rice 5 kg", "$15.00", "b", **FREE)
        ),
    )

    result = await world.search("basmati rice")

    assert [offer.unit_price.price.amount for offer in result.offers] == [5, 3]
    assert "Cheaper by the kg" in result.summary


async def test_an_exclusion_can_be_overruled_without_asking_again_but_a_missing_price_cannot(world):
    rows = (
        row(PHONE, "$499.00"),
        row("Google Pixel 8a 128GB", "$399.00", "other"),
        row(PHONE, "$20/mo", "monthly"),
    )
    google = world.service("serpapi", shopping(*rows))
    first, engine = await world.search(PHONE), await world.engine()
    left_out = {offer.seller: offer.id for offer in first.excluded}

    second = await (await engine.revise(first.run_id, Revision(overrule=left_out["other"]))).finished()

    assert (total(second), len(google.calls)) == ("399.00 USD", 1)
    assert "Ranked at your word" in second.summary
    assert total((await engine.find(first.run_id)).result) == "499.00 USD"
    with pytest.raises(Refused, match="price that can be ranked"):
        await engine.revise(first.run_id, Revision(overrule=left_out["monthly"]))


async def test_without_a_key_the_result_says_which_is_missing(world):
    result = await world.search(PHONE)

    assert result.status == "failed"
    assert next(s.detail for s in result.platforms if s.id == "google_shopping") == "Needs SERPAPI_KEY."


async def test_nothing_there_is_not_a_failure(world):
    world.service("serpapi", NOTHING)

    assert (await world.search(PHONE)).status == "empty"
