"""Each reply in saved/ is put through a whole search. docs/development.md describes the files."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from backend.core.environment import Environment
from backend.engine.services import catalogue
from backend.sources import suppliers
from backend.sources.catalogue import BUILT_IN, read_platforms
from backend.sources.suppliers import SUPPLIERS
from tests.support import ROOT
from tests.support.replies import in_turn, mcp_server
from tests.support.world import KEY, outcomes, total

FILES = sorted(Path(__file__).with_name("saved").glob("*.json"))


def case_in(file):
    return json.loads(file.read_text(encoding="utf-8"))


async def search_with(world, case):
    world.variables["VOUCH_PLATFORMS"] = case["platform"]
    (platform,) = catalogue(Environment(world.variables).settings())
    service = SUPPLIERS[platform.api].service
    if "tool_result" in case:
        world.service(service.name, mcp_server(case["tool_result"]))
    else:
        world.service(service.name, in_turn(*case.get("replies") or [case["reply"]]))
    if service.key_setting:
        world.variables[service.key_setting] = KEY
    return await world.search(case["query"])


async def replay(world, case):
    result = await search_with(world, case)

    assert list(outcomes(result).values()) == ["ok"]
    assert {"title": result.pick.title, "total": result.pick.total and total(result)} == case["pick"]
    assert sorted(offer.reason for offer in result.excluded) == sorted(case.get("excluded", []))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
async def test_a_saved_reply_gives_its_pick(world, file):
    await replay(world, case_in(file))


def test_every_supplier_is_registered_and_has_a_saved_reply():
    api_of = {platform.id: platform.api for platform in read_platforms(BUILT_IN, SUPPLIERS)}

    assert {api_of[case_in(file)["platform"]] for file in FILES} == set(SUPPLIERS)


async def test_the_guides_example_runs(world, tmp_path, monkeypatch, request):
    guide = (ROOT / "docs/development.md").read_text(encoding="utf-8")
    section = guide.partition("### A source with an API")[2]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    (tmp_path / "lantern.py").write_text(blocks["python"], encoding="utf-8")
    (tmp_path / "own.yaml").write_text(f"platforms:\n{blocks['yaml']}", encoding="utf-8")
    monkeypatch.setattr(suppliers, "__path__", [*suppliers.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop(f"{suppliers.__name__}.lantern", None))
    world.variables["VOUCH_PLATFORMS_FILE"] = str(tmp_path / "own.yaml")

    await replay(world, json.loads(blocks["json"]))


def test_a_supplier_is_imported_only_when_it_is_used():
    script = """
import sys
from backend.sources.suppliers import SUPPLIERS
list(SUPPLIERS), SUPPLIERS["trivago"]
print(*(name for name in SUPPLIERS if f"backend.sources.suppliers.{name}" in sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split() == ["trivago"]
