"""The error that is shown to users, and the exit codes of a command that fails."""

EXIT_REFUSED = 1  # with a message that names the cause
EXIT_CRASHED = 70  # with a traceback: a fault in Bedside


class BedsideError(ValueError):
    """Names a cause and, where there is one, its remedy. Shown without a traceback."""
