"""A clinic's model from its cohort: the fit, its order, its calibration and its nested error."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc, log_softmax

from models.comparison.controls import build_norms
from models.lesion.belief import Belief
from models.lesion.cohort import CohortVisit, Readings
from models.lesion.discriminant import Discriminant, Labels, fit_discriminant
from models.lesion.model import ErrorRate, LesionModel, Norm, Validation
from models.ordering.error_rates import error_interval, recommended_length
from models.thresholds.psychometric import Array
from models.thresholds.scale import Scale

MIN_PATIENTS_PER_TEST = 3
ENOUGH_TAKERS = f"by {MIN_PATIENTS_PER_TEST} patients or more, with one from every group"
_FOLDS = 10
_LARGE_COHORT, _LARGE_COHORT_FOLDS = 150, 5
_TEMPERATURES = np.geomspace(0.7, 4, 36)
# A small cohort says little about its own calibration, so the temperature is held near 1.
_TEMPERATURE_SD_LN = 0.25
_CHANCE_P = 0.05


@dataclass(frozen=True)
class _Cohort:
    readings: Readings
    labels: Labels
    patients: Labels  # numbered group by group, so that dealing them out balances the folds
    group_count: int

    @property
    def weights(self) -> Array:
        return np.asarray(1 / np.bincount(self.patients)[self.patients])

    def rows(self, chosen: Labels) -> "_Cohort":
        parts = self.readings.rows(chosen), self.labels[chosen], self.patients[chosen]
        return _Cohort(*parts, self.group_count)

    def fit(self) -> Discriminant:
        return fit_discriminant(self.readings, self.labels, self.weights, self.group_count)

    def folds(self) -> Iterator[tuple["_Cohort", "_Cohort"]]:
        """Training and held-out parts. All visits of a patient fall on one side."""
        people, rank = np.unique(self.patients, return_inverse=True)
        count = min(len(people), _FOLDS if len(people) < _LARGE_COHORT else _LARGE_COHORT_FOLDS)
        for fold in range(count):
            held = rank % count == fold
            yield self.rows(np.flatnonzero(~held)), self.rows(np.flatnonzero(held))


@dataclass(frozen=True)
class _HeldOut:
    """Visits, each with the belief of a model that never saw its patient."""

    cohort: _Cohort
    belief: Belief
    log_priors: Array

    @classmethod
    def of(cls, cohort: _Cohort, fitted: Discriminant) -> "_HeldOut":
        return cls(cohort, fitted.belief(), fitted.log_priors)

    def observe(self, test: int) -> "_HeldOut":
        belief = self.belief.observe(test, self.cohort.readings.test(test))
        return _HeldOut(self.cohort, belief, self.log_priors)

    def errors_with(self, test: int, temperature: float = 1) -> float:
        """Patients misclassified, were this test added."""
        tilted = self.cohort.readings.test(test).tilt(*self.belief.marginal(test))
        score = self.log_priors + (self.belief.log_evidence + tilted.log_evidence) / temperature
        return float(self.cohort.weights @ (score.argmax(axis=1) != self.cohort.labels))

    def fit_by_temperature(self) -> Array:
        scores = self.log_priors + self.belief.log_evidence / _TEMPERATURES[:, None, None]
        labels = self.cohort.labels
        truth = log_softmax(scores, axis=-1)[:, np.arange(len(labels)), labels]
        return np.asarray(truth @ self.cohort.weights)


def train(
    visits: Sequence[CohortVisit],
    *,
    scales: Mapping[str, Scale],
    stimulus: Mapping[str, float],
    controls: Sequence[CohortVisit] = (),
    stimulus_assumed: bool = False,
    validate: bool = True,
) -> LesionModel:
    """`scales` lists `<task>_contra`, `<task>_ipsi`, task by task. ValueError names a bad cohort.

    A visit with no scored test tells nothing and is left out. A test that too few took goes
    last in the order, and is not among the model's `trained_tests`. Row order does not matter.
    """
    visits = sorted(
        (visit for visit in visits if visit.measurements.keys() & scales.keys()),
        key=lambda visit: (visit.group, visit.patient, repr(sorted(visit.measurements.items()))),
    )
    counts = _count_patients(visits)
    groups, names = list(counts), list(scales)
    numbers = {patient: n for n, patient in enumerate(dict.fromkeys(v.patient for v in visits))}
    cohort = _Cohort(
        Readings.of([visit.measurements for visit in visits], scales),
        np.array([groups.index(visit.group) for visit in visits]),
        np.array([numbers[visit.patient] for visit in visits]),
        len(groups),
    )
    # A group's mean on a test that none of it took would be only a guess.
    tests = [
        test
        for test, done in enumerate(cohort.readings.done.T)
        if len(set(cohort.patients[done])) >= MIN_PATIENTS_PER_TEST
        and len(set(cohort.labels[done])) == len(groups)
    ]
    if not tests:
        raise ValueError(f"No test was taken {ENOUGH_TAKERS}.")

    fitted = cohort.fit()
    order, temperature = _order_and_calibrate(cohort, tests)
    validation = _validate(cohort, tests, max(counts.values())) if validate else None
    errors = [rate.error for rate in validation.error_by_length] if validation else None
    return LesionModel(
        basis="clinic",
        date=datetime.date.today(),
        group_counts=counts,
        order=list(dict.fromkeys([*(names[test] for test in order), *names])),
        recommended_length=recommended_length(errors, len(numbers)) if errors else len(order),
        validation=validation,
        norms=model_norms(controls, scales),
        stimulus=dict(stimulus),
        stimulus_assumed=stimulus_assumed,
        means=fitted.means[:, order].round(6).tolist(),
        covariance=fitted.covariance[np.ix_(order, order)].round(8).tolist(),
        temperature=round(temperature, 3),
    )


def model_norms(controls: Sequence[CohortVisit], scales: Mapping[str, Scale]) -> dict[str, Norm]:
    """What the model falls back on in a clinic with no norms file."""
    by_task = {test.rpartition("_")[0]: scale for test, scale in scales.items()}
    norms = build_norms(controls, by_task, stimulus={})
    found = {}
    for task in norms.tasks if norms else ():
        if norms and (expected := norms.expected(task, None)):
            count = int(expected.degrees_of_freedom + 1e-9) + 1
            sd = expected.sd / (1 + 1 / count) ** 0.5
            found[task] = Norm(mean=round(expected.mean, 6), sd=round(sd, 6), controls=count)
    return found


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


def _order_and_calibrate(cohort: _Cohort, tests: Sequence[int]) -> tuple[list[int], float]:
    """Algorithm 1, with this model as its classifier, and the temperature that fits best."""
    folds = [_HeldOut.of(held, rest.fit()) for rest, held in cohort.folds()]
    order: list[int] = []
    left = list(tests)
    while left:
        best = min(left, key=lambda test: round(sum(fold.errors_with(test) for fold in folds), 9))
        folds = [fold.observe(best) for fold in folds]
        left.remove(best)
        order.append(best)
    fit = sum(fold.fit_by_temperature() for fold in folds)
    fit -= 0.5 * (np.log(_TEMPERATURES) / _TEMPERATURE_SD_LN) ** 2
    return order, float(_TEMPERATURES[np.argmax(fit)])


def _validate(cohort: _Cohort, tests: Sequence[int], largest_group: int) -> Validation:
    """Repeats the whole of training, the order included, without the patients it scores."""
    errors = np.zeros(len(tests))
    for rest, held in cohort.folds():
        order, temperature = _order_and_calibrate(rest, tests)
        fold = _HeldOut.of(held, rest.fit())
        for length, test in enumerate(order):
            errors[length] += fold.errors_with(test, temperature)
            fold = fold.observe(test)
    patients = round(cohort.weights.sum())
    rates = []
    for missed in errors.round(9).tolist():
        low, high = error_interval(missed, patients)
        rates.append(ErrorRate(error=missed / patients, low=low, high=high))
    # Judged with every test: picking the best length first would flatter noise.
    hits = round(patients - errors[-1])
    return Validation(
        error_by_length=rates,
        majority_error=1 - largest_group / patients,
        beats_chance=bool(bdtrc(hits - 1, patients, largest_group / patients) < _CHANCE_P),
    )
