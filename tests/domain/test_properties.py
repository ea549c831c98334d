"""What must hold of money and ranking, whatever the offers."""

from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.domain.decision import decide
from backend.domain.details import Stay
from backend.domain.grounding import is_grounded
from backend.domain.listing import Fee, Listing, PlatformStatus, Report
from backend.domain.money import Money, Rate
from backend.domain.plausibility import believable_from
from backend.domain.request import Budget, Goal, HotelRequest
from backend.domain.result import Result
from backend.domain.totals import aggregate

NOW = datetime(2027, 6, 1, tzinfo=UTC)
RATE = Rate(base="EUR", quote="USD", rate=Decimal("1.0873"), date=NOW.date())
amounts = st.decimals(Decimal("0.01"), Decimal(10_000_000), places=2)
prices = st.decimals(Decimal(20), Decimal(900), places=2)
currencies = st.sampled_from(["USD", "EUR", "INR", "JPY", "KWD"])


def stay(nights=3, **fields):
    return HotelRequest(start_date=date(2027, 6, 1), end_date=date(2027, 6, 1 + nights), **fields)


def report(name, listings):
    status = PlatformStatus(id=name, name=name, outcome="ok", url="https://stay.example/")
    return Report(status=status, listings=tuple(listings), rates=(RATE,))


@st.composite
def markets(draw):
    def listing(title):
        amount = draw(st.none() | prices)
        return Listing(
            title=title,
            price=amount and Money(amount=amount, currency=draw(st.sampled_from(["USD", "EUR", "CHF"]))),
            per=draw(st.sampled_from(["total", "night", "month"])),
            quote=str(amount),
            lead=draw(st.integers(0, 9)) == 0,
            rating=draw(st.none() | st.floats(1, 5)),
            details=Stay(stars=draw(st.none() | st.integers(1, 5))),
        )

    return [
        report(name, [listing(f"{name} house {n}") for n in range(draw(st.integers(0, 5)))]) for name in "abc"
    ]


requests = st.builds(
    stay,
    goal=st.sampled_from(Goal),
    min_stars=st.none() | st.integers(2, 4),
    budget=st.none() | st.builds(Budget, amount=prices, currency=st.just("USD")),
)


def decided(request, reports):
    return decide(Result(run_id="r", request=request), reports, NOW)


@given(amounts, amounts, currencies)
def test_sums_are_exact(a, b, currency):
    first, second = Money(amount=a, currency=currency), Money(amount=b, currency=currency)

    assert first + second - second == first
    assert first * 3 == first + first + first


def test_currencies_do_not_add_without_a_rate():
    with pytest.raises(ValueError, match="without a rate"):
        Money(amount=1, currency="USD") + Money(amount=1, currency="EUR")


@given(amounts, currencies, st.sampled_from(["US", "IN", "DE", "CH", "JP", "FR", "SE"]))
def test_an_amount_as_written_anywhere_still_holds_its_figure(amount, currency, country):
    money = Money(amount=amount, currency=currency).rounded()

    assert is_grounded(money.amount, money.written(country))
    assert Money.model_validate_json(money.model_dump_json()) == money


def test_json_amounts_are_plain_decimal_strings():
    assert Money(amount=Decimal("7E+4"), currency="INR").model_dump(mode="json")["amount"] == "70000"


@pytest.mark.parametrize(
    ("amount", "text"), [("64.9", "$649.00"), ("64900", "$649.00"), ("49", "$649"), ("1", "$1,299")]
)
def test_part_of_a_figure_is_not_that_figure(amount, text):
    assert not is_grounded(Decimal(amount), text)


@given(prices, prices, st.integers(1, 28), st.integers(1, 4))
def test_a_total_is_the_exact_sum_rounded_once(price, fee, nights, rooms):
    listing = Listing(
        title="Inn",
        price=Money(amount=price, currency="EUR"),
        per="room_night",
        quote=str(price),
        fees=(Fee(label="cleaning", amount=Money(amount=fee, currency="EUR")),),
    )

    (offer,) = aggregate(stay(nights, rooms=rooms), [report("a", [listing])])

    exact = (Fraction(price) * nights * rooms + Fraction(fee)) * Fraction(RATE.rate)
    assert abs(Fraction(offer.total.amount) - exact) <= Fraction(1, 200)
    assert offer.receipt.steps[-1] == f"= {offer.total.amount} USD"


@given(requests, markets())
def test_every_listing_is_ranked_or_explained(request, reports):
    result = decided(request, reports)

    titles = sorted(listing.title for report in reports for listing in report.listings)
    assert sorted(offer.title for offer in result.offers + result.excluded) == titles
    assert all(offer.reason and offer.detail for offer in result.excluded)
    assert all(offer.url and offer.group and not offer.reason for offer in result.offers)
    assert len({offer.total.currency for offer in result.offers}) <= 1
    assert Result.model_validate_json(result.model_dump_json()) == result


@given(requests, markets())
def test_no_ranked_offer_breaks_the_request_or_beats_the_pick(request, reports):
    result = decided(request, reports)

    for offer in result.offers:
        assert (offer.details.stars or 0) >= (request.min_stars or 0)
        if request.budget and offer.total.currency == "USD":
            assert offer.total.amount <= request.budget.amount
        if request.goal is Goal.CHEAPEST:
            assert result.pick.total.amount <= offer.total.amount
        if request.goal is Goal.BEST_VALUE:
            assert result.pick.points >= offer.points


@given(requests, markets(), st.randoms(use_true_random=False))
def test_the_answer_does_not_depend_on_who_answered_first(request, reports, random):
    shuffled = [
        report.but(listings=tuple(random.sample(report.listings, len(report.listings)))) for report in reports
    ]
    random.shuffle(shuffled)

    assert decided(request, shuffled) == decided(request, reports)


@pytest.mark.parametrize(
    ("totals", "floor"),
    [
        ([390, 650, 660], 0),  # a real bargain
        ([99, 650, 660], 650),
        ([21, 650], 650),
        ([21, 22, 27, 650], 650),  # several contracts, one honest price
        ([640, 650, 660, 6500], 0),  # one absurd seller
        ([650], 0),
    ],
)
def test_a_price_is_impossible_only_below_a_wide_gap(totals, floor):
    assert believable_from([Decimal(total) for total in totals], gap=4) == floor
