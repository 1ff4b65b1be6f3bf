import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score
from sklearn.model_selection import KFold, LeaveOneOut
from sklearn.naive_bayes import GaussianNB

from models.ordering.analysis import analyse
from models.ordering.estimator import ForwardOrdering
from models.ordering.performance import Performance
from models.ordering.search import Rule


def table(seed, n=36, p=4, gaps=0.15, signal=0.8):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % 5 % 3)
    X = signal * rng.normal(size=(3, p))[y] + rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return np.where(rng.random(X.shape) < gaps, np.nan, X), y


def run(X, y, **options):
    options = {"permutations": 0, "resamples": 0} | options
    return analyse(X, y, rng=np.random.default_rng(0), **options)


def classify(X, y, row):
    """The method as the docs state it, from scratch."""
    X, row = X[:, ~np.isnan(row)], row[~np.isnan(row)]
    means = np.array([np.nanmean(X[y == group], axis=0) for group in range(3)])
    residuals = np.nan_to_num(X - means[y]) / np.sqrt((~np.isnan(X)).sum(0))
    inverse = np.linalg.inv(residuals.T @ residuals)
    distances = np.einsum("gi,ij,gj->g", row - means, inverse, row - means)
    return np.argmin(distances - 2 * np.log(np.bincount(y)))


class Resampled:
    """Training sets that hold some rows twice and leave others unused."""

    def split(self, X, *_):
        return [(np.r_[train[2:], train[-5:]], test) for train, test in KFold(4).split(X)]


def literal_loop(X, y, cv, count_wrong):
    order, errors = [], []
    while left := [column for column in range(X.shape[1]) if column not in order]:
        wrong = [
            sum(count_wrong(X[:, [*order, column]], *split) for split in cv.split(X))
            for column in left
        ]
        order.append(left[np.argmin(np.round(wrong, 8))])
        errors.append(min(wrong) / len(X))
    return order, errors


@pytest.mark.parametrize("cv", [LeaveOneOut(), KFold(5), Resampled()])
@pytest.mark.parametrize("seed", range(2))
def test_with_gaps_it_equals_a_fresh_fit_for_every_row(seed, cv):
    X, y = table(seed, n=60)  # so that every group has every test in each training set

    def count_wrong(chosen, train, test):
        return sum(classify(chosen[train], y[train], chosen[row]) != y[row] for row in test)

    order, errors = literal_loop(X, y, cv, count_wrong)
    fitted = ForwardOrdering(cv=cv).fit(X, y)
    assert (fitted.order_.tolist(), fitted.error_.tolist()) == (order, pytest.approx(errors))


def test_the_nested_error_with_gaps_orders_without_each_patient():
    X, y = table(2, n=24, p=3)
    wrong = np.zeros(3)
    for train, [row] in LeaveOneOut().split(X):
        order = ForwardOrdering().fit(X[train], y[train]).order_
        for step in range(3):
            chosen = X[:, order[: step + 1]]
            wrong[step] += classify(chosen[train], y[train], chosen[row]) != y[row]
    assert run(X, y).error == pytest.approx(wrong / 24)


def test_balanced_equals_scikit_learn_with_equal_priors():
    X, y = table(3, n=25, p=3, gaps=0)
    weights = len(y) / 3 / np.bincount(y)[y]

    def count_wrong(chosen, train, test):
        lda = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(chosen[train], y[train])
        return weights[test] @ (lda.predict(chosen[test]) != y[test])

    order, errors = literal_loop(X, y, LeaveOneOut(), count_wrong)
    fitted = ForwardOrdering(balanced=True).fit(X, y)
    assert (fitted.order_.tolist(), fitted.error_.tolist()) == (order, pytest.approx(errors))


def test_a_balanced_score_finds_the_test_for_a_rare_group():
    y = (np.arange(200) < 20).astype(int)
    X = np.random.default_rng(0).normal(size=(200, 3)) + np.outer(y, [0, 0, 2])
    found = run(X, y, rule=Rule(balanced=True))
    assert (found.order[0], found.majority_error) == (2, pytest.approx(0.5))
    assert found.performance.balanced_accuracy == pytest.approx(1 - found.error[0])
    assert found.performance.auc > 0.75


def test_gaps_that_follow_the_group_do_not_make_noise_look_like_signal():
    found = []
    for seed in range(12):
        X, y = table(seed, n=60, p=6, gaps=0, signal=0)
        X[np.random.default_rng([1, seed]).random(X.shape) < 0.05 + 0.3 * (y == 0)[:, None]] = (
            np.nan
        )
        found.append(run(X, y, permutations=40))
    assert np.mean([each.error[-1] for each in found]) > 0.56
    assert sum(each.beats_chance for each in found) <= 1


def test_a_sign_that_separates_perfectly_comes_first():
    X, y = table(4, gaps=0)
    X[:, 3] = y
    found = run(X, y, set_size=2)
    assert (found.order[0], found.error.max(), found.best_set.selection_error) == (3, 0, 0)


def test_any_classifier_takes_gaps():
    X, y = table(5, n=30, p=2)
    X[:, 1] += 9 * y
    found = run(X, y, rule=Rule(estimator=GaussianNB()), folds=3)
    assert found.order[0] == 1
    assert found.performance.auc > 0.9


def test_performance_equals_scikit_learns_metrics():
    rng = np.random.default_rng(0)
    truth, support = rng.integers(3, size=80), rng.dirichlet([2, 2, 1], 80).round(1)
    predicted = support[:, :2].argmax(1)
    found = Performance.from_predictions(truth, predicted, support)
    assert found.balanced_accuracy == pytest.approx(balanced_accuracy_score(truth, predicted))
    for group in range(3):
        member, named = truth == group, predicted == group
        assert found.sensitivity[group] == pytest.approx(recall_score(member, named))
        assert found.specificity[group] == pytest.approx(recall_score(~member, ~named))
        assert found.auc_by_group[group] == pytest.approx(roc_auc_score(member, support[:, group]))
    assert found.never_predicted == [2]
