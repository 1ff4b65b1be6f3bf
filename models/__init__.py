"""Bedside's statistics. Nothing here knows of a display or of patient records."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models.ordering.estimator import ForwardOrdering

__all__ = ["ForwardOrdering"]


def __getattr__(name: str) -> object:
    # scikit-learn takes a second to import, and a session never needs it.
    if name == "ForwardOrdering":
        from models.ordering.estimator import ForwardOrdering

        return ForwardOrdering
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
