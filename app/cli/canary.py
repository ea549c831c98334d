"""`vouch canary`: test traffic from the terminal. It leaves the control panel as it is."""

import asyncio
import itertools
from random import Random

import typer

from app.cli.terminal import say, say_json
from backend.engine.engine import Engine
from backend.features.canary import Verdict, next_case, send
from backend.features.canary.panel import PRESETS, Panel
from backend.runs.commands import Refused


def run_canary(
    preset: str,
    count: int | None,
    interval: float | None,
    *,
    live: bool,
    models: bool,
    yes: bool,
    jsonl: bool,
) -> int:
    mixes = {_slug(name): mix for name, mix in PRESETS.items()}
    if (mix := mixes.get(_slug(preset))) is None:
        raise Refused(f"There is no preset named {preset!r}. Use {', '.join(mixes)}.")
    mix = mix if interval is None else mix.but(interval_seconds=interval)
    panel = Panel(running=True, real_sources=live, real_models=models, mix=mix)
    typer.echo(f"{'Real sources' if live else 'The demo market'}: {panel.spending()}", err=True)
    if panel.spends and not yes:
        typer.confirm("Go on?", abort=True, err=True)
    return int(asyncio.run(_send_all(panel, count, jsonl)))


async def _send_all(panel: Panel, count: int | None, jsonl: bool) -> bool:
    """Sends every case, and returns whether any answer was wrong."""
    rng, any_wrong = Random(), False
    async with Engine() as engine:
        for number in itertools.count(1):
            verdict = await send(engine, panel, next_case(engine, panel, rng))
            say_json(verdict.model_dump_json()) if jsonl else say(_line(verdict))
            any_wrong |= bool(verdict.flaws)
            if number == count:
                break
            await asyncio.sleep(panel.mix.interval_seconds - verdict.seconds)
    return any_wrong


def _line(verdict: Verdict) -> str:
    line = f"{'WRONG' if verdict.flaws else 'right'}  {verdict.seconds:5.1f} s  {verdict.case}"
    return "\n       ".join((line + (f"  [{verdict.trouble}]" if verdict.trouble else ""), *verdict.flaws))


def _slug(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
