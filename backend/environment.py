"""Reads the settings from the environment, `.env` and the system, in that order."""

import io
import locale
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import tzlocal
from babel.core import get_global
from dotenv.parser import parse_stream
from pydantic import ValidationError

from backend.market.codes import country_code, currency_of, timezone_name
from backend.reading.textfile import decode_text, without_fences
from backend.settings import Settings, SettingsError, complaint

PLACEHOLDER = re.compile(r"your[-_ ].*|.*[-_]here|<.*>|change[-_]?me|x{3,}|\.{3}|todo", re.IGNORECASE)
PASTED_QUOTES = "\"'“”‘’"
BASE_URL = "_base_url"
# Between double quotes, the \n of "C:\new" would be read as a line end.
QUOTED_WINDOWS_PATH = re.compile(r'"[A-Za-z]:\\[^"\n]*"')


class Environment:
    """The settings as they stand now: an edit to `.env` holds from the next search."""

    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._variables = dict(variables)
        self._file = Path(variables.get("VOUCH_ENV_FILE") or ".env")
        self._loaded: tuple[bytes, Settings] | None = None

    def settings(self) -> Settings:
        try:
            saved = self._file.read_bytes()
        except (FileNotFoundError, IsADirectoryError):  # a virtual environment is often named .env
            saved = b""
        except OSError as error:
            raise SettingsError(f"{self._file} cannot be read: {error.strerror}") from None
        if self._loaded is None or self._loaded[0] != saved:
            self._loaded = saved, _settings_from(_read_file(saved, self._file), self._variables)
        return self._loaded[1]


def _read_file(saved: bytes, path: Path) -> dict[str, str]:
    values = {}
    content = without_fences(decode_text(saved)).replace("\xa0", " ")
    content = QUOTED_WINDOWS_PATH.sub(lambda found: re.sub(r"\\+", r"\\\\", found[0]), content)
    for binding in parse_stream(io.StringIO(content)):
        if binding.error or (binding.key and binding.value is None):
            # The line is not quoted, since it may hold a key.
            text = binding.original.string
            line = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise SettingsError(f"{path}, line {line}: write each setting as NAME=value")
        if binding.key:
            values[binding.key] = binding.value or ""
    return values


def _settings_from(*layers: Mapping[str, str]) -> Settings:
    merged = {
        name.lower(): value.strip().strip(PASTED_QUOTES) for layer in layers for name, value in layer.items()
    }
    given = {name: value for name, value in merged.items() if value and not PLACEHOLDER.fullmatch(value)}
    if "aws_default_region" in given:
        given.setdefault("aws_region", given["aws_default_region"])
    given.setdefault("vouch_timezone", _system_timezone())
    given.setdefault("vouch_country", _system_country(given["vouch_timezone"]))
    with suppress(ValueError):  # a bad country is reported below, with everything else
        given.setdefault("vouch_currency", currency_of(country_code(given["vouch_country"])))
    # Other programs' variables end in _BASE_URL too, and need not be addresses.
    base_urls = {
        name.removesuffix(BASE_URL): value
        for name, value in given.items()
        if name.endswith(BASE_URL) and not value.startswith("/")
    }
    try:
        return Settings.model_validate(given | {"base_urls": base_urls, "vouch_on_timer": False})
    except ValidationError as error:
        raise SettingsError(_explain(error)) from None


def _explain(error: ValidationError) -> str:
    lines = []
    for problem in error.errors():
        field, *inner = problem["loc"]
        name = f"{inner[0]}{BASE_URL}" if field == "base_urls" else str(field)
        message = complaint(problem["msg"])
        if problem["type"] == "bool_parsing":
            message = f"{problem['input']!r} is neither true nor false"
        lines.append(f"{name.upper()}: {message}")
    return "\n".join(lines)


def _system_timezone() -> str:
    try:
        return timezone_name(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, ValueError, OSError):
        return "UTC"


def _system_country(timezone: str) -> str:
    """The clock says where someone is better than the language, which is en_US the world over."""
    zone = ""
    with suppress(ValueError):
        zone = get_global("zone_aliases").get(name := timezone_name(timezone), name)
    language = ""
    with suppress(ValueError):
        language = locale.getlocale()[0] or ""
    for candidate in (get_global("zone_territories").get(zone, ""), language.partition("_")[2]):
        with suppress(ValueError):
            return country_code(str(candidate))
    return "US"
