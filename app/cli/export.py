"""`vouch export`: its flags. The work is imported only when it runs."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    run_id: Annotated[
        str, typer.Argument(metavar="RUN_ID", help="A run's id, or a session's for its last answer.")
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="md|csv|json|ics|pdf", help="By default, the ending of --output, or md."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="By default, standard output.")
    ] = None,
) -> None:
    """Export a stored search or trip. Only a trip can be a calendar."""
    from app.cli.exporting import run_export

    run_export(run_id, kind, output)
