"""Ways in which a wrong pick, a wrong total or an unproven claim could reach the user."""

from datetime import date, datetime, time
from decimal import Decimal

import pytest

from backend.domain.decision import decide
from backend.domain.details import Eatery, Flight, Leg, Rental, Ride, Segment, Stay, Stop
from backend.domain.exclusion import Exclusion
from backend.domain.explanation import Pointer, explanation
from backend.domain.listing import Fee, Listing
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.prose import Sentence, checked
from backend.domain.request import (
    Budget,
    CarRequest,
    FlightRequest,
    Goal,
    ProductRequest,
    RestaurantRequest,
    TrainRequest,
)
from backend.domain.result import Result
from backend.domain.revision import rechecked
from tests.domain.test_properties import NOW, report, stay

PORTO = Place(text="Porto", name="Porto", kind="city", latitude=41.15, longitude=-8.61)
CAMERA = ProductRequest(product="Canon EOS R50")
DAY = date(2027, 6, 11)


def dollars(amount):
    return Money(amount=Decimal(amount), currency="USD")


def priced(title, amount, **fields):
    return Listing(title=title, price=dollars(amount), quote=f"${amount}", **fields)


def cheapest(request, *listings, overruled=()):
    result = Result(run_id="r", request=request.but(goal=Goal.CHEAPEST))
    return decide(result, [report("Birch", listings)], NOW, overruled)


def fare(amount, unlisted_stops=0, **fields):
    times = {"departs": datetime(2027, 6, 11, 9), "arrives": datetime(2027, 6, 11, 12), "minutes": 180}
    hop = Segment(origin="OSL", destination="FCO", carrier="F1", carrier_name="Fjord", number="F1 1", **times)
    leg = Leg(segments=(hop,), minutes=180, unlisted_stops=unlisted_stops)
    return priced(f"Fjord {amount}", amount, details=Flight(outbound=leg, **fields))


@pytest.mark.parametrize(
    ("name", "other", "meant"),
    [
        ("Crowne Plaza", "Hotel Plaza", "Crowne Plaza Porto, an IHG Hotel"),
        ("Holiday Inn Express", "Holiday Inn", "Holiday Inn Express Exponor"),
        ("Marriot Porto", "Hotel Porto", "Marriott Boavista"),
    ],
)
def test_a_hotel_with_only_part_of_the_name_is_another_hotel(name, other, meant):
    result = cheapest(stay(name=name, destination=PORTO), priced(other, 200), priced(meant, 400))

    assert [offer.title for offer in result.offers] == [meant]


def test_a_chains_two_brands_in_one_building_are_two_hotels():
    here = Stay(latitude=41.15, longitude=-8.61)

    result = cheapest(
        stay(), priced("ibis budget Gaia", 200, details=here), priced("ibis Gaia", 300, details=here)
    )

    assert len(result.groups) == 2


@pytest.mark.parametrize(
    ("wanted", "listed", "said"),
    [
        ("pets", "No pets", "Not confirmed: pets."),
        ("pets", "Carpeted floors", "Not confirmed: pets."),
        ("spa", "Workspace", "Not confirmed: spa."),
        ("breakfast", "Breakfast ($)", "It charges for breakfast, which may not be in this total."),
        ("breakfast", "Free breakfast", ""),
        ("pool", "Pool table", "Not confirmed: pool."),
        ("parking", "Parking (no charge)", ""),
        ("pets", "Dogs allowed", ""),
        ("wifi", "Free Wi-Fi", ""),
        ("pets", "Pet-friendly", ""),
    ],
)
def test_an_amenity_counts_only_if_it_is_there_at_this_price(wanted, listed, said):
    result = cheapest(stay(amenities=(wanted,)), priced("Inn", 200, details=Stay(amenities=(listed,))))

    assert "".join(caveat.text for caveat in result.pick.catches) == said


def test_a_breakfast_that_costs_extra_comes_after_one_that_is_in_the_price():
    extra = priced("Inn", 280, details=Stay(amenities=("Breakfast ($)",)))
    included = priced("Lodge", 300, details=Stay(amenities=("Free breakfast",)))

    result = cheapest(stay(amenities=("breakfast",)), extra, included)

    assert [offer.title for offer in result.offers] == ["Lodge", "Inn"]


@pytest.mark.parametrize(
    ("product", "titles", "kept"),
    [
        ("Noctua NH-D15", ("Noctua NH-D15 CPU Cooler", "Noctua NH-D15 Cooler", "Noctua NH-U12S Cooler"), 2),
        ("Corsair RM850x", ("Corsair RM850x Power Supply", "RM850x ATX Power Supply", "RM850x Cable"), 2),
        ("Jura E8", ("Jura E8 Milk Cooler", "Jura E8 Cooler", "Jura E8 Coffee Machine"), 1),
        ("CalDigit TS4", ("CalDigit TS4 Thunderbolt Dock", "CalDigit TS4 Docking Station"), 2),
        ("Jura E8", ("Jura E8 Milk Cooler", "Jura E8 Filter"), 0),
        ("Sony WH-1000XM5", ("Charger for Sony WH-1000XM5", "Sony WH-1000XM5 Replacement Charger"), 0),
        ("Pixel 8", ("Pixel 8 Charger", "Google Pixel 8 Charger 30W"), 0),
    ],
)
def test_a_model_name_is_an_accessorys_own_only_if_its_listings_agree(product, titles, kept):
    result = cheapest(ProductRequest(product=product), *(priced(title, 100) for title in titles))

    assert len(result.offers) == kept
    assert ("taken to be what you meant" in result.summary) == (kept == 2)


def test_a_hotel_does_not_pass_for_being_in_the_district_asked_for():
    far = priced("Suburb Inn", 200, details=Stay(latitude=41.25, longitude=-8.61))
    near = priced("Ribeira Inn", 300, details=Stay(latitude=41.15, longitude=-8.61))

    assert cheapest(stay(destination=PORTO, area="city centre"), far, near).pick.title == "Ribeira Inn"
    summary = cheapest(stay(destination=PORTO, area="Ribeira"), far, near).summary
    assert (
        "Its distance from Ribeira is not checked: see it on a map. The best with no such catch is Ribeira Inn"
        in summary
    )


def test_a_price_for_each_guest_is_not_taken_for_the_whole_stay():
    result = cheapest(stay(adults=2), priced("Inn", 45, per="person"), priced("Lodge", 240))

    assert (result.pick.title, result.excluded[0].reason) == ("Lodge", "lead")


@pytest.mark.parametrize("per", ["day", "night"])
def test_a_rate_for_hiring_goods_is_not_their_price(per):
    result = cheapest(CAMERA, priced("Canon EOS R50", 25, per=per))

    assert (result.pick, result.excluded[0].reason, result.excluded[0].total) == (None, "instalment", None)


@pytest.mark.parametrize(("back_at", "total"), [(10, 120), (18, 160)])
def test_a_car_that_comes_back_later_in_the_day_costs_a_day_more(back_at, total):
    end = date(2027, 6, 14)
    request = CarRequest(start_date=DAY, end_date=end, pickup_time=time(10), dropoff_time=time(back_at))
    rental = Rental(pickup_date=DAY, dropoff_date=end, pickup=Stop(name="Porto"))

    assert cheapest(request, priced("Polo", 40, per="day", details=rental)).pick.total == dollars(total)


def test_an_overruled_offer_shows_all_that_is_wrong_with_it():
    request = FlightRequest(
        start_date=DAY, max_stops=0, checked_bags=1, budget=Budget(amount=90, currency="USD")
    )
    listing = fare(100, unlisted_stops=1, self_transfer=True, checked_bags=0).but(available=False)

    result = cheapest(request, listing, overruled=[listing.key_on("Birch")])

    assert result.pick.unknown == ("bags",)
    for said in ("Self-transfer", "you asked for nonstop", "Sold out", "$10 over your $90"):
        assert said in result.summary


def test_an_airline_is_not_confirmed_for_flights_that_the_source_does_not_list():
    result = cheapest(FlightRequest(start_date=DAY, avoided_carriers=("NK",)), fare(100, 1), fare(150))

    assert result.pick.total == dollars(150)


def test_a_low_price_band_does_not_outrank_being_known_to_be_open():
    unknown = Listing(title="Tasca", details=Eatery(price_band="$"))
    known = Listing(title="Adega", details=Eatery(price_band="$$", hours="24/7"))

    assert cheapest(RestaurantRequest(at=time(20)), unknown, known).pick.title == "Adega"


def test_an_offer_with_no_rating_is_not_called_the_best_rated():
    listings = (
        Listing(title="Tasca", rating=4.8, details=Eatery()),
        Listing(title="Adega", details=Eatery(hours="24/7")),
    )
    request = RestaurantRequest(at=time(20), goal=Goal.BEST_RATED)

    result = decide(Result(run_id="r", request=request), [report("Birch", listings)], NOW)

    assert result.headline.startswith("First that is known to meet your request: Adega")
    assert result.pick.badges == ()
    assert "best rating" not in explanation(result, Pointer())


def test_a_second_look_at_a_price_does_not_bring_back_what_a_model_ruled_out():
    verdict = Exclusion(reason="accessory", detail="A strap.")
    earlier = report("Birch", [priced("Canon EOS R50 Zorblet", 400, ruled_out=verdict)])

    again = rechecked(earlier, report("Birch", [priced("Canon EOS R50 Zorblet", 390)]))

    assert cheapest(CAMERA, *again.listings).pick is None


def test_the_lowest_total_is_not_claimed_over_offers_that_have_none():
    ride = Ride(origin=Stop(name="A"), destination=Stop(name="B"), departs=datetime(2027, 6, 11, 9))
    timetable = Listing(title="Local", details=ride.but(timetable_only=True))

    result = cheapest(TrainRequest(start_date=DAY), priced("Express", 30, details=ride), timetable)

    assert "of the 2 that meet your request, though 1 of them gave no such figure" in explanation(
        result, Pointer()
    )


def test_a_model_cannot_turn_a_fact_round_or_change_what_a_figure_means():
    delivery = (Fee(label="delivery", amount=dollars(12)),)
    goods = cheapest(CAMERA, priced("Canon EOS R50", 600, fees=delivery), priced("Canon EOS R50 Body", 650))
    room = cheapest(stay(), priced("Inn", 200, details=Stay(refundable=True)), priced("Lodge", 240))
    flight = cheapest(FlightRequest(start_date=DAY), fare(100), fare(150))

    def is_kept(result, text, offer="o1"):
        return bool(checked([Sentence(offer=offer, text=text)], result))

    assert is_kept(goods, "It is the cheapest, at {total} delivered.")
    assert is_kept(room, "It has free cancellation, for {total}.")
    assert is_kept(flight, "It is non-stop, though it costs more.", "o2")
    assert not is_kept(goods, "It costs less.", "o2")
    for result, lie in [
        (goods, "It has free delivery."),
        (goods, "It saves you {total}."),
        (goods, "It is {total} less than the others."),
        (goods, "It is not the cheapest."),
        (goods, "It is the most expensive."),
        (goods, "It costs a little more."),
        (room, "It costs {total} per night."),
        (room, "It is $200 a night."),
        (room, "It doesn't have free cancellation."),
        (room, "It has free parking."),
        (flight, "It has one stop."),
        (flight, "It is {total} each."),
    ]:
        assert not is_kept(result, lie), lie


def test_a_model_may_say_what_the_facts_show_in_everyday_words_and_nothing_more():
    goods = cheapest(CAMERA, priced("Canon EOS R50", 600, unknown=("tax",)), priced("Canon EOS R50", 650))
    room = cheapest(stay(), priced("Inn", 200, details=Stay(refundable=True, stars=3)), priced("Lodge", 240))
    flight = cheapest(FlightRequest(start_date=DAY), fare(100, 1), fare(150))

    for result, offer, text, is_true in [
        (goods, "o1", "At {total} it is the lowest price, though tax is not included.", True),
        (goods, "o1", "It costs {total} before {unknown_fees}.", True),
        (goods, "o2", "If you don't mind paying more, {seller} has it for {total}.", True),
        (room, "o1", "It is refundable, in case your plans change.", True),
        (flight, "o1", "Book it for the lowest fare, but it has one stop.", True),
        (flight, "o2", "For a little extra, it avoids a layover.", True),
        (goods, "o1", "It costs {total} including tax.", False),
        (goods, "o1", "It costs {total} with {unknown_fees}.", False),
        (goods, "o2", "It costs {total} plus tax.", False),
        (goods, "o1", "It arrives tomorrow.", False),
        (goods, "o1", "It comes with a kit lens.", False),
        (room, "o1", "It has a sea view.", False),
        (room, "o1", "It has the most stars.", False),
        (room, "o2", "It is refundable.", False),
        (flight, "o1", "It has no stops.", False),
        (flight, "o1", "It is a business class seat.", False),
    ]:
        assert bool(checked([Sentence(offer=offer, text=text)], result)) == is_true, text
