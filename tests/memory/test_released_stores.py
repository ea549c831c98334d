"""Every later Vouch must open the stores in tests/fixtures, which scripts/make_store_fixture.py made."""

import hashlib
import json
import re
import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import MetaData, create_engine, insert, select

from backend.engine import retention
from backend.features.canary.panel import load_panel
from backend.features.export import Format, export_run, formats_for
from backend.features.history import past_runs
from backend.features.sharing import Shares, shared_page
from backend.features.watches import WatchChange, Watches
from backend.memory.controls import write_control
from backend.runs.commands import OPERATOR, TripMessage
from backend.trip.itinerary.wishes import Wishes
from tests.memory.database import connected, execute, migrate_to, sqlite_file
from tests.support import ROOT
from tests.support.world import FLIGHT, PHONE, total

FIXTURES = ROOT / "tests" / "fixtures"
CHECKSUMS = {"store-0.1.0.sql": "4eb1d30420b58b3a"}


def text_of(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


@pytest.fixture(params=CHECKSUMS)
def released(world, either_database, request):
    """Makes it the world's store, and gives each run's result and number of messages as that release wrote them."""
    # Pruning goes by the real clock. The rest follows VOUCH_NOW, set to just after the store was made.
    world.variables |= {"VOUCH_KEEP_DAYS": "90", "VOUCH_NOW": "2027-06-02T10:05:00Z"}
    sqlite_file(world).parent.mkdir()
    with closing(sqlite3.connect(sqlite_file(world))) as database:
        database.executescript(text_of(request.param))
    if "DATABASE_URL" in world.variables:
        copy_to_postgresql(world)
    rows = execute(world, "SELECT id, result, (SELECT count(*) FROM messages WHERE run_id = id) FROM runs")
    return {run_id: (json.loads(result), said) for run_id, result, said in rows}


def copy_to_postgresql(world):
    source, tables = create_engine(f"sqlite:///{sqlite_file(world)}"), MetaData()
    with source.connect() as reading:
        tables.reflect(reading)
        migrate_to(world, reading.scalar(select(tables.tables["alembic_version"])))
        with connected(world) as writing:
            for table in tables.sorted_tables:
                if table.name != "alembic_version" and (rows := reading.execute(select(table)).all()):
                    writing.execute(insert(table), [row._asdict() for row in rows])
            writing.exec_driver_sql("SELECT setval('attempts_id_seq', (SELECT max(id) FROM attempts))")
    source.dispose()


def lost(old, new, path=""):
    """Where `new` lacks something of `old`. A later release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for pair in zip(old, new, strict=True) for place in lost(*pair, f"{path}[]")]
    return [] if old == new else [path]


async def test_a_stored_trip_can_still_be_changed(world, released):
    engine = await world.engine()
    [trip] = await engine.trips()

    plan = await (
        await engine.handle(TripMessage(message="a slower pace", session_id=trip.session_id))
    ).finished()

    assert (plan.trip.stops, plan.request.pace, plan.request.origin.name) == (("Lisbon",), "slow", "Dublin")


def test_wishes_stored_beside_the_request_move_into_it():
    stored = json.loads(re.search(r'"wishes":(.*?),"towns"', text_of("store-0.1.0.sql"))[1])
    stored |= {
        "rooms": "cheap",
        "passport": "IN",
        "skipped": ["Castle"],
        "window": ["2027-10-01", "2027-10-31"],
    }
    stored["request"]["start_date"] = None

    wishes = Wishes.model_validate(stored)

    assert (wishes.request.room_style, wishes.request.passport, wishes.request.skipped) == (
        "cheap",
        "IN",
        ("Castle",),
    )
    assert [day.day for day in wishes.window] == [1, 31]


def test_no_fixture_has_been_changed_or_left_out():
    found = {
        path.name: hashlib.sha256(text_of(path.name).encode()).hexdigest()[:16]
        for path in FIXTURES.glob("store-*.sql")
    }

    assert found == CHECKSUMS


async def test_it_opens_whole_decades_later(world, released, monkeypatch):
    engine = await world.engine()
    monkeypatch.setattr(retention, "time", SimpleNamespace(time=lambda: time.time() + 30 * 365 * 86400))
    await write_control(engine.store, "prune", "")
    assert await retention.prune(engine.store) == 0

    for run_id, (written, said) in released.items():
        saved = await engine.find(run_id)
        file = await export_run(engine.store, OPERATOR, run_id, Format.JSON, engine.clock.now())
        assert (lost(written, json.loads(file.data)), len(saved.messages)) == ([], said)
    trip, narrowed, _, flexible = (await past_runs(engine, OPERATOR)).runs
    assert (trip.kind, trip.summary, trip.demo) == ("trip", "Lisbon", True)
    assert (narrowed.title, narrowed.said, narrowed.steps) == (f"{PHONE}, under 500 USD", "under $500", 2)
    assert flexible.title.startswith(FLIGHT)
    calendar = (await engine.find(flexible.run_id)).result.calendar
    assert [day.total.amount for day in calendar] == [150, 155, 160]
    lows = await engine.prices.of_search((await engine.find(narrowed.run_id)).result, timedelta())
    assert [(low.day.day, low.amount) for low in lows if low.seller == "Elm"] == [(1, 500), (2, 470)]
    (watch,) = await Watches(engine).all()
    assert [(alert.kind, alert.offer.total.amount, alert.delivery) for alert in watch.alerts] == [
        ("below", 470, "sent")
    ]
    assert (await load_panel(engine.store)).preset == "Latency Spike"


async def test_a_search_in_it_can_be_followed_up_from_its_evidence(world, released):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    serpapi = world.service("serpapi", {})
    session = next(written["session_id"] for written, _ in released.values() if written.get("follow_up"))

    result = await world.search("under $600", session_id=session)

    assert (total(result), [offer.seller for offer in result.offers]) == ("470.00 USD", ["Elm", "Fir"])
    assert serpapi.calls == []


async def test_every_run_in_it_exports_in_every_format(world, released):
    engine = await world.engine()
    for run_id in released:
        answer = (await engine.find(run_id)).result
        for kind in formats_for(answer):
            data = (await export_run(engine.store, OPERATOR, run_id, kind, engine.clock.now())).data
            named = answer.pick.title if hasattr(answer, "pick") else "Lisbon"
            assert data.startswith(b"%PDF") if kind is Format.PDF else named.encode() in data


async def test_its_watch_can_be_changed_and_restored_and_its_runs_shared(world, released):
    engine = await world.engine()
    watches, shares = Watches(engine), Shares(engine.store, [OPERATOR], "")
    (before,) = await watches.all()

    await watches.change(before.id, WatchChange(drop=10, paused=True))
    await watches.remove(before.id)
    after = await watches.restore(before.id)

    assert (after.status, after.wish.below, after.alerts) == ("paused", before.wish.below, before.alerts)
    for run_id in released:
        token = (await shares.add(run_id, engine.clock.now())).url.rpartition("/")[2]
        assert b"<h1>" in (await shared_page(engine.store, token)).data
