"""The builder on made-up research, and the verifier on itineraries with a flaw planted in them."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from backend.domain.details import Flight, Leg, Segment, Stay
from backend.domain.money import Money
from backend.domain.offer import Offer, Receipt
from backend.domain.request import Budget, TripRequest
from backend.places import find_place
from backend.trip.itinerary import repair, seasons
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import link, plain, text
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import arriving, in_order, plan_route
from backend.trip.itinerary.searches import label, rides_for, stay_for
from backend.trip.itinerary.travel import best_first_night
from backend.trip.itinerary.verify import find_flaws
from backend.trip.itinerary.versions import Saving
from backend.trip.itinerary.wishes import Wishes, dated
from backend.trip.messages.names import place_in

NOW = dt.datetime(2027, 6, 1, 10, tzinfo=dt.UTC)
HOURS = (
    None,
    "09:00-17:00",
    "Tu-Su 10:00-18:00",
    "We-Mo 09:00-12:30,14:00-17:00",
    "Sa,Su 11:00-16:00",
    "24/7",
)
KINDS = ("Museum", "Temple", "Trail", "Park", "Castle", "Square")
HOUR = dt.timedelta(hours=1)


def place(name):
    return find_place(name, "US")


def dollars(amount):
    return Money(amount=Decimal(amount), currency="USD")


def offer(key, amount, details):
    receipt = Receipt(tier="api", fetched_at=NOW, quote=str(amount), steps=())
    fields = {"title": key, "platform": "p", "seller": "S", "url": "https://s.example/"}
    return Offer(key=key, total=dollars(amount), receipt=receipt, details=details, **fields)


def leg(origin, destination, day, hour):
    departs = dt.datetime.combine(day, dt.time(hour))
    times = {"departs": departs, "arrives": departs + 4 * HOUR, "minutes": 180}
    return Leg(
        segments=[
            Segment(
                origin=origin, destination=destination, carrier="X1", carrier_name="X", number="1", **times
            )
        ],
        minutes=180,
    )


def sights_in(town, start, dice, count):
    def near():
        return {
            "latitude": town.latitude + dice.uniform(-0.04, 0.04),
            "longitude": town.longitude + dice.uniform(-0.04, 0.04),
        }

    def sight(name, kind, **fields):
        return Sight(
            name=f"{town.name} {name}",
            kind=kind,
            url="https://guide.example/",
            fame=dice.random(),
            **near(),
            **fields,
        )

    return (
        *(
            sight(
                f"{dice.choice(KINDS)} {n}",
                "see",
                hours=dice.choice(HOURS),
                price=dollars(dice.choice((0, 20))),
            )
            for n in range(count)
        ),
        *(
            sight(f"Diner {n}", "eat", hours=dice.choice((None, "Mo-Sa 11:00-22:00")))
            for n in range(count // 2)
        ),
        sight("Concert", "event", starts=dt.datetime.combine(start + dt.timedelta(1), dt.time(19, 30))),
    )


def researched(seed, days=6, towns=("Rome", "Florence"), count=20, **asked):
    """A route from London, with flights at any hour of the day. The dates may take in a change of the clocks."""
    dice, towns = Random(seed), [place(name) for name in towns]
    start = dt.date(2027, 10, 26) + dt.timedelta(dice.randrange(7))
    request = TripRequest(origin=place("London"), destination=towns[0], start_date=start, days=days, **asked)
    wishes = dated(Wishes(request=request), NOW.date())
    route, offers = plan_route(wishes, towns), {}
    for hop in route.hops:
        for search in (search for search in rides_for(hop, wishes) if search.category == "flight"):
            here, there = hop.origin.codes[0], hop.destination.codes[0]
            back = hop.back_on and leg(there, here, hop.back_on, dice.randrange(9, 24))
            offers[label(search)] = tuple(
                offer(
                    f"{here} {n}",
                    100 + 40 * n,
                    Flight(outbound=leg(here, there, hop.date, dice.randrange(9, 24)), inbound=back),
                )
                for n in range(2)
            )
    route = arriving(route, best_first_night(route, wishes, Findings(offers=offers)))
    for base in route.bases:
        stay = Stay(latitude=base.place.latitude, longitude=base.place.longitude)
        offers[label(stay_for(base, wishes))] = tuple(
            offer(f"{base.place.name} inn {rate}", rate * base.nights, stay) for rate in (150, 60)
        )
    sights = {town.name: sights_in(town, start, dice, count) for town in towns}
    return route, wishes, Findings(offers=offers, sights=sights)


def items_of(trip, *kinds):
    return [item for day in trip.days for item in day.items if not kinds or item.kind in kinds]


def swapped(trip, old, new):
    days = (day.but(items=tuple(new if item is old else item for item in day.items)) for day in trip.days)
    return trip.but(days=tuple(days))


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    days=st.integers(5, 10),
    towns=st.sampled_from([("Rome",), ("Rome", "Florence"), ("Rome", "Milan", "Palermo")]),
    count=st.sampled_from([0, 3, 20]),
    children=st.integers(0, 1),
)
def test_what_is_built_passes_every_check(seed, days, towns, count, children):
    route, wishes, findings = researched(seed, days, towns, count, children=children, interests=("hiking",))
    trip = assemble(route, wishes, findings, NOW)

    assert [flaw for flaw in find_flaws(trip, wishes, findings) if flaw.check != "time there"] == []
    assert all(a.end <= b.start for a, b in pairwise(items_of(trip)))
    assert len(items_of(trip, "visit")) <= count * len(towns)
    assert count < 20 or items_of(trip, "visit")


def invented(trip, findings, visit):
    return swapped(trip, visit, visit.but(title="Museum of Nothing")), findings


def repeated(trip, findings, visit):
    other = next(item for item in items_of(trip, "visit") if item is not visit)
    return swapped(trip, visit, visit.but(title=other.title)), findings


def overlapping(trip, findings, visit):
    following = items_of(trip)[items_of(trip).index(visit) + 1]
    return swapped(trip, visit, visit.but(end=following.start + HOUR / 4)), findings


def before_arrival(trip, findings, visit):
    arrives = trip.route[0].arrives
    return swapped(trip, visit, visit.but(start=arrives - 2 * HOUR, end=arrives - HOUR)), findings


def after_departure(trip, findings, visit):
    leaves = trip.route[-1].leaves
    return swapped(trip, visit, visit.but(start=leaves, end=leaves + HOUR)), findings


def out_of_reach(trip, findings, visit):
    neighbours = items_of(trip)[items_of(trip).index(visit) - 1 :][:3:2]
    assume(any(item.latitude for item in neighbours))
    return swapped(trip, visit, visit.but(latitude=visit.latitude + 9)), findings


def relisted(findings, visit, **changes):
    sights = {
        town: tuple(sight.but(**changes) if sight.name == visit.title else sight for sight in listed)
        for town, listed in findings.sights.items()
    }
    return replace(findings, sights=sights)


def closed(trip, findings, visit):
    return trip, relisted(findings, visit, hours=f"24/7; {visit.start:%a}"[:-1] + " off")


def last_years_event(trip, findings, visit):
    return trip, relisted(findings, visit, kind="event", starts=visit.start.replace(year=2026, tzinfo=None))


def a_day_missing(trip, findings, visit):
    return trip.but(days=trip.days[:-1]), findings


def wrong_total(trip, findings, visit):
    return trip.but(budget=trip.budget.but(total=trip.budget.total - Decimal("0.01"))), findings


def invented_price(trip, findings, visit):
    fare, *rest = trip.budget.lines
    costs = trip.budget.but(lines=(fare.but(amount=fare.amount - 7), *rest), total=trip.budget.total - 7)
    return trip.but(budget=costs), findings


def over_budget(trip, findings, visit):
    return trip.but(budget=trip.budget.but(limit=trip.budget.total - 1)), findings


FLAWS = {
    invented: "sources",
    repeated: "repeats",
    overlapping: "overlaps",
    before_arrival: "arrival and departure",
    after_departure: "arrival and departure",
    out_of_reach: "travel time",
    closed: "opening hours",
    last_years_event: "events",
    wrong_total: "sums",
    invented_price: "sums",
    a_day_missing: "dates",
    over_budget: "budget",
}


@pytest.mark.parametrize("plant", FLAWS)
@settings(max_examples=6)
@given(seed=st.integers(0, 10**6), which=st.integers(0, 50))
def test_a_planted_flaw_is_caught_and_where_it_can_be_struck_out(plant, seed, which):
    route, wishes, findings = researched(seed, days=4, towns=("Rome",), count=10)
    sound = assemble(route, wishes, findings, NOW)
    visits = items_of(sound, "visit")
    assert not find_flaws(sound, wishes, findings)

    trip, findings = plant(sound, findings, visits[which % len(visits)])

    assert FLAWS[plant] in {flaw.check for flaw in find_flaws(trip, wishes, findings)}
    for _ in range(3):
        trip = repair.struck_out(trip, find_flaws(trip, wishes, findings))
    assert bool(find_flaws(trip, wishes, findings)) == (plant in (a_day_missing, over_budget))


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_near_places_share_a_day(seed):
    route, wishes, findings = researched(seed, days=5, towns=("Rome",), count=12)
    rome = route.bases[0].place
    far_apart = tuple(
        sight.but(hours=None, latitude=rome.latitude + (0.07 if n % 2 else -0.07), longitude=rome.longitude)
        for n, sight in enumerate(findings.sights["Rome"][:12])
    )

    trip = assemble(route, wishes, replace(findings, sights={"Rome": far_apart}), NOW)

    sides = [{item.latitude for item in day.items if item.kind == "visit"} for day in trip.days]
    assert max(map(len, sides)) == 1


def test_an_interest_beats_fame_and_a_dislike_is_left_out():
    route, wishes, findings = researched(1, days=5, towns=("Rome",), count=40)

    def planned(wishes, kind):
        return sum(kind in item.title for item in items_of(assemble(route, wishes, findings, NOW), "visit"))

    assert planned(wishes.asking(interests=("museums",)), "Museum") > planned(wishes, "Museum")
    assert planned(wishes.asking(dislikes=("nature",)), "Park") == 0 < planned(wishes, "Park")


def test_the_least_painful_saving_that_is_enough_is_the_only_one_made():
    route, wishes, findings = researched(2)
    total = assemble(route, wishes, findings, NOW).budget.total
    wishes = wishes.asking(budget=Budget(amount=total - 100, currency="USD"))

    def build(savings):
        return assemble(route, wishes, findings, NOW, savings)

    trip, savings = repair.economised(build(()), (), build)

    assert savings == (Saving.PRIVATE_ROOMS,)
    assert trip.budget.total <= total - 100


def test_an_unknown_cost_is_named_and_a_budget_is_then_not_called_met():
    route, wishes, findings = researched(3, budget=Budget(amount=9000, currency="USD"))
    findings = replace(
        findings, offers={key: found for key, found in findings.offers.items() if "hotel" not in key}
    )

    trip = assemble(route, wishes, findings, NOW)

    assert all(line.amount > 0 and line.category != "stays" for line in trip.budget.lines)
    assert any(name.startswith("lodging in Rome") for name in trip.budget.unknown)
    assert "budget" in {flaw.check for flaw in find_flaws(trip, wishes, findings)}


def test_a_budget_is_not_called_met_while_food_has_no_price():
    route, wishes, findings = researched(
        3, towns=("Rome",), count=0, budget=Budget(amount=9000, currency="EUR"), currency="EUR"
    )
    in_euros = {
        search: tuple(offer.but(total=offer.total.but(currency="EUR")) for offer in found)
        for search, found in findings.offers.items()
    }
    findings = replace(findings, offers=in_euros)

    trip = assemble(route, wishes, findings, NOW)

    assert not trip.budget.lacks_essentials
    assert "budget" in {flaw.check for flaw in find_flaws(trip, wishes, findings)}


def test_a_limit_for_a_night_is_for_each_room():
    route, wishes, findings = researched(3, count=0, adults=4)
    wishes = wishes.but(room_limit=dollars(40))  # two rooms cost 60 a night together

    trip = assemble(route, wishes, findings, NOW)

    assert "budget" not in {flaw.check for flaw in find_flaws(trip, wishes, findings)}


def test_nothing_is_planned_for_an_hour_that_has_passed():
    route, wishes, findings = researched(4, days=4, towns=("Rome",))
    evening = dt.datetime.combine(wishes.span[0], dt.time(20), dt.UTC)

    trip = assemble(route, wishes, replace(findings, offers={}), evening)

    assert min(item.start for item in items_of(trip, "visit", "meal")) > evening


def test_stops_are_in_geographic_order():
    towns = [place(name) for name in ("Rome", "Milan", "Naples", "Florence")]

    assert [town.name for town in in_order(towns, None)] == ["Milan", "Florence", "Rome", "Naples"]


@pytest.mark.parametrize("country", ["US", "IN", "GB", "AU", "EE"])
def test_every_month_has_one_idea_at_home_and_two_in_different_parts_of_the_world(country):
    known = {idea.name: idea for idea in seasons.ideas()}
    for month in range(1, 13):
        home, *abroad = seasons.suggest(Wishes(request=TripRequest(country=country)), [month], place_in)

        assert (home.country, home.domestic) == (country, True)
        assert place_in(home.name, country)
        assert all(month in known[option.name].months and option.country != country for option in abroad)
        assert len({known[option.name].part for option in abroad}) == 2


def test_every_idea_is_a_place_that_can_be_planned():
    assert [idea.name for idea in seasons.ideas() if not place_in(idea.name, idea.country)] == []


PIECES = [
    "[x](http://a.example)",
    "![",
    "<b>",
    "**",
    "`",
    "# ",
    "- ",
    "1. ",
    "|",
    "&amp;",
    "\\",
    "\n",
    "~~",
    "_",
    "a",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_anyones_words_stay_words(words):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text(words))
    inline = [child for token in tokens for child in token.children or ()]

    assert {token.type for token in tokens + inline} <= {
        "paragraph_open",
        "inline",
        "paragraph_close",
        "text",
    }
    assert "".join(child.content for child in inline).replace("\u2060", "") == plain(words).replace(
        "\u2060", ""
    )


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "file:///a", "//a.example", "https://a.example@b.example", "http://[", None],
)
def test_only_a_web_address_is_a_link(url):
    assert link("here", url) == "here"


def test_an_address_cannot_break_out_of_its_link():
    assert link("a", "https://a.example/x) ![y](z") == "[a](https://a.example/x%29%20!%5By%5D%28z)"
