"""A missing extra is installed by run.py where that can be done, and is otherwise named."""

import pytest

from backend.core import extras
from backend.core.failure import SourceFailure
from backend.core.settings import Settings, SettingsError
from backend.features.doctor import checkup
from backend.memory.store import Store
from backend.sources import slack

LANTERN = extras.Extra("lantern", "A lantern", ("lantern_client",))
INSTALLER = """
import pathlib, sys
folder = pathlib.Path(__file__).parent
with (folder / "asked").open("a") as asked:
    print(*sys.argv[1:], file=asked)
(folder / "lantern_client.py").touch()
"""


@pytest.fixture
def no_extras(monkeypatch):
    monkeypatch.delenv(extras.RUN_PY, raising=False)
    monkeypatch.setattr(extras, "find_spec", lambda module: None)


@pytest.fixture
def run_py(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv(extras.RUN_PY, str(tmp_path / "run.py"))
    return tmp_path / "run.py"


def test_run_py_is_asked_for_it_once(run_py):
    run_py.write_text(INSTALLER)
    assert (LANTERN.is_installed(), LANTERN.obstacle()) == (False, None)

    LANTERN.require()
    LANTERN.require()

    assert run_py.with_name("asked").read_text() == "install lantern\n"


def test_a_failed_install_says_how_to_try_again(run_py):
    run_py.write_text("raise SystemExit(1)")

    with pytest.raises(SettingsError, match=r"A lantern needs .* `python run\.py install lantern`"):
        LANTERN.require()


def test_the_store_and_slack_name_their_extras(no_extras, tmp_path):
    settings = Settings(vouch_data_dir=tmp_path, database_url="postgresql://127.0.0.1/vouch")

    with pytest.raises(SettingsError, match="install postgres"):
        Store(settings)
    with pytest.raises(SourceFailure) as failure:
        slack.call(settings, "conversations.list", {})
    assert "install slack" in failure.value.detail


async def test_doctor_names_each_missing_extra_and_bedrock_is_left_out(no_extras, world, caplog):
    world.service("bedrock", lambda call: pytest.fail("Bedrock was called"))
    world.variables |= {"BEDROCK_MODEL_ID": "a-model", "AWS_BEARER_TOKEN_BEDROCK": "a-token"}

    checks = {check.name: check for check in await checkup(await world.engine(), download=False)}

    for name, extra in {"PDF": "pdf", "Slack": "slack", "Bedrock": "bedrock", "Store": "postgres"}.items():
        assert f"install {extra}`" in checks[name].detail
    assert checks["Bedrock"].state == "off" and "install bedrock" in caplog.text
