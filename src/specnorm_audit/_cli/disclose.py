"""`disclose`."""

import typer

app = typer.Typer()
