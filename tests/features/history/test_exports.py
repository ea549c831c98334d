"""Each format, read back by a parser other than the one that wrote it."""

import asyncio
import csv
import ctypes
import io
import json
import os
import re
from datetime import UTC, datetime
from decimal import Decimal

import pypdfium2
import pytest
import typer
import vobject
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from app.cli import vouch
from app.cli.trips import print_plan
from backend.domain.money import Money
from backend.domain.request import Dates
from backend.domain.result import CalendarDay
from backend.features.export import Format, export, export_run, fonts
from backend.runs.commands import NotFound, Refused
from tests.features.history.conftest import TRIP
from tests.memory.database import execute
from tests.support.loopback import Reply
from tests.support.needs import missing
from tests.support.replies import row, shopping
from tests.support.waiting import until
from tests.support.world import PHONE

NOW = datetime(2027, 6, 2, tzinfo=UTC)
BUNDLED_SCRIPTS = ("Café Łódź Phở", "Ёлка", "Ελλάδα", "سوق", "שלום", "A → B ★")
SYSTEM_SCRIPTS = ("कमल", "ตลาด", "烤鸭這裡", "東京ストア", "서울상점")
FORMULAS = ("=1+1", "+1+1", "-1+1", "@SUM(A1)", "  =1+2", "\t=1+3", "\r=1+4", "a;=1+5")
MARKUP = "**b** <img src=x> [l](https://trap.example) a|b #panic() $x$ www.trap.example"


def rows_of(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def sold_by(result, *sellers):
    return result.but(offers=tuple(result.pick.but(id=f"o{n}", seller=s) for n, s in enumerate(sellers, 1)))


def read_pdf(data):
    """Its text, its links, and how far right any character reaches as a share of the page's width."""
    text, links, reach = "", set(), 0
    with pypdfium2.PdfDocument(data) as pdf:
        for page in pdf:
            letters = page.get_textpage()
            text += letters.get_text_range()
            rights = (letters.get_rect(n)[2] for n in range(letters.count_rects()))
            reach = max(reach, max(rights) / page.get_width())
            at, link, raw = ctypes.c_int(0), pypdfium2.raw.FPDF_LINK(), pypdfium2.raw
            while raw.FPDFLink_Enumerate(page, at, link):
                address = ctypes.create_string_buffer(2048)
                raw.FPDFAction_GetURIPath(pdf, raw.FPDFLink_GetAction(link), address, 2048)
                links.add(address.value.decode())
    return " ".join(text.split()), links, reach


async def test_a_search_in_each_format_has_its_prices_sources_and_what_was_left_out(world, shop):
    result = await world.search(PHONE)
    async with await world.http() as http:
        got = {
            kind: await http.get(f"/api/runs/{result.run_id}/export", params={"format": kind})
            for kind in ("json", "csv", "md", "pdf")
        }
        assert got["json"].json() == (await http.get(f"/api/runs/{result.run_id}")).json()

    pick, left_out, source, _ = rows_of(got["csv"].content)
    assert (Decimal(pick["total"]), pick["currency"], pick["status"]) == (499, "USD", "pick")
    assert "shipping" in pick["unknown_fees"] and pick["seen_at"].startswith("2027-06-01T10:0")
    assert (left_out["status"], source["source"], pick["label"]) == ("accessory", "Google Shopping", "")
    printed, links, _ = read_pdf(got["pdf"].content)
    for document in (got["md"].text, printed):
        for fact in ("$499", "Maple Store", "Accessory", "Google Shopping", "2027-06-01 10:0", "delivery"):
            assert fact in document
    assert result.pick.url in links
    assert re.fullmatch(
        r'attachment; filename="vouch-google[\w-]+\.pdf"', got["pdf"].headers["content-disposition"]
    )


async def test_labels_credits_and_the_price_calendar_are_carried(world, shop):
    result, day = await world.search(PHONE), Dates(start_date="2027-06-11")
    calendar = (
        CalendarDay(**dict(day), status="priced", total=Money(amount="499.00", currency="USD"), offer="o1"),
        CalendarDay(start_date="2027-06-12", status="not_tried"),
    )
    credited = tuple(status.but(credit="Data by Fjord") for status in result.platforms)
    result = result.but(demo=True, injected=True, calendar=calendar, platforms=credited)

    rows, markdown = (
        rows_of(export(result, Format.CSV, NOW).data),
        export(result, Format.MARKDOWN, NOW).data.decode(),
    )
    assert all("invented" in r["label"] and "injected" in r["label"] for r in rows)
    assert rows[0]["credit"] == "Data by Fjord"
    dated = [(r["start_date"], r["status"], r["total"]) for r in rows if r["row"] == "date"]
    assert dated == [("2027-06-11", "priced", "499.00"), ("2027-06-12", "not_tried", "")]
    for fact in ("invented", "injected", "Data by Fjord", "| Sat 12 Jun | not tried"):
        assert fact in markdown


async def test_a_shops_text_stays_text(world, shop):
    result = sold_by(await world.search(PHONE), *FORMULAS, MARKUP)

    data = export(result, Format.CSV, NOW).data
    sellers = [r["seller"] for r in rows_of(data) if r["row"] == "offer"]
    assert [s.replace("'", "") for s in sellers] == [s.strip() for s in (*FORMULAS, MARKUP)]
    for delimiter in ",;":
        cells = [c for line in csv.reader(io.StringIO(data.decode()), delimiter=delimiter) for c in line]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    html = MarkdownIt().enable("table").render(export(result, Format.MARKDOWN, NOW).data.decode())
    assert "<img" not in html and 'href="https://trap' not in html and "**b**" in html and "a|b" in html
    printed, links, _ = read_pdf(export(result, Format.PDF, NOW).data)
    assert "#panic()" in printed and "$x$" in printed and not [url for url in links if "trap" in url]


async def test_the_pdf_prints_the_bundled_scripts_without_system_fonts_and_marks_what_it_cannot(
    world, shop, monkeypatch
):
    shipped = fonts._fonts(with_system=False)
    monkeypatch.setattr(fonts, "_fonts", lambda with_system: shipped)
    shop.answer = shopping(row(PHONE, "₹1,29,900"), row(f"{PHONE} case {'W' * 200}", "₹499", "Elm"))
    result = sold_by(await world.search(PHONE, country="IN"), *BUNDLED_SCRIPTS, "Tibet ཀ")

    printed, _, reach = read_pdf(export(result, Format.PDF, NOW).data)
    for word in ("₹1,29,900", *BUNDLED_SCRIPTS):
        assert word in printed or word[::-1] in printed  # readers differ on the order of right-to-left text
    assert "Tibet [U+0F40]" in printed and printed.count("[U+") == 2 and "no font on this machine" in printed
    assert reach < 0.93


async def test_the_pdf_prints_other_scripts_in_the_systems_fonts(world, shop):
    if not (os.environ.get("CI") or "Noto Sans CJK JP" in fonts._fonts(with_system=True).families()):
        missing("the Noto fonts are not installed (Debian's fonts-noto-core and fonts-noto-cjk)")
    result = sold_by(await world.search(PHONE), *SYSTEM_SCRIPTS)

    printed, _, _ = read_pdf(export(result, Format.PDF, NOW).data)
    assert [word for word in SYSTEM_SCRIPTS if word not in printed] == [] and "[U+" not in printed


async def test_a_trip_across_an_ocean_and_a_change_of_the_clocks(world, say):
    plan = await say(TRIP)
    items = [item for day in plan.trip.days for item in day.items]

    data = export(plan, Format.CALENDAR, NOW).data
    calendar = vobject.readOne(data.decode())
    overview, *events = calendar.vevent_list
    assert {zone.tzid.value for zone in calendar.vtimezone_list} == {"America/New_York", "Europe/Lisbon"}
    assert len({item.start.utcoffset() for item in items if item.kind != "travel"}) == 2
    for item, event in zip(items, events, strict=True):
        assert event.summary.value == f"[Demo] {item.title}"
        assert event.dtstart.value.timestamp() == item.start.timestamp()
        assert getattr(event, "dtend", event.dtstart).value.timestamp() == item.end.timestamp()
    zones = re.findall(r"DTSTART;TZID=([^:]+):\w+\s+DTEND;TZID=([^:]+):", data.decode())
    assert [pair for pair in zones if pair[0] != pair[1]] == [
        ("America/New_York", "Europe/Lisbon"),
        ("Europe/Lisbon", "America/New_York"),
    ]
    assert "seen 2027-06-01" in overview.description.value and "Source: " in overview.description.value
    flown = [event.description.value for event in events if "] Fly " in event.summary.value]
    assert [told.count("(quote: ") for told in flown] == [1, 1]
    uids = re.findall(rb"UID:(.+)", data)
    assert len(set(uids)) == len(items) + 1
    assert (
        re.findall(rb"UID:(.+)", export(plan.but(run_id="later"), Format.CALENDAR, datetime.now(UTC)).data)
        == uids
    )

    unnamed = plan.trip.but(route=tuple(stop.but(name="Zzyzxville") for stop in plan.trip.route))
    in_utc = vobject.readOne(export(plan.but(trip=unnamed), Format.CALENDAR, NOW).data.decode()).vevent_list[
        1:
    ]
    assert [e.dtstart.value.timestamp() for e in in_utc] == [item.start.timestamp() for item in items]

    rows = rows_of(export(plan, Format.CSV, NOW).data)
    assert [datetime.fromisoformat(r["start"]) for r in rows if r["row"] == "item"] == [
        i.start for i in items
    ]
    assert sum(Decimal(r["amount"]) for r in rows if r["row"] == "cost") == plan.trip.budget.total
    assert all(r["seen_at"] for r in rows if r["basis"] == "quote")
    printed, _, _ = read_pdf(export(plan, Format.PDF, NOW).data)
    for part in ("invented", "Day 4", "Budget", "Sources", "Receipts"):
        assert part in printed
    assert "[U+" not in printed

    # A turn that only asks has no file of its own, but its conversation has.
    asked, engine = await say("hmm, blorp", plan.session_id), await world.engine()
    with pytest.raises(Refused, match="only asked a question"):
        await export_run(engine.store, "operator", asked.run_id, Format.JSON, NOW)
    latest = await export_run(engine.store, "operator", plan.session_id, Format.JSON, NOW)
    assert json.loads(latest.data)["run_id"] == plan.run_id


async def test_what_cannot_be_exported_says_why(world, shop):
    done, question, engine = (
        await world.search(PHONE),
        await world.search("flight to Rome"),
        await world.engine(),
    )
    shop.answer = Reply(delay=30)
    running = await world.start("Sony WH-1000XM5")
    await until(lambda: (running.id,) in execute(world, "SELECT id FROM runs"))
    cases = (
        ("nope", "md", 404, "no run with that id"),
        ("%00", "md", 404, "no run with that id"),
        (done.run_id, "ics", 422, "Only a trip"),
        (done.run_id, "docx", 422, "format"),
        (question.run_id, "pdf", 422, "only asked a question"),
        (running.id, "csv", 422, "still running"),
    )
    async with await world.http() as http:
        for run_id, kind, status, cause in cases:
            reply = await http.get(f"/api/runs/{run_id}/export?format={kind}")
            assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    with pytest.raises(NotFound):
        await export_run(engine.store, "someone@else.example", done.run_id, Format.JSON, NOW)


async def test_the_command_writes_a_file_whole_or_not_at_all(world, shop, tmp_path, monkeypatch):
    run_id, folder = (await world.search(PHONE)).run_id, tmp_path / "out"
    folder.mkdir()

    async def command(*arguments):
        arguments = ["export", *map(str, arguments)]
        return await asyncio.to_thread(CliRunner().invoke, vouch, arguments, env=world.variables)

    async def refusal(*arguments):
        error = (await command(*arguments)).exception
        assert isinstance(error, Refused)  # which `main` prints, and exits with 2
        return str(error)

    assert json.loads((await command(run_id, "--format", "json")).stdout)["run_id"] == run_id
    await command(run_id, "--output", folder / "a.csv")
    before = (folder / "a.csv").read_bytes()
    assert rows_of(before)[0]["seller"] == "Maple Store"

    assert "no run" in await refusal("nope", "--output", folder / "a.csv")
    assert "--format" in await refusal(run_id, "--format", "docx")
    assert "No such file" in await refusal(run_id, "--output", folder / "missing" / "a.md")
    assert "directory" in await refusal(run_id, "--output", folder)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space" in await refusal(run_id, "--format", "md", "--output", folder / "a.csv")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"a.csv": before}
    monkeypatch.setattr(typer.testing._NamedTextIOWrapper, "isatty", lambda _: True, raising=False)
    assert "--output" in await refusal(run_id, "--format", "pdf")


async def test_a_trips_links_keep_their_disclosure(say, capsys):
    plan, earns = await say(TRIP), "Fjord may earn a commission"
    lines = tuple(
        line.but(offer=line.offer and line.offer.but(commission=earns)) for line in plan.trip.budget.lines
    )
    plan = plan.but(trip=plan.trip.but(budget=plan.trip.budget.but(lines=lines)))

    print_plan(plan)

    assert earns in capsys.readouterr().out
    for form in (Format.MARKDOWN, Format.CSV, Format.CALENDAR):
        assert earns in export(plan, form, NOW).data.decode().replace("\r\n ", ""), form
