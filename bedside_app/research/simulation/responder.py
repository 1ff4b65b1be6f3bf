"""A simulated patient who answers the engine's trials."""

from collections.abc import Callable

import numpy as np

from bedside_app.domain.names import FIELDS, LesionSide, Slot
from bedside_app.domain.settings import Settings
from bedside_app.session import Session, Trial
from models.simulation.patients import SimulatedPatient

Responder = Callable[[Trial], str]

DEMO_PATIENT = "SIMULATED"
_DEMO_DEFICIT_LOG10 = 0.5


def responder(
    patient: SimulatedPatient, side: LesionSide, settings: Settings, rng: np.random.Generator
) -> Responder:
    """Sees both fields and understands every task. The centre is as good as the better field."""
    scales = {name: task.scale for name, task in settings.tasks.items()}

    def chance(trial: Trial) -> float:
        if trial.kind == "control":
            return 1 - patient.lapse
        fields = FIELDS if trial.field == "centre" else (trial.field,)
        tests = (Slot(trial.task, field).name(side) for field in fields)
        scale = scales[trial.task]
        return max(patient.chance_correct(test, trial.level, scale, trial.index) for test in tests)

    def respond(trial: Trial) -> str:
        if rng.random() < chance(trial):
            return trial.correct_choice
        wrong = [choice for choice in trial.choices if choice != trial.correct_choice]
        return wrong[rng.integers(len(wrong))]

    return respond


def demo_responder(session: Session) -> Responder:
    """A marked contralesional deficit, with the other field as the assumed normal."""
    thresholds = {
        test: normal + _DEMO_DEFICIT_LOG10 * test.endswith("_contra")
        for test, normal in session.settings.assumed_log_normals().items()
    }
    patient = SimulatedPatient(group="occipito-parietal", log_thresholds=thresholds)
    rng = np.random.default_rng(session.info.seed)
    return responder(patient, session.info.lesion_side, session.settings, rng)


def sit(session: Session, respond: Responder) -> Session:
    """Answers until the session ends."""
    while (trial := session.next_trial()) is not None:
        session.answer(respond(trial))
    return session
