"""The providers, one row each. To add one that speaks a known format, add a row and its settings."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from backend.core import extras
from backend.core.settings import Settings


@dataclass(frozen=True)
class Provider:
    name: str
    label: str
    setting: str
    """The variable that turns it on."""
    adapter: str
    """A class in this package, as `module:Class`, that takes the settings and the address."""
    address: Callable[[Settings], str]
    models: tuple[str, ...] = ()
    """The defaults, in order. With none, the adapter lists what is served."""
    limits_per_model: bool = True
    request_tokens: int = sys.maxsize
    """The most that prompt and output cap may come to, until a header shows the account's own limit."""
    thinking_tokens: int = 512
    """Added to the output cap where there is room, since reasoning spends it too."""
    max_schema_characters: int = sys.maxsize
    schema_is_grammar: bool = False
    """Any schema can be enforced, but the model never sees it."""
    day_ends_in: str | None = None
    """The time zone at whose midnight a daily limit resets, whatever wait the error gives."""
    gone_seconds: float = 6 * 3600
    """How long a missing model is left alone."""
    extra: extras.Extra | None = None
    """The extra that holds its client, if that is not always installed."""


def _ollama_address(settings: Settings) -> str:
    """OLLAMA_HOST as Ollama reads it: the scheme, the host and the port are each optional."""
    given = settings.ollama_host or ""
    parts = urlsplit(given if "://" in given else f"http://{given}")
    if parts.scheme not in ("http", "https"):
        raise ValueError("not a web address")
    # The same variable tells the server where to listen, so it is often "every interface".
    host = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
    port = parts.port or ({"http": 80, "https": 443}[parts.scheme] if "://" in given else 11434)
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}{parts.path.rstrip('/')}"


CATALOGUE = (
    Provider(
        name="groq",
        label="Groq",
        setting="GROQ_API_KEY",
        adapter="chat_completions:Groq",
        address=lambda _: "https://api.groq.com",
        models=("openai/gpt-oss-120b", "openai/gpt-oss-20b"),
        request_tokens=8_000,
    ),
    Provider(
        name="gemini",
        label="Gemini",
        setting="GEMINI_API_KEY",
        adapter="gemini:Gemini",
        address=lambda _: "https://generativelanguage.googleapis.com",
        models=("gemini-3.5-flash-lite", "gemini-3.1-flash-lite"),
        thinking_tokens=1024,
        day_ends_in="America/Los_Angeles",
    ),
    Provider(
        name="cerebras",
        label="Cerebras",
        setting="CEREBRAS_API_KEY",
        adapter="chat_completions:Cerebras",
        address=lambda _: "https://api.cerebras.ai",
        models=("gpt-oss-120b",),
        request_tokens=30_000,
        max_schema_characters=5_000,
    ),
    Provider(
        name="gateway",
        label="The gateway",
        setting="LLM_GATEWAY_V2_URL",
        adapter="chat_completions:Gateway",
        address=lambda settings: (settings.llm_gateway_v2_url or "").removesuffix("/chat/completions"),
        limits_per_model=False,
        gone_seconds=600,
    ),
    Provider(
        name="bedrock",
        label="Bedrock",
        setting="BEDROCK_MODEL_ID",
        adapter="bedrock:Bedrock",
        extra=extras.BEDROCK,
        address=lambda settings: (
            f"https://bedrock-runtime.{settings.aws_region or 'us-east-1'}.amazonaws.com"
        ),
        models=("global.anthropic.claude-haiku-4-5-20251001-v1:0",),
        thinking_tokens=0,
    ),
    Provider(
        name="ollama",
        label="Ollama",
        setting="OLLAMA_HOST",
        adapter="ollama:Ollama",
        address=_ollama_address,
        request_tokens=32_768,
        thinking_tokens=0,
        schema_is_grammar=True,
        gone_seconds=60,  # it may be pulled at any moment
    ),
)


def model_title(name: str) -> str:
    """As it may be shown. A Bedrock model may be named by an ARN, which holds the account's number."""
    return name.rpartition("/")[2] if name.startswith("arn:") else name
