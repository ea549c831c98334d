"""Installs Vouch away from the checkout, in a new environment, and uses it there. Standard library only.

python scripts/check_wheel.py [--python PYTHON] [--git]
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = shutil.which("uv") or ROOT / ".venv" / "uv" / "bin" / "uv"
START_SECONDS = 180
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# The page is drawn over a WebSocket, so only a browser shows that it works.
LOOK = """
import sys
from playwright.sync_api import sync_playwright
from backend.sources.browser.chromium import NO_BROWSER, find_chromium

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=find_chromium() or sys.exit(NO_BROWSER),
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    )
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(sys.argv[1])
    box = page.get_by_role("textbox").first
    box.fill("Google Pixel 9 128GB")
    box.press("Enter")
    page.get_by_text("Receipt").first.wait_for()
    if page.get_by_test_id("stException").count():
        sys.exit(page.inner_text("body"))
    button = page.locator('button[kind^="primary"], a[kind^="primary"]').first
    print(button.evaluate("button => getComputedStyle(button).backgroundColor"))
"""
UNTHEMED = "rgb(255, 75, 75)"
"""Streamlit's own colour for a button."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the Python to install it for")
    parser.add_argument(
        "--git", action="store_true", help="install the last commit by its git URL, not a wheel"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="vouch-wheel-") as name:
        folder = Path(name)
        source = f"git+{ROOT.as_uri()}" if options.git else built_wheel(folder, options.python).as_uri()
        programs = folder / "environment" / "bin"
        uv(folder, "venv", "--no-project", "--python", options.python, programs.parent)
        shutil.copy(ROOT / "requirements-all.txt", folder / "pins.txt")
        install = ("pip", "install", "--python", programs / "python", "-c", "pins.txt")
        uv(folder, *install, f"vouch @ {source}")
        with serving(programs, folder) as address:
            pdfs = use_routes(address)
            said = refusal(pdfs["search"])
            expect('pip install "vouch[pdf]"' in said, "a PDF names the extra that it needs", said)
            uv(folder, *install, f"vouch[pdf] @ {source}")
            for kind, url in pdfs.items():
                pdf = fetch(url)
                expect(pdf.startswith(b"%PDF"), f"with it, the {kind} exports as a PDF", pdf[:200])
            use_page(programs, folder, address)
        subprocess.run([programs / "python", "--version"], check=True)


def uv(folder: Path, *arguments: str | Path) -> None:
    subprocess.run([UV, "--quiet", *arguments], cwd=folder, check=True)


def built_wheel(folder: Path, python: str) -> Path:
    """By way of the source archive, so that both are tried."""
    uv(folder, "build", "--python", python, "--out-dir", folder / "dist", ROOT)
    (wheel,) = (folder / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    files = (path for package in ("app", "backend") for path in (ROOT / package).rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    expect(wanted <= packed, f"the wheel has all {len(wanted)} files of app/ and backend/", wanted - packed)
    return wheel


@contextmanager
def serving(programs: Path, folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", folder / "server.log"
    command = [programs / "vouch", "--demo", "serve", "--port", str(port)]
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, env=environment(folder), stdout=output, stderr=output
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while server.poll() is None and time.monotonic() < deadline and not is_up(address):
                time.sleep(0.2)
            expect(is_up(address), "it migrates a new store and serves", log.read_text())
            yield address
        finally:
            server.terminate()
    expect("Traceback" not in log.read_text(), "its log has no traceback", log.read_text())


def environment(folder: Path) -> dict[str, str]:
    """None of the developer's keys, and no path to the checkout."""
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return inherited | {"VOUCH_OFFLINE": "true", "VOUCH_DATA_DIR": str(folder / "data")}


def use_routes(address: str) -> dict[str, str]:
    """Returns the addresses of the search and the plan as PDFs."""
    found = json.loads(fetch(f"{address}/api/search", {"query": "flight from Dublin to Lisbon next Friday"}))
    expect(found["demo"] and found["best"], "a search gives a pick", found["summary"])
    plan = json.loads(fetch(f"{address}/chat", {"message": "Plan 3 days in Lisbon from Dublin next month"}))
    expect(plan["trip"] and len(plan["trip"]["days"]) == 3, "a plan has its days", plan["response"])
    return {
        kind: f"{address}/api/runs/{answer['run_id']}/export?format=pdf"
        for kind, answer in (("search", found), ("plan", plan))
    }


def refusal(url: str) -> str:
    try:
        fetch(url)
    except urllib.error.HTTPError as error:
        return str(json.load(error))
    return "It was not refused."


def use_page(programs: Path, folder: Path, address: str) -> None:
    command = [programs / "python", "-c", LOOK, address]
    look = subprocess.run(command, cwd=folder, env=environment(folder), capture_output=True, text=True)
    expect(look.returncode == 0, "the page searches", look.stderr)
    colour = look.stdout.strip()
    expect(colour != UNTHEMED, f"the page has its theme ({colour})", colour)


def fetch(url: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    with DIRECT.open(
        urllib.request.Request(url, data, {"Content-Type": "application/json"}), timeout=120
    ) as reply:
        return reply.read()


def is_up(address: str) -> bool:
    with suppress(OSError):
        return json.loads(fetch(f"{address}/health"))["status"] == "ok"
    return False


def expect(holds: object, claim: str, evidence: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}\n{evidence}")
    print(f"ok: {claim}", flush=True)


if __name__ == "__main__":
    main()
