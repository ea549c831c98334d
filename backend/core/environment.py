"""Reads the settings from the environment, `.env` and the system, in that order."""

import io
import locale
import logging
import os
import re
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

import tzlocal
from babel.core import get_global
from dotenv.parser import parse_stream
from pydantic import ValidationError

from backend.core.settings import Settings, SettingsError, complaint
from backend.core.textfile import decode_text, without_fences
from backend.domain.codes import country_code, currency_of, timezone_name

PLACEHOLDER = re.compile(r"your[-_ ].*|<.*>|change[-_]?me|x{3,}|\.{3}|todo", re.IGNORECASE)
LIKELY_PLACEHOLDER = re.compile(r"[\w -]*[-_]here", re.IGNORECASE)
# To take one of these for unset would lift a restriction, or open another store. It is used as it is, or refused.
NEVER_IGNORED = frozenset(
    {
        "vouch_api_token",
        "google_client_id",
        "google_client_secret",
        "vouch_allowed_users",
        "vouch_operators",
        "vouch_offline",
        "vouch_faults",
        "vouch_models",
        "vouch_platforms",
        "vouch_data_dir",
        "database_url",
    }
)
NO_VARIABLE = {"base_urls": {}, "vouch_on_timer": False, "typed_urls": (), "profile": {}}
NAMES = frozenset(Settings.model_fields.keys() - NO_VARIABLE.keys() | {"vouch_env_file", "vouch_env_dir"})
OTHERS_NAMES = ("aws_", "otel_")
"""Prefixes shared with other libraries, which have many more variables with names much like those that Vouch reads."""
RELATIVE_SQLITE = re.compile(r"(sqlite[\w+]*:///)(?!:memory:)(.+)")
PASTED_QUOTES = "\"'“”‘’"
BASE_URL = "_base_url"
# Between double quotes, the \n of "C:\new" would be read as a line end.
QUOTED_WINDOWS_PATH = re.compile(r'"[A-Za-z]:\\[^"\n]*"')
log = logging.getLogger(__name__)


class Environment:
    """The current settings. An edit to `.env` applies from the next search."""

    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._variables = _tidied(variables)
        self._named = self._variables.get("vouch_env_file")
        usual = Path(self._variables.get("vouch_env_dir", ""), ".env")
        self.file = Path(self._named or usual).absolute()
        self._loaded: tuple[bytes, Settings] | None = None
        self._writing = threading.Lock()

    def settings(self) -> Settings:
        try:
            saved = self.file.read_bytes()
        except OSError as error:
            # A virtual environment is often named .env.
            if self._named or not isinstance(error, FileNotFoundError | IsADirectoryError):
                about = "VOUCH_ENV_FILE: " if self._named else ""
                raise SettingsError(f"{about}{self.file} cannot be read: {error.strerror}") from None
            saved = b""
        if self._loaded is None or self._loaded[0] != saved:
            written = _anchored(_tidied(_read_file(saved, self.file)), self.file.parent)
            _warn_of_near_misses(written, self._variables)
            self._loaded = saved, _settings_from(written | self._variables)
        return self._loaded[1]

    def is_overridden(self, name: str) -> bool:
        """Whether a variable hides whatever the file says of this setting."""
        return name.lower() in self._variables

    def write(self, values: Mapping[str, str]) -> None:
        """Sets these in the file and keeps its other lines. The file is replaced whole, and only its owner can read it.

        The values must need no quoting.
        """
        target = Path(os.path.realpath(self.file))
        try:
            with self._writing:
                content = _with_values(decode_text(target.read_bytes()) if target.exists() else "", values)
                with tempfile.TemporaryDirectory(prefix=".env-", dir=target.parent) as folder:
                    (draft := Path(folder, "draft")).touch(mode=0o600)
                    draft.write_text(content, encoding="utf-8")
                    draft.replace(target)
        except OSError as error:
            raise SettingsError(f"{self.file} cannot be written: {error.strerror}.") from None


def is_placeholder(value: str) -> bool:
    return bool(PLACEHOLDER.fullmatch(value) or LIKELY_PLACEHOLDER.fullmatch(value))


def _with_values(content: str, values: Mapping[str, str]) -> str:
    lines, missing = [], dict(values)
    for binding in parse_stream(io.StringIO(content)):
        line, name = binding.original.string, (binding.key or "").upper()
        if name in values:
            blank_lines = line[: len(line) - len(line.lstrip())]
            line = f"{blank_lines}{name}={values[name]}\n"
            missing.pop(name, None)
        lines.append(line)
    kept = "".join(lines)
    ending = "\n" if kept and not kept.endswith("\n") else ""
    return kept + ending + "".join(f"{name}={value}\n" for name, value in missing.items())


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


def _tidied(values: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value.strip().strip(PASTED_QUOTES) for name, value in values.items()}


def _is_set(name: str, value: str) -> bool:
    return bool(value) and (name in NEVER_IGNORED or not is_placeholder(value))


def _anchored(written: dict[str, str], folder: Path) -> dict[str, str]:
    """Resolves relative paths against the file's folder, so that they mean the same wherever Vouch is started."""
    paths = {
        name: str(folder / path)
        for name in ("vouch_data_dir", "vouch_platforms_file")
        if _is_set(name, path := written.get(name, "")) and not path.startswith("~")
    }
    if sqlite := RELATIVE_SQLITE.fullmatch(written.get("database_url", "")):
        paths["database_url"] = sqlite[1] + str(folder / sqlite[2])
    return written | paths


def _warn_of_near_misses(written: Mapping[str, str], variables: Mapping[str, str]) -> None:
    given = {name for name, value in {**written, **variables}.items() if value}
    for name in sorted(given - NAMES):
        if name.startswith(OTHERS_NAMES) or name.endswith(BASE_URL):
            continue
        # The environment is full of other programs' variables, so a miss there must be nearer.
        is_ours = name in written or name.startswith(("vouch_", "serpapi"))
        if name in written and f"vouch_{name}" in NAMES:
            near = [f"vouch_{name}"]
        else:
            near = get_close_matches(name, NAMES, n=1, cutoff=0.8 if is_ours else 0.9)
        if near and (near[0] not in given or name.startswith("vouch_")):
            log.warning(
                "%s is not a setting, and is ignored. Did you mean %s?", name.upper(), near[0].upper()
            )


def _settings_from(values: Mapping[str, str]) -> Settings:
    given = {name: value for name, value in values.items() if _is_set(name, value)}
    if PLACEHOLDER.fullmatch(given.get("vouch_api_token", "")):
        raise SettingsError(
            "VOUCH_API_TOKEN: it is a placeholder, which anyone could guess. Set a secret, or leave it empty for no token."
        )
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
        return Settings.model_validate(given | NO_VARIABLE | {"base_urls": base_urls})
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
    """The system's country. The time zone is a better guide than the locale, which is often en_US anywhere."""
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
