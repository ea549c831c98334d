from decimal import Decimal

import pytest

from backend.trip.itinerary.research import Dates
from backend.trip.tools.client import ToolFailed
from tests.support.loopback import Reply
from tests.support.reference import recorded

SPANS = {
    "next Friday": "2027-06-04 2027-06-04 1",
    "this weekend": "2027-06-05 2027-06-06 2",
    "3-9 May": "2028-05-03 2028-05-09 7",
    "October": "2027-10-01 2027-10-31 31",
    "10 days in October": "2027-10-01 2027-10-10 10",
    "5 nights from 2 July": "2027-07-02 2027-07-07 6",
    "two weeks starting 25 December": "2027-12-25 2028-01-07 14",
    "2027-08-10 for a week": "2027-08-10 2027-08-16 7",
    "3 days from now": "2027-06-04 2027-06-04 1",
    "in 3 weeks": "2027-06-22 2027-06-22 1",
    "2028-01-31 + 1 month": "2028-02-29 2028-02-29 1",
    "tomorrow minus 3 days": "2027-05-30 2027-05-30 1",
    "between 2027-07-01 and 2027-07-20": "2027-07-01 2027-07-20 20",
    "400 days from 1 July": "2027-07-01 2028-08-03 400",
    "5 nights until 10 July": "2027-07-05 2027-07-10 6",
    "how many days until 25 December": "2027-06-01 2027-12-25 208",
    "3 July to 9 July": "2027-07-03 2027-07-09 7",
    "5 day trip to start on 3 July": "2027-07-03 2027-07-07 5",
}
NOT_SPANS = {
    "31 February": "not a real date",
    "when the moon is full": "was not understood",
    "10 days": "needs one date",
    "3 days 1-9 July": "is 9 days, not 3",
    "today + 9999 years": "over ten years",
    "the Friday after my birthday": "was not understood",
}


async def test_calendar_math(world):
    async with (await world.engine()).toolbox(demo=False) as toolbox:

        async def span(expression, **more):
            try:
                dates = await toolbox.call("calendar_math", {"expression": expression, **more}, Dates)
            except ToolFailed as failure:
                return str(failure)
            return f"{dates.start_date} {dates.end_date} {dates.days}"

        assert {expression: await span(expression) for expression in SPANS} == SPANS
        assert await span("tomorrow", today="2030-12-31") == "2031-01-01 2031-01-01 1"
        for expression, said in NOT_SPANS.items():
            assert said in await span(expression)


async def test_a_conversion_is_exact_dated_and_asked_once(world, call):
    world.rates.answer = {"date": "2027-05-31", "base": "EUR", "quote": "JPY", "rate": 161.25}
    for _ in range(2):
        done = await call("convert_currency", amount=Decimal("10.10"), from_currency="eur", to_currency="JPY")
    assert (done.converted.amount, str(done.rate.date), len(world.rates.calls)) == (1629, "2027-05-31", 1)
    same = await call("convert_currency", amount=0.1, from_currency="EUR", to_currency="EUR")
    assert (str(same.converted.amount), len(world.rates.calls)) == ("0.10", 1)


@pytest.mark.parametrize(
    ("amount", "currency", "said"),
    [
        (5, "euros", "not a currency code"),
        (-1, "EUR", "amount"),
        ("NaN", "EUR", "amount"),
        (5, "EUR", "HTTP 503"),
    ],
)
async def test_no_rate_is_made_up(world, call, amount, currency, said):
    world.rates.answer = Reply({}, 503)
    with pytest.raises(ToolFailed, match=said):
        await call("convert_currency", amount=amount, from_currency=currency, to_currency="USD")


async def test_the_recorded_rate(world, call):
    world.rates.answer = rate = recorded("frankfurter/v2-rate.json")["body"]
    done = await call("convert_currency", amount=100, from_currency=rate["base"], to_currency=rate["quote"])
    assert float(done.converted.amount) == pytest.approx(100 * rate["rate"], abs=0.5)
