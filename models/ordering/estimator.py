"""Algorithm 1 as a scikit-learn estimator."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, TransformerMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, check_cv
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from models.ordering.problems import Floats, Problems, Split, patient_folds
from models.ordering.search import Rule, forward_search

_THREADED_CELLS = 5000


class ForwardOrdering(TransformerMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Order tests so that each adds the most cross-validated accuracy to those before it.

    Ties go to the earlier column. With the default classifier nothing is refitted, yet the
    result is that of a loop over scikit-learn's `LinearDiscriminantAnalysis()`. NaN is a test
    not done: the row is then judged on the tests that it has.

    Parameters
    ----------
    estimator : classifier, default=None
        None is linear discriminant analysis.
    cv : int, splitter or iterable of (train, test), default=None
        None leaves out one row at a time, or one patient if `fit` is given `groups`.
    pinned : sequence of int, default=None
        Columns that come first, in this order.
    minutes : array-like of shape (n_features,), default=None
        How long each test takes. If given, accuracy gained per minute decides.
    n_tests : int, default=None
        Stop after this many tests. None orders them all.
    balanced : bool, default=False
        Let every class weigh the same, in the error and in the default classifier's priors.
    n_jobs : int, default=None
        Cores for joblib, which classifiers other than the default use.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    order_ : ndarray of shape (n_tests,)
        Column indices, first test first. `transform` returns these columns.
    error_ : ndarray of shape (n_tests,)
        The share of held-out rows misclassified at each step. These same rows chose the
        order, so it is optimistic: `models.ordering.analysis.analyse` gives the nested error.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> ForwardOrdering().fit(*load_iris(return_X_y=True)).order_.tolist()
    [3, 1, 2, 0]
    """

    def __init__(
        self,
        estimator: Any = None,
        cv: Any = None,
        *,
        pinned: Sequence[int] | None = None,
        minutes: Sequence[float] | None = None,
        n_tests: int | None = None,
        balanced: bool = False,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.cv = cv
        self.pinned = pinned
        self.minutes = minutes
        self.n_tests = n_tests
        self.balanced = balanced
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """X is (patients, tests). Rows that share a value of `groups` are one patient's visits."""
        X, y = validate_data(
            self, X, y, dtype=np.float64, ensure_min_samples=2, ensure_all_finite="allow-nan"
        )
        check_classification_targets(y)
        rule = Rule(
            estimator=None if _is_default_lda(self.estimator) else self.estimator,
            pinned=() if self.pinned is None else tuple(self.pinned),
            minutes=None if self.minutes is None else np.asarray(self.minutes, float),
            n_tests=self.n_tests,
        )
        rule.check(X.shape[1])
        problem = Problems.single(X, y, self._splits(X, y, groups), balanced=self.balanced)
        if problem.n_classes < 2:
            raise ValueError("y has only one class, and ordering tests needs two or more")
        # On a busy machine BLAS's threads wait for each other. Limiting them takes a millisecond,
        # which only a larger table repays.
        with threadpool_limits(1, "blas") if X.size > _THREADED_CELLS else nullcontext():
            orders, errors = forward_search(problem, rule, n_jobs=self.n_jobs, verbose=self.verbose)
        self.order_ = orders[0]
        self.error_ = errors[0] / problem.times_tested().sum()
        return self

    def _splits(self, X: Floats, y: Any, groups: Any) -> list[Split] | None:
        if groups is None and (self.cv is None or type(self.cv) is LeaveOneOut):
            return None
        cv = LeaveOneGroupOut() if self.cv is None else self.cv
        if groups is not None and isinstance(cv, int | np.integer):
            return patient_folds(y, groups, int(cv))
        rows = np.arange(len(X))
        splitter = check_cv(cv, y, classifier=True)
        splits = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
        if not splits:
            raise ValueError("cv gave no splits. A generator serves one fit; a list serves many")
        if groups is not None:
            patients = np.unique(groups, return_inverse=True)[1]
            if any(np.isin(patients[test], patients[train]).any() for train, test in splits):
                raise ValueError("cv puts rows of one of the groups on both sides of a split")
        return splits

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")[:, self.order_]

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return _check_feature_names_in(self, input_features)[self.order_]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _is_default_lda(estimator: Any) -> bool:
    return (
        type(estimator) is LinearDiscriminantAnalysis
        and estimator.priors is None  # an array of priors could not be compared below
        and estimator.get_params() == LinearDiscriminantAnalysis().get_params()
    )
