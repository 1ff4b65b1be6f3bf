"""A clinic's model from its cohort: the fit, its calibration and its nested error."""

import datetime
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from models.comparison.controls import build_norms
from models.comparison.norms import Norms
from models.lesion.cohort import CohortVisit, Readings
from models.lesion.discriminant import Labels
from models.lesion.held_out import LabelledReadings, evidence_by_step
from models.lesion.model import LesionModel
from models.lesion.priors import group_priors
from models.lesion.validation import nested_errors
from models.ordering.problems import selection_splits
from models.ordering.search import Rule, forward_search, pose
from models.thresholds.identity import TestName
from models.thresholds.psychometric import Array
from models.thresholds.scale import Scale

MIN_PATIENTS_PER_TEST = 3
ENOUGH_TAKERS = f"by {MIN_PATIENTS_PER_TEST} patients or more, with one from every group"


@dataclass(frozen=True, kw_only=True)
class Battery:
    """What `models.ordering.analysis` recommends, and the rule by which it chose."""

    tests: Sequence[str]  # the candidates, as the rule numbers them
    rule: Rule
    folds: int | None
    order: Sequence[str]
    length: int


def train(
    visits: Sequence[CohortVisit],
    *,
    scales: Mapping[str, Scale],
    stimulus: Mapping[str, float],
    controls: Sequence[CohortVisit] = (),
    battery: Battery | None = None,
    stimulus_assumed: bool = False,
    validate: bool = True,
) -> LesionModel:
    """Trains a model, or raises a ValueError that says why the cohort cannot give one.

    `scales` lists `<task>_contra` and `<task>_ipsi`, task by task. A visit with no scored test is
    left out. Two or more controls who share a test with the patients form a group, the first of
    `no_deficit_groups`. With no `battery`, Algorithm 1 orders the tests that enough patients took.
    Any other test goes last, outside `trained_tests`.
    """
    visits = _sorted_visits(visits, scales)
    shared = battery.tests if battery else {test for v in visits for test in v.measurements}
    healthy = _sorted_visits([*map(with_fields_as_sides, controls)], shared)
    if len({visit.patient for visit in healthy}) < 2:
        if controls and len({visit.group for visit in visits}) == 1:
            raise ValueError(
                f"A model of {visits[0].group} against the controls needs two controls who did "
                "some of the patients' tests."
            )
        healthy = []
    everyone = visits + healthy
    counts = _count_patients(everyone)
    groups, names = list(counts), list(scales)
    numbers = {patient: n for n, patient in enumerate(dict.fromkeys(v.patient for v in everyone))}
    cohort = LabelledReadings(
        readings=Readings.from_measurements([visit.measurements for visit in everyone], scales),
        labels=np.array([groups.index(visit.group) for visit in everyone]),
        patients=np.array([numbers[visit.patient] for visit in everyone]),
        group_count=len(groups),
    )
    # The order tells lesion groups apart. Controls join in only against a single one.
    in_ordering = (np.arange(len(everyone)) < len(visits)) | (len(groups) == 2)
    tests = battery.tests if battery else _tests_taken_enough(cohort, in_ordering, names)
    levels = log_levels(everyone, {test: scales[test] for test in tests})

    def order_from(rows: Labels) -> list[int]:
        rows = rows[in_ordering[rows]]
        rule, folds = (battery.rule, battery.folds) if battery else (Rule(), None)
        labels, people = cohort.labels[rows], cohort.patients[rows]
        _, splits = selection_splits(labels, people, folds and min(folds, len(set(people))))
        (chosen,), _ = forward_search(pose(levels[rows], labels, splits, rule), rule)
        return [names.index(tests[column]) for column in chosen]

    order = [*map(names.index, battery.order)] if battery else order_from(np.arange(len(everyone)))
    fitted, evidence = cohort.fit(), cohort.held_out_evidence(order)
    temperature = cohort.temperature(evidence)
    no_deficit = _like_the_controls(cohort, evidence, fitted.means[:, order]) if healthy else []
    balanced = bool(battery and battery.rule.balanced)
    sizes = np.ones(len(groups)) if balanced else np.array([*counts.values()]) + 1.0

    def train_and_predict(rest: Labels, held: Labels) -> Array:
        """Repeats the whole training on `rest`. Returns steps x `held` visits x groups."""
        known, own_order = cohort.rows(rest), order_from(rest)[: len(order)]
        own_fit, own_temperature = known.fit(), known.temperature(known.held_out_evidence(order))
        priors = group_priors(sizes, no_deficit, own_fit, own_order, own_temperature)
        steps = evidence_by_step(cohort.readings.rows(held), own_fit, own_order)
        return np.asarray(softmax(np.log(priors) + steps / own_temperature, axis=-1))

    validation = None
    if validate:
        nested = np.empty((len(order), len(everyone), len(groups)))
        for rest, held in cohort.folds():
            nested[:, held] = train_and_predict(rest, held)
        validation = nested_errors(cohort, nested, no_deficit, balanced=balanced)
    return LesionModel(
        basis="clinic",
        date=datetime.date.today(),
        group_counts=counts,
        no_deficit_groups=[groups[group] for group in no_deficit],
        priors=group_priors(sizes, no_deficit, fitted, order, temperature).round(6).tolist(),
        order=list(dict.fromkeys([*(names[test] for test in order), *names])),
        recommended_length=battery.length if battery else len(order),
        validation=validation,
        norms=_norms(controls, scales, stimulus, stimulus_assumed),
        stimulus=dict(stimulus),
        stimulus_assumed=stimulus_assumed,
        means=fitted.means[:, order].round(6).tolist(),
        covariance=fitted.covariance[np.ix_(order, order)].round(8).tolist(),
        temperature=round(temperature, 3),
    )


def with_fields_as_sides(control: CohortVisit) -> CohortVisit:
    """A control's fields are interchangeable, so the left one stands for the contralesional."""
    measurements = {}
    for test, measurement in control.measurements.items():
        task, side = TestName.parse(test)
        name = TestName(task, "contra" if side in ("left", "contra") else "ipsi")
        measurements[str(name)] = measurement
    return replace(control, measurements=measurements)


def log_levels(visits: Sequence[CohortVisit], scales: Mapping[str, Scale]) -> Array:
    """Visits x tests, with NaN for a test not done."""
    return np.array(
        [
            [
                found.log_level(scale) if (found := visit.measurements.get(test)) else np.nan
                for test, scale in scales.items()
            ]
            for visit in visits
        ]
    ).reshape(len(visits), len(scales))


def _norms(
    controls: Sequence[CohortVisit],
    scales: Mapping[str, Scale],
    stimulus: Mapping[str, float],
    stimulus_assumed: bool,
) -> Norms | None:
    """None unless some task has enough controls."""
    by_task = {TestName.parse(test).task: scale for test, scale in scales.items()}
    visits = _sorted_visits(controls, {test for visit in controls for test in visit.measurements})
    norms = build_norms(visits, by_task, stimulus=stimulus, stimulus_assumed=stimulus_assumed)
    return norms if norms and norms.normed_tasks else None


def _sorted_visits(visits: Sequence[CohortVisit], tests: Collection[str]) -> list[CohortVisit]:
    """Those with any of these tests, sorted so that the order of rows does not matter."""
    return sorted(
        (visit for visit in visits if visit.measurements.keys() & set(tests)),
        key=lambda visit: (visit.group, visit.patient, repr(sorted(visit.measurements.items()))),
    )


def _count_patients(visits: Sequence[CohortVisit]) -> dict[str, int]:
    group_of: dict[str, str] = {}
    for visit in visits:
        if group_of.setdefault(visit.patient, visit.group) != visit.group:
            both = f"{group_of[visit.patient]} and {visit.group}"
            raise ValueError(f"Patient {visit.patient} is in two groups: {both}.")
    counts = Counter(group_of.values())
    if not counts:
        raise ValueError("No patient has both a lesion group and a scored contra or ipsi test.")
    if len(counts) == 1:
        raise ValueError(f"All patients are in one group, {visits[0].group}. A model needs two.")
    for patient, group in group_of.items():
        if counts[group] == 1:
            raise ValueError(f"Group {group} has one patient, {patient}. Each group needs two.")
    return dict(counts)


def taken_enough(done: np.typing.NDArray[np.bool_], labels: Labels, patients: Labels) -> bool:
    """Whether enough patients did a test. A group that never did it would have no mean."""
    every_group = len(set(labels[done])) == len(set(labels))
    return every_group and len(set(patients[done])) >= MIN_PATIENTS_PER_TEST


def _tests_taken_enough(
    cohort: LabelledReadings, rows: np.typing.NDArray[np.bool_], names: Sequence[str]
) -> list[str]:
    tests = [
        name
        for name, done in zip(names, cohort.readings.done[rows].T, strict=True)
        if taken_enough(done, cohort.labels[rows], cohort.patients[rows])
    ]
    if not tests:
        raise ValueError(f"No test was taken {ENOUGH_TAKERS}.")
    return tests


def _like_the_controls(cohort: LabelledReadings, evidence: Array, means: Array) -> list[int]:
    """The controls, who are the last group, and then each group that does not differ from them.

    With few controls no group differs from them. So a group must also be like the least impaired
    of those that do not.
    """
    control, levels = cohort.group_count - 1, means.mean(axis=1)
    alike = [group for group in range(control) if not cohort.separates(evidence, group, control)]
    least = min(alike, key=levels.__getitem__, default=control)
    return [control, *(g for g in alike if g == least or not cohort.separates(evidence, g, least))]
