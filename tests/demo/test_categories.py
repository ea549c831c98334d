import asyncio

SEARCHES = (
    "train from Chennai to Bangalore on 11 June in 2A for 3 after 6 pm under ₹4000",
    "direct first class train from Paris to Lyon on 11 June arriving by 2 pm",
    "Amtrak train from Boston to New York on 11 June returning 13 June",
    "refundable AC sleeper bus from Pune to Goa on 11 June at night for 2 under ₹3000",
    "bus from Bodø to Tromsø on 11 June returning 12 June under €80",
    "ferry from Split to Hvar on 11 June returning 13 June for 2 under €120",
    "Velvet Orchard tickets in Leeds",
    "comedy shows in Tokyo on 11 June for 4 under $150",
    "jazz concerts at Moss Hall in Lima in July",
    "vegan restaurant in Shoreditch, London on 11 June at 9 am rated 4.5+ under £40 for 2",
    "restaurant called Blue Door in downtown Austin",
    "manual van rental in Nairobi 11-18 June for 7 people under $60 a day, free cancellation",
    "rent a luxury car at Heathrow 11-12 June, drop off in Leeds, driver aged 21",
)


async def test_the_demo_has_a_pick_and_explained_losers_in_every_category(world):
    await world.engine()

    results = await asyncio.gather(*(world.search(query, demo=True) for query in SEARCHES))

    assert {result.request.category for result in results} == {
        "train",
        "bus",
        "ferry",
        "event",
        "restaurant",
        "car",
    }
    for result in results:
        assert (result.status, bool(result.excluded)) == ("complete", True), (
            result.query,
            [s.detail for s in result.platforms],
        )
        assert ".example/" in result.pick.url
        if result.request.budget:
            assert "over_budget" in {offer.reason for offer in result.excluded}, result.query


async def test_a_bigger_car_is_one_class_above_the_pick(world):
    first = await world.search("cheapest rental car in Faro 11-14 June", demo=True)
    bigger = await world.search("something bigger", session_id=first.session_id)

    assert (first.pick.details.car_class, bigger.pick.details.car_class) == ("mini", "economy")


async def test_the_demo_has_goods_on_both_sides_of_a_bound(world):
    result = await world.search("laptop with at least 512 GB", demo=True)

    assert result.pick.title == "Laptop 1024 GB"
    assert "256 GB, and you asked for at least 512 GB." in [offer.detail for offer in result.excluded]


async def test_the_demo_has_games_and_any_shop_that_is_named(world):
    game = await world.search("Lantern Keep for PC", demo=True)
    named = await world.search("kettle at hearth.example", demo=True)

    assert {"Key Kiosk", "bigbarn.example"} <= {offer.seller for offer in game.offers}
    assert (named.pick.title, named.pick.seller) == ("Kettle - Standard", "hearth.example")
