"""The one error that is meant for users' eyes."""


class BedsideError(ValueError):
    """Names a cause and, where there is one, its remedy. Shown without a traceback."""
