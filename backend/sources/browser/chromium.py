"""Finds a Chrome or Chromium on this machine, or installs Playwright's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

NO_BROWSER = "No Chrome or Chromium was found. Install one, or run `vouch doctor --install-browser`."
ON_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
APPLICATIONS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
PLAYWRIGHTS = (
    "chromium-*/chrome-linux*/chrome",
    "chromium-*/chrome-win*/chrome.exe",
    "chromium-*/chrome-mac*/*.app/Contents/MacOS/*",
)


def find_chromium() -> str | None:
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    home = Path(chosen or platformdirs.user_cache_path("ms-playwright", False, opinion=False))
    downloaded = (str(path) for pattern in PLAYWRIGHTS for path in sorted(home.glob(pattern), reverse=True))
    programs = map(shutil.which, (*ON_PATH, *map(os.path.expandvars, APPLICATIONS), *downloaded))
    return next(filter(None, programs), None)


def install_chromium() -> str | None:
    """Downloads about 170 MB unless one is already here. None if that fails."""
    if find_chromium() is None:
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(command, stdout=sys.stderr, check=False)
    return find_chromium()
