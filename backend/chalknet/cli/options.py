"""What the commands share."""

from pathlib import Path
from typing import Annotated, NoReturn, TypeAlias

import typer

DataDir: TypeAlias = Annotated[
    Path | None, typer.Option(help="Where networks are stored.", show_default="your data folder")
]


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)
