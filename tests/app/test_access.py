"""Who is let in, and which set-ups refuse to start."""

import asyncio
import time

import httpx
import pytest
import streamlit as st
from starlette.responses import PlainTextResponse, RedirectResponse

from app.api.guard import Guard
from app.page.gate import GoogleGate, Member, TokenGate
from app.page.main import draw_frame
from app.page.sign_in_replies import SignInReplies
from backend.core.access import Role, page_origin, role_of, sign_in, verified_address
from backend.core.environment import Environment
from backend.core.settings import SettingsError
from backend.features.slack.viewer import Slack
from backend.memory.sign_ins import SignIns
from backend.memory.store import StoreError
from tests.support.identity import SIGN_IN
from tests.support.stage import press, texts

WHOLE = SIGN_IN | {"VOUCH_ALLOWED_USERS": "Example.com, @example.org,Guest@Mail.example"}


def settings(variables):
    return Environment({"VOUCH_ENV_DIR": "absent"} | variables).settings()


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        (WHOLE | {"GOOGLE_CLIENT_ID": ""}, "needs GOOGLE_CLIENT_ID"),
        (WHOLE | {"GOOGLE_CLIENT_SECRET": ""}, "needs GOOGLE_CLIENT_SECRET"),
        (WHOLE | {"VOUCH_API_TOKEN": ""}, "needs VOUCH_API_TOKEN"),
        (WHOLE | {"VOUCH_ALLOWED_USERS": " , "}, "needs VOUCH_ALLOWED_USERS"),
        (WHOLE | {"VOUCH_ALLOWED_USERS": "*"}, "VOUCH_ALLOWED_USERS: '\\*' is not"),
        (WHOLE | {"VOUCH_OPERATORS": "a@example.com b@example.com"}, "VOUCH_OPERATORS: "),
        (WHOLE | {"VOUCH_OFFLINE": "true"}, "VOUCH_OFFLINE"),
        ({"VOUCH_ALLOWED_USERS": "example.com"}, "VOUCH_ALLOWED_USERS would keep nobody out"),
        ({"VOUCH_OPERATORS": "example.com"}, "VOUCH_OPERATORS would keep nobody out"),
    ],
)
def test_a_set_up_that_would_not_protect_is_refused_by_name(variables, named):
    with pytest.raises(SettingsError, match=named):
        sign_in(settings(variables))


@pytest.mark.parametrize(
    ("email", "role"),
    [
        ("Ann@EXAMPLE.com", Role.USER),
        ("ann@example.org", Role.USER),
        ("guest@mail.example", Role.USER),
        ("BOSS@elsewhere.example", Role.OPERATOR),
        ("other@mail.example", Role.STRANGER),
        ("ann@badexample.com", Role.STRANGER),
        ("ann@mail.example.com", Role.STRANGER),
        ("example.com@evil.example", Role.STRANGER),
    ],
)
def test_the_lists_match_whole_addresses_and_whole_domains(email, role):
    lists = settings(WHOLE | {"VOUCH_OPERATORS": "boss@elsewhere.example"})

    assert role_of(verified_address(email, True), lists) is role


@pytest.mark.parametrize(
    ("email", "is_verified"),
    [
        ("ann@example.com", False),
        ("ann@example.com", "false"),
        ("ann@example.com", None),
        (None, True),
        ("operator", True),
        ("ann@evil.example@example.com", True),
        ("\N{KELVIN SIGN}im@example.com", True),
    ],
)
def test_only_a_plain_verified_address_counts(email, is_verified):
    assert verified_address(email, is_verified) is None


def test_the_cookie_secret_follows_from_both_secrets_and_nothing_else():
    def secret(**changes):
        return sign_in(settings(WHOLE | changes)).cookie_secret

    assert secret() == secret(VOUCH_ALLOWED_USERS="example.net", VOUCH_DATA_DIR="elsewhere")
    assert len({secret(), secret(VOUCH_API_TOKEN="other"), secret(GOOGLE_CLIENT_SECRET="other")}) == 3


def test_the_way_back_is_spelt_as_a_browser_spells_it():
    public = settings({"VOUCH_PUBLIC_URL": "https://Vouch.Example.com:443/"})

    assert page_origin(public, "0.0.0.0", 8501) == "https://vouch.example.com"
    assert page_origin(settings({}), "::1", 8501) == "http://[::1]:8501"
    with pytest.raises(SettingsError, match="needs VOUCH_PUBLIC_URL"):
        page_origin(settings({}), "0.0.0.0", 8501)
    with pytest.raises(SettingsError, match="cannot have a path"):
        page_origin(settings({"VOUCH_PUBLIC_URL": "https://example.com/vouch"}), "127.0.0.1", 8501)


@pytest.mark.parametrize(
    ("token", "host", "status"),
    [("t", "vouch.example.com", 200), ("t", "other.example.com", 403), (None, "vouch.example.com", 403)],
)
async def test_a_loopback_server_answers_to_its_public_name_only_with_a_token(token, host, status):
    guard = Guard(PlainTextResponse("page"), token, loopback=True, public_url="https://vouch.example.com")
    async with httpx.AsyncClient(transport=httpx.ASGITransport(guard)) as client:
        reply = await client.get(f"https://{host}/", headers={"Origin": f"https://{host}"})

    assert reply.status_code == status


def frame(stage, gate_for):
    client = stage.client()
    engine = client.engine
    return stage.show(draw_frame, client, gate_for(client), Slack(engine.environment.settings, engine.clock))


def test_without_sign_in_the_page_asks_for_the_token(stage):
    page = frame(stage, lambda _: TokenGate("open-sesame"))
    page.text_input(key="token").set_value("wrong")
    press(page, "Enter")
    assert page.error and "visitor" not in page.session_state

    page.text_input(key="token").set_value("open-sesame")
    press(page, "Enter")
    assert page.session_state.visitor.owner == "operator"


def signed_in(stage, monkeypatch, email, lists="VOUCH_ALLOWED_USERS=example.com", days_ago=0):
    world = stage.world
    world.variables |= SIGN_IN | {"GOOGLE_BASE_URL": world.rates.url}
    world.env_file.write_text(lists)
    claims = {"email": email, "email_verified": True, "iat": time.time() - days_ago * 86400}
    monkeypatch.setattr(st, "user", {"is_logged_in": True} | claims)
    return frame(stage, lambda client: GoogleGate(client, sign_in(client.engine.environment.settings()), ""))


def test_a_sign_in_ends_after_30_days(stage, monkeypatch):
    page = signed_in(stage, monkeypatch, "ann@example.com", days_ago=30.01)

    assert [button.label for button in page.button] == ["Sign in with Google"]


async def test_signing_out_ends_that_accounts_sign_ins_on_every_server_but_not_its_next(world):
    store = (await world.engine()).store
    here, there = SignIns(store), SignIns(store)
    assert await here.holds("ann@example.com", 100) and await there.holds("ann@example.com", 200)

    await here.end("ann@example.com", 100)

    assert [await there.holds("ann@example.com", at) for at in (100, 200, 201)] == [False, False, True]
    assert await there.holds("bob@example.com", 100)


async def test_a_sign_out_that_cannot_be_stored_holds_here_and_is_stored_later(world, monkeypatch):
    async def full(*_):
        raise StoreError("the disk is full")

    store = (await world.engine()).store
    monkeypatch.setattr("backend.memory.sign_ins.RETRY_SECONDS", 0.01)
    sign_ins = SignIns(store)
    with monkeypatch.context() as patch:
        patch.setattr("backend.memory.sign_ins.merge_control", full)
        ending = asyncio.create_task(sign_ins.end("ann@example.com", 100))
        await asyncio.sleep(0)
        assert not await sign_ins.holds("ann@example.com", 100)
    await ending

    assert not await SignIns(store).holds("ann@example.com", 100)


@pytest.mark.parametrize("is_https", [True, False])
async def test_the_cookie_of_an_https_page_never_travels_in_the_clear(is_https):
    signed = RedirectResponse("/", 302)
    signed.set_cookie("_streamlit_user", "signed")
    async with httpx.AsyncClient(transport=httpx.ASGITransport(SignInReplies(signed, is_https))) as client:
        reply = await client.get("http://127.0.0.1/oauth2callback?code=c")

    assert (reply.headers["location"], "; Secure" in reply.headers["set-cookie"]) == ("/", is_https)


def test_someone_taken_off_the_list_cannot_use_a_page_that_is_still_open(stage, monkeypatch):
    world, page = stage.world, signed_in(stage, monkeypatch, "Ann@example.com")
    visitor = page.session_state.visitor
    assert isinstance(visitor, Member) and (visitor.owner, visitor.is_operator) == ("ann@example.com", False)
    assert "VOUCH_API_TOKEN" not in str([box.label for box in page.text_input])

    world.env_file.write_text("VOUCH_ALLOWED_USERS=example.org")
    press(page, "iPhone 15")

    assert "ann@example.com is not on this Vouch's list" in texts(page)
    assert "run" not in page.session_state
