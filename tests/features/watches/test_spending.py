"""How many paid calls a check makes."""

from typer.testing import CliRunner

from app.cli import vouch
from backend.core.environment import Environment
from backend.features.watches.allowance import ManualAllowance
from tests.support.world import PHONE

SIZES = (32, 64, 128, 256, 512)


async def test_watches_of_one_search_share_its_call_and_its_second_look(scene):
    for query, below in (
        (PHONE, "450"),
        (PHONE.lower(), "440"),
        (f"{PHONE} under $480", "430"),
        (PHONE, "300"),
    ):
        await scene.add(query, below=below)
    scene.shop.calls.clear()

    assert await scene.check(400) == ["below"] * 3
    assert ["no_cache" in call.params for call in scene.shop.calls] == [False, True]


async def test_on_the_schedule_watches_of_one_search_are_checked_together(scene):
    await scene.add(below="450")
    await scene.later(hours=3)
    await scene.add(below="440")
    scene.shop.calls.clear()

    checked = [len((await scene.later(hours=hours)).watches) for hours in (3.5, 3)]

    assert (checked, len(scene.shop.calls)) == ([2, 0], 1)


async def test_a_check_by_hand_keeps_within_the_allowance_and_takes_turns_unless_it_has_a_yes(scene):
    for size in SIZES:
        await scene.add(f"Google Pixel 8 {size}GB")
    scene.shop.calls.clear()
    client = await scene.world.http()
    added = {
        watch["id"]: watch["checked_at"] for watch in (await client.get("/api/watches")).json()["watches"]
    }

    first = (await client.post("/api/watches/check")).json()
    assert (len(scene.shop.calls), len(first["put_off"])) == (3, 2)
    checked_at = {watch["id"]: watch["checked_at"] for watch in first["watches"]}
    assert [checked_at[key] for key in first["put_off"]] == [added[key] for key in first["put_off"]]
    await client.post("/api/watches/check")
    assert len({call.params["q"] for call in scene.shop.calls}) == 5
    scene.shop.calls.clear()
    whole = (await client.post("/api/watches/check?yes=true")).json()
    assert (len(scene.shop.calls), whole["put_off"]) == (5, [])


async def test_a_watch_that_asks_early_does_not_take_the_turn_of_one_that_has_waited_longer():
    allowance = ManualAllowance(3, ["oldest", "older", "newest"])

    assert [await allowance.for_look(name, 1) for name in ("newest", "older", "oldest")] == [0, 1, 1]


def test_the_command_says_what_it_left_out_and_goes_on_with_a_yes(scene, monkeypatch):
    scene.world.variables["VOUCH_WATCH_PAID_CALLS"] = "0"
    monkeypatch.setattr("backend.engine.engine.Environment", lambda: Environment(scene.world.variables))

    def run(*arguments, answer=None):
        scene.shop.calls.clear()
        ran = CliRunner().invoke(vouch, ["watch", *arguments], input=answer, catch_exceptions=False)
        return len(scene.shop.calls), "--yes" in ran.output

    run("add", PHONE)
    assert (run("check"), run("check", "--yes")) == ((0, True), (1, False))
    monkeypatch.setattr("app.cli.watch._can_ask", lambda: True)
    assert [run("check", answer=answer)[0] for answer in ("n\n", "y\n")] == [0, 1]
