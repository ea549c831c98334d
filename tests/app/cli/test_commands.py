import json
import subprocess

from tests.support import ROOT
from tests.support.loopback import Reply
from tests.support.process import COMMAND
from tests.support.replies import row, shopping
from tests.support.world import KEY, PHONE


def test_json_alone_goes_to_standard_output_and_progress_to_standard_error(world):
    world.service(
        "serpapi", shopping(row(PHONE, "$499.00", delivery="$6.99 delivery"), row(f"Case for {PHONE}", "$9"))
    )

    done = subprocess.run(
        [*COMMAND, "search", PHONE, "--json"],
        cwd=ROOT,
        env=world.environ(),
        capture_output=True,
        encoding="utf-8",
    )

    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert result.keys() >= {
        "run_id",
        "status",
        "demo",
        "request",
        "question",
        "best",
        "summary",
        "platforms",
        "usage",
    }
    for offer in result["offers"] + result["excluded"]:
        assert offer.keys() >= {
            "id",
            "title",
            "platform",
            "seller",
            "url",
            "total",
            "unknown",
            "group",
            "cached",
            "receipt",
        }
    assert result["offers"][0]["total"] == {"amount": "505.99", "currency": "USD"}
    assert "coordinator → google_shopping" in done.stderr
    assert KEY not in done.stdout + done.stderr


def test_a_person_gets_the_pick_and_its_receipt_with_a_shops_words_as_plain_text(world):
    world.service("serpapi", shopping(row(PHONE, "$499.00", "[red]Loud[/red]\x1b[2J")))

    printed = world.vouch("search", *PHONE.split()).stdout

    assert "$499" in printed
    assert "Read: “$499.00”" in printed
    assert "[red]Loud[/red]" in printed
    assert "\x1b" not in printed


def test_exit_statuses(world):
    world.service("serpapi", Reply("", 500))

    assert world.vouch("search", PHONE).returncode == 1
    assert world.vouch("search", "flight to Rome").returncode == 3
    for arguments, variables, message in [
        (["search", "  "], {}, "blank"),
        (["serve", "--host", "0.0.0.0"], {}, "VOUCH_API_TOKEN"),
        (["search", PHONE], {"VOUCH_PLATFORMS": "kiwii"}, "did you mean kiwi?"),
        (["parse", PHONE], {"VOUCH_CURRENCY": "bucks"}, "VOUCH_CURRENCY"),
    ]:
        world.variables |= variables
        done = world.vouch(*arguments)
        assert (done.returncode, done.stdout) == (2, "")
        assert message in done.stderr
        assert "Traceback" not in done.stderr


def test_parse_answers_every_line_in_order(world):
    lines = [
        '\ufeff{"text": "OSL to FCO next Friday", "today": "2027-06-04", "other": 1}\r',
        "nonsense",
        "",
        '{"text": 5}',
    ]

    done = world.vouch("parse", "--jsonl", stdin="\n".join(lines) + "\n")

    first, *bad = map(json.loads, done.stdout.splitlines())
    assert (first["category"], first["origin"]["codes"], first["start_date"]) == (
        "flight",
        ["OSL"],
        "2027-06-11",
    )
    assert [list(answer) for answer in bad] == [["error"]] * 3


def test_doctor_says_what_a_missing_key_would_add_and_shows_none(world):
    world.variables |= {"GROQ_API_KEY": KEY, "COLUMNS": "200"}

    done = world.vouch("doctor")

    assert done.returncode == 0
    assert "Needs SERPAPI_KEY. It would add Google Flights" in done.stdout
    assert KEY not in done.stdout


def test_export_exits_with_2_for_an_unknown_id(world):
    done = world.vouch("export", "nope", "--format", "pdf")

    assert (done.returncode, done.stdout, done.stderr) == (2, "", "Error: There is no run with that id.\n")
