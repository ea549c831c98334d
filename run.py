"""Runs Vouch from a checkout, building its environment first if need be. Standard library only.

`python run.py` serves, `python run.py test` runs the tests, `python run.py install [EXTRA...]` installs extras
before they are needed, and anything else goes to the `vouch` command.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PINS = ROOT / "requirements.txt"
ALL_PINS = ROOT / "requirements-all.txt"
TEST_PINS = ROOT / "requirements-dev.txt"
EXTRAS = ("bedrock", "pdf", "postgres", "slack")
# What a first search or visit imports.
FIRST_IMPORTS = "app.server, app.cli.search, backend.engine.planner, altair, chromadb, pandas"
OLDEST, NEWEST = (3, 11), (3, 13)
WINDOWS = os.name == "nt"


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["install"]:
        if unknown := [name for name in arguments[1:] if name not in EXTRAS]:
            sys.exit(f"{unknown[0]} is not an extra. They are {', '.join(EXTRAS)}.")
        prepared([PINS], arguments[1:] or EXTRAS)
        return
    testing = arguments[:1] == ["test"]
    python = prepared([PINS, TEST_PINS], EXTRAS) if testing else prepared([PINS])
    if testing:
        os.chdir(ROOT)
        # Where no browser can be had, the tests that need one are skipped, and the summary says so.
        get_browser = "from backend.sources.browser.chromium import install_chromium; install_chromium()"
        subprocess.run([python, "-c", get_browser], check=False)
        # Three workers fill two cores, since many tests wait for a server or a browser.
        hand_over(python, "-m", "pytest", *(arguments[1:] or ["-q", "-n", "3", "--dist", "worksteal"]))
    os.environ.setdefault("VOUCH_ENV_DIR", str(ROOT))
    # -P keeps the current folder, which may hold another `app`, off the import path.
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from app.cli import main; main()"
    hand_over(python, "-P", "-c", start, *arguments)


def prepared(pin_files: list[Path], extras: Sequence[str] = ()) -> Path:
    """A Python that has everything in `pin_files`, and the extras."""
    supported = OLDEST <= sys.version_info[:2] <= NEWEST
    extras = [extra for extra in EXTRAS if extra in extras or stamps(extra)]  # with those installed before
    needed = [*pin_files, ALL_PINS] if extras else pin_files
    if supported and Path(sys.prefix).resolve() != VENV.resolve() and all(map(is_met, needed)):
        return Path(sys.executable)
    if sys.version_info[:2] < OLDEST:
        sys.exit(f"Vouch needs Python 3.11 or newer, and this is {platform.python_version()}.")
    # Bytecode for every package would take 180 MB, so Python compiles only what is imported. It must keep
    # that, or every start is two to three times slower.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not (all(map(is_built, pin_files)) and all(map(has_extra, extras))):
        with build_lock():
            if not all(map(is_built, pin_files)):
                build(pin_files, sys.executable if supported else "{}.{}".format(*NEWEST))
            for extra in extras:
                if not has_extra(extra):
                    install_extra(extra)
    os.environ["VOUCH_RUN_PY"] = str(ROOT / "run.py")  # see backend/core/extras.py
    return program("python")


def is_met(pins: Path) -> bool:
    """Whether the running environment has each pinned version."""
    from importlib import metadata

    for line in pins.read_text(encoding="utf-8").splitlines():
        if pin := re.fullmatch(r"([\w.-]+)==(\S+)(?: ; (.+))?", line.strip()):
            name, version, marker = pin.groups()
            try:
                if (not marker or applies(marker)) and metadata.version(name) != version:
                    return False
            except ImportError:  # PackageNotFoundError is one
                return False
    return True


def applies(marker: str) -> bool:
    from packaging.markers import Marker  # itself pinned, so an environment without it fails the check

    return Marker(marker).evaluate()


def is_built(pins: Path) -> bool:
    return program("python").exists() and stamp_for(pins.stem, pins).exists()


def has_extra(extra: str) -> bool:
    return stamp_for(extra, ALL_PINS).exists()


def stamp_for(name: str, pins: Path) -> Path:
    """The file that records that `name` was installed from these pins."""
    return VENV / f"built-{name}-{hashlib.sha256(pins.read_bytes()).hexdigest()[:16]}"


def stamps(name: str) -> list[Path]:
    return list(VENV.glob(f"built-{name}-{'?' * 16}"))


def stamp(name: str, pins: Path) -> None:
    for old in stamps(name):
        old.unlink()
    stamp_for(name, pins).touch()


def build(pin_files: list[Path], base_python: str) -> None:
    say("Setting up .venv. This takes a minute or two, and happens again only when the pins change.")
    uv = find_uv()
    if not program("python").exists():
        advice = (
            "Vouch runs on Python 3.11 to 3.13. Install 3.13 (from python.org, or with `uv python install 3.13`),"
            " then run this again."
        )
        step(uv, "venv", "--allow-existing", "--no-project", "--python", base_python, VENV, advice=advice)
    install(uv, "--no-deps", *(part for pins in pin_files for part in ("-r", pins)))
    step(program("python"), "-m", "compileall", "-q", "app", "backend", advice="The checkout is damaged.")
    # Only to compile them. If one cannot be imported, the command that needs it says so.
    imports = f"from backend.core.libraries import *; configure_libraries(); import {FIRST_IMPORTS}"
    subprocess.run([program("python"), "-c", imports], cwd=ROOT, capture_output=True, check=False)
    for pins in pin_files:
        stamp(pins.stem, pins)


def install_extra(extra: str) -> None:
    import tomllib  # not at the top, so that an older Python gets as far as being told that it is too old

    say(f"Installing the {extra} extra into .venv.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # By name, from ROOT, since uv splits the path of a constraints file at spaces.
    install(find_uv(), "-c", ALL_PINS.name, *project["optional-dependencies"][extra])
    stamp(extra, ALL_PINS)


def install(uv: Path, *requirements: str | Path) -> None:
    advice = (
        "The packages could not be installed. Check the messages above and your connection, then try again."
    )
    step(uv, "pip", "install", "--python", program("python"), *requirements, advice=advice)


def find_uv() -> Path:
    if found := shutil.which("uv"):
        return Path(found)
    home = VENV / "uv"
    if not program("uv", home).exists():
        advice = "uv could not be installed. Install it yourself (`pip install uv`), then run this again."
        step(sys.executable, "-m", "venv", home, advice=advice)
        pip = program("python", home), "-m", "pip"
        step(*pip, "install", "--quiet", "uv", advice=advice)
        step(*pip, "uninstall", "-qqq", "-y", "pip", "setuptools", advice=advice)
    return program("uv", home)


@contextmanager
def build_lock() -> Iterator[None]:
    """Two first runs at once take turns. The system drops the lock if its holder dies."""
    VENV.mkdir(exist_ok=True)
    with (VENV / "build.lock").open("w") as lock:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with suppress(OSError):
                    msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                time.sleep(1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def program(name: str, environment: Path = VENV) -> Path:
    return environment / "Scripts" / f"{name}.exe" if WINDOWS else environment / "bin" / name


def step(*command: str | Path, advice: str) -> None:
    # Standard output is kept for the command's own JSON, and standard input for its lines.
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=ROOT, check=False).returncode:
        sys.exit(advice)


def hand_over(python: Path, *arguments: str) -> NoReturn:
    if not WINDOWS:
        os.execv(python, [str(python), *arguments])
    # There, exec would return to the prompt at once. Ctrl-C reaches the child too, which ends in its own time.
    child = subprocess.Popen([python, *arguments])
    while True:
        with suppress(KeyboardInterrupt):
            sys.exit(child.wait())


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
