"""The Slack viewer, through slack-sdk against a scripted workspace."""

from datetime import timedelta

import hypothesis
import pytest
from hypothesis import strategies as some

from app.page.client import Visitor
from app.page.slack import slack_page
from backend.core.clock import Clock
from backend.core.failure import SourceFailure
from backend.core.settings import Settings
from backend.features.slack.markup import as_query, as_text
from backend.features.slack.viewer import Slack
from tests.support.loopback import Reply
from tests.support.stage import press, texts
from tests.support.workspace import TOKEN, workspace
from tests.support.world import PHONE


def viewer(server, clock=None):
    settings = Settings(slack_bot_token=TOKEN, base_urls={"slack": server.url}, vouch_offline=True)
    return Slack(lambda: settings, clock or Clock())


@pytest.mark.parametrize(
    ("markup", "text", "query"),
    [
        ("<@U1>, find M&amp;M's &lt; $5", "@Ann, find M&M's < $5", "find M&M's < $5"),
        ("<!here> see <#C1> <#C9|old> <@U9>", "@here see #deals #old @U9", "see"),
        ("<https://a.example/?x=1&amp;y=2|Pixel 9>", "Pixel 9 (https://a.example/?x=1&y=2)", "Pixel 9"),
        ("Pixel <https://a.example/p_1_2>", "Pixel https://a.example/p_1_2", "Pixel https://a.example/p_1_2"),
        ("<http://kiwi.com|kiwi.com> <!subteam^S1|@ops>", "kiwi.com @ops", "kiwi.com"),
        ("&amp;lt; &copy;", "&lt; &copy;", "&lt; &copy;"),
        ("&gt; _bus_ at 10:30:00 :+1::tada:", "> _bus_ at 10:30:00 :+1::tada:", "bus at 10:30:00"),
        ("on <!date^1811843000^{date}|1 June>", "on 1 June", "on 1 June"),
    ],
)
def test_slacks_markup_becomes_text_and_a_query(markup, text, query):
    assert (as_text(markup, {"U1": "Ann", "C1": "deals"}), as_query(markup)) == (text, query)


@hypothesis.settings(max_examples=40)
@hypothesis.given(some.text("<>&|@#!;ampltg "))
def test_what_someone_typed_is_shown_as_they_typed_it(typed):
    assert as_text(typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), {}) == typed


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"ok": False, "error": "invalid_auth"}, "did not accept the token.*SLACK_BOT_TOKEN"),
        ({"ok": False, "error": "missing_scope"}, "lacks the channels:read scope"),
        ({"ok": False, "error": "new_trouble"}, "saying new_trouble"),
        (Reply(f"<h1>Down {TOKEN}</h1>", 503), "HTTP 503"),
        ("<h1>A hotel's portal</h1>", "could not be read"),
        ([1], "could not be read"),
        ({"ok": True, "channels": [{"id": "C1"}]}, "channels.0.name is missing"),
    ],
)
def test_a_failure_is_said_plainly_and_not_asked_for_again(serve, reply, said):
    server = serve(reply)
    slack = viewer(server)

    for _ in range(2):
        with pytest.raises(SourceFailure, match=said) as failure:
            slack.channels()

    assert TOKEN not in str(failure.value)
    assert len(server.calls) == 1


def test_a_pause_is_kept_for_every_channel_and_what_was_read_stays(serve):
    server, clock = serve(workspace), Clock()
    slack = viewer(server, clock)
    before = slack.messages("C2")
    server.answer = Reply({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "40"})
    server.calls.clear()

    slack.refresh()
    during = slack.messages("C2")
    clock.advance(timedelta(seconds=30))
    slack.refresh()
    with pytest.raises(SourceFailure, match="Refresh in 10 s"):
        slack.messages("C3")
    assert during.messages == before.messages and "Refresh in 40 s" in during.warning
    assert len(server.calls) == 1

    server.answer = workspace
    clock.advance(timedelta(seconds=11))
    assert slack.messages("C2").warning is None


def test_without_the_scope_for_names_ids_stand_in(serve):
    server = serve(
        lambda call: {"ok": False, "error": "missing_scope"} if "users" in call.path else workspace(call)
    )

    first = viewer(server).messages("C2").messages[0]

    assert (first.author, first.text[:3]) == ("U1", "@U2")
    assert len(server.calls) == 2


def test_offline_the_real_slack_is_not_asked():
    with pytest.raises(SourceFailure, match="VOUCH_OFFLINE"):
        Slack(lambda: Settings(slack_bot_token=TOKEN, vouch_offline=True), Clock()).channels()


def test_the_page_reads_pages_and_hands_a_message_over(stage):
    server = stage.world.service("slack", workspace)
    stage.world.variables["SLACK_BOT_TOKEN"] = TOKEN
    page = stage.show(slack_page, stage.client(), viewer(server), visitor=Visitor())
    assert "**Big** <img src=x> [a](https://trap.example) $1$" in [text.value for text in page.text]
    assert "@Member 2 *Google Pixel" in texts(page)

    press(page, "Older")
    assert "File: list.pdf" in texts(page) and "Pixel" not in texts(page)
    asked = len(server.calls)
    press(page, "Newer")
    phone, trip, _ = (button for button in page.button if button.label == "Search this")
    phone.click().run()
    assert page.session_state.search_request == PHONE
    page.button(key=trip.key).click().run()
    assert page.session_state.search_request.startswith("Plan 3 days")
    assert len(server.calls) == asked

    page.selectbox(key="channel").set_value("C1").run()
    assert "/invite" in texts(page)
    assert {call.headers["authorization"] for call in server.calls} == {f"Bearer {TOKEN}"}
    assert {call.path[5:] for call in server.calls} == {
        "conversations.list",
        "conversations.history",
        "users.info",
    }


def test_a_later_visit_opens_the_channel_that_was_chosen(stage):
    server = stage.world.service("slack", workspace)
    stage.world.variables["SLACK_BOT_TOKEN"] = TOKEN
    first = stage.show(slack_page, stage.client(), viewer(server), visitor=Visitor())
    assert first.selectbox(key="channel").value == "C2"

    first.selectbox(key="channel").set_value("C1").run()

    assert (
        stage.show(slack_page, stage.client(), viewer(server), visitor=Visitor())
        .selectbox(key="channel")
        .value
        == "C1"
    )
