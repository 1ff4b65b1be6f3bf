from itertools import combinations

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from models.ordering import effort
from models.ordering.alternatives import best_set, order_by_separation
from models.ordering.problems import Problems
from models.ordering.search import Rule


def table(n, p):
    rng = np.random.default_rng(0)
    y = np.arange(n) % 3
    return rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + rng.normal(size=(3, p))[y], y


def test_classical_selection_minimises_wilks_lambda():
    X, y = table(30, 6)
    within = X - np.array([X[y == group].mean(axis=0) for group in range(3)])[y]
    total = X - X.mean(axis=0)

    def wilks(columns):
        w, t = within[:, columns], total[:, columns]
        return np.linalg.det(w.T @ w) / np.linalg.det(t.T @ t)

    expected = [4]
    while len(expected) < 6:
        expected.append(min(set(range(6)) - set(expected), key=lambda c: wilks([*expected, c])))
    order, lambdas = order_by_separation(X, y, Rule(pinned=(4,)))
    assert order.tolist() == expected
    assert lambdas == pytest.approx([wilks(expected[:k]) for k in range(1, 7)])


def test_classical_selection_puts_constants_and_copies_last():
    X, y = table(30, 3)
    order, _ = order_by_separation(np.column_stack([np.ones(30), X, X[:, 0]]), y, Rule())
    assert order[-2:].tolist() == [0, 4]


def test_classical_selection_of_a_wide_table_does_not_depend_on_the_unit():
    X, y = table(16, 18)
    orders = {tuple(order_by_separation(X * unit, y, Rule())[0]) for unit in np.arange(1, 30)}
    assert len(orders) == 1


@pytest.mark.parametrize("pinned", [(), (3,)])
def test_best_set_is_the_best_of_all(pinned):
    X, y = table(18, 5)
    lda = LinearDiscriminantAnalysis()
    errors = {
        columns: np.mean(cross_val_predict(lda, X[:, columns], y, cv=LeaveOneOut()) != y)
        for columns in combinations(range(5), 2)
        if set(pinned) <= set(columns)
    }
    found = best_set(Problems.single(X, y), Rule(pinned=pinned), np.array([3, 0]))
    assert found.exact
    assert found.selection_error == errors[tuple(sorted(found.columns))] == min(errors.values())


def test_swapping_finds_the_telling_tests_among_too_many_sets(monkeypatch):
    monkeypatch.setattr(effort, "BUDGET_S", 0)
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(80, 20)), np.arange(80) % 4
    X[:, 5] += 8 * (y % 2)
    X[:, 11] += 8 * (y // 2)
    found = best_set(Problems.single(X, y), Rule(), np.array([0, 1]))
    assert (found.columns, found.selection_error, found.exact) == ([5, 11], 0, False)
