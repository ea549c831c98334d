"""What is and is not worth an alert, as heard at a webhook."""

import json

import pytest

from backend.core.handed_page import HandedPage
from backend.features.watches import WatchCommand
from backend.runs.commands import Refused, Revision
from tests.sources.test_named_shops import ONE_KETTLE, shop
from tests.support.loopback import Reply
from tests.support.replies import channel3, fare, flights, hop, row, shop_offer, shopping
from tests.support.shops import card
from tests.support.world import PHONE, only


async def test_one_drop_gives_one_alert_with_its_total_link_and_receipt(scene):
    await scene.add(below="450")

    assert [await scene.check(price) for price in (480, 450, 440, 440, 438)] == [[], [], ["below"], [], []]

    (text,) = scene.heard
    assert "Below $450: $440 from Maple Store." in text
    assert "https://shop.example/p" in text
    assert "read “$440.00”" in text and "= 440.00 USD" in text
    assert [alert.delivery for alert in (await scene.watch()).alerts] == ["sent"]


async def test_it_alerts_again_after_a_further_drop_or_a_rise(scene):
    await scene.add(below="450")

    assert [len(await scene.check(price)) for price in (440, 400, 445, 460, 445)] == [1, 1, 0, 0, 1]


async def test_a_new_low_is_lower_than_any_before(scene):
    await scene.add()

    assert [len(await scene.check(price)) for price in (500, 499, 520, 499, 470)] == [0, 1, 0, 0, 1]
    assert "New low, down from $499: $470" in scene.heard[1]


async def test_a_used_item_another_size_or_a_title_with_no_size_is_no_drop(scene):
    await scene.add(below="450", new_low=True)
    scene.sell(
        500,
        row(PHONE, "$300.00", "Elm", second_hand_condition="used"),
        row("Google Pixel 8 256GB", "$410.00", "Fir"),
        row("Google Pixel 8", "$420.00", "Oak"),
        row(f"Case for {PHONE}", "$9.00", "Ash"),
    )

    assert await scene.check() == []


async def test_a_drop_that_is_gone_at_the_second_look_is_not_told(scene):
    await scene.add(below="450")
    scene.shop.answer = lambda call: shopping(
        row(PHONE, "$500.00" if "no_cache" in call.params else "$400.00")
    )

    assert await scene.check() == []
    assert (await scene.watch()).lowest.amount == 500


async def test_a_drop_that_could_not_be_confirmed_is_told_once_it_can_be(scene):
    await scene.add()
    scene.shop.answer = lambda call: (
        Reply("", 503) if "no_cache" in call.params else shopping(row(PHONE, "$400.00"))
    )

    assert (await scene.check(), await scene.check(400)) == ([], ["new_low"])


async def test_a_shop_that_fails_and_returns_gives_no_second_alert(scene):
    cheap = scene.world.shop("cheap", Reply("", 500))
    scene.world.shop("dear", card("$520.00"))
    await scene.add(below="450", new_low=True, in_stock=True)

    heard = []
    for answer in (card("$480.00"), card("$440.00"), Reply("", 500), Reply("", 500), card("$440.00")):
        cheap.answer = lambda call, answer=answer: answer if call.path == "/find" else Reply("", 404)
        heard.append(await scene.check())

    assert heard == [[], ["below"], [], [], []]


async def test_one_empty_answer_is_not_taken_for_selling_out(scene):
    await scene.add(in_stock=True)

    for empty_checks, expected in ((1, []), (2, ["in_stock"])):
        scene.shop.answer = shopping()
        for _ in range(empty_checks):
            await scene.check()
        assert await scene.check(500) == expected


async def test_a_new_low_over_the_budget_is_not_told(scene):
    await scene.add(f"{PHONE} under $400")

    assert (await scene.check(450), await scene.check(400)) == ([], ["new_low"])


async def test_a_watch_that_keeps_failing_says_so_once_and_recovers(scene):
    await scene.add()
    scene.shop.answer = Reply("", 503)

    assert [await scene.check() for _ in range(4)] == [[], [], ["failing"], []]
    watch = await scene.watch()
    assert (watch.status, "HTTP 503" in watch.detail) == ("failing", True)
    assert watch.detail.endswith("So today's price is not known.")
    assert await scene.check(500) == []
    assert (await scene.watch()).status == "active"


async def test_a_flights_date_does_not_drift_and_the_watch_ends_after_it(scene):
    scene.world.variables["VOUCH_PLATFORMS"] = "google_flights"
    scene.shop.answer = flights(fare(150, hop("FJ 1", leaves="2027-06-04 09:00")))
    await scene.add("flight from OSL to FCO next Friday")

    await scene.later(days=3)
    ended = await scene.later(days=1)

    assert [call.params["outbound_date"] for call in scene.shop.calls] == ["2027-06-04"] * 2
    assert [(watch.status, watch.next_check_at) for watch in ended.watches] == [("ended", None)]
    assert (await scene.later(days=1)).watches == ()


async def test_the_demo_market_drops_sells_out_and_comes_back(scene):
    market = (await scene.world.engine()).demo
    market.move(sold_out=True)
    assert (await scene.add(demo=True)).offer is None

    market.move()
    assert await scene.check() == ["in_stock"]
    market.move(level=0.8)
    assert await scene.check() == ["new_low"]

    assert all(text.startswith("Demo market, invented prices.") for text in scene.heard)
    assert scene.hook.calls[1].body["title"].startswith("(Demo) New low")
    assert scene.shop.calls == []


async def test_a_shops_words_cannot_mention_link_or_format(scene):
    await scene.add()
    scene.shop.answer = shopping(
        row(PHONE, "$400.00", "<!channel> @everyone [win](https://trap.example) *now*\nBcc: x")
    )

    await scene.check()

    first = scene.heard[0].splitlines()[0]
    assert "channel" in first and "Bcc" in first
    assert not any(mark in first for mark in ("<", "@", "[", "*", "://"))


def product_page(price, stock="InStock", name=PHONE, condition="NewCondition"):
    offer = {
        "@type": "Offer",
        "price": price,
        "priceCurrency": "EUR",
        "availability": stock,
        "itemCondition": condition,
    }
    data = json.dumps({"@type": "Product", "name": name, "offers": offer})
    other = card("€99.00", f"{name} Obsidian", "/other")
    return f'<script type="application/ld+json">{data}</script><h1>{name}</h1><aside><h2>Also viewed</h2>{other}</aside>'


async def test_a_bare_link_is_watched_for_its_own_product_alone(scene, serve):
    page = serve(product_page(500))
    watch = await scene.add(f"{page.url}/p/1")
    assert (watch.query, watch.offer.total.amount, watch.offer.total.currency) == (PHONE, 500, "EUR")
    await scene.world.restart()

    heard = []
    for page.answer in (
        product_page(300, condition="UsedCondition"),
        product_page(300, name="Google Pixel 8 256GB"),
        product_page(300, "OutOfStock"),
        product_page(500),
        product_page(450),
    ):
        heard.append(await scene.check())

    assert heard == [[], [], [], ["in_stock"], ["new_low"]]
    assert f"{page.url}/p/1" in scene.heard[1]
    assert scene.shop.calls == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Reply("", 404), "HTTP 404"),
        ("<p>About us</p>", "No product"),
        (card("$1", "Red Mug") + card("$2", "Tea Pot", "/2"), "several"),
    ],
)
async def test_a_link_that_is_no_products_page_is_refused(scene, serve, answer, cause):
    with pytest.raises(Refused, match=cause):
        await scene.add(f"{serve(answer).url}/p/1")
    assert await (await scene.watches()).all() == []


async def test_a_shop_that_answers_again_after_weeks_is_not_back_in_stock(scene):
    stocked = scene.world.shop("stocked", card("$500.00"))
    scene.world.shop("bare", card("$480.00", more="<p>Sold out</p>"))
    await scene.add(in_stock=True)
    stocked.answer = Reply("", 404)
    await scene.later(days=8)
    stocked.answer = card("$500.00")

    assert (await scene.later(days=1)).alerts == ()
    assert (await scene.watch()).offer.total.amount == 500


async def test_a_watch_keeps_every_change_of_price_and_the_ends_of_each_level_stretch(scene):
    await scene.add()
    for price in (500, 500, 500, 510, 500):
        await scene.check(price)

    assert [point.total.amount for point in (await scene.watch()).trail] == [500, 500, 510, 500]


async def test_a_pick_that_no_check_could_find_is_refused(scene):
    scene.sell(500, row(f"{PHONE} (Renewed)", "$300.00", "Elm"))
    first, engine = await scene.world.search(PHONE), await scene.world.engine()
    overruled = await (await engine.revise(first.run_id, Revision(overrule=first.excluded[0].id))).finished()
    product = {"@type": "Product", "name": PHONE, "offers": {"price": "400.00", "priceCurrency": "USD"}}
    saved = HandedPage(html=f'<script type="application/ld+json">{json.dumps(product)}</script>')
    from_a_file = await scene.world.search(PHONE, pages=(saved,))

    for result, why in ((overruled, "not known to meet"), (from_a_file, "cannot be checked again")):
        with pytest.raises(Refused, match=why):
            await (await scene.watches()).add(WatchCommand(run_id=result.run_id, pick=True))


async def test_another_variant_selling_out_is_not_said_of_the_one_watched(scene):
    small, large = "Google Pixel 8 128GB", "Google Pixel 8 256GB"
    scene.shop.answer = shopping(row(small, "$400.00"))
    result = await scene.world.search("Google Pixel 8")
    await (await scene.watches()).add(WatchCommand(run_id=result.run_id, pick=True))

    said = []
    for title in (large, small):
        scene.shop.answer = shopping(row(title, "$400.00", delivery="Out of stock"))
        await scene.check()
        said.append((await scene.watch()).detail.startswith("Sold out"))

    assert said == [False, True]


async def test_an_alert_says_who_may_earn_from_its_link(scene):
    shops = only(scene.world, "channel3", channel3(PHONE, shop_offer("barn.example", 500)))
    await scene.add(below="450")
    shops.answer = channel3(PHONE, shop_offer("barn.example", 500), shop_offer("heap.example", 400, None))
    assert await scene.check() == []  # it may not be new
    shops.answer = channel3(PHONE, shop_offer("barn.example", 440))

    assert await scene.check() == ["below"]
    assert "https://buy.example/barn.example\nAffiliate link: Channel3 may earn" in scene.heard[0]


async def test_a_shop_named_by_its_address_can_be_watched(scene):
    only(scene.world, "storefront", shop(ONE_KETTLE))

    await scene.add("Copper Kettle at hearth.example", below="50")

    assert await scene.check() == ["below"]
