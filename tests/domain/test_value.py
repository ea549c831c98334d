"""What must hold of the best-value order, whatever the offers."""

from datetime import date, datetime, timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from backend.domain.details import Flight, Leg, Segment, Stay
from backend.domain.request import Budget, FlightRequest, Goal, ProductRequest
from tests.domain.test_pick_rules import priced
from tests.domain.test_properties import decided, report, stay

budgets = st.none() | st.just(Budget(amount=Decimal(5000), currency="USD"))
ratings = st.integers(25, 50).map(lambda tenths: tenths / 10)
rated = st.fixed_dictionaries(
    {"price": st.integers(100, 400), "rating": ratings, "reviews": st.integers(1, 20_000)}
)
timed = st.fixed_dictionaries(
    {"price": st.integers(100, 400), "minutes": st.integers(90, 600), "stops": st.integers(0, 2)}
)


def room(name, price, rating, reviews):
    return priced(f"{name} house", price, rating=rating, reviews=reviews, details=Stay(stars=3))


def kettle(name, price, rating, reviews):
    return priced(f"{name} kettle", price, rating=rating, reviews=reviews)


def flight(name, price, minutes, stops):
    leaves = datetime(2027, 6, 11, 7)
    times = {"departs": leaves, "arrives": leaves + timedelta(minutes=minutes), "minutes": minutes}
    hop = Segment(origin="OSL", destination="FCO", carrier="F1", carrier_name=name, number=name, **times)
    leg = Leg(segments=(hop,), minutes=minutes, unlisted_stops=stops)
    return priced(f"{name} flight", price, details=Flight(outbound=leg))


@st.composite
def markets(draw):
    """A request, the function that makes its listings, and each listing's facts."""
    request, make, facts = draw(
        st.sampled_from(
            [
                (stay(), room, rated),
                (ProductRequest(product="kettle"), kettle, rated),
                (FlightRequest(start_date=date(2027, 6, 11)), flight, timed),
            ]
        )
    )
    request = request.but(goal=Goal.BEST_VALUE, budget=draw(budgets))
    names = ("Alder", "Birch", "Cedar", "Damson", "Elm")
    return request, make, dict(zip(names, draw(st.lists(facts, min_size=2, max_size=5)), strict=False))


def ranked(request, make, facts):
    result = decided(request, [report("a", [make(name, **each) for name, each in facts.items()])])
    assert len(result.offers) == len(facts)
    return [offer.title.split()[0] for offer in result.offers]


@given(markets(), st.data())
def test_a_worse_or_dearer_copy_never_outranks_its_original(market, data):
    request, make, facts = market
    steps = {"price": 7, "rating": -0.2, "minutes": 20, "stops": 1}
    worse = data.draw(st.sampled_from([name for name in steps if name in facts["Alder"]]))
    copy = facts["Alder"] | {worse: facts["Alder"][worse] + steps[worse] * data.draw(st.integers(1, 5))}

    order = ranked(request, make, facts | {"Acacia": copy})

    assert order.index("Alder") < order.index("Acacia")


@given(markets(), st.integers(400, 1000))
def test_a_hopeless_offer_changes_no_ones_place(market, price):
    request, make, facts = market
    dreadful = {"minutes": 900, "stops": 3} if make is flight else {"rating": 1.0, "reviews": 30_000}

    order = ranked(request, make, facts | {"Acacia": dreadful | {"price": price}})

    assert order == [*ranked(request, make, facts), "Acacia"]


@given(markets())
def test_choices_are_different_offers_on_the_right_side_of_the_pick(market):
    request, make, facts = market

    result = decided(request, [report("a", [make(name, **each) for name, each in facts.items()])])

    totals = {offer.id: offer.total.amount for offer in result.offers}
    by_role = {choice.role: totals[choice.offer] for choice in result.choices}
    assert by_role.get("cheapest", 0) < result.pick.total.amount < by_role.get("step_up", 10_000)
    assert all(choice.fact for choice in result.choices)
