import typer

watch = typer.Typer(help="Price watches.")
