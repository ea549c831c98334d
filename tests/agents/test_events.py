import pytest

from tests.support.loopback import Reply
from tests.support.reference import recorded
from tests.support.world import KEY, outcomes, reasons


def event(
    name, day="2027-06-12", status="onsale", start=None, venue="Moss Hall", at=(30.27, -97.74), kind="Music"
):
    place = {"name": venue, "location": {"latitude": str(at[0]), "longitude": str(at[1])}}
    return {
        "name": name,
        "url": "https://tickets.example/e",
        "dates": {"start": {"localDate": day, "localTime": "20:00:00"}, "status": {"code": status}},
        "classifications": [{"segment": {"name": kind}}],
        "priceRanges": [{"min": start, "currency": "USD"}] if start else [],
        "_embedded": {"venues": [place]},
    }


@pytest.fixture
def listed(world):
    world.variables["TICKETMASTER_API_KEY"] = KEY
    return lambda *events: world.service("ticketmaster", {"_embedded": {"events": events}})


async def test_only_the_act_itself_on_those_days_in_that_town_is_ranked(world, listed):
    server = listed(
        event("Parking: Velvet Orchard"),
        event("Echoes, a Tribute to Velvet Orchard"),
        event("Velvet Hammer"),
        event("Velvet Orchard: Early", day="2027-06-10"),
        event("Velvet Orchard: Away", at=(32.78, -96.8)),
        event("Velvet Orchard: Off", status="canceled"),
        event("Velvet Orchard: Undated", day=None),
        event("Another Night With Velvet Orchard", day="2027-06-13"),
        event("Velvet Orchard"),
    )

    result = await world.search("Velvet Orchard concert in Austin 11-13 June")

    assert [offer.title for offer in result.offers] == ["Velvet Orchard", "Another Night With Velvet Orchard"]
    assert reasons(result, "title") == {
        "Parking: Velvet Orchard": "accessory",
        "Echoes, a Tribute to Velvet Orchard": "wrong_item",
        "Velvet Hammer": "wrong_item",
        "Velvet Orchard: Early": "wrong_date",
        "Velvet Orchard: Away": "wrong_place",
        "Velvet Orchard: Off": "cancelled",
        "Velvet Orchard: Undated": "lead",
    }
    assert result.headline.startswith("First by date")
    days = {"startDateTime": "2027-06-11T05:00:00Z", "endDateTime": "2027-06-14T05:00:00Z"}
    assert server.calls[0].params.items() >= (days | {"apikey": KEY, "keyword": "Velvet Orchard"}).items()


async def test_a_starting_price_is_a_floor_and_never_a_total(world, listed):
    listed(event("A", start=60), event("B", start=45), event("C", start=20, day="2027-06-20"), event("D"))

    result = await world.search("cheapest concerts in Austin for 2 under $100")

    assert [(offer.title, offer.total) for offer in result.offers] == [("C", None), ("B", None), ("D", None)]
    assert reasons(result, "title") == {"A": "over_budget"}
    assert "the cheapest is not known" in result.summary
    assert "Not confirmed: that it is within your budget" in result.summary


async def test_the_venue_and_the_kind_are_held_to(world, listed):
    listed(event("A", venue="Fern Arena"), event("B", kind="Sports"), event("C"))

    result = await world.search("concerts at Moss Hall in Austin")

    assert (result.pick.title, reasons(result, "title")) == ("C", {"A": "wrong_place", "B": "wrong_item"})


async def test_a_refused_key_is_a_failure_that_does_not_show_the_key(world, listed):
    server = listed()
    server.answer = Reply({"fault": {"faultstring": f"Invalid ApiKey {KEY}"}}, 401)

    result = await world.search("concerts in Austin")

    assert outcomes(result) == {"ticketmaster": "error"}
    assert KEY not in result.model_dump_json()

    server.answer = {"page": {"totalElements": 0}}
    assert (await world.search("concerts in Austin")).status == "empty"


@pytest.mark.parametrize(
    ("when", "first", "last"),
    [
        ("Sat, Jun 12, 8 PM", "2027-06-12", None),
        ("Sat 12 Jun, 20:00 – Sun 13 Jun, 01:00", "2027-06-12", None),
        ("Fri, May 28 – Sun, Jun 6", "2027-05-28", "2027-06-06"),
        ("Jan 15", "2028-01-15", None),
        ("Jun 11 – 13", "2027-06-11", "2027-06-13"),
    ],
)
async def test_googles_dates_get_their_year(world, when, first, last):
    row = {"title": "Kite Fair", "date": {"when": when}, "address": ["Zilker Park, 1 Road", "Austin, TX"]}
    google = world.service("serpapi", {"events_results": [row]})

    show = (await world.search("events in Austin")).pick.details

    assert (str(show.starts.date()), show.last_day and str(show.last_day)) == (first, last)
    assert google.calls[0].params["engine"] == "google"


async def test_a_long_season_does_not_come_before_tonights_show(world):
    dates = {"Season": "Sat, May 1 – Tue, Aug 31", "Tonight": "Tue, Jun 1"}
    rows = [
        {"title": name, "date": when, "address": ["Moss Hall", "Austin, TX"]} for name, when in dates.items()
    ]
    world.service("serpapi", {"events_results": rows})

    assert [offer.title for offer in (await world.search("events in Austin")).offers] == ["Tonight", "Season"]


async def test_a_recorded_events_box_is_read(world):
    world.variables["VOUCH_NOW"] = "2024-01-06T17:00:00Z"
    world.service("serpapi", recorded("serpapi/google_search_events_austin.json"))

    result = await world.search("events in Austin in January")

    assert [str(offer.details.starts.date()) for offer in result.offers] == ["2024-01-05", "2024-01-28"]
    assert [offer.reason for offer in result.excluded] == ["wrong_date"]
