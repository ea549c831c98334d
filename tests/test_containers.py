"""The Dockerfile and the compose file name only what exists. Nothing here builds an image."""

import json
import re
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from typer.main import get_command

from app.cli import vouch
from backend.core.environment import Environment
from backend.core.settings import Settings
from run import EXTRAS
from tests.support import ROOT
from tests.support.loopback import Reply

DOCKERFILE = (ROOT / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", " ")
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))["services"]
OTHER_PROGRAMS_READ = {"PATH", "HF_HOME", "PGPASSWORD"}


def instructions(name):
    return re.findall(rf"^{name} (.+)", DOCKERFILE, re.MULTILINE)


def parsed(command):
    program, name, *arguments = command
    assert program == "vouch"
    return get_command(vouch).commands[name].make_context(name, arguments).params


def test_every_variable_is_a_setting_that_vouch_accepts(tmp_path):
    image = dict(pair.split("=") for pair in instructions("ENV")[-1].split())
    for service in ("server", "worker"):
        variables = image | SERVICES[service]["environment"] | {"VOUCH_API_TOKEN": "a-token"}

        settings = Environment(variables | {"VOUCH_ENV_DIR": str(tmp_path)}).settings()

        assert set(variables) - OTHER_PROGRAMS_READ <= {name.upper() for name in Settings.model_fields}
        assert (
            settings.vouch_queue
            and settings.chroma_url == f"http://chroma:{SERVICES['chroma']['command'][-1]}"
        )


def test_the_commands_parse_and_the_port_is_the_servers():
    port = parsed(json.loads(instructions("CMD")[0]))["port"]

    assert parsed(SERVICES["worker"]["command"])["concurrency"] > 0
    assert instructions("EXPOSE") == [str(port)] and SERVICES["server"]["ports"] == [
        f"127.0.0.1:{port}:{port}"
    ]


@pytest.mark.parametrize(("status", "is_well"), [(200, True), (503, False)])
def test_the_health_check_tells_a_well_server_from_an_ill_one(serve, status, is_well):
    server = serve(Reply({}, status))
    _, *arguments, code = json.loads(instructions("HEALTHCHECK")[0].partition("CMD")[2])
    code = code.replace(instructions("EXPOSE")[0], str(server.server_address[1]))

    check = subprocess.run([sys.executable, *arguments, code], capture_output=True)

    assert (check.returncode == 0, [call.path for call in server.calls]) == (is_well, ["/health"])


def test_what_is_copied_exists_and_nothing_else_is_let_in():
    copied = {path for line in instructions("COPY") if "--from" not in line for path in line.split()[:-1]}
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]

    assert all((ROOT / path).exists() for path in copied)
    assert rules[0] == "*" and {rule[1:] for rule in rules if rule.startswith("!")} == copied
    assert instructions("USER") == ["vouch"]


def test_secrets_come_from_the_env_file():
    given = [pair for service in SERVICES.values() for pair in service.get("environment", {}).items()]
    secrets = [value for name, value in given if re.search("PASSWORD|TOKEN|KEY|SECRET", name)]

    assert secrets and all(re.fullmatch(r"\$\{\w+:\?.*\}", value) for value in secrets)
    assert not any(re.search(r"//\w+:[^/]+@", value) for _, value in given)


def test_the_pins_meet_every_dependency():
    """The image and run.py install the pins alone."""
    base, everything = ((ROOT / name).read_text() for name in ("requirements.txt", "requirements-all.txt"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [needed for extra in EXTRAS for needed in project["optional-dependencies"][extra]]

    assert set(base.splitlines()) < set(everything.splitlines())
    for lines, dependencies in ((base, project["dependencies"]), (everything, extras)):
        pins = dict(re.findall(r"^([\w.-]+)==(\S+)", lines, re.MULTILINE))
        for needed in map(Requirement, dependencies):
            assert pins[canonicalize_name(needed.name)] in needed.specifier
