import numpy as np
import pytest

from bedside_app.domain.names import Slot
from bedside_app.engine.measuring import Run
from models.simulation.patients import draw_patients
from models.simulation.reference import reference_population
from models.simulation.yardstick import reversal_mean
from tests.support.patients import SETTINGS


def measure(task, answers_correctly, bayesian=False):
    run = Run(Slot(task, "left"), SETTINGS, bayesian=bayesian)
    while not run.has_enough:
        level = run.next_level(None)
        run.add(level, answers_correctly(level))
    run.finish()
    return run


def test_beats_the_reversal_mean_with_honest_intervals():
    rng, ours, theirs = np.random.default_rng(77), [], []
    for patient in draw_patients(reference_population(SETTINGS.assumed_log_normals()), rng, 130):
        for test, scale in SETTINGS.test_scales().items():
            true = patient.log_thresholds[test]
            if true > scale.top - 0.1:
                continue

            def answers_correctly(level, patient=patient, test=test, scale=scale):
                return rng.random() < patient.chance_correct(test, level, scale)

            run = measure(test.rpartition("_")[0], answers_correctly)
            found = run.estimate
            ours.append((found.median - true, run.fit.trials, found.low <= true <= found.high))
            mean, trials = reversal_mean(answers_correctly, scale)
            theirs.append((mean - true, trials))
    (errors, trials, covered), (their_errors, their_trials) = np.array(ours).T, np.array(theirs).T
    assert abs(errors.mean()) < 0.03
    assert 0.90 <= covered.mean() <= 0.99
    assert np.mean(errors**2) <= np.mean(their_errors**2)
    assert trials.mean() <= their_trials.mean()


@pytest.mark.parametrize("bayesian", [False, True])
def test_chance_at_the_easiest_level_is_beyond_range_quickly(bayesian):
    rng = np.random.default_rng(0)
    runs = [measure("form", lambda _: rng.random() < 0.5, bayesian) for _ in range(100)]
    assert sum(run.verdict.status == "beyond_range" for run in runs) >= 95
    assert np.median([run.fit.trials for run in runs]) <= 20


def test_a_flawless_patient_is_not_kept_at_the_hardest_level():
    run = measure("form", lambda _: True)
    assert run.verdict.status == "complete"
    assert run.fit.trials < 35
