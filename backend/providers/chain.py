"""Which providers may be used, and in what order for each task."""

import logging
import shutil
from dataclasses import dataclass
from enum import StrEnum

from backend.core.settings import Settings, SettingsError
from backend.providers.catalogue import CATALOGUE, Provider

log = logging.getLogger(__name__)


class Task(StrEnum):
    INTENT = "intent"
    PARSER = "parser"
    RECOMMEND = "recommend"
    PLANNER = "planner"
    BROWSER = "browser"


# Tasks start at different providers, to spread the free quotas.
STARTS_AT = {Task.PARSER: "cerebras", Task.BROWSER: "cerebras", Task.PLANNER: "gemini"}


@dataclass(frozen=True)
class Choice:
    provider: str
    model: str | None
    """None stands for whatever the provider lists."""


class Chains:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pins = {
            Task.INTENT: settings.llm_intent,
            Task.PARSER: settings.llm_parser,
            Task.RECOMMEND: settings.llm_recommend,
            Task.PLANNER: settings.llm_planner,
            Task.BROWSER: settings.browser_use_provider,
        }
        self._ollama_installed = not settings.vouch_offline and shutil.which("ollama") is not None
        self._usable = {row.name: row for row in CATALOGUE if self.obstacle(row) is None}

    def of(self, task: Task) -> list[Choice]:
        settings = self._settings
        order = settings.llm_chain or (STARTS_AT.get(task, "groq"), *self._usable)
        entries = [*self._pins[task], *settings.llm_provider, *order]
        if self._ollama_installed:
            entries.append("ollama")
        choices = []
        for entry in entries:
            name, _, model = entry.partition(":")
            if name in self._usable:
                choices += [Choice(name, each) for each in ([model] if model else self._defaults(name))]
        return list(dict.fromkeys(choices))

    def address(self, provider: Provider) -> str:
        return self._settings.address_of(provider.name, provider.address(self._settings))

    def obstacle(self, provider: Provider) -> str | None:
        """Why the provider cannot be used, if it cannot."""
        obstacle = self._obstacle_in_settings(provider)
        if obstacle is None and provider.extra and not provider.extra.is_installed():
            return provider.extra.advice().removesuffix(".")
        return obstacle

    def install_extras(self) -> None:
        """For the providers that are set up. One whose extra cannot be had is left out, with a warning."""
        for provider in CATALOGUE:
            if provider.extra and self._obstacle_in_settings(provider) is None:
                try:
                    provider.extra.require()
                except SettingsError as error:
                    log.warning("%s", error)

    def _obstacle_in_settings(self, provider: Provider) -> str | None:
        settings = self._settings
        if not self._is_wanted(provider):
            return f"{provider.setting} is not set"
        try:
            allowed = settings.may_contact(self.address(provider))
        except ValueError:
            return f"{provider.setting} is not a usable address"
        if not allowed:
            return "VOUCH_OFFLINE allows only loopback addresses"
        has_aws_keys = settings.aws_access_key_id and settings.aws_secret_access_key
        must_look_up = provider.name == "bedrock" and not (has_aws_keys or settings.aws_bearer_token_bedrock)
        if must_look_up and settings.vouch_offline:
            return "VOUCH_OFFLINE forbids looking up AWS credentials; set them as AWS_* variables"
        return None

    def _is_wanted(self, provider: Provider) -> bool:
        settings = self._settings
        if getattr(settings, provider.setting.lower()):
            return True
        if provider.name == "ollama":
            return self._ollama_installed or "ollama" in settings.base_urls
        # AWS credentials are often there for other reasons, and Bedrock is paid: it must be asked for.
        lists = (settings.llm_provider, settings.llm_chain, *self._pins.values())
        return provider.name == "bedrock" and any(e.startswith("bedrock") for each in lists for e in each)

    def _defaults(self, name: str) -> list[str | None]:
        if name == "bedrock" and self._settings.bedrock_model_id:
            return [self._settings.bedrock_model_id]
        return [*self._usable[name].models] or [None]
