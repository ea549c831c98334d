"""Cleans up after a crashed browser, whose child processes go on writing to the profile that Playwright removes."""

import shutil
from contextlib import AbstractContextManager, suppress

import psutil

PROFILE_FLAG = "--user-data-dir="


class BrowserCleanup(AbstractContextManager["BrowserCleanup"]):
    def __init__(self, flag: str) -> None:
        """`flag` tells this browser from the others that we have started."""
        self._flag = flag
        self._profile: str | None = None
        self._processes: list[psutil.Process] = []

    def note(self) -> None:
        """Records the child processes. Call it while the browser is alive: they cannot be traced to it afterwards."""
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if self._flag in (command := process.cmdline()) and self._profile is None:
                    self._processes = [process, *process.children(recursive=True)]
                    profiles = (part for part in command if part.startswith(PROFILE_FLAG))
                    self._profile = next(profiles, "").removeprefix(PROFILE_FLAG) or None

    def __exit__(self, *details: object) -> None:
        for process in self._processes:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(self._processes, timeout=1)
        if self._profile:
            shutil.rmtree(self._profile, ignore_errors=True)
