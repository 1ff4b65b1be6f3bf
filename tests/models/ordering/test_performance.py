import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from models.ordering.analysis import analyse
from models.ordering.performance import Performance, auc, auc_interval
from models.ordering.search import Rule


def run(X, y, **options):
    return analyse(X, y, rng=np.random.default_rng(0), permutations=0, resamples=0, **options)


@pytest.mark.parametrize("counts", [[[16, 4], [5, 15]], [[14, 9, 5, 2], [1, 2, 5, 9]]])
def test_one_coarse_test_has_the_auc_of_its_own_scores(counts):
    y = np.repeat([0, 1], np.sum(counts, axis=1))
    scores = np.concatenate([np.repeat(np.arange(len(each)), each) for each in counts])
    assert run(scores[:, None] * 1.0, y).performance.auc == pytest.approx(roc_auc_score(y, scores))


def test_ties_count_half_for_any_classifier():
    y, sign = np.repeat([0, 1], 20), np.repeat([0.0, 1, 0, 1], [17, 3, 4, 16])
    found = run(sign[:, None], y, rule=Rule(estimator=DecisionTreeClassifier()), folds=3)
    assert found.performance.auc == pytest.approx(roc_auc_score(y, sign))


def test_the_smallest_table_has_an_auc():
    assert run(np.array([[1.0], [2], [8], [9.5]]), np.array([0, 0, 1, 1])).performance.auc >= 0.5


def test_repeating_a_patients_visit_changes_no_figure():
    rng = np.random.default_rng(0)
    truth, support = np.arange(30) % 3, rng.dirichlet([1, 1, 1], 30).round(1)
    once = Performance.from_predictions(truth, support.argmax(1), support)
    rows = np.repeat(np.arange(30), rng.integers(1, 8, 30))
    often = Performance.from_predictions(
        truth[rows], support[rows].argmax(1), support[rows], patients=rows
    )
    for name in ("confusion", "auc_by_group", "auc_interval", "specificity_interval"):
        assert getattr(often, name) == pytest.approx(getattr(once, name))
    hits, passes = int(once.confusion[0, 0]), int(once.confusion[1:, 1:].sum())
    assert once.sensitivity_interval[0] == pytest.approx(binomtest(hits, 10).proportion_ci())
    assert once.specificity_interval[0] == pytest.approx(binomtest(passes, 20).proportion_ci())


def test_an_orders_error_and_sensitivity_both_count_patients():
    y = np.arange(20) % 2
    scores = 10.0 * y + np.arange(20) / 10
    scores[1] = 0.5  # the one patient who is missed, and who comes six times
    rows = np.r_[:20, [1] * 5]
    found = run(scores[rows, None], y[rows], patients=rows)
    assert (found.error[0], found.majority_error) == pytest.approx((1 / 20, 0.5))
    assert found.performance.sensitivity == pytest.approx([1, 0.9])


@pytest.mark.parametrize(("members", "others", "shift"), [(15, 15, 1), (8, 40, 2.5)])
def test_the_aucs_interval_holds_the_truth_about_95_times_in_100(members, others, shift):
    rng, truth, held = np.random.default_rng(0), norm.cdf(shift / 2**0.5), []
    for _ in range(600):
        area = auc(rng.normal(shift, 1, members), rng.normal(0, 1, others))
        low, high = auc_interval(area, members, others)
        held.append(low <= truth <= high)
    assert 0.91 < np.mean(held) < 0.998


@pytest.mark.parametrize("kind", ["constant", "all but one", "copy"])
def test_a_test_that_adds_nothing_comes_last(kind):
    plain_places = []
    for seed in range(4):
        rng, y = np.random.default_rng(seed), np.arange(30) % 2
        X = rng.normal(size=(30, 5)) + np.outer(y, [0, 1.5, 0, 0, 0])
        X[:, 0] = {"constant": 0, "all but one": np.arange(30) == 3, "copy": 5 - 2 * X[:, 1]}[kind]
        idle = {0, 1} if kind == "copy" else {0}
        found = run(X, y, rule=Rule(redundant_last=True))
        assert found.order[-1] in idle
        assert found.recommended_length < 5
        plain_places.append(run(X, y).order[-1] in idle)
    assert not all(plain_places)
