"""Vouch with a data folder of its own, and scripted services around it."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx

from backend.core.environment import Environment
from backend.engine.engine import Engine
from backend.runs.commands import SearchCommand
from tests.support.process import start_vouch
from tests.support.replies import frankfurter

KEY = "key-9f27c4d1e8b6a053"
NOW = "2027-06-01T10:00:00Z"  # a Tuesday
FLIGHT = "cheapest flight from OSL to FCO on 11 June"
HOTEL = "cheapest hotel in Porto 11-14 June for 2"
PHONE = "Google Pixel 8 128GB"
KEY_SETTINGS = {"serpapi": "SERPAPI_KEY", "groq": "GROQ_API_KEY", "cerebras": "CEREBRAS_API_KEY"}
# What a child process needs of the machine, and none of the developer's own keys or proxies.
INHERITED = ("PATH", "HOME", "HF_HOME", "SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "TEMP", "TMPDIR")


class World:
    def __init__(self, folder, serve, empty_store=None):
        """`empty_store` is a migrated SQLite file to start from, which is quicker than migrating a new one."""
        self.folder, self._serve, self._empty_store = folder, serve, empty_store
        self.env_file = folder / ".env"
        self.variables = {
            "VOUCH_OFFLINE": "true",
            "VOUCH_NOW": NOW,
            "VOUCH_COUNTRY": "US",
            "VOUCH_TIMEZONE": "UTC",
            "VOUCH_DATA_DIR": str(folder / "data"),
            "VOUCH_ENV_DIR": str(folder),
            "BROWSER_USE_CONCURRENCY": "0",
        }
        self._engine, self._shops = None, []
        self.rates = self.service("frankfurter", frankfurter)

    def service(self, name, answer):
        server = self._serve(answer)
        self.variables[f"{name.upper()}_BASE_URL"] = server.url
        if name in KEY_SETTINGS:
            self.variables[KEY_SETTINGS[name]] = KEY
        return server

    def shop(self, name, answer, path="/find?q={query}", **fields):
        """A platform of the user's own, with no API. From then on, only such shops are searched."""
        server = self._serve(answer)
        entry = {
            "id": name,
            "name": name,
            "category": "product",
            "country": "US",
            "search_url": server.url + path,
        }
        self._shops.append(entry | fields)
        (self.folder / "platforms.yaml").write_text(json.dumps({"platforms": self._shops}))
        self.variables["VOUCH_PLATFORMS"] = ",".join(shop["id"] for shop in self._shops)
        self.variables["VOUCH_PLATFORMS_FILE"] = str(self.folder / "platforms.yaml")
        return server

    async def engine(self):
        data = self.folder / "data"
        if self._empty_store and "DATABASE_URL" not in self.variables and not data.exists():
            data.mkdir(mode=0o700)
            shutil.copy(self._empty_store, data)
        self._engine = self._engine or await Engine(Environment(self.variables)).__aenter__()
        return self._engine

    async def start(self, query, **options):
        return await (await self.engine()).handle(SearchCommand(query=query, **options))

    async def run(self, query, **options):
        run = await self.start(query, **options)
        await run.finished()
        assert run.error is None
        return run

    async def search(self, query, **options):
        return (await self.run(query, **options)).result

    async def http(self, demo=False):
        """A client for the routes, in this process."""
        from app.api import rest_api

        transport = httpx.ASGITransport(rest_api(await self.engine(), demo))
        return httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1")

    async def restart(self):
        if self._engine:
            await self._engine.__aexit__(None, None, None)
        self._engine = None

    def environ(self):
        return {name: os.environ[name] for name in INHERITED if name in os.environ} | self.variables

    def vouch(self, *arguments, stdin=""):
        with tempfile.TemporaryDirectory() as folder:
            given, out, err = (Path(folder, name) for name in ("in", "out", "err"))
            given.write_bytes(stdin.encode())
            process = start_vouch(arguments, self.environ(), stdin=given, stdout=out, stderr=err)
            process.join(90)
            if process.is_alive():
                process.kill()
                raise subprocess.TimeoutExpired(arguments, 90)
            return subprocess.CompletedProcess(
                arguments, process.exitcode, out.read_text("utf-8"), err.read_text("utf-8")
            )

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in (self.folder / "data").rglob("*") if path.is_file())


def only(world, platform, answer):
    """Has the world ask only this supplier, whose service has the same name, and gives its server."""
    world.variables["VOUCH_PLATFORMS"] = platform
    return world.service(platform, answer)


def catches(offer):
    return " ".join(caveat.text for caveat in offer.catches)


def total(result):
    return f"{result.pick.total.amount} {result.pick.total.currency}"


def outcomes(result):
    return {status.id: status.outcome for status in result.platforms if status.outcome != "skipped"}


def reasons(result, by="seller"):
    return {getattr(offer, by): offer.reason for offer in result.excluded}


def insight(result, kind):
    return " ".join(found.text for found in result.insights if found.kind == kind)
