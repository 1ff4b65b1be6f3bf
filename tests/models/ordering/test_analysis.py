import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.naive_bayes import GaussianNB

from models.ordering.analysis import analyse
from models.ordering.estimator import ForwardOrdering
from models.ordering.problems import Problems
from models.ordering.resampling import shuffled, subsampled
from models.ordering.search import Rule, search_many


def run(X, y, **options):
    options = {"permutations": 0, "resamples": 0} | options
    return analyse(X, y, rng=np.random.default_rng(0), **options)


def noise(seed, n=49, p=12, classes=4):
    return np.random.default_rng(seed).normal(size=(n, p)), np.arange(n) % classes


def test_nested_error_of_the_published_table(shared_data):
    frame = pd.read_csv(shared_data / "stroke_aphasia.csv")
    found = run(frame.iloc[:, 2:].to_numpy(float), frame["aphasia_type"].to_numpy(str))
    assert (found.error * 225).round().tolist() == [68, 51, 43, 54, 45, 47, 45, 44, 45, 49]
    assert found.recommended_length == 3
    confusion = found.performance.confusion
    assert confusion.sum() - confusion.trace() == 43
    assert confusion.sum(axis=1).tolist() == [52, 82, 28, 17, 32, 14]


@pytest.mark.parametrize(
    ("repeats", "make", "n"),
    [(0, LinearDiscriminantAnalysis, 18), (5, LinearDiscriminantAnalysis, 18), (0, GaussianNB, 9)],
)
def test_nested_error_equals_ordering_without_each_patient(repeats, make, n):
    X, y = noise(1, n=n, p=3, classes=3)
    X = (2 * X + y[:, None]).round() if make is not GaussianNB else X
    patients = np.r_[: n - repeats, 0 : 3 * repeats : 3] % (n - repeats)
    y = y[patients]
    wrong = np.zeros(3)
    for train, test in LeaveOneGroupOut().split(X, y, patients):
        order = ForwardOrdering(make()).fit(X[train], y[train], groups=patients[train]).order_
        for step in range(3):
            chosen = X[:, order[: step + 1]]
            wrong[step] += np.mean(
                make().fit(chosen[train], y[train]).predict(chosen[test]) != y[test]
            )
    found = run(
        X, y, patients=patients, rule=Rule(estimator=GaussianNB() if make is GaussianNB else None)
    )
    assert found.error == pytest.approx(wrong / (n - repeats))


def test_noise_is_at_chance_though_the_selection_score_is_not():
    found = [run(*noise(seed), permutations=60) for seed in range(30)]
    assert np.mean([each.selection_error.min() for each in found]) < 0.66
    quoted = [each.error[each.recommended_length - 1] for each in found]
    # The margins are about 3.5 standard errors, and the selection score lies well outside this one.
    assert np.mean(quoted) == pytest.approx(0.75, abs=0.06)
    # Leaving a patient out shrinks their own group, so single steps err on the cautious side.
    assert np.mean([each.error for each in found], axis=0).min() > 0.73
    assert np.mean([each.p_value for each in found]) == pytest.approx(0.55, abs=0.19)
    assert sum(each.beats_chance for each in found) <= 2


def test_the_one_telling_test_is_first_in_every_resample():
    X, y = noise(2)
    X[:, 7] += 10 * y
    found = run(X, y, permutations=99, resamples=30)
    assert (found.order[0], found.recommended_length, found.p_value) == (7, 1, 0.01)
    assert found.beats_chance
    assert (found.ranks[:, 7] == 1).all()
    assert (np.sort(found.ranks) == np.arange(1, 13)).all()


def test_repeat_visits_do_not_make_noise_look_like_signal():
    mixed, apart = [], []
    for seed in range(10):
        X, y = noise(seed, n=20, classes=2)
        X, y = np.repeat(X, 4, axis=0) + noise(99, n=80)[0] / 100, np.repeat(y, 4)
        mixed.append(run(X, y).error[-1])
        apart.append(run(X, y, patients=np.repeat(np.arange(20), 4)).error[-1])
    assert np.mean(mixed) < 0.25
    assert np.mean(apart) == pytest.approx(0.5, abs=0.1)


def test_shuffles_and_subsamples_keep_a_patients_visits_together():
    X, y = noise(5, n=16)
    patients = np.r_[:10, :6]
    problem, rng = Problems.single(X, y[patients]), np.random.default_rng(0)
    labels = shuffled(problem, patients, 20, rng).labels
    assert (labels[:, :6] == labels[:, 10:]).all()
    assert (np.sort(labels) == np.sort(y[patients])).all()
    assert len(np.unique(labels, axis=0)) > 15
    present = subsampled(problem, patients, 20, rng).present
    assert (present[:, :6] == present[:, 10:]).all()
    assert (present[:, :10].sum(axis=1) == 8).all()


def test_a_batch_of_shuffles_is_ordered_as_each_would_be_alone():
    X, y = noise(6, n=30, p=6)
    X[:, 5] = X[:, 0] + X[:, 1]
    shuffles = shuffled(Problems.single(X, y), np.arange(30), 8, np.random.default_rng(0))
    orders, errors = search_many(shuffles, Rule(), exact=False, n_jobs=2, title=None)
    for labels, order, wrong in zip(shuffles.labels, orders, errors, strict=True):
        alone = ForwardOrdering().fit(X, labels)
        assert (order.tolist(), (wrong / 30).tolist()) == (
            alone.order_.tolist(),
            alone.error_.tolist(),
        )


def test_a_large_table_is_nested_in_ten_folds():
    assert run(*noise(7, n=600, p=3)).nested_folds == 10
    assert run(*noise(7, n=60, p=3)).nested_folds is None


def test_a_very_wide_table_is_ordered_only_in_part():
    X, y = noise(8, n=24, p=80, classes=2)
    X[:, 70] += 9 * y
    found = run(X, y)
    assert found.order[0] == 70
    assert len(found.order) == len(found.error) == 7
