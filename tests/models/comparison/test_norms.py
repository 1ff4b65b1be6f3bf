import numpy as np
import pytest
from scipy import stats

from bedside_app.scoring.scores import levels_of
from models.comparison.controls import build_norms
from models.comparison.norms import Norms, against_controls, control_range, pool
from models.lesion.cohort import CohortVisit, Measurement
from models.thresholds.psychometric import Fit, weibull_correct
from models.thresholds.scale import Scale

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
CONTROLS = np.log10([12, 15, 22, 9, 18, 14, 27])


def norms_of(levels, ages=None, first=0):
    """`levels` holds each control's log thresholds, in one field or both."""
    visits = [
        CohortVisit(
            f"volunteer{first + n}",
            "control",
            {
                f"radial_{field}": Measurement(10**level)
                for field, level in zip(("left", "right"), np.atleast_1d(own), strict=False)
            },
            None if ages is None else ages[n],
        )
        for n, own in enumerate(levels)
    ]
    return build_norms(visits, {"radial": SCALE}, stimulus={"dot_deg": 0.1})


NORM = norms_of(CONTROLS).expected("radial", None)


def compared(*args, alpha=0.05):
    return against_controls(Measurement(*args), NORM, SCALE, alpha=alpha)


@pytest.mark.parametrize("threshold", [8, 20, 60])
def test_it_is_the_two_sample_t_test_with_a_sample_of_one(threshold):
    peer = stats.ttest_ind([np.log10(threshold)], CONTROLS, alternative="greater")
    ours = compared(threshold)
    assert (ours.t, ours.p) == pytest.approx((peer.statistic, peer.pvalue))
    assert ours.worse == (threshold == 60)


def test_beyond_the_range_counts_as_the_easiest_level_at_least():
    beyond = compared(None, 100, None, "beyond_range")
    assert (beyond.t, beyond.bound, beyond.worse) == (compared(100).t, True, True)


def test_a_short_run_weighs_less():
    assert compared(60, 40, 90, "partial").worse
    assert not compared(60, 3, None, "partial").worse


def test_the_band_ends_where_one_healthy_person_in_forty_does_worse():
    assert compared(10 ** control_range(NORM)[1]).p == pytest.approx(0.025)


def test_with_ages_it_is_the_prediction_interval_of_a_regression():
    rng = np.random.default_rng(0)
    ages = rng.uniform(30, 70, 20)
    levels = 0.8 + 0.008 * ages + rng.normal(0, 0.15, 20)
    # A dummy variable for the patient tests the same thing as Crawford and Garthwaite's formula.
    design = np.column_stack([np.ones(21), [*ages, 80], np.arange(21) == 20])
    fit, [residual], *_ = np.linalg.lstsq(design, [*levels, np.log10(70)])
    t = fit[2] / np.sqrt(residual / 18 * np.linalg.inv(design.T @ design)[2, 2])
    norms = norms_of(levels, ages)
    expected = norms.expected("radial", 80)
    assert against_controls(Measurement(70), expected, SCALE, alpha=0.05).t == pytest.approx(t)
    assert (expected.degrees_of_freedom, expected.age_adjusted) == (pytest.approx(18), True)
    assert expected.outside_ages and not norms.expected("radial", 50).outside_ages
    assert not norms.expected("radial", None).age_adjusted
    assert not norms_of(levels[:10], ages).expected("radial", 50).age_adjusted


def test_pooling_equals_building_from_everyone_and_counts_no_one_twice():
    rng = np.random.default_rng(1)
    levels, ages = rng.normal(1.2, 0.2, (60, 2)), rng.uniform(20, 80, 60)
    whole, first = norms_of(levels, ages), norms_of(levels[:3], ages)
    pooled = pool([first, norms_of(levels[3:], ages[3:], first=3)])
    assert first.expected("radial", 60) is None
    assert vars(pooled.expected("radial", 60)) == pytest.approx(vars(whole.expected("radial", 60)))
    assert Norms.from_json(pooled.to_json()) == pooled
    assert "volunteer" not in pooled.to_json()
    for overlapping in ([first, first], [pooled, first], [whole, norms_of(levels[:20], ages)]):
        with pytest.raises(ValueError, match="count twice"):
            pool(overlapping)


@pytest.mark.parametrize("count", [5, 20, 100])
def test_false_flags_stay_at_the_stated_rate(count):
    """The two fields share most of their scatter, and thresholds rise with age."""
    rng, rates = np.random.default_rng(count), []
    for _ in range(6000 // count):
        ages = rng.uniform(40, 80, count + 1)
        centres = 0.7 + 0.006 * ages
        levels = (centres + rng.normal(0, 0.2, count + 1))[:, None]
        levels = levels + rng.normal(0, 0.12, (count + 1, 2))
        expected = norms_of(levels[1:], ages[1:]).expected("radial", ages[0])
        rates.append(stats.norm.sf(expected.quantile(0.95), centres[0], np.hypot(0.2, 0.12)))
    # With few controls the rate errs on the cautious side, at about 3.5%.
    assert 0.025 < np.mean(rates) < 0.056


def test_short_runs_bias_neither_the_mean_nor_the_scatter():
    """Runs of 4 to 30 trials, many with an interval that is open at one end."""
    rng, visits = np.random.default_rng(7), []
    people = rng.normal(1.2, 0.2, 500)
    for number, true in enumerate(people):
        fit, level = Fit(SCALE), 50.0
        for _ in range(rng.integers(4, 31)):
            correct = rng.random() < weibull_correct(np.log10(level) - true, 2, 0.02, 0.5)
            fit.add(level, correct)
            level = SCALE.shown_level(np.log10(level) + (-0.1 if correct else 0.3))
        run = Measurement(*levels_of("partial", fit), "partial")
        visits.append(CohortVisit(str(number), "control", {"radial_left": run}))
    expected = build_norms(visits, {"radial": SCALE}, stimulus={}).expected("radial", None)
    assert expected.mean == pytest.approx(people.mean(), abs=0.04)
    assert expected.sd == pytest.approx(np.hypot(people.std(), 0.13), abs=0.04)
