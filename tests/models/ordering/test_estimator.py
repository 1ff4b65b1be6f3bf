import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import KFold, LeaveOneGroupOut, LeaveOneOut, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from models.ordering.estimator import ForwardOrdering


def literal(X, y, splits=None, make=LinearDiscriminantAnalysis):
    """Algorithm 1 as the paper prints it."""
    splits = list(LeaveOneOut().split(X) if splits is None else splits)

    def wrong(columns, train, test):
        chosen = X[:, columns]
        try:
            with warnings.catch_warnings(action="ignore"):
                predicted = make().fit(chosen[train], y[train]).predict(chosen[test])
        except IndexError:  # nothing varies within a class, so only the priors are left
            predicted = np.bincount(y[train]).argmax()
        return np.sum(predicted != y[test])

    order, errors, left = [], [], list(range(X.shape[1]))
    while left:
        counts = [sum(wrong([*order, c], *split) for split in splits) for c in left]
        order.append(left.pop(int(np.argmin(counts))))
        errors.append(min(counts) / sum(len(test) for _, test in splits))
    return order, errors


def assert_literal(fitted, expected):
    assert (fitted.order_.tolist(), fitted.error_.tolist()) == expected


def table(seed, n=14, p=4, classes=3):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % classes)
    return rng.normal(size=(n, p)) + rng.normal(size=(classes, p))[y], y


QUIRKS = {
    "none": lambda X, y: X[:, 0],
    "constant": lambda X, y: 7.0,
    "inexact constant": lambda X, y: 0.1,
    "duplicate": lambda X, y: X[:, 1],
    "collinear": lambda X, y: X[:, 1] - 2 * X[:, 2] + 3,
    "nearly collinear": lambda X, y: X[:, 1] + 1e-4 * X[:, 0],
    "collinear within classes": lambda X, y: X[:, 1] + y,
    "the label itself": lambda X, y: y,
    "one far class": lambda X, y: X[:, 0] + 3e4 * (y == 0),
    "one row off the ceiling": lambda X, y: 10 - (np.arange(len(y)) == 2),
    "large offset": lambda X, y: X[:, 0] + 1e9,
    "tiny unit": lambda X, y: X[:, 0] * 1e-12,
}


@pytest.mark.parametrize("quirk", QUIRKS)
@settings(max_examples=6)
@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans(), st.booleans())
def test_equals_the_literal_loop(quirk, seed, classes, whole_numbers, in_folds):
    X, y = table(seed, n=9 + seed % 5, classes=classes)
    X = X.round() if whole_numbers else X
    X[:, 0] = QUIRKS[quirk](X, y)
    X = np.roll(X, seed, axis=1)
    splits = list(KFold(4).split(X)) if in_folds else None
    assert_literal(ForwardOrdering(cv=splits).fit(X, y), literal(X, y, splits))


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_equals_the_literal_loop_on_yes_no_answers(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 2, (9, 3)).astype(float), np.arange(9) % 2
    assert_literal(ForwardOrdering().fit(X, y), literal(X, y))


@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_equals_the_literal_loop_with_more_tests_than_patients(seed):
    X, y = table(seed, n=7, p=9, classes=2 + seed % 2)
    assert_literal(ForwardOrdering().fit(X, y), literal(X, y))


def test_a_class_of_one_is_always_missed():
    X, y = table(3)
    y[0] = 3
    assert_literal(ForwardOrdering().fit(X, y), literal(X, y))


def test_published_table(shared_data):
    frame = pd.read_csv(shared_data / "stroke_aphasia.csv")
    fitted = ForwardOrdering().fit(frame.iloc[:, 2:], frame["aphasia_type"])
    assert fitted.order_.tolist() == [1, 2, 5, 4, 0, 9, 3, 8, 6, 7]
    assert fitted.get_feature_names_out()[0] == "wab_flu_rating"
    assert (fitted.error_ * 225).round().tolist() == [68, 51, 43, 43, 47, 43, 41, 42, 44, 49]


def test_ends_when_every_accuracy_is_zero():
    fitted = ForwardOrdering().fit(np.ones((6, 3)), [0, 0, 0, 1, 1, 1])
    assert_literal(fitted, ([0, 1, 2], [1, 1, 1]))


def test_any_classifier_with_a_one_shot_generator_on_two_cores():
    X, y = table(1, n=20)
    cv = ShuffleSplit(3, test_size=6, random_state=0)
    ordering = ForwardOrdering(KNeighborsClassifier(), cv.split(X), n_jobs=2, verbose=True)
    assert_literal(ordering.fit(X, y), literal(X, y, cv.split(X), KNeighborsClassifier))
    with pytest.raises(ValueError, match="generator serves one fit"):
        ordering.fit(X, y)


def test_repeat_visits_are_held_out_together():
    X, y = table(2, n=10)
    X, y, patients = np.vstack([X, X[:6] + 0.01]), np.r_[y, y[:6]], np.r_[:10, :6]
    expected = literal(X, y, LeaveOneGroupOut().split(X, y, patients))
    assert_literal(ForwardOrdering().fit(X, y, groups=patients), expected)
    assert_literal(ForwardOrdering(cv=10).fit(X, y, groups=patients), expected)
    with pytest.raises(ValueError, match="both sides"):
        ForwardOrdering(cv=KFold(2).split(X)).fit(X, y, groups=patients)


def test_pinned_tests_come_first_and_are_scored():
    X, y = load_iris(return_X_y=True)
    fitted = ForwardOrdering(pinned=[1, 0], n_tests=3).fit(X, y)
    assert fitted.order_[:2].tolist() == [1, 0]
    assert fitted.error_[0] == literal(X[:, [1]], y)[1][0]
    assert np.array_equal(fitted.transform(X), X[:, fitted.order_])


def test_gain_per_minute_decides():
    X, y = load_iris(return_X_y=True)
    plain = ForwardOrdering().fit(X, y).order_.tolist()
    assert plain[:2] == [3, 1]
    assert ForwardOrdering(minutes=[2, 2, 2, 2]).fit(X, y).order_.tolist() == plain
    assert ForwardOrdering(minutes=[2, 2, 2, 3]).fit(X, y).order_[0] == 2


@pytest.mark.parametrize(
    "wrong", [{"pinned": [9]}, {"pinned": [1, 1]}, {"minutes": [1, 0, 1, 1]}, {"n_tests": 0}]
)
def test_impossible_parameters_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        ForwardOrdering(**wrong).fit(*table(0))


def test_in_a_pipeline():
    X, y = load_iris(return_X_y=True)
    steps = StandardScaler(), ForwardOrdering(n_tests=2), LinearDiscriminantAnalysis()
    assert make_pipeline(*steps).fit(X, y).score(X, y) > 0.95


def test_scikit_learn_estimator_checks():
    results = check_estimator(ForwardOrdering(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30
