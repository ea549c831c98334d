"""Read-only links, and the HTML that they and the export give."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from backend.features.export import Format, export
from backend.features.sharing import Shares
from backend.runs.commands import NotFound
from tests.features.history.conftest import TRIP
from tests.support.replies import row, shopping
from tests.support.world import PHONE

HOSTILE = (
    "</title><script>alert(1)</script> ![x](https://trap.example/p) [y](javascript:alert(1)) \"'&amp; | `"
)
ACTIVE = "script, img, iframe, link, object, form, [src], [onerror], [style]"


async def test_a_link_shows_one_result_until_it_is_withdrawn(world, shop):
    first = await world.search(f"{PHONE} under $777")
    result = await world.search("under $600", session_id=first.session_id)
    route = f"/api/runs/{result.run_id}/share"

    async with await world.http() as http:
        url, again = [(await http.post(route)).json()["url"] for _ in range(2)]
        page, listed = await http.get(url), (await http.get("/api/shares")).json()["shares"]
        near_miss, by_run_id = await http.get(url[:-1]), await http.get(f"/shared/{result.run_id}")
        await http.delete(route)
        withdrawn, fresh = await http.get(url), (await http.post(route)).json()["url"]
        await http.delete(f"/api/runs/{result.run_id}")
        deleted = await http.get(fresh)

    assert url == again != fresh and len(url.rpartition("/")[2]) == 32
    assert [(share["url"], share["title"]) for share in listed] == [(url, result.query)]
    assert "$499" in page.text
    assert not any(private in page.text for private in (result.run_id, result.session_id, "operator", "$777"))
    assert (page.headers["cache-control"], page.headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert {reply.status_code for reply in (near_miss, by_run_id, withdrawn, deleted)} == {404}


async def test_nobody_else_shares_lists_or_withdraws_a_run(world, shop):
    result, engine = await world.search(PHONE), await world.engine()
    mine, hers = (Shares(engine.store, [owner], "") for owner in ("operator", "ann@example.com"))
    await mine.add(result.run_id, engine.clock.now())

    for attempt in (hers.add(result.run_id, engine.clock.now()), hers.withdraw(result.run_id)):
        with pytest.raises(NotFound):
            await attempt
    assert (await hers.all(), len(await mine.all())) == ([], 1)


async def test_other_peoples_words_stay_text(world, shop):
    shop.answer = shopping(row(PHONE, "$499.00", HOSTILE), row(HOSTILE, "$9.00", "Elm"))
    result = (await world.search(PHONE)).but(query=HOSTILE)

    html = LexborHTMLParser(export(result, Format.HTML, (await world.engine()).clock.now()).data.decode())

    assert html.css(ACTIVE) == []
    assert {html.css_first(tag).text().replace("\u2060", "")[: len(HOSTILE)] for tag in ("title", "h1")} == {
        HOSTILE
    }
    links = [link.attributes["href"] for link in html.css("a")]
    assert links and all(link.startswith("http") and "trap" not in link for link in links)


async def test_a_trip_is_shared_as_its_plan_without_the_conversation(world, say):
    world.variables["VOUCH_HOME"] = "Boston"
    first = await say(TRIP.replace(" from New York", ""))
    changed = await say("a slower pace", first.session_id)
    await say("how much is it?", first.session_id)

    async with await world.http() as http:
        share = (await http.post(f"/api/runs/{first.session_id}/share")).json()
        page = (await http.get(share["url"])).text

    assert share["run_id"] == changed.run_id and page.count("<h3>Day ") == 4 and "invented" in page
    for private in ("Changed:", "your home"):
        assert private in changed.response and private not in page
    assert changed.images and LexborHTMLParser(page).css(ACTIVE) == []


async def test_the_commands_share_withdraw_and_export(world, shop):
    result = await world.search(PHONE)
    file = world.folder / "phone.html"

    link = world.vouch("share", result.run_id).stdout.strip()
    listed, withdrawn = world.vouch("share"), world.vouch("share", result.run_id, "--withdraw")
    world.vouch("export", result.run_id, "--output", str(file))

    assert link.startswith("http://127.0.0.1:8501/shared/") and link in listed.stdout
    assert (withdrawn.stdout, world.vouch("share", result.run_id, "--withdraw").returncode) == (
        "Withdrew 1 link.\n",
        2,
    )
    assert file.read_text("utf-8").startswith("<!doctype html>")
