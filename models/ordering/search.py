"""Algorithm 1: at each step, add the test that leaves the fewest cross-validated errors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import track

from models.ordering.problems import (
    BATCH_CELLS,
    Floats,
    Ints,
    Mask,
    Problems,
    Split,
    batches,
    separates_without_scatter,
)
from models.ordering.redundancy import Redundancy
from models.ordering.scorers import make_scorer


@dataclass(frozen=True, kw_only=True)
class Rule:
    """What decides an order, apart from the data. `ForwardOrdering` explains each field."""

    estimator: Any = None  # None is LDA
    pinned: tuple[int, ...] = ()
    minutes: Floats | None = None
    n_tests: int | None = None
    balanced: bool = False
    redundant_last: bool = False  # a test that adds nothing waits until no other is left

    def check(self, n_columns: int) -> None:
        if len(set(self.pinned) & set(range(n_columns))) != len(self.pinned):
            raise ValueError(f"pinned must hold different column indices below {n_columns}")
        if self.minutes is not None and not (
            self.minutes.shape == (n_columns,)
            and np.all(np.isfinite(self.minutes) & (self.minutes > 0))
        ):
            raise ValueError(f"minutes must hold a positive number for each of {n_columns} columns")
        if self.n_tests is not None and not max(1, len(self.pinned)) <= self.n_tests <= n_columns:
            raise ValueError(
                f"n_tests must cover the pinned columns, and lie from 1 to n_features={n_columns}"
            )

    def columns(self, n_columns: int) -> Ints:
        """Every column, in the order that wins ties: pinned, then shorter, then earlier."""
        minutes = np.ones(n_columns) if self.minutes is None else self.minutes
        free = [c for c in np.argsort(minutes, kind="stable") if c not in self.pinned]
        return np.array([*self.pinned, *free])

    def useful_steps(self, X: Floats, order: Ints) -> int:
        """The length of the order without the tests that were put last as redundant."""
        if self.redundant_last:
            redundancy = Redundancy(X, n_orders=1)
            for step, column in enumerate(order):
                if step >= len(self.pinned) and redundancy.redundant[0, column]:
                    return step
                redundancy.add(np.array([column]))
        return len(order)


def pose(X: Floats, y: Any, splits: Sequence[Split] | None, rule: Rule) -> Problems:
    """One table as a problem.

    If a test has one value in each class, scikit-learn's LDA would ignore it, though it separates
    them perfectly. Available-case LDA is then used.
    """
    problem = Problems.single(X, y, splits, balanced=rule.balanced)
    if any(separates_without_scatter(column, problem.labels[0]) for column in X.T):
        return replace(problem, available_case=True)
    return problem


def forward_search(
    problems: Problems,
    rule: Rule,
    *,
    exact: bool = True,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> tuple[Ints, Ints]:
    """Each problem's order of columns and its count of errors, both as (problems, steps)."""
    n_columns = problems.X.shape[1]
    columns = np.tile(rule.columns(n_columns), (len(problems), 1))
    scorer = make_scorer(problems, columns, estimator=rule.estimator, exact=exact, n_jobs=n_jobs)
    history = [problems.majority_errors()]
    redundancy = Redundancy(problems.X, len(problems)) if rule.redundant_last else None
    steps = range(rule.n_tests or n_columns)
    for step in _with_progress(steps, "Ordering" if verbose else None, len(steps)):
        count = 1 if step < len(rule.pinned) else n_columns - step
        candidates = scorer.remaining[:, :count]
        minutes = None if rule.minutes is None else rule.minutes[candidates]
        postponed = np.zeros(candidates.shape, bool)
        if redundancy:
            redundant = np.take_along_axis(redundancy.redundant, candidates, 1)
            postponed = redundant & ~redundant.all(-1, keepdims=True)
        merit = partial(_merit, history[-1], minutes, postponed)
        errors = scorer.errors(count, partial(_contenders, merit))
        best = merit(errors).argmax(-1)
        history.append(errors[np.arange(len(best)), best])
        scorer.add(best)
        if redundancy:
            redundancy.add(scorer.chosen[:, -1])
    return scorer.chosen, np.column_stack(history[1:])


def search_many(
    problems: Problems, rule: Rule, *, exact: bool, n_jobs: int | None, title: str | None
) -> tuple[Ints, Ints]:
    """`forward_search` in batches, over cores. A `title` shows a progress bar."""
    closed_form = rule.estimator is None
    cells = problems.cells(problems.X.shape[1]) if closed_form else BATCH_CELLS
    parts = list(batches(len(problems), cells))
    # NumPy's loops run in threads, which start at once; scikit-learn's need processes.
    parallel = Parallel(n_jobs, prefer="threads" if closed_form else None, return_as="generator")
    found = parallel(
        delayed(forward_search)(problems.take(part), rule, exact=exact) for part in parts
    )
    orders, errors = zip(*_with_progress(found, title, len(parts)), strict=True)
    return np.concatenate(orders), np.concatenate(errors)


def _merit(before: Floats, minutes: Floats | None, postponed: Mask, errors: Ints) -> Floats:
    """(problems, candidates): the errors that each saves, per minute if minutes are given."""
    gain = before[:, None] - errors
    if minutes is not None:
        # Dividing a loss by the minutes would favour the longest of the tests that do harm.
        gain = np.where(gain > 0, gain / minutes, gain * minutes)
    return np.where(postponed, -np.inf, gain)


def _contenders(merit: Callable[[Ints], Floats], fewest: Ints, most: Ints) -> Mask:
    return np.asarray(merit(fewest) >= merit(most).max(-1, keepdims=True))


def _with_progress[T](items: Iterable[T], title: str | None, total: int) -> Iterable[T]:
    """The items, with a progress bar on standard error if there is a title."""
    if title is None:
        return items
    return track(items, title, total, console=Console(stderr=True), transient=True)
