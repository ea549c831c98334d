"""Picks as a careful buyer would make them, from a sentence to the answer."""

import pytest

from tests.support.replies import completion, fare, flights, hop, hotel, row, shopping
from tests.support.world import insight, total

ROME = "Oslo to Rome on 11 June"
PORTO = "hotel in Porto 11 to 14 June for two"


@pytest.fixture
def search(world):
    async def searched(query, platform, reply, **options):
        world.variables["VOUCH_PLATFORMS"] = platform
        searched.server = world.service("serpapi", lambda call: reply)
        return await world.search(query, **options)

    return searched


def via(price, number, wait_hours):
    onward = f"2027-06-{11 + (11 + wait_hours) // 24} {(11 + wait_hours) % 24:02}:00"
    return fare(price, hop(f"{number}1", "OSL-HEL", minutes=120), hop(f"{number}2", "HEL-FCO", onward))


def roles(result):
    totals = {offer.id: offer.total.amount for offer in result.offers}
    return {choice.role: (totals[choice.offer], choice.fact) for choice in result.choices}


async def test_a_day_in_an_airport_loses_unless_cheapest_was_asked(search):
    reply = flights(via(120, "F1 1", 19), fare(210, hop("F1 30")))

    assert total(await search(ROME, "google_flights", reply)) == "210.00 USD"
    assert total(await search(f"cheapest {ROME}", "google_flights", reply)) == "120.00 USD"


async def test_three_choices_each_say_what_sets_them_apart(search):
    slower, fair = hop("F1 10", minutes=400), hop("F1 20", minutes=300)
    reply = flights(fare(195, slower), fare(200, fair), fare(300, hop("F1 30")), via(150, "F1 4", 19))

    result = await search(ROME, "google_flights", reply)

    assert roles(result) == {
        "pick": (200, "takes 5 h"),
        "cheapest": (195, "$5 less, but it takes 1 h 40 min longer"),
        "step_up": (300, "$100 more saves 2 h"),
    }
    assert "it has a catch: a wait of 19 h in HEL" in result.summary


@pytest.mark.parametrize(("bare", "picked"), [(320, "400.00 USD"), (200, "200.00 USD")])
async def test_a_fare_without_the_bags_must_win_by_more_than_bags_cost(search, bare, picked):
    with_bags = fare(400, hop("F1 10"), extensions=["1 free checked bag"])
    without = fare(bare, hop("F1 20"), extensions=["Checked baggage for a fee"])

    result = await search(
        f"cheapest {ROME} for 3 with a checked bag each", "google_flights", flights(with_bags, without)
    )

    assert total(result) == picked
    lacking = next(offer for offer in result.offers if offer.total.amount == bare)
    assert "cheapest" not in roles(result)
    assert lacking.estimated_fees.amount == 135
    assert lacking.receipt.steps[-1].endswith(f"{bare}.00 USD")
    assert result.summary.count("bags are not included") == 1


@pytest.mark.parametrize(
    ("wish", "cheap"),
    [
        ("no basic economy", fare(100, hop("F1 10", cabin="Basic Economy"))),
        ("layovers of at least 2 hours", via(100, "F1 1", 1)),
        ("not easyJet", fare(100, hop("EC 10", airline="easyJet Europe"))),
        ("red-eye", fare(100, hop("F1 10", leaves="2027-06-11 00:15"))),
    ],
)
async def test_a_wish_is_met_in_its_plain_sense(search, wish, cheap):
    reply = flights(cheap, fare(250, hop("F1 30", leaves="2027-06-11 22:40")))

    result = await search(f"cheapest {ROME}, {wish}", "google_flights", reply)

    assert [offer.total.amount for offer in result.offers] == [250]


async def test_an_airlines_sister_is_that_airline(search):
    reply = flights(fare(100, hop("F1 10")), fare(150, hop("W4 20", airline="Wizz Air Malta")))

    assert total(await search(f"{ROME} on Wizz Air", "google_flights", reply)) == "150.00 USD"


async def test_a_better_cabin_answers_a_search_for_economy(search):
    reply = flights(via(300, "F1 1", 19), fare(350, hop("F1 30", cabin="Premium Economy")))

    assert total(await search(ROME, "google_flights", reply)) == "350.00 USD"


async def test_a_dirty_far_stay_loses_to_a_good_central_one(search):
    dirty = [{"name": "Cleanliness", "positive": 5, "negative": 14}]
    poor = hotel(
        "Ring Road Inn", 150, overall_rating=3.9, reviews=90, reviews_breakdown=dirty, location_rating=2.7
    )
    good = hotel("Casa Azul", 300, overall_rating=4.6, reviews=700, location_rating=4.7)

    result = await search(f"{PORTO}, central", "google_hotels", {"properties": [poor, good]})

    assert result.pick.title == "Casa Azul"
    assert (result.request.area, result.pick.catches) == ("city centre", ())
    assert insight(result, "covers") == "The total is for 2 adults, 3 nights: about $100 a night."
    assert "Ring Road Inn (Google Hotels), $150 less, but it has a catch: more of its" in result.summary


KETTLES = shopping(
    row("Brewell Swift Kettle", "$9.00", "Stall"),
    row("Zappo Kettle", "$15.00", "Bazaar", rating=5.0, reviews=2),
    row("Hobhouse Kettle", "$22.00", "Bargains", rating=3.3, reviews=900),
    row("Brewell Classic Kettle", "$60.00", "Maple Store", rating=4.7, reviews=4000),
)


async def test_a_kind_of_thing_is_the_best_that_fits(search):
    result = await search("a kettle under $80", "google_shopping", KETTLES)

    assert result.pick.seller == "Maple Store"
    assert "rests on price and buyers' ratings" in result.summary
    doubted = [offer.seller for offer in result.offers if offer.has_caveat("low_price")]
    assert doubted == ["Stall"]


async def test_a_named_product_is_the_lowest_total(search):
    dear = row("Canon EOS R50", "$690.00", "Birch", rating=4.9, reviews=3000)

    result = await search("Canon EOS R50", "google_shopping", shopping(dear, row("Canon EOS R50", "$640.00")))

    assert total(result) == "640.00 USD"


async def test_a_use_is_searched_for_and_preferred_but_never_required(search):
    alike = {"rating": 4.5, "reviews": 500}
    reply = shopping(row("Aria Earbuds", "$40.00", **alike), row("Pace Sport Earbuds", "$44.00", **alike))

    result = await search("earbuds for running", "google_shopping", reply)

    assert [offer.title for offer in result.offers] == ["Pace Sport Earbuds", "Aria Earbuds"]
    assert "running" in search.server.calls[0].params["q"]


async def test_a_models_specs_are_shown_checked_and_removable(world, search):
    def model(call):
        is_asked_for_specs = '"specs"' in str(call.body).replace("'", '"') and "student" in str(call.body)
        return completion({"specs": ["at least 16 GB RAM", "a lovely screen"]} if is_asked_for_specs else {})

    world.service("groq", model)
    alike = {"rating": 4.4, "reviews": 500}
    small, large = (
        row("Acer Aspire Laptop 8GB RAM", "$500.00", **alike),
        row("Acer Swift Laptop 16GB RAM", "$560.00", **alike),
    )

    result = await search("laptop for a student", "google_shopping", shopping(small, large))

    assert len(result.request.preferred) == 1
    assert total(result) == "560.00 USD"
    assert "16" in insight(result, "basis")
    after = await world.search("drop your suggestions", session_id=result.session_id)
    assert (after.request.preferred, total(after)) == ((), "500.00 USD")


async def test_follow_ups_add_a_use_and_refuse_a_maker_that_has_a_shop(world, search):
    alike = {"rating": 4.5, "reviews": 500}
    reply = shopping(
        row("Aria Wireless Earbuds", "$40.00", "Aria", **alike),
        row("Aria Lite Wireless Earbuds", "$41.00", **alike),
        row("Pace Wireless Earbuds", "$44.00", **alike),
    )
    first = await search("earbuds", "google_shopping", reply)

    for said in ("for running", "wireless", "not Aria"):
        result = await world.search(said, session_id=first.session_id)

    assert result.request.product == "earbuds wireless for running"
    assert [offer.title for offer in result.offers] == ["Pace Wireless Earbuds"]


async def test_a_thing_for_my_phone_is_a_product(search):
    result = await search(
        "case for my iPhone 15", "google_shopping", shopping(row("Case for iPhone 15", "$9.00"))
    )

    assert total(result) == "9.00 USD"


async def test_bags_that_would_break_the_budget_are_said_to(search):
    result = await search(
        f"{ROME} under $200 with a checked bag", "google_flights", flights(fare(174, hop("F1 1")))
    )

    assert "Not confirmed: that it stays within your budget" in result.summary


async def test_a_stay_by_the_landmark_is_preferred_and_no_distance_is_made_up(search):
    alike = {"overall_rating": 4.4, "reviews": 900}
    walk = [{"name": "Saint Peter's Market", "transportations": [{"type": "Walking", "duration": "3 min"}]}]
    reply = {
        "properties": [hotel("Plain Inn", 280, **alike), hotel("Casa Azul", 320, nearby_places=walk, **alike)]
    }

    result = await search(f"{PORTO} near Saint Peters Market", "google_hotels", reply)

    assert (result.pick.title, result.pick.catches) == ("Casa Azul", ())
    assert not any("Market" in part.detail for offer in result.offers for part in offer.score)


async def test_the_fastest_pick_names_a_better_value(search):
    reply = flights(
        fare(900, hop("F1 1")), fare(300, hop("F1 2", minutes=190)), fare(295, hop("F1 3", minutes=290))
    )

    result = await search(f"fastest {ROME}", "google_flights", reply)

    assert (
        "Better value is Fjord Air F1 2 (Google Flights), $600 less, but it takes 10 min longer."
        in result.summary
    )
