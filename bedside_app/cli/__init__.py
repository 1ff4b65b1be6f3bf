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
    study,
)
from bedside_app.domain.errors import EXIT_CRASHED, EXIT_REFUSED, BedsideError

app = typer.Typer(
    help="Test a stroke patient's motion vision. With no command, opens the examiner's desk.",
    add_completion=False,
    # A traceback with local variables would print patients' data.
    pretty_exceptions_enable=False,
)
_MODULES = desk, sessions, equipment, records, reports, study, norms, order, cohorts, simulate
for _module in _MODULES:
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
