"""`vouch export`. It needs only the store, and so starts no engine."""

import asyncio
import os
import secrets
import shutil
import sys
from contextlib import closing
from pathlib import Path

import typer

from app.cli.terminal import say_json
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.domain import words
from backend.features.export import Format, export_run
from backend.memory.store import Store, StoreError
from backend.runs.commands import OPERATOR, Refused


def run_export(run_id: str, named: str | None, output: Path | None) -> None:
    output = None if output == Path("-") else output
    kind = _format(named, output)
    if output is None and kind is Format.PDF and sys.stdout.isatty():
        raise Refused("A PDF cannot be shown in a terminal. Add --output FILE.")
    settings = Environment().settings()
    with closing(Store(settings)) as store:
        now = Clock(settings.vouch_now).now()
        try:
            file = asyncio.run(export_run(store, OPERATOR, run_id.strip(), kind, now))
        except StoreError as error:
            raise Refused(f"The store could not be read: {settings.redact(str(error))}") from None
    if output:
        try:
            _write_whole(output, file.data)
        except OSError as error:
            raise Refused(f"--output: {output} cannot be written: {error.strerror}.") from None
        typer.echo(f"Wrote {output}", err=True)
    elif kind is Format.JSON:
        say_json(file.data.decode().rstrip())
    else:
        typer.echo(file.data, nl=False)


def _format(named: str | None, output: Path | None) -> Format:
    if named is None:
        ending = output.suffix.lower() if output else ""
        return next((kind for kind in Format if ending == f".{kind}"), Format.MARKDOWN)
    try:
        return Format(named.lower())
    except ValueError:
        raise Refused(f"--format: it must be {words.listed(Format, 'or')}.") from None


def _write_whole(path: Path, data: bytes) -> None:
    """Writes atomically: a failure leaves any earlier file as it was, and no new one."""
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    if target.exists():
        target.open("ab").close()  # renaming over a read-only file would succeed
    draft = target.with_name(f".vouch-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
