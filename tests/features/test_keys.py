"""Setting a key while Vouch runs."""

import logging
import os

import pytest

from backend.core.environment import Environment
from backend.features.doctor import Verdict, checkup
from backend.features.doctor.keys import KEYED_SERVICES, remove_key, set_key
from backend.runs.commands import Forbidden, Refused
from tests.support.loopback import Reply
from tests.support.replies import completion, row, shopping
from tests.support.world import PHONE

SERVICES = {service.label: service for service in KEYED_SERVICES}
GOOD, BAD = "gsk_good-4f1a77", "gsk_bad-90c2e1"


@pytest.fixture
def groq(world):
    def answer(call):
        if (given := call.headers["authorization"]) == f"Bearer {GOOD}":
            return completion({"city": "Lisbon"})
        return Reply({"error": {"message": f"{given} is wrong", "code": "invalid_api_key"}}, 401)

    server = world.service("groq", answer)
    del world.variables["GROQ_API_KEY"]
    return server


async def give(world, key, service="Groq", is_operator=True, **options):
    return await set_key(await world.engine(), SERVICES[service], [key], is_operator=is_operator, **options)


async def test_a_model_key_is_used_by_the_next_search_even_after_a_wrong_one(world, groq, caplog):
    caplog.set_level(logging.INFO)
    world.variables |= {"VOUCH_PLATFORMS": "google_shopping", "SEARCH_CACHE_ENABLED": "false"}
    world.service("serpapi", shopping(row(PHONE, "$499.00"), row(PHONE, "$520.00", "Elm")))

    async def keys_sent():
        groq.calls.clear()
        await world.search(PHONE)
        return {call.headers["authorization"] for call in groq.calls}

    assert await keys_sent() == set()
    await give(world, BAD, untested=True)
    assert await keys_sent() == {f"Bearer {BAD}"}
    assert (await give(world, f" GROQ_API_KEY='{GOOD}' ")).verdict is Verdict.WORKS
    assert await keys_sent() == {f"Bearer {GOOD}"}
    assert GOOD not in caplog.text + str(await checkup(await world.engine(), download=False))
    await remove_key(await world.engine(), SERVICES["Groq"], is_operator=True)
    assert await keys_sent() == set()
    assert GOOD.encode() not in world.stored_bytes() + world.env_file.read_bytes()


async def test_a_key_that_fails_its_test_replaces_nothing_and_is_not_repeated(world, groq):
    world.env_file.write_text(f"GROQ_API_KEY={GOOD}\n")

    found = await give(world, BAD)

    assert (found.verdict, world.env_file.read_text()) == (Verdict.COULD_NOT_ASK, f"GROQ_API_KEY={GOOD}\n")
    assert BAD not in found.detail and "Groq" in found.detail


@pytest.mark.parametrize(
    "typed", ["", "your_key_here", "two words", f"{GOOD}\nVOUCH_OFFLINE=false", "clé-123456"]
)
async def test_what_is_no_key_is_refused(world, groq, typed):
    with pytest.raises(Refused, match="does not look like a key"):
        await give(world, typed, untested=True)
    assert not world.env_file.exists()


async def test_only_an_operator_sets_one_and_never_one_that_a_variable_would_hide(world, groq):
    world.variables["SERPAPI_KEY"] = ""

    with pytest.raises(Forbidden):
        await give(world, GOOD, is_operator=False)
    with pytest.raises(Refused, match="SERPAPI_KEY is set in the environment"):
        await give(world, GOOD, "SerpApi")
    assert (groq.calls, world.env_file.exists()) == ([], False)


async def test_each_service_is_tested_with_the_key_that_was_typed(world, serve):
    server = serve(Reply("", 401))
    names = ("groq", "gemini", "cerebras", "serpapi", "tavily", "ticketmaster", "slack", "bedrock", "reddit")
    world.variables |= {f"{name.upper()}_BASE_URL": server.url for name in (*names, "reddit_auth")}
    world.variables |= {"LLM_GATEWAY_V2_URL": server.url, "BEDROCK_MODEL_ID": "a-model"}
    engine = await world.engine()

    for service in KEYED_SERVICES:
        server.calls.clear()
        found = await set_key(engine, service, [BAD] * len(service.settings), is_operator=True)
        sent = "".join(f"{call.params} {call.headers} {call.body}" for call in server.calls)
        assert BAD in sent or "Basic " in sent, service.label
        assert found.verdict is not Verdict.WORKS and BAD not in found.detail
    assert not world.env_file.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_file_keeps_its_other_lines_and_becomes_private(tmp_path, encoding):
    file = tmp_path / ".env"
    file.write_text("# Mine\n\nexport groq_api_key=old\n# SERPAPI_KEY=\nVOUCH_HOME=Zürich", encoding=encoding)
    file.chmod(0o644)

    Environment({"VOUCH_ENV_DIR": str(tmp_path)}).write({"GROQ_API_KEY": GOOD, "SERPAPI_KEY": BAD})

    expected = f"# Mine\n\nGROQ_API_KEY={GOOD}\n# SERPAPI_KEY=\nVOUCH_HOME=Zürich\nSERPAPI_KEY={BAD}\n"
    assert (file.read_text("utf-8"), list(tmp_path.iterdir())) == (expected, [file])
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
