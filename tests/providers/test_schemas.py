"""The one strict dialect, and what happens to schemas that it cannot hold."""

import json
from datetime import date
from decimal import Decimal
from typing import Any, Literal

import pytest
from pydantic import BaseModel, Field, create_model

from tests.providers.wires import GOOD, PROVIDERS, VERDICT, enforced_schema, refuses, says


class Line(BaseModel):
    title: str = Field(pattern="^[A-Z]")
    kind: Literal["fee"] = "fee"


class Bill(BaseModel):
    first: Line = Field(description="The main one.")
    others: list[Line] = Field(default=[], max_length=3)
    due: date | None = None


class Tree(BaseModel):
    branches: list["Tree"] = []


class Step(BaseModel):
    """Like a browser agent's: one of many optional actions, some with open arguments."""

    memory: str | None = None
    action: list[dict[str, dict[str, Any]]]


async def test_the_strict_dialect(rig):
    reply = '{"first": {"title": "Tea", "kind": "fee"}, "others": [], "due": "2027-05-01"}'
    models = rig({"groq": says("groq", reply)})
    assert await models.ask(Bill) == Bill(first=Line(title="Tea"), due=date(2027, 5, 1))
    line = {
        "type": "object",
        "properties": {"title": {"type": "string"}, "kind": {"type": "string", "enum": ["fee"]}},
        "required": ["title", "kind"],
        "additionalProperties": False,
    }
    assert enforced_schema("groq", models.sent("groq")[0]) == {
        "type": "object",
        "properties": {
            "first": line | {"description": "The main one."},
            "others": {"type": "array", "items": line, "description": "(maxItems 3)"},
            "due": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
        },
        "required": ["first", "others", "due"],
        "additionalProperties": False,
    }


async def test_a_price_is_read_exactly(rig):
    models = rig({"groq": says("groq", '{"price": 19.99}')})
    assert (await models.ask(create_model("Priced", price=Decimal))).price == Decimal("19.99")


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_open_objects_work_everywhere_in_one_request(rig, provider):
    models = rig({provider: says(provider, '{"action": [{"click": {"index": 3}}]}')})
    assert await models.ask(Step) == Step(action=[{"click": {"index": 3}}])
    [body] = models.sent(provider)
    assert "one of many optional actions" in json.dumps(body)
    assert bool(enforced_schema(provider, body)) == (provider == "ollama")


async def test_a_recursive_schema_uses_json_mode(rig):
    models = rig({"groq": says("groq", '{"branches": [{}]}')})
    assert await models.ask(Tree) == Tree(branches=[Tree()])
    assert models.sent("groq")[0]["response_format"] == {"type": "json_object"}


@pytest.mark.parametrize(("provider", "mode"), [("cerebras", "json_object"), ("groq", "json_schema")])
async def test_a_long_schema_is_strict_only_where_it_may_be(rig, provider, mode):
    long = create_model("Long", **{f"action_{n}": (Line | None, None) for n in range(30)})
    models = rig({provider: says(provider, '{"action_7": {"title": "Go"}}')})
    assert (await models.ask(long)).action_7 == Line(title="Go")
    assert [body["response_format"]["type"] for body in models.sent(provider)] == [mode]


async def test_a_refused_format_gives_way_to_a_looser_one_which_is_remembered(rig):
    def answer(call):
        return (
            refuses(400, "Unknown: response_format")
            if "response_format" in call.body
            else says("gateway", GOOD)
        )

    models = rig({"gateway": answer})
    assert await models.ask() == await models.ask() == VERDICT
    modes = [body.get("response_format", {}).get("type") for body in models.sent("gateway")]
    assert modes == ["json_schema", "json_object", None, None]
    assert "stars" in models.sent("gateway")[-1]["messages"][0]["content"]
