"""`doctor`, `doctor --live` and the Setup page, against the demo market and scripted servers."""

import json
import os
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from app.cli import vouch
from app.page.client import Visitor
from app.page.setup import setup_page
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.demo.market import DemoMarket
from backend.features.doctor import Verdict, checkup, paid_calls, probes, try_all
from backend.features.doctor.probe import Unanswered, UnexpectedReply, trouble
from backend.memory.index import WordingIndex
from backend.sources.suppliers import SUPPLIERS
from backend.trip.tools.currency import convert_currency
from backend.trip.tools.server import RESEARCH
from tests.support.identity import SIGN_IN
from tests.support.loopback import Reply
from tests.support.replies import completion, itinerary, kiwi, row, shopping
from tests.support.shops import card
from tests.support.stage import press, texts
from tests.support.workspace import TOKEN, workspace
from tests.support.world import KEY

BANK = "Anker power bank"
VILLAGE = {"name": "Gimmelwald", "latitude": 46.55, "longitude": 7.89, "country_code": "CH"}


@pytest.fixture(autouse=True)
def no_embedding_model(monkeypatch):
    """Loading it takes seconds."""
    monkeypatch.setattr(WordingIndex, "prepare", lambda self, download: True)


async def tried(world, *names, **options):
    engine = await world.engine()
    chosen = [probe for probe in probes(engine) if not names or probe.name.startswith(names)]
    return {f.name: f for f in await try_all(chosen, engine.environment.settings(), **options)}


def rows_in_store(world):
    path = world.folder / "data" / "vouch.db"
    with closing(sqlite3.connect(path)) as store:
        tables = [name for (name,) in store.execute("select name from sqlite_master where type = 'table'")]
        return {
            name: store.execute(f"select count(*) from {name}").fetchone()
            for name in tables
            if name not in ("spans", "controls")  # which any start writes to
        }


async def test_everything_in_the_demo_market_works_and_nothing_is_kept(world):
    settings = Environment(world.variables).settings()
    with closing(DemoMarket(Clock(settings.vouch_now))) as market:
        urls = market.for_tools(settings)[0].base_urls
        world.variables |= {f"{name.upper()}_BASE_URL": url for name, url in urls.items()}
        keys = (
            "SERPAPI_KEY",
            "TICKETMASTER_API_KEY",
            "TRANSITOUS_CONTACT",
            "REDDIT_CLIENT_ID",
            "REDDIT_CLIENT_SECRET",
        )
        world.variables |= dict.fromkeys(keys, KEY)
        world.variables |= {"VOUCH_ENABLE": "flixbus,confirmtkt,transitous", "SLACK_BOT_TOKEN": TOKEN}
        geocoder = world.service("open_meteo_geocoding", {"results": [VILLAGE]})
        world.service("slack", workspace)
        await (await world.engine()).trips()
        before = rows_in_store(world)

        findings = await tried(world)

    # The market has no stall for Amazon, and so gives it what a changed service would: nothing.
    assert [name for name, f in findings.items() if f.verdict is not Verdict.WORKS] == ["Amazon.com"]
    assert {tool.__name__ for tool in RESEARCH} | {"Kiwi.com", "ConfirmTkt", "Slack"} <= findings.keys()
    assert rows_in_store(world) == before
    assert len(geocoder.calls) == 1


async def test_every_supplier_has_a_probe_under_a_check(world):
    world.variables |= {f"{s.service.name.upper()}_BASE_URL": world.rates.url for s in SUPPLIERS.values()}
    world.variables |= {s.service.key_setting: KEY for s in SUPPLIERS.values() if s.service.key_setting}
    world.variables["VOUCH_ENABLE"] = "flixbus,confirmtkt,transitous,skiplagged"
    engine = await world.engine()

    chosen = probes(engine)

    assert {source.service.name for source in SUPPLIERS.values()} <= {probe.check for probe in chosen}
    assert {probe.check for probe in chosen} <= {check.name for check in await checkup(engine)}
    assert paid_calls(chosen) == "6 paid calls (6 to serpapi)"
    assert world.rates.calls == []


@pytest.mark.parametrize(
    ("reply", "verdict", "said"),
    [
        (shopping(row(BANK, "$20.00")), Verdict.WORKS, "1 listing"),
        (Reply({"error": f"Invalid key {KEY}"}, 401), Verdict.COULD_NOT_ASK, "The key was refused"),
        (Reply(delay=60), Verdict.COULD_NOT_ASK, "No answer within"),
        ("<html>Welcome</html>", Verdict.NO_LONGER_FITS, "a web page, not data"),
        (shopping(row(BANK, "$20.00"), {"title": {}}), Verdict.NO_LONGER_FITS, "1 of its rows"),
        (shopping({"title": BANK, "cost": "$20.00"}), Verdict.NO_LONGER_FITS, "no price"),
        ({"search_metadata": {}, "goods": []}, Verdict.NO_LONGER_FITS, "its reply has changed"),
        (shopping(), Verdict.NO_LONGER_FITS, "always has results"),
    ],
)
async def test_a_source_that_has_changed_is_told_from_one_that_cannot_be_asked(world, reply, verdict, said):
    server = world.service("serpapi", reply)

    seconds = 0.1 if said == "No answer within" else 30
    finding = (await tried(world, "Google Shopping", seconds=seconds))["Google Shopping"]

    assert finding.verdict is verdict
    assert said in finding.detail and KEY not in finding.detail
    assert all(call.params["no_cache"] == "true" for call in server.calls)


@pytest.mark.parametrize(
    ("route", "day", "verdict", "said"),
    [
        ("LHR-JFK", "2027-06-22", Verdict.WORKS, "1 listing"),
        ("OSL-FCO", "2027-06-22", Verdict.NO_LONGER_FITS, "Flies OSL to FCO"),
        ("LHR-JFK", "2027-06-11", Verdict.NO_LONGER_FITS, "Leaves on Fri 11 Jun"),
    ],
)
async def test_rows_must_be_for_what_was_asked(world, route, day, verdict, said):
    world.service("kiwi", kiwi(itinerary(400, "FJ1", route, f"{day}T09:00:00", f"{day}T12:00:00")))

    finding = (await tried(world, "Kiwi"))["Kiwi.com"]

    assert finding.verdict is verdict and said in finding.detail


async def test_a_tool_is_asked_past_what_it_remembers(world):
    engine = await world.engine()
    await convert_currency(engine.tool_context(demo=False), Decimal(1), "USD", "EUR")
    world.rates.answer = {"rates": {"EUR": 0.9}}

    assert (await tried(world, "convert"))["convert_currency"].verdict is Verdict.NO_LONGER_FITS


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("No weather was found for 3 of the 3 days.", UnexpectedReply),
        ("No place called 'Gimmelwald' is known.", UnexpectedReply),
        ("The archive could not be asked. No weather was found for 3 of the 3 days.", Unanswered),
        ("No place called 'Gimmelwald' is known. The geocoder could not be asked.", Unanswered),
        (
            "The forecast could not be asked. The archive sent a reply that could not be read.",
            UnexpectedReply,
        ),
    ],
)
def test_a_lack_is_a_changed_reply_only_if_the_service_answered(said, kind):
    assert isinstance(trouble(said), kind)


async def test_offline_says_why_there_is_no_model_and_that_no_site_is_read(world, monkeypatch):
    monkeypatch.setattr("backend.features.doctor.checks.has_model", lambda settings: False)
    world.variables["VOUCH_PLATFORMS"] = "walmart"
    engine = await world.engine()
    engine.index.problem = "the embedding model could not be loaded (OSError)"

    checks = {check.name: check for check in await checkup(engine)}

    assert "VOUCH_OFFLINE forbids downloading it" in checks["Semantic cache"].detail
    assert checks["Sites with no API"].state == "off"


async def test_a_shop_of_the_users_own_is_read(world):
    world.shop("corner", f"<main>{card('$20.00', BANK)}{card('$15.00', BANK + ' Mini', '/item/2')}</main>")
    world.shop("walled", Reply("No", 403))

    findings = await tried(world, "corner", "walled")

    assert [f.verdict for f in findings.values()] == [Verdict.WORKS, Verdict.COULD_NOT_ASK]


async def test_each_model_is_asked_alone(world):
    def by_model(call):
        replies = {"good": completion({"city": "Lisbon"}), "odd": {"output": "Lisbon"}}
        return replies.get(call.body["model"], Reply({"error": {"message": KEY}}, 401))

    server = world.service("groq", by_model)
    world.variables |= {"LLM_CHAIN": "groq:odd,groq:refused", "LLM_INTENT": "groq:good"}

    findings = await tried(world, "Groq")

    assert {name: finding.verdict for name, finding in findings.items()} == {
        "Groq (good)": Verdict.WORKS,
        "Groq (odd)": Verdict.NO_LONGER_FITS,
        "Groq (refused)": Verdict.COULD_NOT_ASK,
    }
    assert len(server.calls) == 3
    states = (await world.engine()).router.states()
    assert not any(state.rest or state.detail for state in states if state.configured)


def doctor(world, monkeypatch, *arguments):
    for name in os.environ.keys() - {"PATH", "HOME"}:
        monkeypatch.delenv(name)
    return CliRunner().invoke(vouch, ["doctor", *arguments], env=world.variables | {"COLUMNS": "240"})


def test_live_says_its_cost_first_and_fails_with_any_part(stage, monkeypatch):
    world = stage.world
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    serpapi = world.service("serpapi", shopping(row(BANK, "$20.00")))
    assert doctor(world, monkeypatch).exit_code == 0 and serpapi.calls == []
    well = doctor(world, monkeypatch, "--live")
    serpapi.answer = Reply("", 503)
    ill = doctor(world, monkeypatch, "--live")

    assert (well.exit_code, ill.exit_code) == (0, 1)
    assert ill.stdout.index("1 paid call (1 to serpapi)") < ill.stdout.index("could not ask")
    assert len(serpapi.calls) == 2


def test_live_replies_can_be_saved_without_keys(stage, monkeypatch, tmp_path):
    world = stage.world
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    world.service("serpapi", {"goods": [], "echo": KEY, "access_token": "issued-just-now"})

    done = doctor(world, monkeypatch, "--live", "--save", str(tmp_path / "report"))

    saved = [file.read_text(encoding="utf-8") for file in (tmp_path / "report").iterdir()]
    (shopping_call,) = (json.loads(text) for text in saved if "google_shopping" in text)
    assert json.loads(shopping_call["reply"])["goods"] == [] and "Saved the replies" in done.stdout
    assert not any(secret in text for text in saved for secret in (KEY, "issued-just-now"))


def test_doctor_names_a_sign_in_that_would_not_start(stage, monkeypatch):
    stage.world.variables["GOOGLE_CLIENT_ID"] = "vouch-client"

    done = doctor(stage.world, monkeypatch)

    assert done.exit_code == 2 and "Sign-in needs GOOGLE_CLIENT_SECRET" in done.stdout


async def test_no_check_shows_a_key_or_a_password(world):
    engine = await world.engine()
    urls = (
        "CHROMA_URL",
        "OTEL_EXPORTER_OTLP_ENDPOINT",
        "LANGFUSE_HOST",
        "MCP_SERVER_URL",
        "LLM_GATEWAY_V2_URL",
    )
    keys = ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY", "SLACK_BOT_TOKEN", "GROQ_API_KEY", *SIGN_IN)
    saved = dict.fromkeys(urls, "http://me:hunter2@127.0.0.1:1/hunter2") | dict.fromkeys(keys, "hunter2")
    saved |= {"DATABASE_URL": "postgresql://me:hunter2@db/v", "VOUCH_NOTIFY_URL": "ntfys://hunter2"}
    world.env_file.write_text("\n".join(f"{name}={value}" for name, value in saved.items()))

    checks = {check.name: check for check in await checkup(engine)}

    assert "hunter2" not in str(checks)
    assert {checks[name].state for name in ("Langfuse", "Traces by OTLP", "Alerts", "Chroma server")} == {
        "ready"
    }
    assert checks["The gateway"].state == "ready"
    assert "GEMINI_API_KEY" in checks["Gemini"].detail and checks["Gemini"].link


def test_a_test_button_makes_its_own_call_once(stage):
    serpapi = stage.world.service("serpapi", shopping(row(BANK, "$20.00")))
    page = stage.show(setup_page, stage.client(), visitor=Visitor())
    assert "Needs TICKETMASTER_API_KEY" in texts(page) and serpapi.calls == []

    press(page, "Test Google Shopping · 1 paid call")
    page.run()

    assert "Works]" in texts(page) and "1 listing" in texts(page) and KEY not in texts(page)
    assert [call.params["engine"] for call in serpapi.calls] == ["google_shopping"]


@pytest.mark.parametrize(
    ("is_member", "history", "verdict"),
    [
        (True, {"ok": True, "messages": []}, Verdict.WORKS),
        (True, {"ok": False, "error": "missing_scope"}, Verdict.COULD_NOT_ASK),
        (True, {"ok": True, "posts": []}, Verdict.NO_LONGER_FITS),
        (False, None, Verdict.COULD_NOT_ASK),
    ],
)
async def test_slack_works_only_if_a_channel_can_be_read(world, is_member, history, verdict):
    listed = {"ok": True, "channels": [{"id": "C1", "name": "deals", "is_member": is_member}]}
    world.service("slack", lambda call: listed if call.path.endswith("list") else history)
    world.variables["SLACK_BOT_TOKEN"] = TOKEN

    assert (await tried(world, "Slack"))["Slack"].verdict is verdict
