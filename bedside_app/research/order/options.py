"""The options of an order, which `order` and `train` share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

LDA = "lda"


@dataclass(frozen=True, kw_only=True)
class OrderOptions:
    """`docs/ordering.md` explains each. None means a default that depends on the table's size."""

    pinned: Sequence[str] = ()
    minutes: Mapping[str, float] = field(default_factory=dict)
    balanced: bool = False
    tolerance: float | None = None  # an error rate, from 0 to 1
    classifier: str = LDA
    folds: int | None = None
    permutations: int | None = None
    resamples: int | None = None
    best: int | None = None
    seed: int = 0
    jobs: int = -1
