"""The `bedside` command.

Every command's module is imported at each start, so none imports a slow library at its top. A slow
module comes through `workflows.lazy`, or is imported inside the command that needs it.
"""

import io
import sys
import traceback
from collections.abc import Callable

import typer

from bedside_app import __version__
from bedside_app.cli import (
    equipment,
    lesion_model,
    listing,
    norms,
    order,
    records,
    reports,
    sessions,
    simulate,
    study,
)
from bedside_app.cli.options import Config, DataDir
from bedside_app.display import has_display
from bedside_app.domain.errors import EXIT_CRASHED, EXIT_REFUSED, BedsideError
from bedside_app.records.folder import DataFolder

app = typer.Typer(
    help="Test a stroke patient's motion vision. With no command, opens the examiner's desk.",
    add_completion=False,
    # A traceback with local variables would print patients' data.
    pretty_exceptions_enable=False,
)


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(command.__name__.removesuffix("_"), rich_help_panel=panel)(command)


_add("Testing", sessions.demo, sessions.run, sessions.resume, sessions.rehearse)
_add("Equipment", equipment.calibrate, equipment.cards, equipment.languages, equipment.doctor)
_add("Records", listing.list_, records.label, records.correct, records.erase)
_add("Records", records.backup, records.restore, records.merge, reports.report, reports.export)
_add("Research", study.study, norms.norms, order.order, order.train)
_add("Research", lesion_model.predict, lesion_model.model, simulate.simulate)


@app.callback(invoke_without_command=True)
def desk(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    if version:
        print(f"Bedside {__version__}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        # Ignoring these options would send the command to another folder than the one meant.
        if config or data_dir:
            raise BedsideError(f"Put options after the command: bedside {command} --data-dir ...")
        return
    if not has_display():
        raise BedsideError("There is no display for the desk. `bedside --help` lists commands.")
    from bedside_app.desk.window import open_desk

    open_desk(DataFolder.at(data_dir), config)


def main() -> None:
    # A terminal that cannot show a patient's ID must not end the command.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (BedsideError, PermissionError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(EXIT_REFUSED)
    except Exception:
        traceback.print_exc()
        sys.exit(EXIT_CRASHED)
