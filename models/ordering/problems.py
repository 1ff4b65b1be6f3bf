"""Many variants of one table, which are ordered together in the same arrays, and their folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Split = tuple[Ints, Ints]

# Numbers per working array: small enough to stay in the processor's cache.
BATCH_CELLS = 200_000
LARGE_TABLE_FOLDS = 10
_MOST_LEFT_OUT_SINGLY_WITH_REPEATS = 100


@dataclass(frozen=True, kw_only=True)
class Problems:
    """Variants that differ in their labels (permutations) or their rows (folds, resamples).

    X        (rows, tests), with NaN for a test not done
    classes  the names of the classes, sorted
    labels   (problems, rows), as positions in `classes`
    present  (problems, rows): the rows that each problem may see
    splits   training and test rows, before absent ones are taken out. None is leave-one-out
    balanced        each class weighs the same in the errors, and in LDA's priors
    available_case  use available-case LDA, which alone takes gaps and equal priors
    """

    X: Floats
    classes: NDArray[Any]
    labels: Ints
    present: Mask
    splits: Sequence[Split] | None
    balanced: bool = False
    available_case: bool = False

    @classmethod
    def single(
        cls, X: Floats, y: Any, splits: Sequence[Split] | None = None, *, balanced: bool = False
    ) -> Self:
        classes, codes = np.unique(y, return_inverse=True)
        if splits is not None and _leaves_one_out(splits, len(X)):
            splits = None
        return cls(
            X=X,
            classes=classes,
            labels=codes[None],
            present=np.ones((1, len(X)), bool),
            splits=splits,
            balanced=balanced,
            available_case=balanced or bool(np.isnan(X).any()),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def n_folds(self) -> int:
        return len(self.X) if self.splits is None else len(self.splits)

    def cells(self, n_tests: int) -> int:
        """The size of one problem's working arrays. Its running time is proportional to this."""
        scatters = 0 if self.splits is None else 2 * self.n_folds * n_tests
        return n_tests * (len(self.X) * self.n_classes + scatters)

    def variants(self, *, labels: Ints | None = None, present: Mask | None = None) -> Self:
        """A single problem, repeated with each of these labels or sets of rows."""
        labels, present = np.broadcast_arrays(
            self.labels if labels is None else labels, self.present if present is None else present
        )
        return replace(self, labels=labels, present=present)

    def take(self, chosen: slice | Ints) -> Self:
        return replace(self, labels=self.labels[chosen], present=self.present[chosen])

    def split(self, problem: int, fold: int) -> Split:
        if self.splits is None:
            train, test = np.delete(np.arange(len(self.X)), fold), np.array([fold])
        else:
            train, test = self.splits[fold]
        present = self.present[problem]
        return train[present[train]], test[present[test]]

    def times_tested(self) -> Ints:
        """(problems, rows): how often each row is held out."""
        times = np.ones(len(self.X), np.intp)
        if self.splits is not None:
            tested = np.concatenate([test for _, test in self.splits])
            times = np.bincount(tested, minlength=len(self.X))
        return times * self.present

    def error_weights(self, row_weights: Floats | float = 1.0) -> Floats:
        """(problems, rows): what one wrong prediction of each row counts for."""
        weights: Floats = self.present * row_weights
        if not self.balanced:
            return weights
        sizes = class_weights(self.labels, weights, self.n_classes).sum(-1)
        mean_size = sizes.sum(-1, keepdims=True) / (sizes > 0).sum(-1, keepdims=True)
        own_size = np.take_along_axis(sizes, self.labels, 1)
        return np.asarray(weights * mean_size / np.where(own_size > 0, own_size, 1))

    def majority_errors(self) -> Floats:
        """(problems,): the errors made by always naming the largest class."""
        weights = self.times_tested() * self.error_weights()
        sizes = class_weights(self.labels, weights, self.n_classes).sum(-1)
        return np.asarray(sizes.sum(-1) - sizes.max(-1))


def class_weights(labels: Ints, weights: NDArray[Any], n_classes: int) -> Floats:
    """(problems, classes, rows): each row's weight under its own class, and zero elsewhere."""
    member = labels[:, None] == np.arange(n_classes)[:, None]
    return np.asarray(member * weights[:, None], dtype=float)


def patient_folds(y: Any, patients: Any, n_folds: int) -> list[Split]:
    """Deals patients out to folds class by class, each with all of their rows."""
    _, first_row, patient = np.unique(patients, return_index=True, return_inverse=True)
    if not 2 <= n_folds <= len(first_row):
        raise ValueError(f"{len(first_row)} patients make 2 to {len(first_row)} folds")
    place = np.lexsort((first_row, np.asarray(y)[first_row])).argsort()
    fold = place[patient] % n_folds
    return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(n_folds)]


def selection_splits(
    y: Any, patients: Ints, folds: int | None
) -> tuple[int | None, list[Split] | None]:
    """The number of folds in which tests are chosen, and their rows.

    The number is None for one patient at a time. The rows are None too if each has one row.
    """
    n_patients = len(np.unique(patients))
    if folds is None and n_patients == len(patients):
        return None, None
    if folds is None and n_patients > _MOST_LEFT_OUT_SINGLY_WITH_REPEATS:
        folds = LARGE_TABLE_FOLDS
    return folds, patient_folds(y, patients, folds or n_patients)


def separates_without_scatter(column: Floats, labels: Any) -> bool:
    """Whether the test has one value in each class, and not the same in all."""
    taken = ~np.isnan(column)
    pairs = set(zip(np.asarray(labels)[taken].tolist(), column[taken].tolist(), strict=True))
    return len(pairs) == len({label for label, _ in pairs}) and len(set(column[taken])) > 1


def padded(rows: Sequence[Ints]) -> Ints:
    """Lists of row numbers as one array, filled up with -1."""
    array = np.full((len(rows), max(1, *map(len, rows))), -1)
    for line, numbers in zip(array, rows, strict=True):
        line[: len(numbers)] = numbers
    return array


def batches(count: int, cells_each: int) -> Iterator[slice]:
    size = max(1, BATCH_CELLS // cells_each)
    return (slice(start, start + size) for start in range(0, count, size))


def _leaves_one_out(splits: Sequence[Split], n_rows: int) -> bool:
    rows = np.arange(n_rows)
    return (
        len(splits) == n_rows
        and all(len(test) == 1 for _, test in splits)
        and len({int(test[0]) for _, test in splits}) == n_rows
        and all(np.array_equal(train, np.delete(rows, test)) for train, test in splits)
    )
