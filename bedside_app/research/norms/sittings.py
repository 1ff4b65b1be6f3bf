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
    """A volunteer's session. It has no tests if they were not testable."""
    shipped, tasks = Assumptions.shipped({}), info.settings.tasks
    practised: Counter[str] = Counter()
    rows = defaultdict(list)
    for answer in answers(log):
        if (trial := answer.trial).kind == "test":
            to_learn = shipped.learning(practised.total(), practised[trial.task])
            level = tasks[trial.task].scale.to_log(trial.level)
            rows[trial.serves].append((level, answer.correct, to_learn / shipped.total_learning))
        if trial.kind != "control":
            practised[trial.task] += 1
    tests = {
        score.slot.test_name(info.lesion_side): Trials(*np.transpose(rows[score.slot]))
        for score in result.tests
        if score.scored and rows[score.slot] and not result.not_testable_cause
    }
    measurements = result.measurements() if tests else {}
    visit = CohortVisit(info.patient, CONTROL_GROUP, measurements, info.details.age)
    return Sitting(visit, tests, info.mixed)


def norms_of(sittings: Iterable[Sitting], settings: Settings) -> Norms | None:
    """Norms from sittings that were all run with these settings' stimuli."""
    scales, stimulus = settings.task_scales(), settings.stimulus_signature()
    return norms_from_trials(list(sittings), scales, stimulus=stimulus)
