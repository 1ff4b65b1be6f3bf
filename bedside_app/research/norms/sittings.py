"""Volunteers' sessions, trial by trial, as norms are made from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from bedside_app.domain.events import Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.result import Result
from bedside_app.domain.settings import Settings
from models.comparison.controls import norms_from_trials
from models.comparison.norms import Norms
from models.comparison.runs import Sitting, Trials
from models.lesion.cohort import CohortVisit
from models.patient.assumptions import Assumptions


def sitting_of(info: SessionInfo, result: Result, log: Sequence[Event]) -> Sitting:
    """It has no tests if the person could not be tested, since they show no healthy level."""
    shipped, tasks = Assumptions.shipped({}), info.settings.tasks
    practised: Counter[str] = Counter()
    rows = defaultdict(list)
    for answer in answers(log):
        if (trial := answer.trial).kind == "test":
            left = shipped.learning(practised.total(), practised[trial.task])
            level = tasks[trial.task].scale.to_log(trial.level)
            rows[trial.serves].append((level, answer.correct, left / shipped.total_learning))
        practised[trial.task] += trial.kind != "control"
    tests = {
        score.slot.test_name(info.lesion_side): Trials(*np.transpose(rows[score.slot]))
        for score in result.tests
        if score.scored and rows[score.slot] and not result.not_testable_cause
    }
    measurements = result.measurements() if tests else {}
    visit = CohortVisit(info.patient, CONTROL_GROUP, measurements, info.details.age)
    return Sitting(visit, tests, info.mixed)


def norms_of(sittings: Iterable[Sitting], settings: Settings) -> Norms | None:
    """Of sittings that all had these settings' stimuli."""
    scales = {name: task.scale for name, task in settings.tasks.items()}
    return norms_from_trials(list(sittings), scales, stimulus=settings.stimulus_signature())
