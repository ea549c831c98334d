from tests.support.replies import NOTHING, hotel, mcp_server, tool_arguments
from tests.support.world import HOTEL, reasons, total


def trivago(*rows):
    usual = {
        "accommodation_url": "https://trivago.example/h",
        "latitude": 41.15,
        "longitude": -8.61,
        "currency": "USD",
    }
    return mcp_server({"accommodations": [usual | row for row in rows]})


async def test_one_hotel_on_two_platforms_is_grouped_and_localised_figures_are_read(world):
    world.service("serpapi", {"properties": [hotel("Hotel Ribeira Azul", 1400), hotel("Casa Clara", 1500)]})
    listed = {"accommodation_name": "Ribeira Azul", "price_per_stay": "1.080 €", "currency": "EUR"}
    world.service(
        "trivago",
        trivago(listed | {"review_rating": "8,6", "review_count": "12.345", "advertisers": "Lodgely"}),
    )

    result = await world.search(HOTEL)

    pick = result.pick
    assert (total(result), pick.seller, pick.rating, pick.reviews) == ("1350.00 USD", "Lodgely", 4.3, 12345)
    assert result.groups[0].offers == ("o1", "o2")
    assert "unless its tax costs over $50" in result.summary


async def test_a_nightly_rate_is_brought_to_the_whole_stay(world):
    nightly = {"name": "Casa Clara", "rate_per_night": {"lowest": "$90", "extracted_lowest": 90}}
    world.service("serpapi", {"properties": [nightly, hotel("Torre Alta", 260)]})

    result = await world.search(HOTEL)

    assert [offer.total.amount for offer in result.offers] == [260, 270]
    assert "× 3 nights = 270" in result.offers[1].receipt.steps


async def test_rooms_ages_stars_and_terms_reach_the_sources(world):
    google = world.service("serpapi", {"properties": [hotel("Casa Clara", 300, extracted_hotel_class=4)]})
    other = world.service("trivago", trivago())

    result = await world.search(
        "refundable 4 star hotel in Porto 11-14 June, 2 rooms for 4 adults and a child aged 7, under $150 a night"
    )

    wanted = {
        "adults": "2",
        "children_ages": "7",
        "hotel_class": "4,5",
        "free_cancellation": "true",
        "max_price": "150",
    }
    assert google.calls[0].params.items() >= wanted.items()
    wanted = {
        "adults": 4,
        "rooms": 2,
        "children_ages": "7",
        "hotel_rating": {"4star": True, "5star": True},
        "country": "US",
    }
    assert tool_arguments(other).items() >= wanted.items()
    assert total(result) == "600.00 USD"
    assert "Not confirmed: refundable" in result.summary


async def test_losers_are_explained_and_a_dorm_is_flagged(world):
    world.service(
        "serpapi",
        {
            "properties": [
                hotel("Porto Alegre Inn", 140, gps_coordinates={"latitude": -30.03, "longitude": -51.23}),
                hotel("Tiny Studio", 150, essential_info=["Sleeps 1"]),
                {"name": "Casa Fechada"},
                hotel("Douro Hostel", 160),
                hotel("Casa Clara", 240),
            ]
        },
    )

    result = await world.search(HOTEL)

    assert reasons(result, "title") == {
        "Porto Alegre Inn": "wrong_place",
        "Tiny Studio": "constraint",
        "Casa Fechada": "no_price",
    }
    assert "shared room. The best with no such catch is Casa Clara" in result.summary


async def test_a_dorm_that_is_a_little_cheaper_is_not_the_best_value(world):
    world.service("serpapi", {"properties": [hotel("Douro Hostel", 200), hotel("Casa Clara", 240)]})

    assert (await world.search("hotel in Porto 11-14 June")).pick.title == "Casa Clara"


async def test_a_price_for_other_dates_is_left_out(world):
    stale = {
        "accommodation_name": "Casa Clara",
        "price_per_stay": "$200",
        "arrival": "2027-06-11",
        "departure": "2027-06-12",
    }
    world.service("trivago", trivago(stale))

    assert list(reasons(await world.search(HOTEL)).values()) == ["wrong_date"]


async def test_a_few_perfect_reviews_do_not_make_the_best_rated(world):
    few, many = (
        hotel("Nova", 300, overall_rating=5, reviews=3),
        hotel("Antiga", 320, overall_rating=4.8, reviews=900),
    )
    world.service("serpapi", {"properties": [few, many]})

    assert (await world.search("best rated hotel in Porto 11-14 June")).pick.title == "Antiga"


async def test_the_picks_sellers_are_fetched_and_one_priced_for_fewer_guests_does_not_win(world):
    def seller(name, price, guests):
        return {
            "source": name,
            "num_guests": guests,
            "total_rate": {"lowest": f"${price}", "extracted_lowest": price},
        }

    def answer(call):
        if call.params.get("property_token") == "clara":
            return {"prices": [seller("Solo Stays", 200, 1), seller("Lodgely", 235, 2)]}
        listed = [
            hotel("Casa Clara", 240, property_token="clara"),
            hotel("Torre Alta", 300, property_token="torre"),
        ]
        return NOTHING if "property_token" in call.params else {"properties": listed}

    google = world.service("serpapi", answer)

    result = await world.search(HOTEL)

    assert (total(result), result.pick.seller, len(google.calls)) == ("235.00 USD", "Lodgely", 2)
    assert reasons(result) == {"Solo Stays": "constraint"}


async def test_a_reply_about_one_named_hotel_is_read(world):
    world.service("serpapi", hotel("Hilton Porto Gaia", 500))

    assert total(await world.search("Hilton hotel in Porto 11-14 June")) == "500.00 USD"
