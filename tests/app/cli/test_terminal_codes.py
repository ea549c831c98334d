"""No control code or mark of direction in other people's text reaches the terminal."""

import json
import logging
from importlib import import_module

import pytest
from typer.testing import CliRunner

from app.cli import vouch
from app.cli.terminal import InertLog
from app.cli.trips import print_plan
from backend.core.environment import Environment
from backend.trip.itinerary.plan import Plan
from tests.support.replies import row, shopping
from tests.support.shops import card
from tests.support.world import PHONE

CODES = "\u202e\u2067\u200f\u061c\x9b\x07\x08\x7f"
SELLER = f"Elm{CODES}Shop"


def assert_clean(output):
    assert "Elm" in output
    assert not set(output) & set(CODES)


def test_no_command_passes_them_on_and_json_keeps_them_as_escapes(world, monkeypatch):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    world.service("serpapi", shopping(row(PHONE, "$499.00", SELLER)))
    for module in ("backend.engine.engine", "app.cli.export", "app.cli.extract", "app.cli.parse"):
        monkeypatch.setattr(import_module(module), "Environment", lambda: Environment(world.variables))
    (page := world.folder / "page.html").write_text(card("$5.00", "Elm \u202e\u2067 Kettle"), "utf-8")

    def run(*arguments):
        ran = CliRunner().invoke(vouch, arguments, catch_exceptions=False)
        assert_clean(ran.output)
        return ran.stdout

    result = json.loads(run("search", PHONE, "--json"))
    assert "\u202e" in result["offers"][0]["seller"]
    run("search", PHONE)
    for kind in ("md", "csv", "json"):
        run("export", result["run_id"], "--format", kind)
    run("watch", "add", PHONE)
    run("watch", "check", "--json")
    run("extract", str(page))
    run("parse", "Elm\u202e kettle")


@pytest.mark.parametrize(("is_terminal", "entity"), [("1", "&#x202e;"), ("0", "")])
def test_a_plan_has_none(capsys, monkeypatch, is_terminal, entity):
    monkeypatch.setenv("TTY_COMPATIBLE", is_terminal)

    print_plan(Plan(run_id="r", session_id="s", response=f"# Trip\n\nStay at {SELLER}{entity}."))

    assert_clean(capsys.readouterr().out)


def test_the_log_has_none():
    assert_clean(InertLog().format(logging.makeLogRecord({"msg": "It said %s", "args": (SELLER,)})))


def test_an_error_has_none(world):
    assert_clean(world.vouch("search", PHONE, "--page", SELLER).stderr)
