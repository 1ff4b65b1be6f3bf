"""The one error that is meant for users' eyes, and how a command that fails exits."""

EXIT_REFUSED = 1  # with a message that names the cause
EXIT_CRASHED = 70  # with a traceback: a fault in Bedside


class BedsideError(ValueError):
    """Names a cause and, where there is one, its remedy. Shown without a traceback."""
