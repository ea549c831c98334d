from datetime import UTC, datetime

import pytest

from backend.domain.codes import currency_of
from backend.domain.request import Buyer
from backend.language.request.reader import read_request

NOW = datetime(2027, 6, 9, 12, tzinfo=UTC)  # a Wednesday


@pytest.fixture(scope="session")
def read():
    def read(text, country="US", hints=None, now=NOW, **buyer):
        return read_request(text, Buyer(country=country, currency=currency_of(country), **buyer), now, hints)

    return read


@pytest.fixture(scope="session")
def fields(read):
    """A clear request's JSON, with each place as its name and the budget as a short phrase."""

    def fields(text, country="US", **buyer):
        reading = read(text, country, **buyer)
        assert (reading.question, reading.unsure) == (None, ())
        flat = reading.request.model_dump(mode="json")
        flat |= {key: flat[key]["name"] for key in ("origin", "destination", "dropoff") if flat.get(key)}
        if budget := flat["budget"]:
            each = " each" * budget["per_person"]
            flat["budget"] = f"{budget['amount']} {budget['currency']} {budget['per']}{each}"
        return flat

    return fields
