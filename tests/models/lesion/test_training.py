import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bedside_app.domain.settings import load_settings
from bedside_app.scoring.prediction import predict
from models.lesion.cohort import CohortVisit, Measurement, Readings
from models.lesion.model import LesionModel, reference_model
from models.lesion.training import train
from models.ordering.estimator import ForwardOrdering
from models.simulation.patients import draw_patients, invented_population

SCALES = load_settings().test_scales()
NORMAL = load_settings().assumed_log_normals()


def cohort(population, rng, count):
    """Visits with a staircase's error. A threshold past the easiest level is only a bound."""

    def measure(test, true):
        found, scale = true + rng.normal(0, 0.13), SCALES[test]
        beyond = Measurement(None, status="beyond_range")
        return beyond if found > scale.top else Measurement(scale.to_level(found))

    return [
        CohortVisit(
            f"p{n}", patient.group, {t: measure(t, x) for t, x in patient.log_thresholds.items()}
        )
        for n, patient in enumerate(draw_patients(population, rng, count))
    ]


def world(seed, count, look_alike=False):
    rng = np.random.default_rng(seed)
    population = invented_population(rng, NORMAL, look_alike=look_alike)
    return population, cohort(population, rng, count), rng


def trained(visits, **options):
    return train(visits, scales=SCALES, stimulus={}, **options)


def predicted(model, visit):
    readings = Readings.from_measurements([visit.measurements], SCALES)
    evidence = {t: readings.test(n) for n, t in enumerate(SCALES) if t in visit.measurements}
    return predict(model, evidence, stimulus={})[0]


def test_recovers_the_means_from_rows_that_stop_early_when_the_patient_does_badly():
    """Dropping such rows would lower the means by 0.04 on average."""
    population, visits, _ = world(1, 1200)
    first = "discontinuity_contra"

    def tire(visit):
        did_badly = (visit.measurements[first].threshold or 100) > 45
        if did_badly and int(visit.patient[1:]) % 3:
            return replace(visit, measurements={first: visit.measurements[first]})
        return visit

    model = trained([tire(visit) for visit in visits], validate=False)
    columns = [population.tests.index(test) for test in model.order]
    true = [(population.normal + population.deficits[group])[columns] for group in model.groups]
    errors = np.array(model.means) - true
    assert abs(errors.mean()) < 0.02
    assert errors.std() < 0.04


def test_a_threshold_beyond_the_range_counts_as_worse_than_the_easiest_level():
    def mean_with(worst):
        levels = {"a": [20, 30, 25] * 4, "b": [70, 90, None] * 4}
        visits = [
            CohortVisit(f"{group}{n}", group, {"form_contra": Measurement(x) if x else worst})
            for group, own in levels.items()
            for n, x in enumerate(own)
        ]
        return trained(visits, validate=False).means[1][0]

    assert mean_with(Measurement(None, status="beyond_range")) > mean_with(Measurement(100))


def probabilities_and_truth(model, visits):
    """Visits x groups, and each visit's true group. This is far faster than `predicted`."""
    scales = {test: SCALES[test] for test in model.trained_tests}
    readings = Readings.from_measurements([visit.measurements for visit in visits], scales)
    belief = model.belief()
    for test in range(len(scales)):
        belief = belief.observe(test, readings.test(test))
    return model.probabilities(belief), np.array([model.groups.index(v.group) for v in visits])


@pytest.mark.parametrize("look_alike", [True, False])
def test_beats_the_papers_lda_on_49_patients_and_is_calibrated(look_alike):
    ours, papers = [], []
    for seed in range(12):
        _, visits, _ = world(seed, 49 + 150, look_alike)
        chances, truth = probabilities_and_truth(trained(visits[:49], validate=False), visits[49:])
        # A group is named as likely if those that are likelier hold less than 90%.
        likely = np.matvec(chances[:, None] > chances[..., None], chances) < 0.9
        right, holds = chances.argmax(1) == truth, likely[np.arange(len(truth)), truth]
        ours.append([right.mean(), chances.max(1).mean(), holds.mean(), likely.sum(1).mean()])
        table = Readings.from_measurements([visit.measurements for visit in visits], SCALES).value
        groups = [visit.group for visit in visits]
        eight = table[:, ForwardOrdering().fit(table[:49], groups[:49]).order_[:8]]
        papers.append(
            LinearDiscriminantAnalysis().fit(eight[:49], groups[:49]).score(eight[49:], groups[49:])
        )
    accuracy, confidence, holds, size = np.mean(ours, axis=0)
    assert accuracy >= np.mean(papers)
    assert abs(confidence - accuracy) <= 0.05
    assert holds >= 0.88
    assert size <= (2.6 if look_alike else 2.3)  # two groups that look alike are named together


def test_nested_error_is_near_the_error_on_new_patients():
    population, visits, rng = world(2, 150)
    model = trained(visits)
    chances, truth = probabilities_and_truth(model, cohort(population, rng, 600))
    claimed = model.validation.error_by_length[-1]
    # The difference has an SD of 0.035 over seeds.
    assert claimed.error == pytest.approx(np.mean(chances.argmax(1) != truth), abs=0.12)
    assert model.validation.beats_chance


def test_noise_is_near_chance_even_when_every_patient_came_three_times():
    """Were a patient's visits split across folds, their copies would give the label away."""
    _, visits, rng = world(3, 40)
    groups = rng.permutation([visit.group for visit in visits])
    model = trained([replace(v, group=str(g)) for v, g in zip(visits, groups, strict=True)] * 3)
    assert sum(model.group_counts.values()) == 40
    assert np.mean([rate.error for rate in model.validation.error_by_length]) > 0.58


def test_short_uncertain_thresholds_weigh_less():
    _, visits, _ = world(4, 24)

    def pull_of(odd):
        extra = [CohortVisit(f"x{n}", "frontal", {"radial_ipsi": odd}) for n in range(3)]
        model = trained(visits + extra, validate=False)
        return model.means[model.groups.index("frontal")][model.order.index("radial_ipsi")]

    assert pull_of(Measurement(3, 2.5, 3.6)) < pull_of(Measurement(3, 1.1, 30, "partial")) - 0.03


def test_a_test_that_a_whole_group_never_took_is_given_last_and_not_trusted():
    def blank(visit):
        kept = {t: m for t, m in visit.measurements.items() if t != "direction_contra"}
        return replace(visit, measurements=kept) if visit.group == "frontal" else visit

    _, visits, _ = world(9, 24)
    model = trained([blank(visit) for visit in visits], validate=False)
    assert model.order == [*model.trained_tests, "direction_contra"]
    assert predicted(model, visits[0]) == predicted(
        model, blank(replace(visits[0], group="frontal"))
    )


def test_row_order_is_irrelevant_and_the_file_round_trips():
    _, visits, _ = world(5, 20)
    model = trained(visits, validate=False)
    assert trained(visits[::-1], validate=False) == model == LesionModel.from_json(model.to_json())


def test_controls_become_norms_and_a_group():
    _, visits, _ = world(6, 20)
    levels = [10, 12, 15, 20, 25, 30]
    controls = [CohortVisit(f"c{x}", "control", {"radial_left": Measurement(x)}) for x in levels]
    model = trained(visits, controls=controls, validate=False)
    assert (model.group_counts["control"], model.no_deficit_groups[0]) == (6, "control")
    [task] = model.norms.tasks
    norm = model.norms.expected(task, None)
    assert (task, norm.controls) == ("radial", 6)
    assert (norm.mean, norm.controls_sd) == pytest.approx(
        (np.log10(levels).mean(), np.log10(levels).std(ddof=1)), abs=1e-5
    )


def test_a_patient_unlike_every_group_is_told_so():
    _, visits, _ = world(7, 99)
    model = trained(visits[:49], validate=False)
    assert np.mean([predicted(model, visit).resembles_no_group for visit in visits[49:]]) < 0.05
    zigzag = {
        t: Measurement(s.easiest if "ipsi" in t else s.to_level(s.bottom + 0.5))
        for t, s in SCALES.items()
    }
    assert predicted(model, CohortVisit("z", "", zigzag)).resembles_no_group


@pytest.mark.parametrize(
    ("groups", "cause"),
    [("", "No patient"), ("aaa", "one group, a"), ("aaab", "Group b has one patient, 3")],
)
def test_a_cohort_that_cannot_be_trained_on_is_explained(groups, cause):
    visits = [
        CohortVisit(str(n), g, {"form_contra": Measurement(20)}) for n, g in enumerate(groups)
    ]
    with pytest.raises(ValueError, match=cause):
        trained(visits)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "newer Bedside"),
        ({"format": "other"}, "not a Bedside model"),
        ({"means": [[1.0]]}, "do not match"),
        ({"covariance": np.ones((12, 12)).tolist()}, "positive definite"),
        ({"temperature": 0}, "temperature"),
    ],
)
def test_a_model_file_that_cannot_be_used_is_explained(change, cause):
    stored = json.loads(reference_model().to_json())
    with pytest.raises(ValueError, match=cause):
        LesionModel.from_json(json.dumps(stored | change))
