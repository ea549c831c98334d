"""Saves the replies of a live check-up to files, without keys, to be attached to a bug report."""

import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import httpx

from backend.core.http import Reply, Web
from backend.core.settings import Settings
from backend.features.doctor.probe import without_secrets

# A service issues these during the check-up, so the settings do not know them.
ISSUED_TOKEN = re.compile(r'("(?:access|refresh|id)_token"\s*:\s*")[^"]*')
KEY_PARAMETERS = ("api_key", "apikey", "key")


class RecordingWeb(Web):
    """Writes one file for each call. Headers are left out, since they carry keys, contacts and sessions."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__()
        self.files: list[Path] = []
        self._folder, self._settings = folder, settings

    def record(self, method: str, url: str, options: Mapping[str, Any], reply: Reply) -> None:
        address = httpx.URL(url, params=options.get("params"))
        for name in KEY_PARAMETERS:
            address = address.copy_remove_param(name)
        shown = without_secrets(str(address), self._settings)
        request = {"method": method, "url": shown, "body": options.get("json") or options.get("data")}
        call = {"request": request, "status": reply.status, "reply": ISSUED_TOKEN.sub(r"\1", reply.text)}
        text = self._settings.redact(json.dumps(call, indent=2, ensure_ascii=False, default=str))
        names = (
            self._folder / f"{address.host.replace(':', '-')}-{number}.json" for number in itertools.count(1)
        )
        file = next(name for name in names if not name.exists())
        file.write_text(text, encoding="utf-8")
        self.files.append(file)
