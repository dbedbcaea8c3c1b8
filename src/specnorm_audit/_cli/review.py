"""`review` and `diff`."""

import typer

app = typer.Typer()
