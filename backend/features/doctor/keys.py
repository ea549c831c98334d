"""Takes a service's key: tries it with one real call, and then writes it to `.env`, from where it is used at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import SecretStr

from backend.core.environment import PASTED_QUOTES, is_placeholder
from backend.core.settings import Settings
from backend.core.threads import off_loop
from backend.engine.engine import Engine
from backend.features.doctor.live import probes, try_all
from backend.features.doctor.probe import Finding, Verdict
from backend.runs.commands import Forbidden, Refused

KEY = re.compile(r"[\w.~+/=:-]{6,4000}", re.ASCII)
NOT_A_KEY = "That does not look like a key. Copy it again, with no spaces or other text."
OFFLINE = "VOUCH_OFFLINE forbids the call that would test it."
UNUSED = "Nothing that is turned on would use it, so it cannot be tested. See VOUCH_PLATFORMS, LLM_CHAIN and its row below."


@dataclass(frozen=True)
class KeyedService:
    label: str
    check: str
    """The name of its row in the check-up."""
    settings: tuple[str, ...]

    def has_key(self, settings: Settings) -> bool:
        return all(getattr(settings, name.lower()) for name in self.settings)


KEYED_SERVICES = (
    KeyedService("Groq", "Groq", ("GROQ_API_KEY",)),
    KeyedService("Gemini", "Gemini", ("GEMINI_API_KEY",)),
    KeyedService("Cerebras", "Cerebras", ("CEREBRAS_API_KEY",)),
    KeyedService("SerpApi", "serpapi", ("SERPAPI_KEY",)),
    KeyedService("Tavily", "tavily", ("TAVILY_API_KEY",)),
    KeyedService("Ticketmaster", "ticketmaster", ("TICKETMASTER_API_KEY",)),
    KeyedService("Reddit", "Reddit", ("REDDIT_CLIENT_ID", "REDDIT_CLIENT_SECRET")),
    KeyedService("Slack", "Slack", ("SLACK_BOT_TOKEN",)),
    KeyedService("Model gateway", "The gateway", ("LLM_GATEWAY_API_KEY",)),
    KeyedService("Bedrock", "Bedrock", ("AWS_BEARER_TOKEN_BEDROCK",)),
)


async def set_key(
    engine: Engine, service: KeyedService, typed: Sequence[str], *, is_operator: bool, untested: bool = False
) -> Finding | None:
    """Returns what the test found. A key that fails it is not saved, so it cannot replace one that works."""
    _check_allowed(engine, service, is_operator)
    values = {name: _tidied(name, key) for name, key in zip(service.settings, typed, strict=True)}
    finding = None
    if not untested:
        trial = engine.settings.but(**{name.lower(): SecretStr(key) for name, key in values.items()})
        probe = next((each for each in probes(engine, settings=trial) if each.check == service.check), None)
        if probe is None:
            why = OFFLINE if trial.vouch_offline else UNUSED
            return Finding(name=service.label, verdict=Verdict.COULD_NOT_ASK, detail=why, seconds=0)
        (finding,) = await try_all([probe], trial)
    if finding is None or finding.verdict is Verdict.WORKS:
        await off_loop(lambda: engine.environment.write(values))
    return finding


async def remove_key(engine: Engine, service: KeyedService, *, is_operator: bool) -> None:
    _check_allowed(engine, service, is_operator)
    await off_loop(lambda: engine.environment.write(dict.fromkeys(service.settings, "")))


def _check_allowed(engine: Engine, service: KeyedService, is_operator: bool) -> None:
    if not is_operator:
        raise Forbidden("Only an operator may change a key.")
    for name in filter(engine.environment.is_overridden, service.settings):
        raise Refused(
            f"{name} is set in the environment that Vouch was started from, which hides the file's value. "
            "Change it there, or unset it and restart."
        )


def _tidied(name: str, typed: str) -> str:
    """Takes a whole line of `.env` too, as people paste it."""
    key = typed.strip().removeprefix(f"{name}=").strip(PASTED_QUOTES)
    if not KEY.fullmatch(key) or is_placeholder(key):
        raise Refused(NOT_A_KEY)
    return key
