"""`bedside` with no command."""

import typer

from bedside_app import __version__
from bedside_app.cli.options import Config, DataDir
from bedside_app.display import has_display
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder


def desk(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    if version:
        print(f"Bedside {__version__}")
    elif command := context.invoked_subcommand:
        # Ignoring them would send the command to another folder than the one meant.
        if config or data_dir:
            raise BedsideError(f"Put options after the command: bedside {command} --data-dir ...")
        return
    else:
        if not has_display():
            raise BedsideError("There is no display for the desk. `bedside --help` lists commands.")
        from bedside_app.desk import open_desk

        open_desk(DataFolder.at(data_dir), config)
    raise typer.Exit


def register(app: typer.Typer) -> None:
    app.callback(invoke_without_command=True)(desk)
