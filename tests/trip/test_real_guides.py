"""Plans from guides as people write them: towns, prices, headings and the places that are no outing."""

import datetime as dt
from decimal import Decimal

import pytest

from backend.domain.money import Rate
from backend.places import find_place
from backend.trip.guides.fees import read_child_prices, read_meal_price
from backend.trip.guides.merging import merge_sights
from backend.trip.guides.text import blurb
from backend.trip.guides.towns import by_appeal, towns_listed
from backend.trip.guides.wikitext import read_guide
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.route import choose_towns, plan_route
from backend.trip.itinerary.wishes import Wishes, dated
from backend.trip.itinerary.writeup import write_plan
from tests.support.reference import reference_file
from tests.trip.test_itinerary import NOW

HARBOUR = """==Districts==
{{Regionlist|region1name=Middle|region1items=[[Kobe/Old_Port|The port]], [[Kobe/Old Port]]}}
==Get around==
Streets run downhill.
===By public transport===
[[File:Tram.jpg|thumb]]
The '''loop bus''' stops at St. Anne's and every sight. Pay as you leave.
==See==
* {{see|name=Five Ways|lat=34.69|long=135.19|content=A huge intersection below the flyover.}}
* {{see|name=Lamp Street|lat=34.691|long=135.19|content=The red-light district, bright all night.}}
* {{see|name=Temple Row|lat=34.692|long=135.19|content=Several halls stand here, among them:}}
** {{see|name=Bell Hall|lat=34.692|long=135.191|address=3-1 Kita|directions=exit 4|url=https://bell.example/
|hours=09:00-17:00 daily|price=¥1000, children (6-15) ¥400, under 6s free|content=A hall with a bell. Book ahead in spring.}}
* {{see|name=Ridge Trail|lat=34.694|long=135.19|price=Free|content=A gentle hike.}}
===Itineraries===
* [[Sake_Walk|The sake walk]] — past nine breweries
==Eat==
For a picnic, try a supermarket:
* {{eat|name=Corner Mart|lat=34.69|long=135.19|content=Open late.}}
===Budget===
* {{eat|name=Noodle Cart|lat=34.69|long=135.191|price=¥700-900}}
===Mid-range===
====By the water====
* {{eat|name=Quay Grill|lat=34.69|long=135.192|price=¥2000}}
===Splurge===
* {{eat|name=Eight Seats|lat=34.69|long=135.19|wikidata=Q5|price=From ¥31,000 per person}}
* {{eat|name=Top Floor|lat=34.69|long=135.19|wikidata=Q6}}
==Go next==
* Take the [[Hanshin line]] to '''[[Himeji_(city)|Himeji]]''' for its castle.
"""


def planned(wikitext, town, **asked):
    town = find_place(town, "US")
    sights = merge_sights(town, [(read_guide(town.name, wikitext, "JP"), "https://guide.example/")], ())
    findings = Findings(
        sights={town.name: tuple(sights)}, rates=(Rate(base="USD", quote="JPY", rate=150, date=NOW.date()),)
    )
    request = {"destination": town, "start_date": dt.date(2027, 7, 7), "days": 3, "currency": "JPY"}
    wishes = dated(Wishes().asking(**request, **asked), NOW.date())
    return assemble(plan_route(wishes, [town]), wishes, findings, NOW), wishes, findings


def named(trip):
    return {item.title: item for item in trip.items if item.url}


def test_a_family_gets_outings_and_meals_that_its_budget_pays_for():
    trip, _, _ = planned(HARBOUR, "Kobe", adults=2, children=2, child_ages=(4, 9))

    lines = {line.label: line.amount for line in trip.budget.lines}
    assert set(named(trip)) == {"Bell Hall", "Ridge Trail", "Noodle Cart", "Quay Grill"}
    assert lines["Entry fees"] == 2 * 1000 + 400
    assert lines["Meals at the places named"] == (800 + 2000) * Decimal("3.2")
    assert lines["Other food"] < 5400 * Decimal("3.2") * 3


DINERS = """==See==
* {{see|name=Bell Hall|lat=34.69|long=135.19}}
* {{see|name=Drum Hall|lat=34.69|long=135.191}}
==Eat==
* {{eat|name=Prime Cut|lat=34.69|long=135.19|wikidata=Q1|content=A steakhouse.}}
* {{eat|name=Corner Table|lat=34.69|long=135.19|wikidata=Q2|content=Home cooking.}}
* {{eat|name=Ember Grill|lat=34.69|long=135.2|content=Charcoal cooking, with a vegetarian menu.}}
"""


def test_a_diet_gets_places_that_confirm_it_first_then_others_with_a_note_and_none_against_it():
    meals = [
        item
        for item in planned(DINERS, "Kobe", diet=("vegetarian",))[0].items
        if item.kind == "meal" and item.url
    ]

    assert [(meal.title, "does not confirm vegetarian" in meal.note) for meal in meals] == [
        ("Ember Grill", False),
        ("Corner Table", True),
    ]


@pytest.mark.parametrize(
    ("asked", "is_planned"),
    [
        ({}, True),
        ({"pace": "slow"}, False),
        ({"children": 1, "child_ages": (4,)}, False),
        ({"children": 1, "child_ages": (15,)}, True),
        ({"pace": "slow", "interests": ("hiking",)}, True),
    ],
)
def test_those_who_need_ease_get_no_long_hike_unasked(asked, is_planned):
    guide = "==Do==\n* {{do|name=Ridge Trail|lat=34.69|long=135.19|content=A hike of about three hours.}}"
    assert ("Ridge Trail" in named(planned(guide, "Kobe", **asked)[0])) == is_planned


def test_a_day_has_one_bar_and_in_the_evening_though_it_is_called_a_cafe():
    bars = (f"* {{{{drink|name=Sports Cafe {n}|lat=34.69|long=135.19|content=A bar.}}}}" for n in range(6))

    visits = named(planned("\n".join(("==Drink==", *bars)), "Kobe", interests=("nightlife",))[0]).values()

    assert len({item.start.date() for item in visits}) == len(visits) > 0
    assert all(item.start.hour >= 19 for item in visits)


def test_sights_on_one_ticket_share_a_day():
    halls = (f"* {{{{see|name=Hall {n}|lat=34.69|long=135.19|image=a.jpg}}}}" for n in range(6))
    guide = """==See==
* {{see|name=Print Room|lat=34.69|long=135.19|wikidata=Q1|content=The ticket includes Sky Deck.}}
* {{see|name=Sky Deck|lat=34.69|long=135.19}}
"""
    visits = named(planned(guide + "\n".join(halls), "Kobe")[0])

    assert visits["Print Room"].start.date() == visits["Sky Deck"].start.date()


def test_an_item_carries_what_its_listing_gives():
    hall = named(planned(HARBOUR, "Kobe")[0])["Bell Hall"]

    assert (hall.address, hall.directions, hall.site) == ("3-1 Kita", "exit 4", "https://bell.example/")
    assert (hall.price[:5], hall.booking) == ("¥1000", "Book ahead in spring.")
    assert "mlat=34.69200&mlon=135.19100" in hall.map_url


def test_a_guides_advice_and_districts_are_read():
    guide = read_guide("Kobe", HARBOUR, "JP")

    assert guide.districts == ("Kobe/Old Port",)
    assert guide.getting_around == "The loop bus stops at St. Anne's and every sight. Pay as you leave."
    assert [link.title for link in (*guide.itineraries, *guide.go_next)] == ["Sake Walk", "Himeji (city)"]


def test_the_overview_names_a_hike_once_though_two_towns_have_it():
    trip, wishes, findings = planned(HARBOUR, "Kobe", interests=("hiking",))
    twice = findings + Findings(sights={"Osaka": findings.sights["Kobe"]})

    said = write_plan(Plan(run_id="r", session_id="s", trip=trip), wishes, twice)

    assert "For hiking: Ridge Trail." in said


@pytest.mark.parametrize(
    ("listed", "prices"),
    [
        ("Adults €12, under 18s free", [(17, 0)]),
        ("£20 adults, children (5-15) £8, under 5s free", [(15, 8), (4, 0)]),
        ("$25; kids 3-11 $15; family $70", [(11, 15)]),
        ("€10/€5", []),
    ],
)
def test_childrens_prices(listed, prices):
    assert [(each.up_to_age, each.price.amount) for each in read_child_prices(listed, "IT")] == prices


@pytest.mark.parametrize(
    ("listed", "meal"),
    [
        ("€10-20", 15),
        ("Mains $12–$30", 21),
        ("₹800 for two", 400),
        ("lunch ¥1400; dinner from ¥8000", 8000),
        ("€€", None),
    ],
)
def test_what_a_meal_costs(listed, meal):
    price = read_meal_price(listed, "US")
    assert (price and price.amount) == meal


def test_a_blurb_ends_at_a_sentence():
    first = "Built for Dr. J. Moss on Mt. Ida, " + "with many rooms and " * 9 + "a tower."
    assert blurb(f"{first} It is shut in winter.", 100) == first
    assert blurb("Cheap noodles") == "Cheap noodles."


def test_towns_go_by_what_is_said_of_them_and_how_many_read_of_them():
    text = """==Cities==
* [[Brussels]] — the capital
* [[Antwerp]] — a big port and centre of trade
* [[Bruges]] — a beautiful medieval town of canals
* [[Charleroi]] — an industrial city
* [[Ghent]] — a student city"""
    guide = read_guide("Belgium", text, "BE")
    towns = towns_listed(guide, find_place("Belgium", "US"))
    views = {"Brussels": 9000, "Antwerp": 2000, "Bruges": 3000, "Charleroi": 300, "Ghent": 2500}

    assert [town.text for town in by_appeal(towns, guide, {})][:2] == ["Bruges", "Brussels"]
    assert [town.text for town in by_appeal(towns, guide, views)][:2] == ["Brussels", "Bruges"]


def test_two_weeks_in_italy_from_its_real_guide():
    guide = read_guide(
        "Italy", reference_file("recorded/wikivoyage/italy_cities.wikitext").read_text("utf-8"), "IT"
    )
    towns = by_appeal(towns_listed(guide, find_place("Italy", "US")), guide, {})

    assert {town.name for town in choose_towns(towns, 4, 13)} == {"Rome", "Florence", "Venice", "Naples"}
