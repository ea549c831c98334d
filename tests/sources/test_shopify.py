import pytest

from backend.runs.commands import Revision
from tests.support.reference import recorded
from tests.support.replies import mcp_server, row, shopping, tool_arguments
from tests.support.world import PHONE, outcomes, reasons, total


def variant(amount, currency="USD", **more):
    return {
        "price": {"amount": amount, "currency": currency},
        "url": "https://quillshop.example/p",
        "seller": {"name": "Quillshop"},
        **more,
    }


def catalog(title, *variants):
    return mcp_server({"products": [{"title": title, "variants": variants}]})


async def test_each_variant_is_priced_from_minor_units_and_judged_by_its_own_name(world):
    variants = (
        variant(29900, title="256GB"),
        variant(30000, title="128GB", condition=["secondhand"]),
        variant(31000, title="128GB", availability={"available": False}),
        variant(41999, title="128GB", condition=["new"]),
    )
    world.service("shopify", catalog("Google Pixel 8", *variants))

    result = await world.search(PHONE)

    assert (total(result), result.pick.unknown) == ("419.99 USD", ("shipping", "tax"))
    assert {offer.reason for offer in result.excluded} == {"wrong_variant", "condition", "sold_out"}


@pytest.mark.parametrize(("country", "budget", "minor"), [("US", "$40", 4000), ("JP", "¥4000", 4000)])
async def test_the_budget_and_the_profile_are_sent(world, country, budget, minor):
    world.variables["SHOPIFY_AGENT_PROFILE"] = "https://agent.example/profile.json"
    server = world.service(
        "shopify", catalog("Steel Kettle", variant(3500, "JPY" if country == "JP" else "USD"))
    )

    result = await world.search(f"kettle under {budget}", country=country)

    sent = tool_arguments(server)
    assert sent["meta"] == {"ucp-agent": {"profile": "https://agent.example/profile.json"}}
    assert sent["catalog"]["filters"]["price"] == {"max": minor}
    assert result.pick.total.amount == (3500 if country == "JP" else 35)


async def test_nothing_of_its_offers_is_cached_or_stored(world):
    server = world.service(
        "shopify", catalog(f"{PHONE} Hazel", variant(41737), variant(1937, title="Zebrawood Case"))
    )
    world.service("serpapi", shopping(row(PHONE, "$455.00")))

    run = await world.run(PHONE)
    first, second = run.result, await world.search(PHONE)
    await (await (await world.engine()).revise(run.id, Revision(retry="google_shopping"))).finished()
    await world.restart()

    assert (first.pick.seller, second.pick.seller, second.pick.cached) == ("Quillshop", "Quillshop", False)
    assert reasons(first) == {"Quillshop": "accessory"}
    assert len(server.calls) == 2
    stored = world.stored_bytes().lower()
    assert b"maple store" in stored
    traces = (b"quillshop", b"hazel", b"zebrawood", b"417.37", b"19.37", b"37.63")
    assert [trace for trace in traces if trace in stored] == []


@pytest.mark.parametrize(
    ("name", "outcome"), [("headphones", "ok"), ("empty", "empty"), ("error_bad_filter", "error")]
)
async def test_recorded_replies_are_read(world, name, outcome):
    world.service("shopify", recorded(f"shopify/search_catalog_{name}.json"))

    result = await world.search("cheapest wireless headphones")

    assert outcomes(result) == {"shopify": outcome}
    assert [str(offer.total.amount) for offer in result.offers] == (
        ["25.00", "69.99"] if outcome == "ok" else []
    )
