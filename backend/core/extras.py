"""The optional parts of Vouch, which are the extras in pyproject.toml."""

import importlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from backend.core.settings import SettingsError

RUN_PY = "VOUCH_RUN_PY"
"""run.py puts its own path in this variable when it manages the environment, and so can install an extra."""
_INSTALLING = threading.Lock()


@dataclass(frozen=True)
class Extra:
    name: str
    feature: str
    modules: tuple[str, ...]

    def is_installed(self) -> bool:
        return all(map(find_spec, self.modules))

    def obstacle(self) -> str | None:
        """Why it cannot be used, unless it is installed or will be when it is needed."""
        return None if os.environ.get(RUN_PY) or self.is_installed() else self.advice()

    def advice(self) -> str:
        in_checkout = (Path(__file__).parents[2] / "run.py").exists()
        command = f"python run.py install {self.name}" if in_checkout else f'pip install "vouch[{self.name}]"'
        return f"{self.feature} needs packages that are not installed. Run `{command}`, then restart Vouch."

    def require(self) -> None:
        """Installs it through run.py if it is missing, which blocks. Raises SettingsError if it is still missing."""
        with _INSTALLING:
            importlib.invalidate_caches()  # it may have been installed since this process started
            if not self.is_installed() and (run_py := os.environ.get(RUN_PY)):
                command = [sys.executable, run_py, "install", self.name]
                subprocess.run(command, stdin=subprocess.DEVNULL, check=False)
                importlib.invalidate_caches()
            if not self.is_installed():
                raise SettingsError(self.advice())


BEDROCK = Extra("bedrock", "Bedrock", ("boto3",))
PDF = Extra("pdf", "A PDF", ("typst", "uharfbuzz"))
POSTGRES = Extra(
    "postgres", "PostgreSQL", ("psycopg", "psycopg_pool", "procrastinate", "langgraph.checkpoint.postgres")
)
SLACK = Extra("slack", "Slack", ("slack_sdk",))
