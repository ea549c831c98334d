from dataclasses import replace
from datetime import UTC, datetime

import pytest

from backend.domain.codes import currency_of
from backend.domain.request import Buyer
from backend.language import reader
from backend.language.claims import Shown, Situation

NOW = datetime(2027, 6, 9, 12, tzinfo=UTC)  # a Wednesday


def talk(*messages, country="US", now=NOW, model=None, shown=None, **buyer):
    """The reading of the last message, after the others. A model's proposal is for the last one."""
    situation = Situation.at(Buyer(country=country, currency=currency_of(country), **buyer), now)
    for message in messages[:-1]:
        reading = reader.read(message, situation)
        situation = replace(situation, request=reading.request, dialogue=reading.dialogue)
    return reader.read(messages[-1], replace(situation, shown=shown or Shown()), model)


def flat(request):
    """A request's JSON, with each place as its name and the budget as a short phrase."""
    fields = request.model_dump(mode="json")
    fields |= {
        key: fields[key]["name"] for key in ("origin", "destination", "dropoff", "near") if fields.get(key)
    }
    if budget := fields["budget"]:
        each = " each" * budget["per_person"]
        fields["budget"] = f"{budget['amount']} {budget['currency']} {budget['per']}{each}"
    return fields


@pytest.fixture(scope="session")
def read():
    return lambda text, country="US", **options: talk(text, country=country, **options)


@pytest.fixture(scope="session")
def fields(read):
    """The fields of a request that needs no question."""

    def fields(text, country="US", **buyer):
        reading = read(text, country, **buyer)
        assert reading.question is None
        return flat(reading.request)

    return fields
