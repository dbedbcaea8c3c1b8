"""Options that several commands share."""

from typing import Annotated

import typer

ProfileOption = Annotated[
    str | None,
    typer.Option(
        "--profile", metavar="NAME|FILE", help="A built-in profile or a TOML file. The default is specnorm-bench."
    ),
]
