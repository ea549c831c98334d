"""`vouch watch`: its commands and flags. The work is imported only when one runs."""

from typing import Annotated, Literal

import typer

watch_commands = typer.Typer(
    help="Watch a search or a product's page, and be told when it drops.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WatchId = Annotated[str, typer.Argument(metavar="ID")]
Below = Annotated[str | None, typer.Option(metavar="AMOUNT", help="Alert under this total.")]
Drop = Annotated[str | None, typer.Option(metavar="PERCENT", help="Alert when it is this far under today's.")]
Notify = Annotated[
    str | None, typer.Option(metavar="APPRISE_URL", help="Where to send alerts, such as ntfys://my-topic.")
]


@watch_commands.command()
def add(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="A search, a product page's address, or a run's id.")],
    below: Below = None,
    drop: Drop = None,
    new_low: Annotated[bool, typer.Option("--new-low", help="Alert at each new low.")] = False,
    in_stock: Annotated[bool, typer.Option("--in-stock", help="Alert when it is back in stock.")] = False,
    pick: Annotated[bool, typer.Option("--pick", help="With a run's id, watch only its pick.")] = False,
    notify: Notify = None,
    if_watched: Annotated[
        Literal["add", "change"] | None,
        typer.Option(help="If the search is watched already. A terminal asks; a script adds."),
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Watch the demo market's invented offers.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a watch. With no condition, it alerts at a new low or a return to stock."""
    from app.cli.watch import run_add

    conditions = {"below": below, "drop": drop, "new_low": new_low, "in_stock": in_stock}
    run_add(
        " ".join(text),
        as_json,
        if_watched,
        pick=pick,
        notify=notify,
        demo=demo or bool(context.obj),
        **conditions,
    )


@watch_commands.command("list")
def list_watches(as_json: AsJson = False) -> None:
    """List the watches, with their prices and latest alerts."""
    from app.cli.watch import run_list

    run_list(as_json)


@watch_commands.command()
def check(
    watch_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this watch.")] = None,
    due: Annotated[
        bool, typer.Option("--due", help="Only those that are due, within VOUCH_WATCH_PAID_CALLS. For cron.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Go past VOUCH_WATCH_PAID_CALLS without asking.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check every watch now, and send any alerts."""
    if due and watch_id is not None:
        raise typer.BadParameter("give either an id or --due")
    if due and yes:
        raise typer.BadParameter("--due keeps within VOUCH_WATCH_PAID_CALLS, so it takes no --yes")
    from app.cli.watch import run_check

    raise typer.Exit(run_check(watch_id, due, yes, as_json))


@watch_commands.command()
def change(
    watch_id: WatchId,
    below: Below = None,
    drop: Drop = None,
    new_low: Annotated[bool | None, typer.Option(help="Alert at each new low.")] = None,
    in_stock: Annotated[bool | None, typer.Option(help="Alert when it is back in stock.")] = None,
    notify: Notify = None,
    as_json: AsJson = False,
) -> None:
    """Change a watch, keeping its prices and alerts. The value `none` takes away --below, --drop or --notify."""
    from app.cli.watch import run_change

    flags = {"below": below, "drop": drop, "new_low": new_low, "in_stock": in_stock, "notify": notify}
    given = {name: value for name, value in flags.items() if value is not None}
    run_change(watch_id, as_json, {name: None if v == "none" else v for name, v in given.items()})


@watch_commands.command()
def pause(watch_id: WatchId, as_json: AsJson = False) -> None:
    """Stop checking a watch, until it is resumed."""
    from app.cli.watch import run_change

    run_change(watch_id, as_json, {"paused": True})


@watch_commands.command()
def resume(watch_id: WatchId, as_json: AsJson = False) -> None:
    """Check a paused watch again."""
    from app.cli.watch import run_change

    run_change(watch_id, as_json, {"paused": False})


@watch_commands.command()
def remove(watch_id: WatchId, as_json: AsJson = False) -> None:
    """Remove a watch. After a day, its alerts and its address are deleted too."""
    from app.cli.watch import run_remove

    run_remove(watch_id, as_json)


@watch_commands.command()
def restore(watch_id: WatchId, as_json: AsJson = False) -> None:
    """Bring back a watch that was removed in the last day."""
    from app.cli.watch import run_restore

    run_restore(watch_id, as_json)
