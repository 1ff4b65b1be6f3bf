"""The error that is shown to users, and the exit codes of a command that fails."""

from collections.abc import Iterator
from contextlib import contextmanager

EXIT_REFUSED = 1  # with a message that names the cause
EXIT_CRASHED = 70  # with a traceback: a fault in Bedside


class BedsideError(ValueError):
    """Names a cause and, where there is one, its remedy. Shown without a traceback."""


@contextmanager
def explain_failure(opening: str) -> Iterator[None]:
    """Turns an OSError into a message that begins with `opening`, such as "Cannot write x"."""
    try:
        yield
    except OSError as error:
        raise BedsideError(f"{opening}: {error.strerror or error}.") from None
