import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm

from models.lesion.belief import Belief, Curve
from models.lesion.cohort import Measurement, Readings
from models.thresholds.scale import Scale

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
SCALES = dict.fromkeys("abcd", SCALE)
MEANS = np.array([[1.3, 1.3, 1.2, 1.2], [1.8, 1.4, 1.7, 1.2], [1.6, 1.6, 1.5, 1.5]])
COVARIANCE = 0.02 * np.eye(4) + 0.02


def after(measurements):
    readings, belief = (
        Readings.from_measurements([measurements], SCALES),
        Belief.before_testing(MEANS, COVARIANCE),
    )
    for test in range(4):
        belief = belief.observe(test, readings.test(test))
    return belief


def test_equals_the_normal_density_of_whichever_tests_were_done():
    belief = after({"a": Measurement(50), "c": Measurement(20)})
    seen, values = np.ix_([0, 2], [0, 2]), np.log10([50, 20])
    spread = COVARIANCE[seen] + 0.13**2 * np.eye(2)
    gaps = values - MEANS[:, [0, 2]]
    assert belief.log_evidence[0] == pytest.approx(multivariate_normal(cov=spread).logpdf(gaps))
    assert belief.distance[0] == pytest.approx([gap @ np.linalg.solve(spread, gap) for gap in gaps])


def test_bounds_agree_with_brute_force_integration():
    beyond = Measurement(None, 100, None, "beyond_range")
    belief = after({"a": beyond, "b": Measurement(40), "c": beyond})
    rng, evidence = np.random.default_rng(0), []
    for mean in MEANS:
        true = rng.multivariate_normal(mean, COVARIANCE, 300_000)
        bounds = norm.cdf(true[:, [0, 2]], 2, 0.12).prod(axis=1)
        evidence.append((bounds * norm.pdf(true[:, 1], np.log10(40), 0.13)).mean())
    expected = np.array(evidence) / sum(evidence)
    assert softmax(belief.log_evidence, axis=-1)[0] == pytest.approx(expected, abs=0.01)


def test_a_likelihood_curve_and_its_summary_agree():
    grid = np.arange(-1, 4, 0.025)
    curve = Curve(grid, norm.pdf(grid, np.log10(50), 0.13))
    belief = Belief.before_testing(MEANS, COVARIANCE).observe(0, curve)
    assert belief.log_evidence == pytest.approx(after({"a": Measurement(50)}).log_evidence[0])


def test_an_uncertain_threshold_counts_for_less():
    def sureness(measurement):
        return softmax(after({"a": measurement}).log_evidence, axis=-1)[0, 0]

    assert sureness(Measurement(15, 12, 19)) > sureness(Measurement(15, 3, 75, "partial")) > 1 / 3
    # Right answers at easy levels only say that the threshold is somewhere below them.
    assert sureness(Measurement(5, 1, 95, "partial")) < 0.42
    assert sureness(Measurement(15)) > sureness(Measurement(15, status="partial"))
