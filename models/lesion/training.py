"""A clinic's model from its cohort: the fit, its calibration and its nested error."""

import datetime
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtrc, ndtr

from models.comparison.controls import build_norms
from models.comparison.norms import Norms
from models.lesion.belief import normalise_logs
from models.lesion.cohort import CohortVisit, Readings
from models.lesion.discriminant import Labels
from models.lesion.held_out import LabelledReadings, evidence_by_step
from models.lesion.model import ErrorRate, LesionModel, Validation
from models.lesion.priors import group_priors
from models.ordering.error_rates import error_interval, recommended_length
from models.ordering.problems import selection_splits
from models.ordering.search import Rule, forward_search, pose
from models.thresholds.identity import TestName
from models.thresholds.psychometric import Array
from models.thresholds.scale import Scale

MIN_PATIENTS_PER_TEST = 3
ENOUGH_TAKERS = f"by {MIN_PATIENTS_PER_TEST} patients or more, with one from every group"
_CHANCE_P = 0.05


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
    """`scales` lists `<task>_contra`, `<task>_ipsi`, task by task. ValueError names a bad cohort.

    Two or more controls who share a test with the patients form a group, the first of
    `no_deficit_groups`. A visit with no scored test is left out. With no `battery`, Algorithm 1
    orders the tests that enough patients took. Any other goes last, outside `trained_tests`.
    """
    visits = _in_order(visits, scales)
    shared = battery.tests if battery else {test for v in visits for test in v.measurements}
    healthy = _in_order([*map(as_patient, controls)], shared)
    healthy = healthy if len({visit.patient for visit in healthy}) > 1 else []
    everyone = visits + healthy
    counts = _count_patients(everyone)
    groups, names = list(counts), list(scales)
    numbers = {patient: n for n, patient in enumerate(dict.fromkeys(v.patient for v in everyone))}
    cohort = LabelledReadings(
        Readings.of([visit.measurements for visit in everyone], scales),
        np.array([groups.index(visit.group) for visit in everyone]),
        np.array([numbers[visit.patient] for visit in everyone]),
        len(groups),
    )
    control = len(groups) - 1 if healthy else None
    # The order tells lesion groups apart. Controls join in only against a single one.
    in_ordering = (cohort.labels != control) | (len(groups) == 2)
    tests = battery.tests if battery else _taken_enough(cohort, in_ordering, names)
    levels = log_levels(everyone, {test: scales[test] for test in tests})

    def order_from(rows: Labels) -> list[int]:
        rows = rows[in_ordering[rows]]
        rule, folds = (battery.rule, battery.folds) if battery else (Rule(), None)
        labels, people = cohort.labels[rows], cohort.patients[rows]
        _, splits = selection_splits(labels, people, folds and min(folds, len(set(people))))
        (chosen,), _ = forward_search(pose(levels[rows], labels, splits, rule), rule)
        return [names.index(tests[column]) for column in chosen]

    order = [*map(names.index, battery.order)] if battery else order_from(np.arange(len(everyone)))
    evidence = cohort.held_out_evidence(order)
    alike = [] if control is None else _like_the_controls(cohort, evidence, order)
    balanced = bool(battery and battery.rule.balanced)
    sizes = np.ones(len(groups)) if balanced else np.array([*counts.values()]) + 1.0

    validation, length = None, len(order)
    if validate:
        nested = np.empty((len(order), len(everyone), len(groups)))
        for rest, held in cohort.folds():
            known, chosen = cohort.rows(rest), order_from(rest)[: len(order)]
            fitted, temperature = known.fit(), known.temperature(known.held_out_evidence(order))
            priors = group_priors(sizes, alike, fitted, chosen, temperature)
            steps = evidence_by_step(cohort.readings.rows(held), fitted, chosen)
            nested[:, held] = normalise_logs(np.log(priors) + steps / temperature)
        validation = _validation(cohort, nested, alike, leaning=balanced or bool(alike))
        length = recommended_length([e.error for e in validation.error_by_length], len(numbers))
    fitted, temperature = cohort.fit(), cohort.temperature(evidence)
    return LesionModel(
        basis="clinic",
        date=datetime.date.today(),
        group_counts=counts,
        no_deficit_groups=[groups[group] for group in alike],
        priors=group_priors(sizes, alike, fitted, order, temperature).round(6).tolist(),
        order=list(dict.fromkeys([*(names[test] for test in order), *names])),
        recommended_length=battery.length if battery else length,
        validation=validation,
        norms=_norms(controls, scales, stimulus, stimulus_assumed),
        stimulus=dict(stimulus),
        stimulus_assumed=stimulus_assumed,
        means=fitted.means[:, order].round(6).tolist(),
        covariance=fitted.covariance[np.ix_(order, order)].round(8).tolist(),
        temperature=round(temperature, 3),
    )


def as_patient(control: CohortVisit) -> CohortVisit:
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
    visits = _in_order(controls, {test for visit in controls for test in visit.measurements})
    norms = build_norms(visits, by_task, stimulus=stimulus, stimulus_assumed=stimulus_assumed)
    return norms if norms and norms.normed_tasks else None


def _in_order(visits: Sequence[CohortVisit], tests: Collection[str]) -> list[CohortVisit]:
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
    """A group's mean on a test that none of it took would be only a guess."""
    every_group = len(set(labels[done])) == len(set(labels))
    return every_group and len(set(patients[done])) >= MIN_PATIENTS_PER_TEST


def _taken_enough(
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


def _like_the_controls(cohort: LabelledReadings, evidence: Array, tests: list[int]) -> list[int]:
    """The controls, then each group not told from them, which healthy people would be given.

    A few controls tell no group apart. So the least impaired such group stands in for them too.
    """
    control, levels = cohort.group_count - 1, cohort.fit().means[:, tests].mean(axis=1)
    alike = [group for group in range(control) if not cohort.told_apart(evidence, group, control)]
    least = min(alike, key=levels.__getitem__, default=control)
    return [control, *(g for g in alike if g == least or not cohort.told_apart(evidence, g, least))]


def _validation(
    cohort: LabelledReadings, nested: Array, no_deficit: list[int], *, leaning: bool
) -> Validation:
    """`nested` is steps x visits x groups. An error is a leading finding without the true group.

    A model whose priors are `leaning` away from the counts is not judged by the commonest finding.
    """
    finding = np.arange(cohort.group_count)
    finding[no_deficit] = no_deficit[:1]
    truth = finding[cohort.labels]
    led = (nested @ np.eye(cohort.group_count)[finding]).argmax(-1)
    wrong = led != truth
    errors, patients = (wrong @ cohort.weights).round(9), round(cohort.weights.sum())
    rates = []
    for missed in errors.tolist():
        low, high = error_interval(missed, patients)
        rates.append(ErrorRate(error=missed / patients, low=low, high=high))
    largest = round(np.bincount(truth, cohort.weights).max()) / patients
    # Judged with every test: picking the best length first would flatter noise.
    by_hits = bdtrc(round(patients - errors[-1]) - 1, patients, largest)
    p = _chance_of_sensitivities(truth, led[-1], cohort.weights) if leaning else by_hits
    return Validation(
        error_by_length=rates,
        majority_error=1 - largest,
        beats_chance=bool(p < _CHANCE_P),
    )


def _chance_of_sensitivities(truth: Labels, led: Labels, weights: Array) -> float:
    """The one-sided p of the findings' summed sensitivities, were each led with at random."""
    findings = np.unique(truth)[:, None]
    sizes, shares = (truth == findings) @ weights, (led == findings) @ weights / weights.sum()
    sensitivities = ((truth == findings) & (led == findings)) @ weights / sizes
    spread = np.sqrt(np.sum(shares * (1 - shares) / sizes))
    return float(ndtr(np.sum(shares - sensitivities) / spread)) if spread > 1e-6 else 1.0
