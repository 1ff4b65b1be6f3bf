"""Counting the cross-validated errors of the chosen tests plus each candidate."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.ordering.classifiers import predict_by_estimator
from models.ordering.lda.available_case import AvailableCaseLda
from models.ordering.lda.closed_form import Folds, LeaveOneOut
from models.ordering.lda.refit import predict_by_lda
from models.ordering.problems import Floats, Ints, Mask, Problems, batches

# Counts of rows, which are weighted if the classes are balanced.
Errors = NDArray[Any]
# Given the fewest and the most errors that each candidate may have: which could still win?
Contenders = Callable[[Ints, Ints], Mask]
_DIGITS = 8  # so that equal weighted errors tie


class Scorer(ABC):
    """`chosen` and `remaining` are (problems, tests) arrays of column numbers."""

    def __init__(self, problems: Problems, columns: Ints) -> None:
        self.problems = problems
        self.chosen = columns[:, :0]
        self.remaining = columns

    @abstractmethod
    def errors(self, count: int, contenders: Contenders) -> Errors:
        """For the first `count` remaining tests. One that cannot win may get an upper bound."""

    def add(self, positions: Ints) -> Ints:
        """Moves one remaining test of each problem to `chosen`. Returns the others' positions."""
        each = np.arange(len(positions))[:, None]
        others = np.arange(self.remaining.shape[1] - 1)
        kept: Ints = others + (others >= positions[:, None])
        self.chosen = np.hstack([self.chosen, self.remaining[each, positions[:, None]]])
        self.remaining = self.remaining[each, kept]
        return kept


def make_scorer(
    problems: Problems, columns: Ints, *, estimator: Any, exact: bool, n_jobs: int | None = None
) -> Scorer:
    """With `exact`, LDA's ties are broken as scikit-learn's rounding would break them."""
    if estimator is not None:
        return _LoopScorer(problems, columns, estimator, n_jobs)
    if problems.available_case:
        return _AvailableCaseScorer(problems, columns)
    return _LdaScorer(problems, columns, exact)


class _AvailableCaseScorer(Scorer):
    def __init__(self, problems: Problems, columns: Ints) -> None:
        super().__init__(problems, columns)
        self._lda = AvailableCaseLda(problems, columns)
        self._weights = problems.error_weights()[:, None, self._lda.rows]
        self._positions = np.tile(np.arange(columns.shape[1]), (len(problems), 1))

    def errors(self, count: int, contenders: Contenders) -> Errors:
        errors = (self._weights @ self._lda.wrong_with_each_test())[:, 0].round(_DIGITS)
        return np.take_along_axis(errors, self._positions[:, :count], 1)

    def add(self, positions: Ints) -> Ints:
        kept = super().add(positions)
        self._lda.add(np.take_along_axis(self._positions, positions[:, None], 1))
        self._positions = np.take_along_axis(self._positions, kept, 1)
        return kept


class _LdaScorer(Scorer):
    """The closed form, with a refit of each unsure fold that could change the step's winner."""

    def __init__(self, problems: Problems, columns: Ints, exact: bool) -> None:
        super().__init__(problems, columns)
        self._exact = exact
        self._closed_form = (LeaveOneOut if problems.splits is None else Folds)(problems, columns)
        self._fold_sizes = [len(test) for _, test in problems.splits] if problems.splits else 1

    def errors(self, count: int, contenders: Contenders) -> Errors:
        wrong, unsure = self._closed_form.errors(count, exact=self._exact)
        fewest: Ints = (wrong * ~unsure).sum(-1)
        if not unsure.any():
            return fewest
        most = fewest + (unsure * self._fold_sizes).sum(-1)
        could_win = contenders(fewest, most)
        cases = np.argwhere(unsure & could_win[..., None])
        for batch in batches(len(cases), len(self.problems.X)):
            problem, candidate, fold = cases[batch].T
            np.add.at(fewest, (problem, candidate), self._refit(problem, candidate, fold))
        return np.where(could_win, fewest, most)

    def _refit(self, problem: Ints, candidate: Ints, fold: Ints) -> list[int]:
        labels = self.problems.labels[problem]
        columns = np.column_stack([self.chosen[problem], self.remaining[problem, candidate]])
        splits = list(map(self.problems.split, problem, fold, strict=True))
        predicted = predict_by_lda(self.problems.X, labels, columns, splits, exact=self._exact)
        return [
            int(np.count_nonzero(classes != truth[test]))
            for classes, truth, (_, test) in zip(predicted, labels, splits, strict=True)
        ]

    def add(self, positions: Ints) -> Ints:
        kept = super().add(positions)
        self._closed_form.add(positions, kept)
        return kept


class _LoopScorer(Scorer):
    """The literal loop, for any classifier."""

    def __init__(
        self, problems: Problems, columns: Ints, estimator: Any, n_jobs: int | None
    ) -> None:
        super().__init__(problems, columns)
        self._estimator = estimator
        self._n_jobs = n_jobs

    def errors(self, count: int, contenders: Contenders) -> Errors:
        from sklearn.utils.parallel import Parallel, delayed  # slow to import

        errors = Parallel(n_jobs=self._n_jobs)(
            delayed(_count_errors)(
                self._estimator, self.problems.X[:, [*chosen, candidate]], self.problems, problem
            )
            for problem, chosen in enumerate(self.chosen)
            for candidate in self.remaining[problem, :count]
        )
        return np.array(errors).round(_DIGITS).reshape(-1, count)


def _count_errors(estimator: Any, X: Floats, problems: Problems, problem: int) -> float:
    y, weights = problems.classes[problems.labels[problem]], problems.error_weights()[problem]
    splits = (problems.split(problem, fold) for fold in range(problems.n_folds))
    return sum(
        float(weights[test] @ (predict_by_estimator(estimator, X, y, (train, test)) != y[test]))
        for train, test in splits
        if len(test)
    )
