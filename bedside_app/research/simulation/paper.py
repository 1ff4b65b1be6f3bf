"""The paper's method, as the yardstick: reversal means, Algorithm 1, and LDA on eight tests."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bedside_app.domain.minutes import TimeSpent
from bedside_app.domain.names import PARTS
from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.scoring.sight import log_odds_able
from models.ordering.estimator import ForwardOrdering
from models.simulation.patients import SimulatedPatient
from models.simulation.yardstick import reversal_mean
from models.thresholds.identity import LESION_RELATIVE, TestName

PAPER_TESTS = 8


class Checkpoint(NamedTuple):
    """Where one patient stands at some moment, or the mean of that over patients."""

    trials: float  # test trials
    minutes: float  # with teaching, control trials and changes of test
    correct: float
    confidence: float  # the probability given to the group that is named
    # Whether the set of likely groups holds the true one, and its size. The paper has no such set.
    likely_holds: float = 0
    likely_size: float = 0


class PaperMethod:
    def __init__(
        self, cohort: Sequence[SimulatedPatient], settings: Settings, rng: np.random.Generator
    ) -> None:
        self._settings = settings
        tests = list(cohort[0].log_thresholds)
        table = np.array([self._measure(patient, tests, rng)[0] for patient in cohort])
        groups = [patient.group for patient in cohort]
        first = ForwardOrdering().fit(table, groups).order_[:PAPER_TESTS]
        self._tests = [tests[column] for column in first]
        self._classifier = LinearDiscriminantAnalysis().fit(table[:, first], groups)

    def test(self, patient: SimulatedPatient, rng: np.random.Generator) -> Checkpoint:
        thresholds, trials = self._measure(patient, self._tests, rng)
        [chances] = self._classifier.predict_proba([thresholds])
        named = self._classifier.classes_[chances.argmax()]
        minutes = self._minutes(thresholds, trials)
        return Checkpoint(sum(trials), minutes, bool(named == patient.group), float(chances.max()))

    def _measure(
        self, patient: SimulatedPatient, tests: Sequence[str], rng: np.random.Generator
    ) -> tuple[list[float], list[int]]:
        """Each test's log threshold, and its number of trials."""
        scales = self._settings.test_scales()
        thresholds: list[float] = []
        trials: list[int] = []
        done: Counter[str] = Counter()
        for test in tests:

            def answers_correctly(level: float, test: str = test) -> bool:
                name = TestName.parse(test)
                looks = rng.random() < patient.looking_share
                seen_with = [TestName(name.task, s) for s in LESION_RELATIVE] if looks else [name]
                done[name.task] += 1
                practice = done.total(), done[name.task]
                return rng.random() < max(
                    patient.chance_correct(str(each), level, scales[test], *practice)
                    for each in seen_with
                )

            threshold, taken = reversal_mean(answers_correctly, scales[test])
            thresholds.append(threshold)
            trials.append(taken)
        return thresholds, trials

    def _minutes(self, thresholds: Sequence[float], trials: Sequence[int]) -> float:
        """The minutes, with the checks that the engine would make, each passed with no error."""
        settings, checks = self._settings, self._settings.checks
        time = TimeSpent()
        checked: set[tuple[str, bool]] = set()
        for test, threshold, count in zip(self._tests, thresholds, trials, strict=True):
            name, side = TestName.parse(test)
            task = settings.tasks[name]
            shown = count * (1 + 1 / checks.control_every)
            if name not in time.taught:
                shown += self._shortest_check(task, checks.practice_odds)
            bound = task.assumed_log_normal + math.log10(checks.raised_factor)
            raised = threshold > min(bound, task.scale.top)
            # A field is checked at the outset, and again at its first raised threshold.
            field_checks = {(side, False), (side, raised)} - checked
            shown += (
                len(field_checks) * len(PARTS) * self._shortest_check(task, checks.control_odds)
            )
            if raised:
                shown += self._shortest_check(task, checks.recheck_odds)
            time = time.plus(settings, name, shown)
            checked |= field_checks
        return time.minutes

    def _shortest_check(self, task: TaskSettings, odds: float) -> int:
        each = log_odds_able(True, self._settings.checks.able_p, task.scale.guess_rate)
        return math.ceil(math.log(odds) / each)
