"""Serves an application on a port, for `vouch serve` and `vouch mcp --port`."""

import socket

import typer
import uvicorn
from starlette.types import ASGIApp

from backend.core.settings import SettingsError


def serve_on(app: ASGIApp, host: str, port: int, name: str, path: str = "") -> None:
    """Prints the address of `name`, and serves until it is stopped."""
    is_ipv6 = ":" in host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with `--port`."
        ) from None
    shown = f"[{host}]" if is_ipv6 else host
    typer.echo(f"{name} is at http://{shown}:{port}{path}  Ctrl-C stops it.", err=True)
    # With no set-up of its own, uvicorn logs through the command's handler, which cleans what it prints.
    config = uvicorn.Config(app, log_config=None, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])
