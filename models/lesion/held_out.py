"""A cohort in folds, so that every visit can be judged by a model that never saw its patient."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, ndtr

from models.lesion.cohort import Readings
from models.lesion.discriminant import Discriminant, Labels, fit_discriminant
from models.ordering.performance import auc
from models.thresholds.psychometric import Array

_FOLDS = 10
_LARGE_COHORT, _LARGE_COHORT_FOLDS = 150, 5
_TEMPERATURES = np.geomspace(0.7, 4, 36)
# A small cohort says little about its own calibration, so the temperature is held near 1.
_TEMPERATURE_SD_LN = 0.25
# Two groups count as different only if their held-out patients are separated this well.
_UNLIKE_AUC, _UNLIKE_P = 0.75, 0.025


def evidence_by_step(readings: Readings, fitted: Discriminant, order: Sequence[int]) -> Array:
    """Steps x visits x groups: the log evidence as each test is added."""
    belief, steps = fitted.belief(), []
    for test in order:
        belief = belief.observe(test, readings.test(test))
        steps.append(belief.log_evidence)
    return np.array(steps)


@dataclass(frozen=True)
class LabelledReadings:
    readings: Readings
    labels: Labels
    patients: Labels  # numbered group by group, so that dealing them out balances the folds
    group_count: int

    @property
    def weights(self) -> Array:
        """By visit. Those of one patient add up to 1."""
        return np.asarray(1 / np.bincount(self.patients)[self.patients])

    def rows(self, chosen: Labels) -> LabelledReadings:
        parts = self.readings.rows(chosen), self.labels[chosen], self.patients[chosen]
        return LabelledReadings(*parts, self.group_count)

    def fit(self) -> Discriminant:
        return fit_discriminant(self.readings, self.labels, self.weights, self.group_count)

    def folds(self) -> Iterator[tuple[Labels, Labels]]:
        """Training and held-out rows. All visits of a patient fall on one side."""
        people, rank = np.unique(self.patients, return_inverse=True)
        count = min(len(people), _FOLDS if len(people) < _LARGE_COHORT else _LARGE_COHORT_FOLDS)
        for fold in range(count):
            held = rank % count == fold
            yield np.flatnonzero(~held), np.flatnonzero(held)

    def held_out_evidence(self, tests: Sequence[int]) -> Array:
        """Visits x groups: the log evidence of all these tests, under a fit without the visit."""
        evidence = np.empty((len(self.labels), self.group_count))
        for rest, held in self.folds():
            fitted = self.rows(rest).fit()
            evidence[held] = evidence_by_step(self.readings.rows(held), fitted, tests)[-1]
        return evidence

    def temperature(self, evidence: Array) -> float:
        """The divisor of the held-out evidence that gives the best probabilities."""
        sizes = np.bincount(self.labels, self.weights, self.group_count)
        scores = np.log(sizes + 1) + evidence / _TEMPERATURES[:, None, None]
        truth = log_softmax(scores, axis=-1)[:, np.arange(len(self.labels)), self.labels]
        fit = truth @ self.weights - 0.5 * (np.log(_TEMPERATURES) / _TEMPERATURE_SD_LN) ** 2
        return float(_TEMPERATURES[np.argmax(fit)])

    def separates(self, evidence: Array, group: int, other: int) -> bool:
        """Whether the groups differ, by a Mann-Whitney test of patients' held-out log odds."""
        odds = (evidence[:, group] - evidence[:, other]) * self.weights
        by_patient = np.bincount(self.patients, odds)
        first, second = (
            by_patient[np.unique(self.patients[self.labels == g])] for g in (group, other)
        )
        area = auc(first, second)
        chance_sd = np.sqrt((len(first) + len(second) + 1) / (12 * len(first) * len(second)))
        return bool(area >= _UNLIKE_AUC and ndtr((0.5 - area) / chance_sd) < _UNLIKE_P)
