"""The `vouch` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.exits import BAD_USAGE, INTERRUPTED
from app.cli.terminal import InertLog, say
from app.cli.watch_commands import watch_commands
from backend.core.libraries import configure_libraries

vouch = typer.Typer(
    name="vouch",
    help="One sentence in, a proven pick out. With no command, it serves.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Demo = Annotated[bool, typer.Option("--demo", help="Use the demo market's invented offers.")]
Session = Annotated[str | None, typer.Option(metavar="ID", help="Go on with an earlier conversation.")]
Host = Annotated[str, typer.Option(help="Beyond loopback, VOUCH_API_TOKEN is needed.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]
HOST, PORT = "127.0.0.1", 8501
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Read JSON lines from standard input, and answer each.")]


@vouch.callback(invoke_without_command=True)
def default(context: typer.Context, host: Host = HOST, port: Port = PORT, demo: Demo = False) -> None:
    context.obj = demo
    if context.invoked_subcommand is None:
        serve(context, host, port, demo)
    elif (host, port) != (HOST, PORT):
        raise typer.BadParameter("put --host and --port after the command")


@vouch.command()
def serve(context: typer.Context, host: Host = HOST, port: Port = PORT, demo: Demo = False) -> None:
    """Serve the page, the HTTP routes and the MCP tools."""
    from app.server import serve_forever

    serve_forever(host, port, demo or context.obj)


@vouch.command()
def search(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help='What to look for, such as "iPhone 15 under ₹70k".')],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    thorough: Annotated[bool, typer.Option("--thorough", help="Send the browser at once.")] = False,
    page: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE_OR_URL", help="A page whose offers join in, or FILE=ITS_URL. May be repeated."
        ),
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Go past the cache.")] = False,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help='Follow up an earlier search, as in "only nonstop".')
    ] = None,
    demo: Demo = False,
) -> None:
    """Search once, and print the pick with its receipt."""
    from app.cli.search import run_search

    options = {"thorough": thorough, "refresh": refresh, "session_id": session, "demo": demo or context.obj}
    raise typer.Exit(run_search(" ".join(text), page or [], as_json, **options))


@vouch.command()
def plan(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help='The trip, such as "10 days in Japan in October".')],
    as_json: Annotated[bool, typer.Option("--json", help="Print the plan as JSON.")] = False,
    session: Session = None,
    demo: Demo = False,
) -> None:
    """Plan one trip, and print it."""
    from app.cli.trips import run_plan

    raise typer.Exit(run_plan(" ".join(text), session, as_json, demo or context.obj))


@vouch.command()
def chat(context: typer.Context, session: Session = None, demo: Demo = False) -> None:
    """Search, follow up and plan trips, in a conversation."""
    import asyncio

    from app.cli.chat import converse

    asyncio.run(converse(session, demo or context.obj))


vouch.add_typer(watch_commands, name="watch")


@vouch.command()
def export(
    run_id: Annotated[
        str, typer.Argument(metavar="RUN_ID", help="A run's id, or a session's for its last answer.")
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="md|html|csv|json|ics|pdf", help="By default, the ending of --output, or md."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="By default, standard output.")
    ] = None,
) -> None:
    """Export a stored search or trip. Only a trip can be a calendar."""
    from app.cli.export import run_export

    run_export(run_id, kind, output)


@vouch.command()
def share(
    run_id: Annotated[
        str | None, typer.Argument(metavar="[RUN_ID]", help="A run's id, or a session's.")
    ] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="End its link, for good.")] = False,
) -> None:
    """Print a read-only link to a stored search or trip. With no id, list the links."""
    if withdraw and run_id is None:
        raise typer.BadParameter("--withdraw needs a run's id")
    from app.cli.share import run_share

    run_share(run_id, withdraw)


@vouch.command()
def keep(days: Annotated[str | None, typer.Argument(metavar="[DAYS|forever]")] = None) -> None:
    """Say or set how long searches and trips are kept. Older ones are then deleted, for every user."""
    from app.cli.retention import run_keep

    run_keep(days)


@vouch.command()
def parse(text: Annotated[list[str] | None, typer.Argument()] = None, jsonl: Jsonl = False) -> None:
    """Print the request that a sentence is read as."""
    if bool(text) == jsonl:
        raise typer.BadParameter("give either a sentence or --jsonl")
    from app.cli.parse import parse_lines, parse_one

    parse_lines() if jsonl else parse_one(" ".join(text or ()))


@vouch.command()
def extract(
    pages: Annotated[list[str] | None, typer.Argument(metavar="FILE_OR_URL...")] = None, jsonl: Jsonl = False
) -> None:
    """Print the offers on saved pages or at addresses."""
    if bool(pages) == jsonl:
        raise typer.BadParameter("give either files and addresses, or --jsonl")
    from app.cli.extract import extract_lines, extract_pages

    raise typer.Exit(extract_lines() if jsonl else extract_pages(pages or []))


@vouch.command()
def match(jsonl: Jsonl = False) -> None:
    """Say whether pairs of listings are the same product, and why."""
    if not jsonl:
        raise typer.BadParameter(
            'give --jsonl, and lines such as {"a": {"title": "..."}, "b": {"title": "..."}}'
        )
    from app.cli.match import match_lines

    match_lines()


@vouch.command()
def mcp(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve over HTTP, and not stdio.")
    ] = None,
    demo: Demo = False,
) -> None:
    """Serve the tools alone, for another assistant or another Vouch."""
    from app.cli.mcp import run_mcp

    run_mcp(port, demo or context.obj)


@vouch.command()
def worker(concurrency: Annotated[int, typer.Option(min=1, max=1000, help="Runs at once.")] = 50) -> None:
    """Run the searches, trips and watch checks that servers put on the queue."""
    from app.cli.worker import run_worker

    run_worker(concurrency)


@vouch.command()
def canary(
    context: typer.Context,
    preset: Annotated[
        str, typer.Option(help="all-clean, default, latency-spike, chaos, cascading-failure or deep-traces.")
    ] = "default",
    count: Annotated[int | None, typer.Option(min=1, help="Stop after so many runs.")] = None,
    interval: Annotated[float | None, typer.Option(min=0, help="Seconds between runs.")] = None,
    live: Annotated[bool, typer.Option("--live", help="Ask real sources, and spend their quota.")] = False,
    models: Annotated[bool, typer.Option("--models", help="Use real models, and spend their quota.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before spending quota.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print a line of JSON for each run.")] = False,
    demo: Demo = False,
) -> None:
    """Send test traffic, with faults, and check each answer. It uses the demo market unless told otherwise."""
    if live and (demo or context.obj):
        raise typer.BadParameter("give either --demo or --live")
    from app.cli.canary import run_canary

    raise typer.Exit(run_canary(preset, count, interval, live=live, models=models, yes=yes, jsonl=jsonl))


@vouch.command()
def doctor(
    install_browser: Annotated[
        bool, typer.Option("--install-browser", help="Download Chromium if there is none.")
    ] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Also make one small real call to each source, tool and model.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            file_okay=False,
            help="As --live, and keep each source's and tool's reply there, without keys, for a bug report.",
        ),
    ] = None,
) -> None:
    """Check the set-up, and say what each missing key would add."""
    from app.cli.doctor import run_doctor

    raise typer.Exit(run_doctor(install_browser, live, save))


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):  # Windows pipes default to a code page without ₹
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    log = logging.StreamHandler()
    log.setFormatter(InertLog("%(levelname)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[log])
    configure_libraries()
    try:
        vouch(prog_name="vouch")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        from backend.core.settings import SettingsError
        from backend.memory.store import StoreError
        from backend.runs.commands import Refused

        if not isinstance(error, SettingsError | Refused | StoreError):
            raise
        about = "The store could not be used: " if isinstance(error, StoreError) else ""
        say(f"Error: {about}{error}", err=True)
        sys.exit(BAD_USAGE)
