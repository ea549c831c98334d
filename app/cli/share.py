"""`vouch share`. It needs only the store, and so starts no engine."""

import asyncio
from contextlib import closing

import typer
from rich.console import Console

from app.cli.report import plain
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.domain import words
from backend.features.sharing import Shares
from backend.memory.store import Store
from backend.runs.commands import OPERATOR

USUAL_ORIGIN = "http://127.0.0.1:8501"


def run_share(run_id: str | None, withdraw: bool) -> None:
    settings = Environment().settings()
    with closing(Store(settings)) as store:
        shares = Shares(store, [OPERATOR], settings.vouch_public_url or USUAL_ORIGIN)
        if run_id is None:
            found = asyncio.run(shares.all())
            for share in found:
                Console(highlight=False).print(
                    plain(f"{share.run_id}  {share.url}  {share.title}"), soft_wrap=True
                )
            if not found:
                typer.echo("Nothing is shared.", err=True)
        elif withdraw:
            typer.echo(f"Withdrew {words.count(len(asyncio.run(shares.withdraw(run_id.strip()))), 'link')}.")
        else:
            typer.echo(asyncio.run(shares.add(run_id.strip(), Clock(settings.vouch_now).now())).url)
            if not settings.vouch_public_url:
                typer.echo(
                    "That opens on this machine, while `vouch serve` runs on its usual port. For someone elsewhere, "
                    "set VOUCH_PUBLIC_URL, or send the file from `vouch export --format html`.",
                    err=True,
                )
