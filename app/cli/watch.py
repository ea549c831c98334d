"""What the `vouch watch` commands do and print."""

import asyncio
import re
import sys
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import typer
from rich.console import Console

from app import watch_labels as labels
from app.cli import exits
from app.cli.report import plain
from app.cli.terminal import say_json
from app.labels import local
from app.problems import refusing_invalid
from backend.domain import words
from backend.engine.engine import Engine
from backend.features.watches import (
    AlreadyWatched,
    Checked,
    Watch,
    WatchChange,
    WatchCommand,
    Watched,
    Watches,
)
from backend.features.watches.messages import subject

RUN_ID = re.compile(r"[0-9a-f]{32}")
T = TypeVar("T")


def run_add(text: str, as_json: bool, if_watched: str | None, **options: object) -> None:
    options["if_watched"] = if_watched or ("ask" if _can_ask() and not as_json else "add")
    with refusing_invalid():
        ask = WatchCommand.model_validate({"run_id" if RUN_ID.fullmatch(text) else "query": text, **options})

    def add(command: WatchCommand) -> tuple[Watch, Engine]:
        return _run("Taking its first price", lambda watches: watches.add(command, from_command_line=True))

    try:
        watch, engine = add(ask)
    except AlreadyWatched as watched:
        typer.echo(
            f"You watch this already, as {watched.first.id}. {labels.condition(watched.first)}", err=True
        )
        is_change = typer.confirm("Change that watch, and not add another?", default=True, err=True)
        watch, engine = add(ask.but(if_watched="change" if is_change else "add"))
    _show(watch, engine, as_json)
    if watch.same_as and ask.if_watched == "add" and not if_watched:
        typer.echo(
            f"Watch {watch.same_as} has the same search. To keep only one, run `vouch watch remove {watch.id}` "
            f"and `vouch watch change {watch.same_as}` with these flags.",
            err=True,
        )
    if not as_json:
        typer.echo(
            "`vouch serve` checks it on schedule, as does `vouch watch check --due` from cron.", err=True
        )


def run_change(watch_id: str, as_json: bool, fields: Mapping[str, object]) -> None:
    with refusing_invalid():
        change = WatchChange.model_validate(fields)
    _show(*_run("Changing", lambda watches: watches.change(watch_id, change)), as_json)


def run_restore(watch_id: str, as_json: bool) -> None:
    _show(*_run("Restoring", lambda watches: watches.restore(watch_id)), as_json)


def _show(watch: Watch, engine: Engine, as_json: bool) -> None:
    if as_json:
        say_json(watch.model_dump_json(indent=2))
    else:
        _print(watch, engine)


def run_list(as_json: bool) -> None:
    found, engine = _run("Reading", lambda watches: watches.all())
    if as_json:
        say_json(Watched(watches=tuple(found)).model_dump_json(indent=2))
        return
    for watch in found:
        _print(watch, engine)
        for alert in watch.alerts[:3]:
            when = labels.moment(alert.at, engine.settings.vouch_timezone, watch)
            _say(f"  Alert, {when}: {alert.title}. {labels.delivery(alert)}")
    if not found:
        typer.echo('No watches yet. Try: vouch watch add "iPhone 15 128GB" --below 600')


def run_check(watch_id: str | None, due: bool, yes: bool, as_json: bool) -> int:
    ids = () if watch_id is None else (watch_id,)
    checked, engine = _run(
        "Checking", lambda watches: watches.check_due() if due else watches.check(*ids, yes=yes)
    )
    if as_json:
        say_json(checked.model_dump_json(indent=2))
    else:
        _print_check(checked, engine)
    if (left := checked.put_off) and not due:
        typer.echo(labels.put_off(len(left)), err=True)
        if as_json or not _can_ask():
            typer.echo("To do so, add --yes.", err=True)
        elif typer.confirm("Go past it?", err=True):
            _print_check(*_run("Checking", lambda watches: watches.check(*left, yes=True)))
    return exits.FAILED if 0 < checked.unanswered == len(checked.watches) else 0


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def run_remove(watch_id: str, as_json: bool) -> None:
    watch, _ = _run("Removing", lambda watches: watches.remove(watch_id))
    if as_json:
        say_json(watch.model_dump_json(indent=2))
    else:
        _say(f"Removed {watch.id}: {subject(watch)}")
        typer.echo(f"To undo that within a day: vouch watch restore {watch.id}", err=True)


def _run(doing: str, work: Callable[[Watches], Awaitable[T]]) -> tuple[T, Engine]:
    async def run() -> tuple[T, Engine]:
        async with Engine() as engine:
            with Console(stderr=True).status(doing):
                return await work(Watches(engine)), engine

    return asyncio.run(run())


def _print_check(checked: Checked, engine: Engine) -> None:
    for watch in checked.watches:
        _print(watch, engine)
    for alert in checked.alerts:
        _say("")
        for line in (*alert.text.splitlines(), labels.delivery(alert)):
            _say(line)
    busy = f" Another process is checking {checked.busy} more." if checked.busy else ""
    watches = words.count(len(checked.watches), "watch", "watches")
    _say(f"Checked {watches}: {words.count(len(checked.alerts), 'alert')}.{busy}", "bold")


def _print(watch: Watch, engine: Engine) -> None:
    demo = "  (demo market)" if watch.demo else ""
    _say(f"{watch.id}  {watch.status}  {local(subject(watch), watch.request)}{demo}", "bold")
    schedule = labels.schedule(watch, engine.clock.now(), engine.settings.vouch_timezone)
    lines = (watch.url, labels.price(watch), labels.condition(watch), schedule, watch.detail)
    for line in filter(None, lines):
        _say(f"  {local(line, watch.request)}")


def _say(line: str, style: str = "") -> None:
    Console(highlight=False).print(plain(line, style), soft_wrap=True)
