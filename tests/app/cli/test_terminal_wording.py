"""What the terminal adds to a result or a plan."""

from rich.console import Console

from app.cli.report import print_result
from app.cli.trips import print_plan
from backend.domain.answer import Status
from backend.domain.facts import INJECTED_LABEL
from backend.trip.itinerary.plan import Plan
from tests.support.replies import itinerary, kiwi, row, shopping
from tests.support.world import FLIGHT


async def printed(world, result):
    console = Console(width=400, record=True)
    print_result(console, result, (await world.engine()).clock.now())
    return console.export_text()


async def test_a_search_shows_local_dates_unchecked_wishes_and_injected_faults(world):
    world.service("kiwi", kiwi(itinerary(120, "FJ2")))
    result = await world.search(f"{FLIGHT} with legroom")
    text = await printed(world, result)

    assert "Fri, Jun 11" in text
    assert "⚠ Not checked: “legroom”." in text
    assert INJECTED_LABEL not in text
    assert INJECTED_LABEL in await printed(world, result.but(injected=True))


async def test_a_search_that_reached_nobody_says_so_once_and_what_to_do(world):
    world.service("kiwi", kiwi()).close()
    text = await printed(world, await world.search(FLIGHT))

    assert text.count("could not be reached") == 1
    assert "Check your connection" in text and "--demo" in text


def test_a_failed_plan_suggests_the_demo_unless_it_was_one(capsys):
    for demo in (False, True):
        print_plan(Plan(run_id="r", session_id="s", response="No plan.", status=Status.FAILED, demo=demo))
        assert ("--demo" in capsys.readouterr().out) is not demo


async def test_a_screens_shape_is_no_time_of_day(world):
    world.service("serpapi", shopping(row("Acme 16:10 monitor", "$199.00")))

    assert "$199  Acme 16:10 monitor" in await printed(world, await world.search("Acme monitor"))


def test_a_plan_with_injected_faults_says_so_first(capsys):
    print_plan(Plan(run_id="r", session_id="s", response="# Porto", injected=True))

    assert capsys.readouterr().out == f"**{INJECTED_LABEL}**\n\n# Porto\n"
