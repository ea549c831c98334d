"""Converts money at Frankfurter's dated reference rate."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from backend.domain.codes import currency_code
from backend.domain.money import Money, Rate
from backend.sources.suppliers.frankfurter import FRANKFURTER, fetch_rate
from backend.trip.itinerary.research import Conversion, Credit
from backend.trip.tools.context import Gaps, ToolContext

CREDIT = Credit(name="Frankfurter", url="https://frankfurter.dev")
LIFETIME = timedelta(hours=6)
Currency = Annotated[
    str, Field(max_length=10, description="ISO 4217, such as EUR"), AfterValidator(currency_code)
]
Sum = Annotated[Decimal, Field(ge=0, le=10**15), WithJsonSchema({"type": "number"})]


async def convert_currency(
    context: ToolContext, amount: Sum, from_currency: Currency, to_currency: Currency
) -> Conversion:
    """Converts an amount at the latest daily reference rate, and gives the rate's date."""
    given = Money(amount=round(amount, 6).normalize(), currency=from_currency)
    pair = from_currency, to_currency
    if from_currency == to_currency:
        rate = Rate(base=from_currency, quote=to_currency, rate=Decimal(1), date=context.today())
        return Conversion(given=given, converted=rate.convert(given), rate=rate)
    # The searches keep their rates under the same key, so a plan and its fares use one rate.
    asking = context.remembered(Rate, pair, LIFETIME, lambda: fetch_rate(context.client(FRANKFURTER), *pair))
    rate = await Gaps().require("Frankfurter", asking)
    return Conversion(given=given, converted=rate.convert(given), rate=rate, credits=(CREDIT,))
