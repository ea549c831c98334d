"""`vouch serve` in a process of its own."""

import itertools
import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

from tests.support import ROOT
from tests.support.process import COMMAND, start_vouch

# Below those that the system hands out, one of which any other socket could take before its server has started.
# Each process begins at a place of its own.
_PORTS = (20_000 + number % 12_000 for number in itertools.count(os.getpid() * 100))


def free_port():
    for port in itertools.islice(_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port on loopback is free")


@contextmanager
def _forked(world, arguments, log):
    process = start_vouch(arguments, world.environ(), stdout=log, stderr=log)
    try:
        yield process.is_alive
    finally:
        process.terminate()
        process.join()


@contextmanager
def _fresh(world, arguments, log):
    with (
        log.open("a") as output,
        subprocess.Popen(
            [*COMMAND, *arguments], cwd=ROOT, env=world.environ(), stdout=output, stderr=output
        ) as process,
    ):
        try:
            yield lambda: process.poll() is None
        finally:
            process.terminate()


@contextmanager
def serving(world, *arguments, port=None, fresh=False):
    """Yields an HTTP client for it. A `fresh` one is a new interpreter, as a user's is."""
    port = port or free_port()
    (log := world.folder / f"server-{port}.log").write_text("")
    with (
        (_fresh if fresh else _forked)(world, ["serve", "--port", str(port), *arguments], log) as is_alive,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        while not _is_up(client):
            assert is_alive(), log.read_text()
            time.sleep(0.05)
        yield client
    assert "Traceback" not in log.read_text(), log.read_text()


def _is_up(client):
    with suppress(httpx.ConnectError):
        return client.get("/health").status_code == 200
    return False


def events(response):
    return (json.loads(line.removeprefix("data:")) for line in response.iter_lines() if line)


@contextmanager
def tool_process(world):
    """`vouch mcp --demo` over HTTP, which must have a token. Yields the process and its address."""
    port, log = free_port(), world.folder / "tools.log"
    url = f"http://127.0.0.1:{port}"
    process = start_vouch(["mcp", "--demo", "--port", str(port)], world.environ(), stdout=log, stderr=log)
    try:
        while process.is_alive():
            with suppress(httpx.ConnectError):
                assert httpx.post(f"{url}/mcp", trust_env=False, timeout=60).status_code == 401
                break
            time.sleep(0.05)
        yield process, url
    finally:
        process.terminate()
        process.join()
