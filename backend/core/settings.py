"""Every setting, typed. A field's name in capitals is its variable; `.env.example` explains each."""

import ipaddress
import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote, urlsplit
from zoneinfo import ZoneInfo

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator

from backend.domain.codes import country_code, currency_code, timezone_name
from backend.domain.profile import Profile
from backend.domain.request import Buyer
from backend.domain.value import Value

PROVIDERS = ("groq", "gemini", "cerebras", "ollama", "gateway", "bedrock")
PASSWORD = re.compile(r"^(?:[\w+]+://)?[^/:]*:(?!//)(.+)@|[?&]password=([^&]+)")
ESCAPE_PASSWORD = "in a password, write @ as %40, / as %2F, ? as %3F and # as %23"
MOST_KEPT_DAYS = 36500


class SettingsError(Exception):
    """A setting is invalid. The message names it and says what is accepted."""


def complaint(message: str) -> str:
    """One of pydantic's messages, worded to follow a setting's or a field's name."""
    return message.removeprefix("Value error, ").replace("Input should", "it must")


def split_commas(value: Any) -> Any:
    return tuple(filter(None, map(str.strip, re.split("[,;]", value)))) if isinstance(value, str) else value


def lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _provider_choices(choices: tuple[str, ...]) -> tuple[str, ...]:
    tidy = []
    for choice in choices:
        provider, colon, model = (part.strip() for part in choice.partition(":"))
        if provider.lower() not in PROVIDERS:
            raise ValueError(f"{provider!r} is not a provider; use {', '.join(PROVIDERS)}")
        tidy.append(provider.lower() + colon + model)
    return tuple(tidy)


def web_address(value: str) -> str:
    try:
        parts = urlsplit(value)
        port = parts.port
    except ValueError:  # its own message quotes what it took for the port, which may be a password
        raise ValueError(f"its host or port cannot be read; {ESCAPE_PASSWORD}") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or port == 0:
        raise ValueError("it must be an address that starts with http:// or https://")
    return value


def _database_address(secret: SecretStr) -> SecretStr:
    """Refuses a second @: the driver would take part of the password for the host, and name it in errors."""
    if re.match(r"[\w+]+://[^/:]*:[^@]*@[^?]*@", secret.get_secret_value()):
        raise ValueError(f"it has more than one @ after the user's name; {ESCAPE_PASSWORD}")
    return secret


def _passwords_in(address: str) -> set[str]:
    """The passwords in an address, both as typed and as sent."""
    found = {match[1] or match[2] for match in PASSWORD.finditer(address)}
    return found | set(map(unquote, found))


def _own_path(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(f"{path.parts[0]} is nobody's home folder; yours is ~/") from None


def _instant(value: Any) -> Any:
    """Checks a date and time, since pydantic would read 20270301 as seconds since 1970."""
    try:
        return datetime.fromisoformat(value.upper()) if isinstance(value, str) else value
    except ValueError:
        raise ValueError(f"{value!r} is not a date and time such as 2027-03-01T09:00:00Z") from None


def _header_safe(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", secret.get_secret_value()):
        raise ValueError("a key cannot hold spaces or characters outside ASCII; copy it again")
    return secret


def _contact(text: str) -> str:
    if not re.fullmatch(r"[!-~]+[@/][!-~]+", text):
        raise ValueError("it must be an e-mail address or a web address")
    return text


def _chosen_days(days: int) -> int | None:
    """Treats 90 as unset: an earlier `.env.example` said 90, so that figure was copied and not chosen."""
    return None if days == 90 else days


def _captures(value: Any) -> Any:
    """OpenTelemetry's instrumentations take the name of a mode here, and older ones true or false."""
    modes = {"no_content": False, "event_only": False, "span_only": True, "span_and_event": True}
    return modes.get(lowered(value), value)


Names = Annotated[tuple[str, ...], BeforeValidator(split_commas), BeforeValidator(lowered)]
Providers = Annotated[tuple[str, ...], BeforeValidator(split_commas), AfterValidator(_provider_choices)]
WebAddress = Annotated[str, AfterValidator(web_address), AfterValidator(lambda url: url.rstrip("/"))]
Key = Annotated[SecretStr, AfterValidator(_header_safe)]
UserPath = Annotated[Path, AfterValidator(_own_path)]
KeptDays = Annotated[int, Field(ge=1, le=MOST_KEPT_DAYS), AfterValidator(_chosen_days)]

Seconds = Annotated[float, Field(gt=0, le=3600)]


class Settings(Value):
    groq_api_key: Key | None = None
    gemini_api_key: Key | None = None
    cerebras_api_key: Key | None = None
    ollama_host: str | None = None
    llm_gateway_v2_url: WebAddress | None = None
    llm_gateway_api_key: Key | None = None
    bedrock_model_id: str | None = None
    aws_region: str | None = None
    aws_profile: str | None = None
    aws_access_key_id: Key | None = None
    aws_secret_access_key: Key | None = None
    aws_session_token: Key | None = None
    aws_bearer_token_bedrock: Key | None = None

    vouch_models: bool = True
    llm_provider: Providers = ()
    llm_chain: Providers = ()
    llm_intent: Providers = ()
    llm_parser: Providers = ()
    llm_recommend: Providers = ()
    llm_planner: Providers = ()
    browser_use_provider: Providers = ()
    embeddings_backend: Annotated[Literal["onnx", "sentence-transformers"], BeforeValidator(lowered)] = "onnx"

    serpapi_key: Key | None = None
    tavily_api_key: Key | None = None
    ticketmaster_api_key: Key | None = None
    reddit_client_id: Key | None = None
    reddit_client_secret: Key | None = None
    slack_bot_token: Key | None = None
    wikimedia_contact: Annotated[str, AfterValidator(_contact)] | None = None
    transitous_contact: Key | None = None
    shopify_agent_profile: WebAddress = (
        "https://shopify.dev/ucp/agent-profiles/2026-08-25/valid-with-capabilities.json"
    )

    search_cache_enabled: bool = True
    search_timeout_seconds: Seconds = 20
    browser_use_concurrency: int = Field(default=2, ge=0, le=32)
    browser_timeout_seconds: Seconds = 90
    max_platforms_per_search: int = Field(default=8, ge=1)
    max_paid_calls_per_search: int = Field(default=5, ge=1)

    vouch_notify_url: SecretStr | None = None
    vouch_watch_hours: float = Field(default=6, ge=0.25, le=168)
    vouch_watch_paid_calls: int = Field(default=4, ge=0)

    vouch_country: Annotated[str, AfterValidator(country_code)] = "US"
    vouch_currency: Annotated[str, AfterValidator(currency_code)] = "USD"
    vouch_timezone: Annotated[str, AfterValidator(timezone_name)] = "UTC"
    vouch_home: str | None = None
    vouch_passport: Annotated[str, AfterValidator(country_code)] | None = None
    vouch_platforms: Names = ()
    vouch_enable: Names = ()
    vouch_platforms_file: UserPath | None = None

    vouch_data_dir: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("vouch", False))
    database_url: Annotated[SecretStr, AfterValidator(_database_address)] | None = None
    chroma_url: WebAddress | None = None
    vouch_queue: bool = False
    vouch_keep_days: KeptDays | None = None
    mcp_server_url: WebAddress | None = None
    mcp_port: int | None = Field(default=None, ge=1, le=65535)
    vouch_api_token: Key | None = None
    vouch_max_runs: int = Field(default=200, ge=1)

    google_client_id: str | None = None
    google_client_secret: Key | None = None
    vouch_public_url: WebAddress | None = None
    vouch_allowed_users: Names = ()
    vouch_operators: Names = ()

    otel_exporter_otlp_endpoint: WebAddress | None = None
    otel_exporter_otlp_traces_endpoint: WebAddress | None = None
    otel_exporter_otlp_headers: SecretStr | None = None
    otel_service_name: str = "vouch"
    otel_instrumentation_genai_capture_message_content: Annotated[bool, BeforeValidator(_captures)] = False
    langfuse_public_key: Key | None = None
    langfuse_secret_key: Key | None = None
    langfuse_host: WebAddress | None = None
    vouch_trace_days: int = Field(default=3, ge=1, le=365)

    vouch_faults: bool | None = None
    vouch_offline: bool = False
    vouch_now: Annotated[datetime, BeforeValidator(_instant)] | None = None

    base_urls: dict[str, WebAddress] = Field(default_factory=dict)
    """Each NAME_BASE_URL, by its name in lower case."""
    vouch_on_timer: bool = False
    """No variable sets this: it marks a run that no person started, which must obey robots.txt."""
    typed_urls: tuple[str, ...] = ()
    """No variable sets this: the pages named on the command line for one run, which may be at private addresses."""
    profile: Profile = Profile()
    """No variable sets this: the profile of the user that a run is for."""

    @field_validator("vouch_now")
    @classmethod
    def _anchor(cls, moment: datetime | None, info: Any) -> datetime | None:
        if moment is None or moment.tzinfo:
            return moment
        return moment.replace(tzinfo=ZoneInfo(info.data.get("vouch_timezone", "UTC"))).astimezone(UTC)

    def address_of(self, service: str, default: str) -> str:
        """`default`, moved to wherever the service's NAME_BASE_URL points, with its path kept."""
        base = self.base_urls.get(service)
        return base + urlsplit(default).path if base else default

    def may_contact(self, url: str) -> bool:
        return not self.vouch_offline or is_local(url)

    @property
    def buyer(self) -> Buyer:
        return Buyer(
            country=self.vouch_country,
            currency=self.vouch_currency,
            timezone=self.vouch_timezone,
            home=self.vouch_home,
            profile=self.profile,
        )

    def with_profile(self, profile: Profile) -> "Settings":
        """As they are for one user, whose own home and currency come before the server's."""
        home, currency = profile.home or self.vouch_home, profile.currency or self.vouch_currency
        return self.but(profile=profile, vouch_home=home, vouch_currency=currency)

    def secrets(self) -> list[str]:
        """The keys, then the passwords inside addresses."""
        values = [*vars(self).values(), *self.base_urls.values()]
        keys = [value.get_secret_value() for value in values if isinstance(value, SecretStr)]
        addresses = (text for text in (*keys, *values) if isinstance(text, str) and "://" in text)
        return keys + sorted({password for address in addresses for password in _passwords_in(address)})

    def redact(self, text: str) -> str:
        """`text` without any key. Suppliers echo them in errors, and SerpApi's travels in the URL."""
        return self.redactor()(text)

    def redactor(self) -> Callable[[str], str]:
        """`redact` for many texts, with the keys found once."""
        # Anything shorter is no key, and would be found inside ordinary words.
        forms = [form for key in self.secrets() if len(key) > 5 for form in (key, quote(key, safe=""))]

        def redact(text: str) -> str:
            for form in forms:
                text = text.replace(form, "[key]")
            return text

        return redact


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def revealed(key: SecretStr | None) -> str | None:
    return key.get_secret_value() if key else None


def is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
