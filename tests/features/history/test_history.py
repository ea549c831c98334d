"""Listing, repeating, deleting and pruning past runs."""

import asyncio
import json
import time
from datetime import date, timedelta

import pytest
from sqlalchemy import select, update
from typer.testing import CliRunner

from app.cli import vouch
from backend.core.environment import Environment
from backend.core.handed_page import HandedPage
from backend.domain.answer import Status
from backend.domain.request import TripRequest
from backend.domain.result import Result
from backend.engine import history_queries as history
from backend.engine import retention
from backend.features.history import delete_run, past_runs, repeat_run
from backend.memory.controls import write_control
from backend.memory.runs import Evidence, RunRecord, Snapshot
from backend.memory.schema import messages, price_observations, runs
from backend.runs.commands import OPERATOR, NotFound, Refused, Revision, SearchCommand
from backend.trip.itinerary.plan import Plan
from backend.trip.store import load_notebook
from tests.features.history.conftest import TRIP
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop, row, shopping
from tests.support.world import PHONE

DAY = 86400


async def keep(world, run_id, age=0.0, session=None, owner=OPERATOR, trip_ends=None, shown_at=None, **fields):
    """A run made `age` days ago. `shown_at` is what VOUCH_NOW made of its start."""
    fields = {"run_id": run_id, "session_id": session or run_id, "status": Status.COMPLETE} | fields
    answer = Plan(request=TripRequest(end_date=trip_ends), **fields) if trip_ends else Result(**fields)
    made = time.time() - age * DAY
    record = RunRecord((await world.engine()).store, owner, started_at=shown_at or made)
    await record.save(Snapshot(answer, Evidence(), (), due_at=made + 60))


async def stored(world, column=runs.c.id):
    return set(await (await world.engine()).store.run(lambda db: db.scalars(select(column)).all()))


async def listed(http, **params):
    """The ids on each page."""
    pages = []
    while True:
        page = (await http.get("/api/runs", params=params)).json()
        pages.append([entry["run_id"] for entry in page["runs"]])
        if not page["next"]:
            return pages
        params["cursor"] = page["next"]


async def test_sessions_are_listed_newest_first_in_pages(world, monkeypatch):
    for run_id in "abc":
        await keep(world, run_id, shown_at=1e9, query=f"Ёлка 100% {run_id}")  # the same instant
    await keep(world, "first", 3, "s", query="kettle")
    await keep(world, "follow-up", 2, "s", query="toaster", follow_up="a toaster instead")
    await keep(world, "trip", 1, trip_ends=date.today(), title="Lisbon")
    await keep(world, "fault", injected=True, query="kettle")
    await keep(world, "theirs", owner="ada@example.com", query="kettle")

    async with await world.http() as http:
        assert await listed(http, limit=2) == [["trip", "follow-up"], ["c", "b"], ["a"]]
        assert await listed(http, session_id="s") == [["follow-up", "first"]]
        assert await listed(http, text="KETTLE") == [["follow-up"]]
        assert await listed(http, text="kéttle") == [["follow-up"]]
        assert await listed(http, text="t", limit=1) == [["follow-up"]]
        assert await listed(http, text="% ёЛКА", limit=2) == [["c", "b"], ["a"]]
        assert await listed(http, text="complete") == [[]]
        entry = (await http.get("/api/runs")).json()["runs"][1]
        assert (entry["title"], entry["said"], entry["steps"]) == ("toaster", "a toaster instead", 2)
        for bad in ("limit=0", "cursor=x", "cursor=nan_a", "session_id=a%20b", "text=a&session_id=s"):
            assert (await http.get(f"/api/runs?{bad}")).status_code == 422
        monkeypatch.setattr(history, "BATCH", 2)
        monkeypatch.setattr(history, "MOST_SCANNED", 4)
        assert await listed(http, text="100% a") == [[], ["a"]]


async def test_a_deleted_run_is_gone_though_a_page_holds_it_and_its_prices_stay(world, shop):
    held, engine = await world.run(PHONE), await world.engine()
    await keep(world, "second", session=held.result.session_id)
    await keep(world, "third", session=held.result.session_id)
    with pytest.raises(NotFound):
        await delete_run(engine, "ada@example.com", held.id)

    async with await world.http() as http:
        assert (await http.delete("/api/runs/third")).json() == {"deleted": ["third"]}
        assert {*(await http.delete("/api/runs/second?session=true")).json()["deleted"]} == {
            "second",
            held.id,
        }
        assert (await http.get(f"/api/runs/{held.id}")).status_code == 404
        assert (await http.delete(f"/api/runs/{held.id}")).status_code == 404
    assert not await stored(world) and not await stored(world, messages.c.run_id)
    assert await stored(world, price_observations.c.thousandths) == {499_000}


async def test_a_running_run_is_cancelled_if_it_is_ours_and_refused_if_not(world, shop):
    shop.answer = Reply(delay=30)
    ours = await world.start(PHONE)
    await keep(world, "elsewhere", status=Status.RUNNING)
    await keep(world, "lost", 1, status=Status.RUNNING)

    async with await world.http() as http:
        assert "another process" in (await http.delete("/api/runs/elsewhere")).json()["error"]
        for run_id in (ours.id, "lost"):
            assert (await http.delete(f"/api/runs/{run_id}")).status_code == 200
    assert (await ours.finished()).status == "cancelled"
    assert await stored(world) == {"elsewhere"}


async def test_a_run_that_another_process_deleted_does_not_come_back_as_it_ends(world, shop):
    shop.answer = Reply(delay=30)
    run = await world.start(PHONE)
    while not await stored(world):  # noqa: ASYNC110
        await asyncio.sleep(0.01)

    await history.delete_runs((await world.engine()).store, OPERATOR, [run.id])
    await run.cancel()

    assert not await stored(world)


async def test_a_repeat_asks_for_the_same_day_past_the_cache_until_that_day_has_gone(world):
    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    source = world.service("serpapi", flights(fare(120, hop("FJ 1", leaves="2027-06-02 19:00"))))
    first, engine = await world.search("flight from OSL to FCO tomorrow"), await world.engine()
    source.answer = flights(fare(110, hop("FJ 1", leaves="2027-06-02 19:00")))

    async with await world.http() as http:
        assert (await http.post(f"/api/runs/{first.run_id}/repeat")).json()["offers"][0]["total"][
            "amount"
        ] == "110.00"
        engine.clock.advance(timedelta(days=1))
        again = (await http.post(f"/api/runs/{first.run_id}/repeat")).json()
        assert again["request"]["start_date"] == "2027-06-02" and again["session_id"] != first.session_id
        engine.clock.advance(timedelta(days=1))
        refused = await http.post(f"/api/runs/{first.run_id}/repeat")
        assert (refused.status_code, "Wed 2 Jun 2027, has passed" in refused.text) == (422, True)
    assert len(await stored(world)) == 3


async def test_a_trip_is_one_entry_and_repeats_as_its_turns_left_it(world, say):
    first, engine = await say(TRIP), await world.engine()
    changed = await say("make it 3 days", first.session_id)

    (entry,) = (await past_runs(engine, OPERATOR)).runs
    assert (entry.kind, entry.steps, entry.total.amount) == ("trip", 2, changed.trip.budget.total)
    again = await (await repeat_run(engine, OPERATOR, entry.run_id)).finished()
    assert again.demo and again.session_id != first.session_id
    assert [day.date for day in again.trip.days] == [day.date for day in changed.trip.days]
    assert (again.trip.stops, again.trip.budget.limit, again.request.adults) == (("Lisbon",), 9000, 2)
    assert again.request.origin.name == first.request.origin.name


async def test_a_repeated_trip_keeps_every_wish_and_can_be_changed_further(world, say):
    first, engine = await say(f"{TRIP}, I have an Indian passport"), await world.engine()
    for message in ("a hostel is fine", "prices in euros", "no museums", "how much is it?"):
        last = await say(message, first.session_id)

    async def wishes(plan):
        return (await load_notebook(engine.store, OPERATOR, plan.session_id))[1].wishes

    (entry,) = (await past_runs(engine, OPERATOR, text="passport")).runs
    again = await (await repeat_run(engine, OPERATOR, entry.run_id)).finished()
    kept = await wishes(again)
    assert kept == await wishes(last)
    assert (kept.request.passport, kept.request.room_style, again.trip.budget.currency) == (
        "IN",
        "cheap",
        "EUR",
    ) and kept.request.dislikes
    assert (await wishes(await say("make it 3 days", again.session_id))).request.room_style == "cheap"
    earlier = await (await repeat_run(engine, OPERATOR, first.run_id)).finished()
    assert earlier.trip.budget.currency == "USD"
    engine.clock.advance(timedelta(days=200))
    with pytest.raises(Refused, match="29 Oct 2027, has passed"):
        await repeat_run(engine, OPERATOR, entry.run_id)


async def test_a_repeated_search_keeps_the_page_that_was_given_and_the_offer_that_was_overruled(world, shop):
    product = {"@type": "Product", "name": PHONE, "offers": {"price": "450.00", "priceCurrency": "USD"}}
    saved = HandedPage(html=f'<script type="application/ld+json">{json.dumps(product)}</script>', name="Oak")
    first, engine = await world.search(PHONE, pages=(saved,)), await world.engine()
    (case,) = first.excluded
    ranked = await (await engine.revise(first.run_id, Revision(overrule=case.id))).finished()
    shop.answer = shopping(row(PHONE, "$480.00"), row(f"{PHONE} case", "$9.00", "Elm"))

    again = await (await repeat_run(engine, OPERATOR, ranked.run_id)).finished()

    assert sorted(offer.total.amount for offer in again.offers) == [9, 450, 480]
    assert (again.query, again.changes) == (PHONE, ())


async def test_old_runs_are_pruned_but_not_trips_in_use_or_still_to_come(world, shop, monkeypatch):
    monkeypatch.setattr(
        "backend.engine.engine.keep_pruning", lambda *_: asyncio.sleep(0)
    )  # it would take the turn
    monkeypatch.setattr(retention, "BATCH", 2)
    searched, store = await world.search(PHONE), (await world.engine()).store
    aged = update(runs).values(started_at=time.time() - 40 * DAY, due_at=time.time() - 40 * DAY)
    await store.run(lambda db: db.execute(aged.where(runs.c.id == searched.run_id)))
    past, ahead = date.today() - timedelta(5), date.today() + timedelta(5)
    for turn in "123":
        await keep(world, f"over{turn}", 50, "over", trip_ends=past)
        await keep(world, f"ahead{turn}", 60, "ahead", trip_ends=ahead)
    await keep(world, "begun", 45, "in-use", trip_ends=past)
    await keep(world, "added", 1, "in-use", trip_ends=past)
    await keep(world, "recent", 29)
    await keep(world, "old-in-a-pretended-future", 31, shown_at=time.time() + 900 * DAY)

    await retention.choose_retention(store, 30)
    assert sorted(await asyncio.gather(retention.prune(store), retention.prune(store))) == [0, 5]
    assert await stored(world) == {"ahead1", "ahead2", "ahead3", "begun", "added", "recent"}
    assert not await stored(world, messages.c.run_id) and await stored(world, price_observations.c.item)
    await retention.choose_retention(store, 1)
    assert await retention.prune(store) == 0, "its turn has been taken for this hour"


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ([""], {"old", "recent"}),
        (["90"], {"old", "recent"}),
        (["3650", ""], {"old", "recent"}),
        (["3650", "30"], {"old", "recent"}),
        (["30", "3650"], {"old", "recent"}),
        (["30"], {"recent"}),
        (["30", ""], {"recent"}),
    ],
)
async def test_only_a_retention_chosen_for_the_store_deletes_anything(world, monkeypatch, settings, left):
    async def start_with(days):
        await world.restart()
        world.variables["VOUCH_KEEP_DAYS"] = days
        pruned.clear()
        await world.engine()
        await pruned.wait()

    async def prune_and_tell(store):
        await prune(store)
        pruned.set()

    prune, pruned = retention.prune, asyncio.Event()
    monkeypatch.setattr(retention, "prune", prune_and_tell)
    for days in ["", *settings[:-1]]:
        await start_with(days)
    await keep(world, "old", 400)
    await keep(world, "recent", 29)
    await write_control((await world.engine()).store, "prune", "")

    await start_with(settings[-1])

    assert await stored(world) == left


def test_the_keep_command_says_and_sets_the_retention(world, monkeypatch):
    monkeypatch.setattr("app.cli.retention.Environment", lambda: Environment(world.variables))

    def command(*arguments):
        done = CliRunner().invoke(vouch, ["keep", *arguments])
        return done.stdout or str(done.exception)

    assert "until you delete them" in command()
    assert "for 90 days" in command("90") and "from 1 to" in command("0") and "for 90 days" in command()
    world.variables["VOUCH_KEEP_DAYS"] = "365"
    assert "Remove it first" in command("30")
    assert "until you delete them" in command("forever")


@pytest.mark.parametrize("pretended", ["2001-01-01T00:00:00Z", "2090-01-01T00:00:00Z"])
async def test_a_moved_clock_prunes_nothing(world, shop, pretended):
    world.variables["VOUCH_NOW"] = pretended
    await keep(world, "real", 1)
    run = await (await world.engine()).handle(SearchCommand(query=PHONE))
    await run.finished()

    await retention.choose_retention(store := (await world.engine()).store, 30)
    assert await retention.prune(store) == 0
    assert await stored(world) == {"real", run.id}


async def test_an_overrule_that_has_ended_does_not_come_back(world):
    result, engine = await world.search("iPhone 15 128GB", demo=True), await world.engine()
    renewed = next(offer for offer in result.excluded if offer.reason == "condition")
    steps = (
        "under $700",
        "refresh",
        "what about the 256GB?",
        "128GB instead",
        "under $300",
        "drop the budget",
    )
    changes = [Revision(say=said) for said in steps]
    for revision in (Revision(overrule=renewed.id), *changes):
        result = await (await engine.revise(result.run_id, revision)).finished()

    again = await (await repeat_run(engine, OPERATOR, result.run_id)).finished()

    assert renewed.title not in (result.pick.title, again.pick.title)


async def test_a_trip_with_many_places_is_found_by_its_words(world, say):
    await say("12 days in Reykjavík, Oslo, Bergen and Stockholm in July from Boston")

    assert len((await past_runs(await world.engine(), OPERATOR, text="reykjavik")).runs) == 1
