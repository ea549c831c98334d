"""Who is asked first, and who is not asked at all. Nothing here sends a request beyond loopback."""

import pytest

from backend.core.clock import Clock
from backend.core.settings import PROVIDERS, Settings
from backend.llm import NoAnswer, Router, Task
from backend.providers.catalogue import CATALOGUE
from backend.providers.chain import Chains
from backend.providers.questions import ChatQuestion
from tests.providers.wires import ASK, KEY

KEYS = {"groq_api_key": KEY, "gemini_api_key": KEY, "cerebras_api_key": KEY}


@pytest.fixture(autouse=True)
def no_ollama(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)


def order(task=Task.INTENT, **settings):
    return list(dict.fromkeys(choice.provider for choice in Chains(Settings(**settings)).of(task)))


def detail(provider, **settings):
    states = Router(Settings(**settings), Clock()).states()
    return next(state.detail for state in states if state.name == provider and not state.configured)


def test_tasks_start_at_different_providers():
    assert {task: order(task, **KEYS) for task in Task} == {
        Task.INTENT: ["groq", "gemini", "cerebras"],
        Task.RECOMMEND: ["groq", "gemini", "cerebras"],
        Task.PLANNER: ["gemini", "groq", "cerebras"],
        Task.PARSER: ["cerebras", "groq", "gemini"],
        Task.BROWSER: ["cerebras", "groq", "gemini"],
    }


def test_a_pin_comes_before_the_first_provider_which_comes_before_the_chain():
    settings = KEYS | {"llm_chain": "groq", "llm_provider": "cerebras", "llm_parser": "gemini"}
    assert order(Task.PARSER, **settings) == ["gemini", "cerebras", "groq"]
    assert order(Task.PLANNER, **settings) == ["cerebras", "groq"]


def test_a_pinned_model_goes_first_and_none_is_asked_twice():
    chain = Chains(Settings(groq_api_key=KEY, browser_use_provider="groq:openai/gpt-oss-20b,gemini"))
    assert [choice.model for choice in chain.of(Task.BROWSER)] == [
        "openai/gpt-oss-20b",
        "openai/gpt-oss-120b",
    ]


def test_a_chain_leaves_out_whom_it_does_not_name():
    assert order(**KEYS, llm_chain="cerebras,groq") == ["cerebras", "groq"]
    assert "LLM_CHAIN" in detail("gemini", **KEYS, llm_chain="groq")


def test_an_installed_ollama_ends_the_chain_except_offline(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: f"/usr/bin/{name}")
    assert order() == ["ollama"]
    assert order(**KEYS, llm_chain="gemini") == ["gemini", "ollama"]
    assert order(vouch_offline=True) == []


def test_aws_credentials_alone_do_not_turn_bedrock_on():
    assert order(aws_bearer_token_bedrock=KEY) == []
    assert order(aws_bearer_token_bedrock=KEY, llm_provider="bedrock") == ["bedrock"]


def test_offline_only_loopback_providers_are_in_the_chain():
    remote = {"llm_gateway_v2_url": "https://gateway.example/v1", "ollama_host": "box.example"}
    settings = KEYS | remote | {"bedrock_model_id": "m", "vouch_offline": True}
    local = dict.fromkeys(("gemini", "bedrock"), "http://127.0.0.1:9")
    assert order(**settings) == []
    assert order(**settings, base_urls=local) == ["gemini"]
    assert "AWS credentials" in detail("bedrock", **settings, base_urls=local)


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("[::1]:9000", "http://[::1]:9000"),
        ("https://box.example/ollama/", "https://box.example:443/ollama"),
    ],
)
def test_ollama_host_reads_as_ollama_reads_it(host, address):
    assert Chains(Settings(ollama_host=host)).address(CATALOGUE[-1]) == address


@pytest.mark.parametrize("host", ["localhost:port", "[::1", "ftp://box"])
def test_a_bad_ollama_host_is_named(host):
    assert detail("ollama", ollama_host=host) == "OLLAMA_HOST is not a usable address"


async def test_with_no_provider_everything_says_so():
    router = Router(Settings(vouch_offline=True), Clock())
    await router.warm(Task.INTENT)
    assert not any(router.has_model(task) for task in Task)
    assert sorted(state.name for state in router.states() if "is not set" in state.detail) == sorted(
        PROVIDERS
    )
    with pytest.raises(NoAnswer, match="No model is set up"):
        await router.answer(Task.INTENT, ChatQuestion(ASK, (), 1024), timeout=1)


async def test_warming_sends_nothing(rig):
    models = rig({"cerebras": ""})
    await models.router.warm(Task.INTENT)
    assert models.servers["cerebras"].calls == []
