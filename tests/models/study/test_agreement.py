import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from models.study.agreement import bland_altman, cohens_kappa, intraclass_correlation
from models.study.estimates import Estimate, proportion
from tests.support.public_trials import fit, joo_trials

with warnings.catch_warnings(action="ignore"):
    import pingouin
    from statsmodels.stats.inter_rater import cohens_kappa as peer_kappa


def ends(estimate):
    return [estimate.value, estimate.low, estimate.high]


def assert_agrees_with_pingouin(first, second):
    people = np.arange(len(first))
    long = pd.DataFrame(
        {
            "person": [*people, *people],
            "visit": np.repeat([1, 2], len(first)),
            "x": [*first, *second],
        }
    )
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setitem(pingouin.options, "round.column.CI95", None)
        icc = pingouin.intraclass_corr(long, "person", "visit", "x").set_index("Type")
        paired = pingouin.ttest(second, first, paired=True).iloc[0]
        # The residual of the analysis of variance is the squared standard error of measurement.
        residual = pingouin.anova(long, "x", ["person", "visit"])["MS"].iloc[2]
    expected = [icc.at["ICC(A,1)", "ICC"], *icc.at["ICC(A,1)", "CI95"]]
    assert ends(intraclass_correlation(first, second)) == pytest.approx(expected)
    found = bland_altman(first, second)
    assert ends(found.bias)[1:] == pytest.approx(paired["CI95"])
    change = 1.959964 * np.sqrt(2 * residual)
    assert found.smallest_real_change.value == pytest.approx(change)
    assert found.lower_limit.value == pytest.approx(np.mean(second) - np.mean(first) - change)
    assert found.upper_limit.value == pytest.approx(np.mean(second) - np.mean(first) + change)


def assert_kappa_agrees_with_statsmodels(first, second):
    kinds = sorted({*first, *second})
    table = pd.crosstab(np.array(first), np.array(second)).reindex(
        kinds, columns=kinds, fill_value=0
    )
    peer = peer_kappa(table.to_numpy())
    expected = [peer.kappa, peer.kappa_low, min(peer.kappa_upp, 1)]
    assert ends(cohens_kappa(first, second)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("people", "noise", "practice"), [(5, 0.1, 0), (12, 0.3, -0.4), (30, 1, 0.1)]
)
def test_the_statistics_of_thresholds_equal_pingouins(people, noise, practice):
    rng = np.random.default_rng(people)
    first, second = rng.normal(1, 0.4, people) + rng.normal(0, noise, (2, people))
    assert_agrees_with_pingouin(first, second + practice)


@pytest.mark.parametrize("people", [15, 200])
def test_kappa_equals_statsmodels(people):
    rng = np.random.default_rng(people)
    first = rng.choice(list("abc"), people, p=[0.6, 0.3, 0.1])
    second = np.where(rng.random(people) < 0.5, first, rng.choice(list("abcd"), people))
    assert_kappa_agrees_with_statsmodels(first.tolist(), second.tolist())


def test_real_childrens_first_two_runs_agree_as_the_peers_say(shared_data):
    runs = [
        [fit(run).estimate().median for _, run in list(child.groupby(["session", "run"]))[:2]]
        for _, child in joo_trials(shared_data).groupby("subject")
    ]
    first, second = np.transpose([both for both in runs if len(both) == 2])
    assert len(first) > 40
    assert_agrees_with_pingouin(first, second)
    raised = (np.where(run > np.median(first), "raised", "not").tolist() for run in (first, second))
    assert_kappa_agrees_with_statsmodels(*raised)
    assert intraclass_correlation(first, second).low > 0


def test_each_interval_holds_the_truth_in_95_of_100_small_studies():
    rng, person_sd, error_sd, practice = np.random.default_rng(0), 0.3, 0.15, -0.1
    change = 1.959964 * np.sqrt(2) * error_sd
    icc = person_sd**2 / (person_sd**2 + error_sd**2 + practice**2 / 2)
    truths = [icc, practice, practice - change, practice + change, change]
    held = []
    for _ in range(1500):
        first, second = rng.normal(0, person_sd, 10) + rng.normal(0, error_sd, (2, 10))
        second += practice
        found = intraclass_correlation(first, second), *vars(bland_altman(first, second)).values()
        held.append([e.low <= truth <= e.high for e, truth in zip(found, truths, strict=True)])
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.03)


@given(st.lists(st.tuples(*[st.sampled_from([0, 0.1, 0.3, 2])] * 2), max_size=5))
def test_few_or_tied_values_give_ordered_numbers_or_none(pairs):
    first, second = [a for a, _ in pairs], [b for _, b in pairs]
    kappa = cohens_kappa(list(map(str, first)), list(map(str, second)))
    differences = vars(bland_altman(first, second)).values()
    for found in (intraclass_correlation(first, second), kappa, *differences):
        assert found.value is None or np.isfinite(found.value)
        assert found.low is None or found.low <= found.value <= found.high


def test_perfect_agreement_among_few_is_never_given_an_interval_of_no_width():
    assert cohens_kappa(list("aab"), list("aab")) == Estimate(1)
    assert cohens_kappa(list("aaa"), list("aaa")) == Estimate()
    assert intraclass_correlation([1, 2, 3], [1, 2, 3]) == Estimate(1)


@pytest.mark.parametrize(("count", "total"), [(0, 7), (9, 12), (40, 40)])
def test_a_proportions_interval_is_scipys_exact_one(count, total):
    expected = [count / total, *stats.binomtest(count, total).proportion_ci(method="exact")]
    assert ends(proportion(count, total)) == pytest.approx(expected)
