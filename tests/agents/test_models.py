"""A model may add words, and nothing else."""

import asyncio

import pytest

from backend.domain.prose import Sentence, checked
from tests.support.loopback import Reply
from tests.support.replies import completion, hotel, in_turn, row, shopping
from tests.support.waiting import skip_ahead, until
from tests.support.world import PHONE, total

pytestmark = pytest.mark.usefixtures("one_shop")

SHOPS = shopping(
    row(PHONE, "$499.00", "Birch", delivery="Free delivery", rating=4.2, reviews=300),
    row(PHONE, "$520.00", "Cedar Mart", rating=4.8, reviews=900),
)


def saying(*sentences):
    return completion({"sentences": [{"offer": offer, "text": text} for offer, text in sentences]})


async def test_a_clear_request_costs_one_call_and_a_repeat_none(world):
    world.service("serpapi", SHOPS)
    groq = world.service("groq", saying(("o1", "{seller} is cheapest, at {total}.")))

    first = await world.search(PHONE)
    await world.restart()
    again = await world.search(f"cheapest {PHONE}")

    assert first.summary.endswith("Birch is cheapest, at $499.")
    assert (first.usage.model_calls, again.usage.model_calls, len(groq.calls)) == (1, 0, 1)
    assert again.summary == first.summary


async def test_a_failing_provider_gives_way_to_the_next(world):
    world.variables["LLM_CHAIN"] = "groq,cerebras"
    world.service("serpapi", SHOPS)
    world.service("groq", Reply({"error": {"message": "no", "code": "invalid_api_key"}}, 401))
    world.service("cerebras", saying(("o1", "It suits what you asked for.")))

    assert (await world.search(PHONE)).why == ("It suits what you asked for.",)


async def test_a_hanging_model_does_not_cost_the_answer(world, monkeypatch):
    world.service("serpapi", SHOPS)
    groq = world.service("groq", Reply(delay=120))
    run = await world.start(PHONE)
    await until(lambda: groq.calls)

    skip_ahead(monkeypatch, (await world.engine()).settings.search_timeout_seconds)
    result = await asyncio.wait_for(run.finished(), 30)

    assert run.error is None
    assert (result.status, total(result), result.why) == ("complete", "499.00 USD", ())


async def test_only_sentences_that_the_facts_bear_out_are_kept(world):
    world.service("serpapi", SHOPS)
    result = await world.search(PHONE)

    def kept(offer, text):
        return checked([Sentence(offer=offer, text=text)], result)

    assert kept("o2", "{seller} is best rated, at {rating}.") == (
        "Cedar Mart is best rated, at 4.8/5 (900).",
    )
    assert kept("o1", "Birch asks $499 for it.") == ("Birch asks $499 for it.",)
    assert kept("o2", "It costs a little more.") == (f"{PHONE} (Cedar Mart): It costs a little more.",)
    for offer, lie in [
        ("o1", "Cedar Mart has it for {total}."),
        ("o1", "cedar mart has it for {total}."),
        ("o1", "{seller} has it for $520."),
        ("o1", "{seller} has it for $499.99."),
        ("o1", "It is about four hundred dollars."),
        ("o1", "Buy it at https://elsewhere.example now."),
        ("o1", "Buy it at elsewhere.example now."),
        ("o1", "It is on Amazon for {total}."),
        ("o1", "Amazon has it for {total}."),
        ("o1", "It comes with a warranty."),
        ("o1", "It is {discount} off."),
        ("o1", "<b>Hurry</b>"),
        ("o2", "{seller} is the cheapest."),
        ("o2", "{seller} has free delivery."),
        ("o9", "This one is good."),
    ]:
        assert kept(offer, lie) == (), lie


async def test_a_model_settles_an_unsure_category_but_cannot_add_a_place(world):
    google = world.service("serpapi", {"properties": [hotel("Casa Clara", 240)]})
    hints = {
        "category": "hotel",
        "origin": None,
        "destination": "Lisbon",
        "dates": "1-2 July",
        "product": None,
    }
    world.service("groq", in_turn(completion(hints), saying()))

    result = await world.search("somewhere to crash in Porto 11-14 June")

    assert (total(result), result.usage.model_calls) == ("240.00 USD", 2)
    assert (google.calls[0].params["q"], google.calls[0].params["check_in_date"]) == (
        "Porto, Portugal",
        "2027-06-11",
    )


@pytest.mark.parametrize(
    ("evidence", "seller"),
    [("Zorblet", "Cedar"), ("words that are not there", "Birch"), ("Pixel 8", "Birch")],
)
async def test_a_model_rules_out_an_unsure_winner_only_by_quoting_its_title(world, evidence, seller):
    world.service(
        "serpapi", shopping(row("Google Pixel 8 Zorblet", "$399.00", "Birch"), row(PHONE, "$499.00", "Cedar"))
    )
    world.service("groq", in_turn(completion({"listing_is": "an_accessory", "evidence": evidence}), saying()))

    result = await world.search("Google Pixel 8")

    assert (result.pick.seller, result.usage.model_calls) == (seller, 2)
