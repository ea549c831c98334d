"""Follow-ups: what is reused, what is fetched, and what is said."""

import threading

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from app.cli import vouch
from backend.core.handed_page import HandedPage
from backend.engine.jobs import SearchJob
from backend.language.rules.scan import Scan
from backend.runs.commands import NotFound, Refused, Revision
from tests.support.loopback import Reply
from tests.support.replies import completion, fare, flights, hop, hotel, row, shopping
from tests.support.shops import card
from tests.support.world import FLIGHT, HOTEL, PHONE, total

VIA = hop("FJ 1", "OSL-AMS", minutes=90), hop("FJ 2", "AMS-FCO", "2027-06-11 12:00", 120)
FARES = flights(
    fare(100, *VIA),
    fare(150, hop("6E 7", airline="IndiGo")),
    fare(180, hop("FJ 9", leaves="2027-06-11 19:00")),
)


@pytest.fixture
def google(world):
    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    return world.service("serpapi", FARES)


async def follow(world, earlier, text, **options):
    return await world.search(text, session_id=earlier.session_id, **options)


async def test_narrowing_asks_no_source_and_keeps_the_time_of_each_price(world, google):
    first = await world.search(FLIGHT)
    nonstop = await follow(world, first, "only nonstop")
    late = await follow(world, first, "after 6 pm")

    assert [total(result) for result in (first, nonstop, late)] == ["100.00 USD", "150.00 USD", "180.00 USD"]
    assert len(google.calls) == 1
    assert late.pick.receipt.fetched_at == first.pick.receipt.fetched_at
    assert (late.request.max_stops, late.changes) == (0, ("leaving → after 18:00 (was any)",))
    assert late.summary.startswith("Changed: leaving → after 18:00")
    repeated = await world.search(late.query)
    assert repeated.request.but(assumptions=()).model_dump() == late.request.but(assumptions=()).model_dump()


async def test_loosening_fetches_only_if_the_source_was_sent_the_filter(world, google):
    world.variables["SEARCH_CACHE_ENABLED"] = "false"
    first = await world.search(f"{FLIGHT} under $200")
    for text in ("under $120", "under $160", "no IndiGo", "any airline", "under 5 hours"):
        await follow(world, first, text)
    assert len(google.calls) == 1

    await follow(world, first, "drop the budget")
    assert ["max_price" in call.params for call in google.calls] == [True, False]

    await follow(world, first, "fastest instead")  # the fastest may not be among a source's cheapest
    assert len(google.calls) == 3


async def test_refresh_goes_past_what_is_in_hand(world, google):
    result = await follow(world, await world.search(FLIGHT), "refresh")

    assert (len(google.calls), result.pick.cached) == (2, False)


async def test_a_job_survives_json(world, google):
    first, engine = await world.search(f"{FLIGHT} ±1 day"), await world.engine()
    job = await engine._intake.revise(
        first.run_id, Revision(say="only nonstop"), "operator", engine.settings.buyer
    )

    assert (jobs := TypeAdapter(SearchJob)).validate_json(jobs.dump_json(job)) == job


async def test_with_nothing_left_the_source_is_asked_with_the_filter(world, google):
    result = await follow(world, await world.search(FLIGHT), "only Lufthansa")

    assert (result.status, result.fetched_for) == ("empty", None)
    assert google.calls[1].params["include_airlines"] == "LH"


async def test_a_return_fare_whose_way_back_is_unseen_is_not_taken_for_nonstop(world):
    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    google = world.service("serpapi", flights(fare(100, hop("FJ 9"), type="Round trip")))

    await follow(world, await world.search(f"{FLIGHT}, back 14 June"), "only nonstop")

    assert google.calls[-1].params["stops"] == "1"


async def test_old_offers_are_fetched_again_but_still_explained(world, google):
    first = await world.search(FLIGHT)
    await world.restart()
    world.variables["VOUCH_NOW"] = "2027-06-01T10:25:00Z"

    assert "costs $50 more" in (await follow(world, first, "why not the IndiGo one?")).answer
    assert len(google.calls) == 1
    await follow(world, first, "only nonstop")
    assert len(google.calls) == 2


async def test_another_date_is_fetched_and_going_back_is_cached(world, google):
    first = await world.search(FLIGHT)
    await follow(world, first, "a day later")
    back = await follow(world, first, "a day earlier")

    days = [call.params["outbound_date"] for call in google.calls]
    assert (set(days), days.count("2027-06-11")) == ({"2027-06-11", "2027-06-12"}, 1)
    assert back.pick.cached


async def test_asking_for_the_cheapest_stay_needs_the_sources_own_order(world):
    world.variables["VOUCH_PLATFORMS"] = "google_hotels"
    google = world.service(
        "serpapi", {"properties": [hotel("Alba", 300), hotel("Bela", 400, extracted_hotel_class=4)]}
    )
    first = await world.search(HOTEL.removeprefix("cheapest "))

    assert (await follow(world, first, "4 stars and up")).pick.title == "Bela"
    assert len(google.calls) == 1
    await follow(world, first, "cheapest")
    assert "sort_by" in google.calls[1].params


WHY = {
    "why this one?": "is the pick: it has the lowest total of the 2",
    "why not Shop B": "($520 from Shop B) is number 2 of 2: it costs $21 more",
    "why not the second?": "from Shop B) is number 2",
    "why not the $399 one?": "Pixel 8a 128GB ($399 from Shop C) was left out",
    "why not the cheaper one": "from Shop C) was left out",
    "why not Shop D?": "“Shop D” is not among the 3 offers",
    "why not the fifth": "no such offer",
}


async def test_why_is_answered_from_what_is_in_hand(world):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    other = row("Google Pixel 8a 128GB", "$399.00", "Shop C")
    google = world.service(
        "serpapi", shopping(row(PHONE, "$499.00", "Shop A"), row(PHONE, "$520.00", "Shop B"), other)
    )
    first = await world.search(PHONE)
    calls = len(google.calls)

    for question, said in WHY.items():
        result = await follow(world, first, question)

        assert said in result.answer
        assert result.summary.startswith(result.answer)
        assert (len(google.calls), result.offers, result.query) == (calls, first.offers, PHONE)


async def test_nonsense_changes_nothing_and_a_new_search_starts_afresh(world, google):
    first = await world.search(f"{FLIGHT} under $160")
    with pytest.raises(Refused, match="Try “only nonstop”"):
        await follow(world, first, "purple elephants dancing")

    assert (await follow(world, first, "only nonstop")).request.budget.amount == 160
    assert (await follow(world, first, FLIGHT)).request.budget is None


async def test_a_follow_up_needs_a_search_of_ones_own(world, google):
    first = await world.search(FLIGHT)
    with pytest.raises(NotFound, match="no earlier search"):
        await world.search("only nonstop", session_id="never-seen")
    with pytest.raises(NotFound):
        await (await world.engine()).revise(first.run_id, Revision(say="only nonstop"), "someone else")


async def test_a_follow_up_inherits_the_demo_the_market_and_the_users_pages(world):
    page = HandedPage(
        html=card(PHONE, "£300.00") + card("Google Pixel 8 256GB", "£350.00"), name="saved.html"
    )
    first = await world.search(PHONE, demo=True, country="GB", pages=[page])

    result = await follow(world, first, "what about the 256GB?")

    assert (result.demo, result.request.country, result.request.currency) == (True, "GB", "GBP")
    assert [offer.title for offer in result.offers if offer.platform == "page_1"] == ["Google Pixel 8 256GB"]


async def test_a_new_subject_said_to_a_demo_result_stays_in_the_demo(world, google):
    first = await world.search(PHONE, demo=True)

    run = await (await world.engine()).revise(first.run_id, Revision(say=FLIGHT))
    result = await run.finished()

    assert (result.request.category, result.demo, google.calls) == ("flight", True, [])


async def test_a_model_is_asked_once_and_only_about_what_the_rules_cannot_read(world, google):
    def groq(call):
        if "ISO 639-1" not in call.body["messages"][0]["content"]:
            return completion({"sentences": []})
        asked.append(call.body["messages"][-1]["content"])
        claim = {"quote": "loathe transferring", "field": "max_stops", "value": "0"}
        return completion({"act": "change", "category": "flight", "claims": [claim]})

    asked = []
    world.service("groq", groq)
    first = await world.search(FLIGHT)
    await follow(world, first, "no Lufthansa")
    assert not asked

    for _ in range(2):
        run = await (await world.engine()).revise(first.run_id, Revision(say="I loathe transferring"))
        result = await run.finished()
        assert (result.request.max_stops, result.request.unread) == (0, ())
    assert asked == ["I loathe transferring"]


async def test_a_question_changes_nothing_and_yes_takes_up_what_it_offers(world, google):
    first = await world.search(FLIGHT)

    asked = await follow(world, first, "does that include baggage?")
    assert "the source does not say whether a checked bag is included. Shall I" in asked.answer
    assert (asked.request, len(google.calls)) == (first.request, 1)

    assert (await follow(world, first, "yes please")).request.checked_bags == 1
    assert (await follow(world, first, "undo")).request == first.request
    with pytest.raises(Refused, match="no change to undo"):
        await follow(world, first, "undo")


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("where does it stop?", "1 stop (1 h 30 min in AMS)."),
        ("is that each or in all?", "the total is for 1 adult."),
        ("can I cancel it?", "the source does not say whether it is refundable."),
        ("why did IndiGo lose?", "is number 2 of 3: it costs $50 more than the pick"),
        ("show me more", "After the pick come 2. IndiGo 6E 7"),
        ("is there a power socket on it?", "stops: 1 stop. Beyond that, the source does not say"),
    ],
)
async def test_a_question_is_answered_from_the_offers(world, google, question, said):
    first = await world.search(FLIGHT)

    assert said in (await follow(world, first, question)).answer


async def test_an_answer_fills_what_was_asked_and_the_result_can_be_repeated(world, google):
    asked = await world.search("cheapest flight to Rome")
    assert asked.question == "Where are you leaving from?"
    assert (await follow(world, asked, "Oslo")).question == "What day do you leave?"

    result = await follow(world, asked, "11 June")

    assert (result.query, total(result)) == (
        "cheapest flight from Oslo to Rome on 11 June 2027",
        "100.00 USD",
    )


async def test_fields_are_set_directly(world, google):
    first, engine = await world.search(FLIGHT), await world.engine()

    async def revise(**fields):
        return await (await engine.revise(first.run_id, Revision(request=fields))).finished()

    narrowed = await revise(max_stops=0, avoided_carriers=["IndiGo"], budget="190")
    assert (total(narrowed), narrowed.session_id, len(google.calls)) == ("180.00 USD", first.session_id, 1)
    await revise(origin="Bergen", adults=2)
    assert (google.calls[1].params["departure_id"], google.calls[1].params["adults"]) == ("BGO", "2")


def test_chat_takes_searches_and_their_follow_ups(world, google):
    lines = f"{FLIGHT}\nonly nonstop\nzzz qqq\nwhy not the second?\nquit\n"

    said = CliRunner().invoke(vouch, ["chat"], input=lines, env=world.variables | {"COLUMNS": "200"})

    assert "Changed: stops → nonstop (was any). Cheapest found: IndiGo 6E 7, $150" in said.stdout
    assert "Error: I could not read “zzz qqq”" in said.stderr
    assert "is number 2 of 2: it costs $30 more" in said.stdout
    assert len(google.calls) == 1


async def test_what_was_ranked_anyway_stays_until_a_change_rules_it_out(world):
    def google(call):
        other = row("Google Pixel 8 256GB", f"${400 + len(serpapi.calls)}.00", source="Shop B")
        return shopping(row(PHONE, "$500.00"), other)

    def ranked(result):
        return "Google Pixel 8 256GB" in [offer.title for offer in result.offers]

    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    serpapi = world.service("serpapi", google)
    first = await world.search(PHONE)
    await (
        await (await world.engine()).revise(first.run_id, Revision(overrule=first.excluded[0].id))
    ).finished()

    narrowed = await follow(world, first, "under $600")
    refreshed = await follow(world, first, "refresh")
    refused = await follow(world, first, "under $300")

    assert [*map(ranked, (first, narrowed, refreshed, refused))] == [False, True, True, False]
    assert total(refreshed) != total(narrowed)
    assert "“Google Pixel 8 256GB” is no longer ranked at your word" in refused.changes


async def test_refresh_reads_a_page_again_and_keeps_its_offers_if_it_cannot(world):
    def prices(result):
        return {offer.platform: str(offer.total.amount) for offer in result.offers}

    answers = iter([card("$450.00"), card("$440.00"), Reply("", 503), card("$430.00")])
    shop = world.shop(
        "maple", lambda call: next(answers) if call.path == "/mine" else card("$499.00", link="/m")
    )
    pages = [HandedPage(url=f"{shop.url}/mine"), HandedPage(html=card("$460.00"), name="saved.html")]
    first = await world.search(PHONE, pages=pages)

    later = [await follow(world, first, "refresh") for _ in range(3)]

    assert [prices(result)["page_1"] for result in later] == ["440.00", "440.00", "430.00"]
    assert {prices(result)["page_2"] for result in later} == {"460.00"}
    assert [result.status for result in later] == ["complete", "partial", "complete"]


async def test_a_page_given_before_a_question_is_read_after_its_answer(world, google):
    page = HandedPage(html=card("$90.00", "Oslo to Rome"), name="saved.html")
    asked = await world.search("flight to FCO on 11 June", pages=[page])
    await world.restart()

    result = await follow(world, asked, "from OSL")

    assert asked.question and "saved.html" in [status.name for status in result.platforms]


async def test_a_long_demo_request_is_never_read_on_the_event_loop(world, monkeypatch):
    def noting(text, *arguments):
        threads.add(threading.current_thread())
        return of(text, *arguments)

    of, threads = Scan.of, set()
    monkeypatch.setattr(
        Scan, "of", lambda text, *rest: noting(text, *rest) if len(text) > 200 else of(text, *rest)
    )

    first = await world.search(f"{FLIGHT} {'please ' * 40}", demo=True)
    await follow(world, first, f"only nonstop zorb {'please ' * 40}")

    assert threads and threading.current_thread() not in threads
