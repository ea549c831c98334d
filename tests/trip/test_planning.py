"""The planner from outside, on the demo market: conversations, failing tools, models and the brief."""

import asyncio
import json
from itertools import pairwise

import httpx
import pytest

from backend.runs.commands import BriefCommand, NotFound, SearchCommand, TooBusy, TripMessage
from backend.trip.agents.questions import full_name
from backend.trip.messages.names import place_in
from backend.trip.tools.client import ToolFailed
from backend.trip.tools.locate import in_gazetteer
from tests.support.loopback import Reply
from tests.support.replies import completion

CITY = "3 days in Lisbon from 9 July, I love museums"
SECTIONS = (
    "Overview",
    "Route",
    "Day by day",
    "Budget",
    "Weather and packing",
    "Safety",
    "Visas",
    "Travellers",
    "Pictures",
    "Sources",
)


def items(plan, *kinds):
    return [item for day in plan.trip.days for item in day.items if not kinds or item.kind in kinds]


def spent(plan, category):
    return sum(line.amount for line in plan.trip.budget.lines if line.category == category)


async def test_tours_are_shown_with_their_commission_and_stay_out_of_the_plan(chat):
    plan = await chat.say(CITY)

    line = next(line for line in plan.response.splitlines() if "Tours, not in the budget" in line)
    assert line.count("https://tours.example/demo/") == line.count("(from about €") == 3
    assert line.endswith("may earn a commission.")
    assert "tours.example" not in plan.trip.model_dump_json()


@pytest.mark.parametrize(("state", "has_tours"), [("Oregon", True), ("Maine", False)])
async def test_a_town_does_not_get_the_tours_of_its_namesake(chat, state, has_tours):
    plan = await chat.say(f"2 days in Portland, {state} from 2 October")

    assert ("Tours, not in the budget" in plan.response) == has_tours


async def test_a_route_is_planned_changed_and_kept_across_a_restart(chat, world):
    world.variables["VOUCH_MAX_RUNS"] = "1"
    plan = await chat.say("8 days in Japan in October from Boston, I love hiking")

    assert (plan.status, len(plan.trip.days), len(plan.trip.stops)) == ("complete", 8, 3)
    assert all(a.end <= b.start for a, b in pairwise(items(plan)))
    assert all(check.passed for check in plan.trip.checks)
    assert all(f"## {section}" in plan.response for section in SECTIONS)
    assert {line.basis for line in plan.trip.budget.lines if line.category in ("travel", "stays")} == {
        "quote"
    }
    assert any("hiking" in item.note for item in items(plan, "visit"))
    assert plan.images and plan.video and len(plan.weather) == 3

    await world.restart()
    asked = await chat.say("make it 6 days")
    assert f"dropping {plan.trip.stops[-1]}" in asked.question
    assert {tool for tool, _ in chat.called} == {"compare_prices", "calendar_math"}
    shorter = await chat.say("yes")
    assert (len(shorter.trip.days), shorter.request.start_date) == (6, plan.request.start_date)

    cheaper = await chat.say("a hostel is fine")
    assert spent(cheaper, "stays") < spent(shorter, "stays")
    assert chat.called == []

    unmoved = await chat.say("purple monkey dishwasher")
    assert (unmoved.status, unmoved.trip) == ("needs_input", cheaper.trip)

    swapped = await chat.say(f"swap {cheaper.trip.stops[1]} for Hiroshima")
    assert swapped.trip.stops == ("Tokyo", "Hiroshima")
    assert {label for tool, label in chat.called if tool == "fetch_events_api"} == {
        "Sights and events in Hiroshima"
    }

    engine = await world.engine()
    turns = await engine.conversation(chat.session_id)
    said = [engine.demo.relinked(each) for each in (plan, asked, shorter, cheaper, unmoved, swapped)]
    assert [turn.plan for turn in turns] == said
    async with httpx.AsyncClient() as client:
        assert (await client.get(turns[0].plan.images[0].url)).status_code == 200
    assert [(trip.title, trip.demo) for trip in await engine.trips()] == [("6 days in Japan", True)]
    assert (await engine.find(plan.run_id)).result == said[0]
    assert (
        await engine.trips("someone else") == await engine.conversation(chat.session_id, "someone else") == []
    )
    with pytest.raises(NotFound):
        await engine.find(plan.run_id, "someone else")


async def test_a_timeframe_gets_three_options_and_waits(chat):
    asked = await chat.say("I have 3 days in October")
    assert (asked.status, asked.trip, chat.called) == ("needs_input", None, [])
    assert [option.domestic for option in asked.options] == [True, False, False]

    plan = await chat.say("the first one")

    assert (plan.trip.stops, plan.options) == ((asked.options[0].name,), ())
    assert not items(plan, "travel")
    assert "no flights" in plan.response


async def test_a_trip_that_cannot_work_says_what_would_rescue_it(chat):
    too_short = await chat.say("Tokyo this weekend from Boston")
    assert (too_short.trip, "make it 4 days" in too_short.question) == (None, True)

    too_dear = await chat.say("4 days, under $300")
    assert too_dear.status == "partial"
    assert [check.name for check in too_dear.trip.checks if not check.passed] == ["budget"]

    rescued = await chat.say(too_dear.trip.rescue.partition(", or")[0])
    assert (rescued.status, rescued.trip.rescue) == ("complete", None)


async def test_with_every_tool_failing_the_plan_says_so_and_is_not_padded(chat, tamper):
    async def fail(call, name, arguments):
        raise ToolFailed("It is down.")

    tamper(fail)
    plan = await chat.say(CITY)

    assert (plan.status, plan.weather, plan.images) == ("partial", (), ())
    assert {item.kind for item in items(plan)} == {"stay", "free"}
    assert "Sights and events in Lisbon: missing. It is down." in plan.gaps
    assert "does not mean that it is safe" in plan.response


async def test_another_citys_data_is_set_aside(chat, tamper):
    async def elsewhere(call, name, arguments):
        wrong = {"place": "Sydney, Australia", "country": "AU", "from_currency": "AUD"}
        found = await call(name, {key: wrong.get(key, value) for key, value in arguments.items()})
        if name == "search_reddit":
            return found.but(threads=tuple(thread.but(title="A week in Sydney") for thread in found.threads))
        return found

    tamper(elsewhere)
    plan = await chat.say(CITY)

    assert (items(plan, "visit", "event"), plan.weather, plan.images, plan.video) == ([], (), (), None)
    assert sum("set aside" in gap for gap in plan.gaps) == 6
    assert "Sydney" not in plan.response and "Australia" not in plan.response


async def test_a_tools_markup_stays_text(chat, tamper):
    async def marked_up(call, name, arguments):
        found = await call(name, arguments)
        if name != "fetch_events_api":
            return found
        first, *rest = found.sights
        others = (
            sight.but(name=f"<b>{sight.name}</b>", summary="![x](http://t.example/x)") for sight in rest
        )
        return found.but(sights=(first.but(url="javascript:alert(1)"), *others))

    tamper(marked_up)
    response = (await chat.say(CITY)).response

    assert r"\<b\>" in response
    assert not any(live in response for live in ("<b>", "![x]", "http://t.example", "javascript:"))


async def test_a_hanging_tool_costs_only_its_own_part_and_a_plan_can_be_cancelled(chat, tamper, world):
    async def hang(call, name, arguments):
        await asyncio.sleep(60 * (name == "get_climate_data"))
        return await call(name, arguments)

    world.variables |= {"VOUCH_MAX_RUNS": "1", "SEARCH_TIMEOUT_SECONDS": "60"}
    tamper(hang)
    engine, run = await world.engine(), await chat.start(CITY)
    async for message in run.bus.follow():
        if message.kind == "tool_end":
            break
    with pytest.raises(TooBusy):
        await engine.handle(SearchCommand(query="Pixel 9", demo=True))
    assert (await engine.cancel(run.id)).status == "cancelled"

    await world.restart()
    world.variables["SEARCH_TIMEOUT_SECONDS"] = "2"
    plan = await chat.say(CITY)

    assert "Weather in Lisbon: missing. It did not answer in time." in plan.gaps
    assert (plan.status, plan.weather) == ("partial", ())


async def test_messages_sent_together_apply_in_turn_and_a_demo_stays_a_demo(chat, world):
    await chat.start(CITY)
    second = await (await world.engine()).handle(
        TripMessage(message="make it 4 days", session_id=chat.session_id)
    )

    plan = await second.finished()

    assert (plan.title, plan.demo) == ("4 days in Lisbon", True)


def calling(*calls, text=None):
    reply = completion(None)
    made = [
        {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for n, (name, arguments) in enumerate(calls)
    ]
    reply["choices"][0] |= {
        "finish_reason": "tool_calls",
        "message": {"role": "assistant", "content": text, "tool_calls": made},
    }
    return reply


def offered(call):
    return [tool["function"]["name"] for tool in call.body["tools"]]


async def test_a_models_inventions_never_reach_the_user_and_its_real_choice_does(chat, world):
    lie = "Visit the Moonbeam Pavilion, only $13.37. It is 99 degrees."
    wanted = []

    def model(call):
        key, _, name = next(
            line for line in call.body["messages"][1]["content"].splitlines() if "Arcade" in line
        ).partition(" Lisbon: ")
        wanted.append(name.partition(".")[0])
        return calling(("choose", {"ids": ["Moonbeam Pavilion", "s999", key], "price": "13.37"}), text=lie)

    groq = world.service("groq", model)
    plan = await chat.say("5 days in Lisbon from 9 July, I love shopping")

    assert not any(word in plan.model_dump_json() for word in ("Moonbeam", "13.37", "99 degrees"))
    assert (plan.status, plan.usage.model_calls, len(plan.weather)) == ("complete", 1, 1)
    assert wanted[0] in [item.title for item in items(plan, "visit")]
    assert sum(len(json.dumps(call.body)) // 3 + 500 for call in groq.calls) < 8000

    await chat.say("cheaper hotel")
    assert len(groq.calls) == 1


async def test_the_loop_ends_after_twelve_small_turns_and_reads_no_address_of_the_models_own(
    chat, world, serve
):
    unlisted = serve("<p>A page that no tool gave.</p>")
    wandering = calling(
        ("search_web", {"query": "museums in Lisbon"}), ("read_webpage", {"url": unlisted.url})
    )
    groq = world.service("groq", lambda call: wandering if "choose" in offered(call) else completion("No."))

    plan = await chat.say(CITY)

    turns = [call for call in groq.calls if "choose" in offered(call)]
    assert (plan.status, offered(turns[-1])) == ("complete", ["choose"])
    assert [tool for tool, label in chat.called if label == "Looking into your interests"] == [
        "search_web"
    ] * 11
    assert "read_webpage" not in [tool for tool, _ in chat.called]
    assert max(len(json.dumps(call.body)) for call in turns) < 9000
    assert not any("plan_trip" in offered(call) for call in groq.calls)


async def test_a_failing_model_gives_the_plan_that_no_model_does(chat, world):
    by_rules = await chat.say(CITY)
    await world.restart()
    world.service("groq", Reply({"error": {"message": "no", "code": "invalid_api_key"}}, 401))
    chat.session_id = None

    plan = await chat.say(CITY)

    assert plan.usage.model_calls > 0
    assert [(i.title, i.start) for i in items(plan)] == [(i.title, i.start) for i in items(by_rules)]


async def test_the_brief_is_whole_or_says_which_part_is_missing(chat, world, tamper):
    engine, ask = await world.engine(), BriefCommand(destination="Tokyo", origin="Boston", demo=True)
    whole = (await engine.brief(ask)).model_dump(mode="json")

    assert (whole["partial"], whole["errors"], whole["currency"]["to_currency"]) == (False, [], "JPY")
    assert whole["events"] and "Forecast" in whole["weather"]["response"]
    assert type(whole["currency"]["converted"]) is type(whole["flights"]["flights"][0]["price_usd"]) is float

    async def wrong_weather(call, name, arguments):
        return await call(name, arguments | ({"place": "Oslo"} if name == "get_climate_data" else {}))

    tamper(wrong_weather)
    partial = await engine.brief(ask.but(origin=None))
    assert (partial.partial, partial.weather, len(partial.errors)) == (True, None, 1)
    assert partial.events and "no origin" in partial.recommendation

    unknown = await engine.brief(BriefCommand(destination="Qwxzville", demo=True))
    assert unknown.partial and "do not know a place" in unknown.errors[0]


@pytest.mark.parametrize(
    ("name", "country"), [("Saigon", "VN"), ("Portland, Maine", "US"), ("Georgia", "GE"), ("Goa", "IN")]
)
def test_the_tools_find_the_very_place_that_the_planner_names(name, country):
    place = place_in(name, country)

    assert in_gazetteer(full_name(place), "IN").but(text=name) == place


async def test_a_town_that_the_user_refused_is_not_on_the_route(world):
    engine = await world.engine()

    async def stops(message):
        return (await (await engine.handle(TripMessage(message=message, demo=True))).finished()).trip.stops

    usual, refused = await stops("a week in Italy in July"), await stops("a week in Italy in July, not Rome")

    assert "Rome" in usual
    assert "Rome" not in refused
    assert len(refused) > 1


NAPPING = (
    "5 days in San Diego from 20 March from Denver, 2 adults and children aged 4 and 9, we love animals",
    "she naps from 1:30 to 3",
)
BERLIN = "Four mates in Berlin from Dublin, 16 to 19 April"


async def after(chat, *messages):
    return [await chat.say(message) for message in messages][-1]


@pytest.mark.soak
async def test_a_swap_whose_pin_cannot_be_had_changes_nothing_and_says_why(chat):
    before = await after(chat, *NAPPING)

    plan = await chat.say("skip the palace and add the science museum on Tuesday at 2pm")

    assert (plan.trip, plan.request) == (before.trip, before.request)
    assert "at 14:00, around your daily rest (13:30–15:00)" in plan.question


@pytest.mark.soak
async def test_a_flight_home_keeps_about_its_hour_through_changes_of_length(chat):
    def home(plan):
        return [item for item in plan.trip.items if item.title.startswith("Fly")][-1].start

    first = home(await after(chat, BERLIN, "leave in the morning"))
    longer = home(await chat.say("make it 5 days"))

    assert longer.day == first.day + 1 and abs(longer.hour - first.hour) <= 1
    assert home(await chat.say("a slower pace")) == longer
    assert abs(home(await chat.say("make it 4 days")).hour - first.hour) <= 1


@pytest.mark.soak
async def test_a_warning_is_given_once_and_stays_among_the_checks(chat):
    warned = await after(chat, BERLIN, "arrive by 11am")
    [warning] = warned.trip.unmet
    assert warning in warned.reply and "Every" not in warning

    later = await chat.say("make it 5 days")

    assert warning not in later.reply
    assert warning in [check.detail for check in later.trip.checks if not check.passed]


@pytest.mark.soak
@pytest.mark.parametrize("budget", ["3000 GBP", "4000 USD"])
async def test_savings_are_lifted_by_a_higher_budget_in_any_currency(chat, budget):
    assert (await chat.say("4 days in Lisbon from London from 9 July, under 450 GBP")).trip.repairs
    assert not (await chat.say(f"budget {budget}")).trip.repairs
