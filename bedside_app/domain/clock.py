"""The present moment, as records and file names hold it."""

import datetime


def now() -> str:
    """Local time with its offset, ISO 8601."""
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def file_stamp() -> str:
    """The local time without colons, which Windows does not allow in a file's name."""
    return now()[:19].replace(":", "")
