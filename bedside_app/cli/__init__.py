"""The `bedside` command. Command modules import heavy libraries only inside their functions."""

import io
import sys
import traceback

import typer

from bedside_app.cli import (
    cohorts,
    desk,
    equipment,
    norms,
    order,
    records,
    reports,
    sessions,
    simulate,
)
from bedside_app.domain.errors import EXIT_CRASHED, EXIT_REFUSED, BedsideError

app = typer.Typer(
    help="Test a stroke patient's motion vision. With no command, opens the examiner's desk.",
    add_completion=False,
    # A traceback with local variables would print patients' data.
    pretty_exceptions_enable=False,
)
for _module in (desk, sessions, equipment, records, reports, norms, order, cohorts, simulate):
    _module.register(app)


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
