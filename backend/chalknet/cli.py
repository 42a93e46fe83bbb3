"""The `chalknet` command."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeAlias

import typer
from pydantic import ValidationError

from chalknet.api.settings import Settings
from chalknet.lab.errors import ChalknetError
from chalknet.store.database import FILE_NAME, Database
from chalknet.store.networks import NetworkStore

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Host: TypeAlias = Annotated[
    str | None, typer.Option(help="The server's address.", show_default="127.0.0.1")
]
Port: TypeAlias = Annotated[
    int | None, typer.Option(help="The server's port.", show_default="8000")
]
DataDir: TypeAlias = Annotated[
    Path | None, typer.Option(help="Where networks are stored.", show_default="your data folder")
]


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


def _settings(**options: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        _fail(f"Setting {problem['loc'][0]}: {problem['msg']}, but got {problem['input']!r}.")


@app.callback(invoke_without_command=True)
def main(context: typer.Context) -> None:
    """A neural-network playground. Without a command, start it and open the browser."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Start the server."""
    from chalknet.api import server  # noqa: PLC0415  (slow to import, and `list` needs none of it)

    settings = _settings(host=host, port=port, data_dir=data_dir)

    def when_ready(address: str) -> None:
        typer.echo(f"Chalknet is at {address}")
        typer.echo(f"Networks are stored in {settings.data_dir}. Press Ctrl+C to stop.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    try:
        server.serve(settings, when_ready)
    except ChalknetError as error:
        _fail(str(error))
    except KeyboardInterrupt:
        typer.echo("Stopped.")
    except SystemExit:
        _fail(
            f"Could not listen at {settings.address()}. If Chalknet is running already, open "
            "that address. Otherwise choose another port: chalknet serve --port N"
        )


@app.command("list")
def list_networks(host: Host = None, port: Port = None, data_dir: DataDir = None) -> None:
    """Print the stored networks, with links."""
    settings = _settings(host=host, port=port, data_dir=data_dir)
    summaries = []
    if (settings.data_dir / FILE_NAME).exists():
        try:
            database = Database(settings.data_dir)
            summaries = NetworkStore(database).summaries()
            database.close()
        except ChalknetError as error:
            _fail(str(error))
    for summary in summaries:
        link = f"{settings.address()}/n/{summary.id}"
        saved = f"{summary.saved_at.astimezone():%Y-%m-%d %H:%M}"
        typer.echo(f"{link}  {saved}  {summary.name}  ({summary.description})")
    if not summaries:
        typer.echo(f"No networks are stored in {settings.data_dir}.")
