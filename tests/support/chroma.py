"""A real `chroma run` on loopback, and the model that the index needs."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from backend.memory.embeddings import fetch_onnx_files
from tests.support.needs import missing
from tests.support.server import free_port


def need_model():
    try:
        fetch_onnx_files(download=False)
    except OSError:
        missing("the embedding model is not on this machine; `python run.py doctor` fetches it")


class Chroma:
    def __init__(self, folder):
        self.folder, self._port, self.process = folder, free_port(), None
        self.url = f"http://127.0.0.1:{self._port}"

    def start(self):
        program = Path(sys.executable).with_name("chroma")
        command = [program, "run", "--path", self.folder, "--host", "127.0.0.1", "--port", str(self._port)]
        self.process = subprocess.Popen(command, cwd=self.folder.parent, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(httpx.TransportError):
                return httpx.get(f"{self.url}/api/v2/heartbeat", trust_env=False).raise_for_status()
            time.sleep(0.1)
        return pytest.fail("`chroma run` did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()
