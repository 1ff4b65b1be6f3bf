from dataclasses import replace

import numpy as np
import pytest

from bedside_app.engine.progress import TestProgress
from models.simulation.patients import SimulatedPatient
from models.simulation.yardstick import reversal_mean
from models.thresholds.placement import most_informative_level
from tests.support.patients import SETTINGS


def measure(task, answers_correctly, bayesian=False):
    test = TestProgress.untested(SETTINGS.tasks[task], SETTINGS, raised_above=2)
    while not test.has_enough:
        level = most_informative_level(test.fit) if bayesian else test.staircase.level
        test = test.after(level, answers_correctly(level), SETTINGS)
    return test


@pytest.mark.parametrize("shape", ["weibull", "logistic"])
def test_is_as_precise_as_the_reversal_mean_and_its_intervals_cover_the_truth(shape):
    rng, ours, theirs = np.random.default_rng(77), [], []
    scale = SETTINGS.tasks["form"].scale
    for true in rng.uniform(0.8, 1.8, 700):
        patient = replace(SimulatedPatient.draw(rng, "", {"form": true}), shape=shape)

        def answers_correctly(level, patient=patient):
            return rng.random() < patient.chance_correct("form", level, scale)

        test = measure("form", answers_correctly)
        found = test.estimate
        ours.append((found.median - true, found.low <= true <= found.high))
        theirs.append(reversal_mean(answers_correctly, scale)[0] - true)
    errors, covered = np.array(ours).T
    assert abs(errors.mean()) < 0.03
    assert covered.mean() == pytest.approx(0.935, abs=0.045)
    excess = errors**2 - np.square(theirs)
    assert excess.mean() < 2 * excess.std() / np.sqrt(len(excess))


@pytest.mark.parametrize("bayesian", [False, True])
def test_chance_at_the_easiest_level_is_beyond_range_quickly(bayesian):
    rng = np.random.default_rng(0)
    runs = [measure("form", lambda _: rng.random() < 0.5, bayesian) for _ in range(100)]
    assert sum(run.beyond_range for run in runs) >= 95
    assert np.median([run.fit.trials for run in runs]) <= 20


def test_a_flawless_patient_is_not_kept_at_the_hardest_level():
    run = measure("form", lambda _: True)
    assert not run.beyond_range
    assert run.fit.trials < 35
