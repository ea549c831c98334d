"""`vouch keep`: says or sets how long the store keeps searches and trips."""

import asyncio
from contextlib import closing

import typer

from backend.core.environment import Environment
from backend.core.settings import MOST_KEPT_DAYS
from backend.engine.retention import FOREVER, choose_retention, kept_days, retention_in_words
from backend.memory.store import Store
from backend.runs.commands import Refused


def run_keep(choice: str | None) -> None:
    settings = Environment().settings()
    days = None if choice is None else _days(choice)
    if days and days < (settings.vouch_keep_days or 0):
        raise Refused("VOUCH_KEEP_DAYS is longer, and would undo this at the next start. Remove it first.")
    with closing(Store(settings)) as store:
        if choice is not None:
            asyncio.run(choose_retention(store, days))
        typer.echo(retention_in_words(asyncio.run(kept_days(store))))


def _days(choice: str) -> int | None:
    if choice.lower() == FOREVER:
        return None
    if not (choice.isdecimal() and 1 <= int(choice) <= MOST_KEPT_DAYS):
        raise Refused(f"Give a number of days from 1 to {MOST_KEPT_DAYS:,}, or `{FOREVER}`.")
    return int(choice)
