"""Classifiers fitted by scikit-learn itself.

scikit-learn takes a second to import and most tables never need it, so each function imports it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from models.ordering.problems import Floats, Mask, Split


def fits_by_pattern(
    estimator: Any, X: Floats, y: Any, split: Split
) -> Iterator[tuple[Mask, Any, Floats]]:
    """For the test rows with each pattern of gaps: which they are, their classifier, and their X.

    It is fitted on the tests that they have, from the training rows that have all of those.
    """
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier

    train, test = split
    taken = ~np.isnan(X)
    for pattern in np.unique(taken[test], axis=0):
        alike = (taken[test] == pattern).all(1)
        rows = train[taken[train][:, pattern].all(1)]
        if pattern.any() and len(np.unique(y[rows])) > 1:
            fitted = clone(estimator).fit(X[rows][:, pattern], y[rows])
        else:
            fitted = DummyClassifier().fit(train, y[train])
        yield alike, fitted, X[test[alike]][:, pattern]


def predict_by_estimator(estimator: Any, X: Floats, y: Any, split: Split) -> Any:
    """The classes of the test rows. X may have gaps."""
    predicted = np.empty_like(y[split[1]])
    for alike, fitted, values in fits_by_pattern(estimator, X, y, split):
        predicted[alike] = fitted.predict(values)
    return predicted


def predict_by_sklearn_lda(X: Floats, y: Any, split: Split) -> Any:
    """The classes of the test rows, or the largest class where LDA cannot be fitted."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    train, test = split
    classes, sizes = np.unique(y[train], return_counts=True)
    if len(train) > len(classes) > 1:
        try:
            with np.errstate(invalid="ignore"):
                return LinearDiscriminantAnalysis().fit(X[train], y[train]).predict(X[test])
        except IndexError:
            pass  # scikit-learn's way of saying that nothing varies within a class
    return np.full(len(test), classes[sizes.argmax()])
