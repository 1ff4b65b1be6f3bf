"""A simulated patient who answers the engine's trials."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from bedside_app.domain.names import FIELDS, LesionSide, Slot
from bedside_app.domain.settings import Settings
from bedside_app.engine.steps import Trial
from bedside_app.session import Session
from models.simulation.patients import SimulatedPatient

Responder = Callable[[Trial], str]

DEMO_PATIENT = "SIMULATED"
_DEMO_DEFICIT_LOG10 = 0.55


def responder(
    patient: SimulatedPatient, side: LesionSide, settings: Settings, rng: np.random.Generator
) -> Responder:
    """Answers as a patient who sees both fields and understands every task.

    Dots at the centre, or dots that the patient looks at, are seen as by the better field. With no
    lesion side, the patient's contralesional field is the left.
    """
    scales = settings.task_scales()
    side = side if side in FIELDS else "right"
    done: Counter[str] = Counter()

    def chance(trial: Trial) -> float:
        if trial.kind == "control":
            return 1 - patient.lapse
        looks = rng.random() < patient.looking_share
        fields = FIELDS if trial.field == "centre" or looks else (trial.field,)
        tests = (Slot(trial.task, field).name(side) for field in fields)
        scale, practised = scales[trial.task], done[trial.task]
        done[trial.task] += 1
        return max(
            patient.chance_correct(test, trial.level, scale, trial.index, practised)
            for test in tests
        )

    def respond(trial: Trial) -> str:
        if rng.random() < chance(trial):
            return trial.correct_choice
        wrong = [choice for choice in trial.choices if choice != trial.correct_choice]
        return wrong[rng.integers(len(wrong))]

    return respond


def demo_responder(session: Session) -> Responder:
    """A marked contralesional deficit, with the other field as the assumed normal."""
    settings = session.settings
    thresholds = settings.assumed_log_normals()
    for test in settings.test_names():
        if test.side == "contra":
            thresholds[str(test)] += _DEMO_DEFICIT_LOG10
    patient = SimulatedPatient(group="occipito-parietal", log_thresholds=thresholds)
    rng = np.random.default_rng(session.info.seed)
    return responder(patient, session.info.lesion_side, settings, rng)


def sit(session: Session, respond: Responder) -> Session:
    """Answers until the session ends."""
    while (trial := session.next_trial()) is not None:
        session.answer(respond(trial))
    return session
