"""`vouch serve` in a process of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

from tests.support import ROOT
from tests.support.world import COMMAND


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(world, *arguments, port=None):
    """Yields an HTTP client for it."""
    port = port or free_port()
    log = world.folder / f"server-{port}.log"
    command = [*COMMAND, "serve", "--port", str(port), *arguments]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=ROOT, env=world.environ(), stdout=output, stderr=output) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            while not _is_up(client):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            yield client
        finally:
            process.terminate()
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
    port = free_port()
    url, command = f"http://127.0.0.1:{port}", [*COMMAND, "mcp", "--demo", "--port", str(port)]
    with subprocess.Popen(command, cwd=ROOT, env=world.environ()) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    assert httpx.post(f"{url}/mcp", trust_env=False, timeout=60).status_code == 401
                    break
                time.sleep(0.1)
            yield process, url
        finally:
            process.terminate()
