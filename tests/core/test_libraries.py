"""Importing Vouch leaves the environment alone. The command turns off what its libraries would report or load."""

import os
import subprocess
import sys

from tests.support import ROOT

IMPORT = """
import os
before = dict(os.environ)
import app.cli, backend.engine.engine
print(before.items() ^ os.environ.items())
"""
AFTER_THE_COMMAND = """
import contextlib, io, os, sys
from app.cli import main
sys.argv[1:] = ["--help"]
with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
    main()
import dotenv, langsmith.utils
from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
dotenv.load_dotenv()
print(langsmith.utils.tracing_is_enabled(), "STRAY" in os.environ, HF_HUB_DISABLE_TELEMETRY)
"""


def run(code, folder):
    variables = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT), "LANGSMITH_TRACING": "true"}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=variables, capture_output=True, text=True
    )


def test_importing_changes_no_variable(tmp_path):
    assert run(IMPORT, tmp_path).stdout == "set()\n"


def test_the_command_turns_reporting_off_and_says_which_setting_it_ignores(tmp_path):
    (tmp_path / ".env").write_text("STRAY=1")

    done = run(AFTER_THE_COMMAND, tmp_path)

    assert done.stdout == "False False True\n"
    assert "LANGSMITH_TRACING is ignored" in done.stderr
