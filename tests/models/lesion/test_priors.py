from dataclasses import replace

import numpy as np
import pytest

from bedside_app.domain.settings import load_settings
from models.lesion.cohort import CohortVisit, Measurement, Readings
from models.lesion.training import train

SCALES = load_settings().test_scales()
FOUR_SCALES = dict(list(SCALES.items())[:4])  # for speed
NORMAL = np.array(list(load_settings().assumed_log_normals().values()))


def people(rng, group, count, contra=1.0, ipsi=1.0):
    levels = NORMAL + rng.normal(0, 0.1, (count, 1)) + rng.normal(0, 0.2, (count, 12))
    levels += np.tile(np.log10([contra, ipsi]), 6) * rng.normal(1, 0.3, (count, 1))
    return [
        CohortVisit(
            f"{group}{number}",
            group,
            {t: Measurement(s.to_level(x)) for (t, s), x in zip(SCALES.items(), own, strict=True)},
        )
        for number, own in enumerate(levels)
    ]


def share_given_a_lesion(model, visits):
    """The share whose likeliest finding is a lesion group, after each test of the order."""
    readings = Readings.from_measurements([visit.measurements for visit in visits], SCALES)
    belief, shares = model.belief(), []
    for step, test in enumerate(model.trained_tests):
        belief = belief.observe(step, readings.test(list(SCALES).index(test)))
        shares.append(np.mean(model.by_finding(model.probabilities(belief).T).argmax(0) != 0))
    return np.array(shares)


@pytest.mark.parametrize("with_an_unimpaired_group", [False, True])
def test_few_healthy_people_are_given_a_lesion_group(with_an_unimpaired_group):
    healthy, impaired = [], []
    for seed in range(100, 105):
        rng = np.random.default_rng(seed)
        visits = people(rng, "occipital", 20, 3, 1.25) + people(rng, "dorsal", 20, 2, 2)
        visits += people(rng, "frontal", 20 * with_an_unimpaired_group)
        controls = people(rng, "control", 20)
        model = train(visits, scales=SCALES, stimulus={}, controls=controls, validate=False)
        assert model.no_deficit_groups == ["control", *["frontal"] * with_an_unimpaired_group]
        healthy.append(share_given_a_lesion(model, people(rng, "new", 200)))
        impaired.append(share_given_a_lesion(model, people(rng, "new", 200, 3, 1.25))[-1])
    assert np.mean(healthy, axis=0).max() <= 0.15
    assert np.mean(impaired) > 0.8


def test_one_lesion_group_is_told_from_the_controls_and_noise_is_not():
    rng = np.random.default_rng(0)

    def beats_chance(deficit):
        visits, controls = people(rng, "stroke", 36, deficit), people(rng, "control", 20)
        visits += [replace(visit, group="stroke") for visit in people(rng, "unimpaired", 6)]
        model = train(visits, scales=FOUR_SCALES, stimulus={}, controls=controls)
        return model.validation.beats_chance

    assert beats_chance(6)
    # Noise passes the test one time in twenty, so it gets three tries to fail it.
    assert not all(beats_chance(1) for _ in range(3))


@pytest.mark.parametrize(("kept", "alike"), [("form", ["control", "frontal"]), ("radial", [])])
def test_a_few_briefly_tested_controls_do_not_swallow_an_impaired_group(kept, alike):
    def only(visit, wanted):
        tests = {test: m for test, m in visit.measurements.items() if wanted(test)}
        return replace(visit, measurements=tests)

    rng = np.random.default_rng(1)
    visits = people(rng, "occipital", 8, 4) + people(rng, "frontal", 8)
    visits = [only(visit, lambda test: "radial" not in test) for visit in visits]
    controls = [only(visit, lambda test: kept in test) for visit in people(rng, "control", 2)]
    model = train(visits, scales=SCALES, stimulus={}, controls=controls, validate=False)
    assert model.no_deficit_groups == alike
