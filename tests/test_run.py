"""run.py decides when to build an environment. A script stands in for uv, and records what it is asked."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for uv is a shell script")
UV = f"""#!/bin/sh
echo "$1" >> uv.log
echo "$@" > uv.last
echo "noise from uv"
[ -e offline ] && exit 1
[ "$1" = venv ] && mkdir -p .venv/bin && ln -s "{sys.executable}" .venv/bin/python
exit 0
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "app").mkdir()
    (tmp_path / "backend").mkdir()
    (tmp_path / "app" / "cli.py").write_text("import sys\ndef main(): print(sys.argv[1:]); sys.exit(3)")
    (tmp_path / "uv").write_text(UV)
    (tmp_path / "uv").chmod(0o755)
    return tmp_path


def run(checkout, pins, *arguments):
    (checkout / "requirements-all.txt").write_text(f"{pins}absent-extra==1.0\n")
    (checkout / "requirements.txt").write_text(pins)
    (log := checkout / "uv.log").write_text("")
    path = f"{checkout}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, checkout / "run.py", *(arguments or ["search", "a b"])]
    done = subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)
    return done, log.read_text().split()


def test_it_builds_once_and_again_only_when_the_pins_change(checkout):
    done, calls = run(checkout, "absent-package==1.0\n")

    assert (done.returncode, done.stdout, calls) == (3, "['search', 'a b']\n", ["venv", "pip"])
    assert run(checkout, "absent-package==1.0\n")[1] == []
    assert run(checkout, "absent-package==2.0\n")[1] == ["pip"]


def test_an_environment_that_meets_the_pins_is_used_as_it_is(checkout):
    done, calls = run(
        checkout, f"pytest=={version('pytest')}\nabsent-package==1.0 ; sys_platform == 'nowhere'\n"
    )

    assert (done.returncode, calls, (checkout / ".venv").exists()) == (3, [], False)


def test_a_failed_build_says_what_to_do_and_is_tried_again(checkout):
    (checkout / "offline").touch()
    assert "Install 3.13" in run(checkout, "absent-package==1.0\n")[0].stderr

    (checkout / "offline").unlink()
    assert run(checkout, "absent-package==1.0\n")[0].returncode == 3


def test_an_extra_is_installed_once_and_then_follows_the_pins(checkout):
    assert run(checkout, "absent-package==1.0\n", "install", "slack")[1] == ["venv", "pip", "pip"]
    assert (checkout / "uv.last").read_text().endswith("-c requirements-all.txt slack-sdk\n")
    assert run(checkout, "absent-package==1.0\n", "install", "slack")[1] == []
    assert run(checkout, "absent-package==2.0\n")[1] == ["pip", "pip"]


def test_an_unknown_extra_is_refused_with_the_known_ones(checkout):
    done, calls = run(checkout, "absent-package==1.0\n", "install", "pfd")

    assert (done.stderr, calls) == ("pfd is not an extra. They are bedrock, pdf, postgres, slack.\n", [])
