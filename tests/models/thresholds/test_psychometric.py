import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.simulation.patients import SimulatedPatient
from models.thresholds.placement import most_informative_level
from models.thresholds.psychometric import CRITERION, Fit
from models.thresholds.scale import Scale

TWO = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
FOUR = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.25)
RATIO = Scale(hardest=1.01, easiest=2, offset=1, guess_rate=0.5)


def fit_of(scale, trials):
    fit = Fit(scale)
    for level, correct in trials:
        fit.add(level, correct)
    return fit


@pytest.mark.parametrize("shape", ["weibull", "logistic", "normal"])
@pytest.mark.parametrize(("scale", "threshold"), [(TWO, 20), (FOUR, 6), (RATIO, 1.1)])
def test_recovers_a_known_threshold_whatever_the_curve(scale, threshold, shape):
    true = scale.to_log(threshold)
    patient = SimulatedPatient(group="", log_thresholds={"t": true}, lapse=0.06, shape=shape)
    assert patient.chance_correct("t", threshold, scale) == pytest.approx(CRITERION)
    rng = np.random.default_rng(0)
    levels = [scale.to_level(true + step) for step in (-0.3, -0.1, 0, 0.1, 0.3, 0.6)] * 400
    trials = [(x, rng.random() < patient.chance_correct("t", x, scale)) for x in levels]
    fit = fit_of(scale, trials)
    assert fit.estimate().median == pytest.approx(true, abs=0.04)
    assert fit.curve(np.array([threshold]))[0] == pytest.approx(CRITERION, abs=0.03)


def test_leans_on_no_normal_level():
    """The same answers a factor of ten lower give a threshold a factor of ten lower."""
    trials = [
        (level, n % 10 < hits) for level, hits in ((20, 5), (40, 8), (80, 10)) for n in range(40)
    ]
    high = fit_of(TWO, trials).estimate()
    low = fit_of(TWO, [(level / 10, correct) for level, correct in trials]).estimate()
    assert high.median - low.median == pytest.approx(1, abs=0.01)


@given(st.lists(st.tuples(st.floats(1, 100), st.booleans()), max_size=60), st.randoms())
def test_the_order_of_trials_does_not_matter(trials, random):
    estimate = fit_of(TWO, trials).estimate()
    random.shuffle(trials)
    assert fit_of(TWO, trials).estimate().median == pytest.approx(estimate.median, abs=1e-6)
    assert estimate.low <= estimate.median <= estimate.high


def test_placement_follows_the_other_tests_until_its_own_trials_disagree():
    fit = Fit(TWO)
    expected = np.exp(-0.5 * ((fit.grid - np.log10(5)) / 0.15) ** 2)
    assert 3 < most_informative_level(fit, expected) < 9
    for _ in range(50):
        level = most_informative_level(fit, expected)
        fit.add(level, correct=level > 50 or fit.trials % 2 == 0)
    assert 35 < 10 ** fit.estimate().median < 75
