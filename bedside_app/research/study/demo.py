"""A simulated clinic, to show what a study's report will hold. It is never stored."""

from datetime import datetime, timedelta
from itertools import cycle
from typing import NamedTuple

import numpy as np

from bedside_app.domain.names import CONTROL_GROUP, LesionSide
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.records.catalogue import AffectedField
from bedside_app.research.norms.sittings import sitting_of
from bedside_app.research.simulation.responder import Responder, responder
from bedside_app.research.simulation.screening import Scenario, person
from bedside_app.research.study.participants import Participant, StudyData, Visit
from bedside_app.session import Session

_SEED = 2011
_FIRST_DAY = datetime(2026, 1, 5, 10)


class _Kind(NamedTuple):
    """People who are alike but for chance. Their thresholds are so many times the normal."""

    people: int
    retested: int
    lesion_side: LesionSide
    group: str | None
    affected_field: AffectedField | None
    left: float = 1
    right: float = 1
    is_blind_on_left: bool = False
    stops_after_trials: int | None = None


_CLINIC = (
    _Kind(5, 4, "right", "occipito-parietal", "left", left=4),
    _Kind(4, 3, "left", "occipito-parietal", "right", right=4),
    _Kind(2, 0, "right", "dorsal-parietal", "both", left=6, right=6),
    _Kind(3, 3, "left", "frontal", "none"),
    _Kind(2, 1, "right", "occipito-temporal", "none"),
    _Kind(10, 0, "none", CONTROL_GROUP, None),
    _Kind(1, 0, "right", "occipito-parietal", "left", is_blind_on_left=True),
    _Kind(1, 0, "right", None, None, left=3, stops_after_trials=25),
)


def simulated_clinic() -> StudyData:
    settings, rng = load_settings(), np.random.default_rng(_SEED)
    second_examiners = cycle("AB")
    people: list[Participant] = []
    for kind in _CLINIC:
        healthy = kind.group == CONTROL_GROUP
        for number in range(kind.people):
            examiners = ["A", next(second_examiners)] if number < kind.retested else ["A"]
            responders = _responders(kind, settings, rng, visits=len(examiners))
            age, days_since_stroke = int(rng.integers(50, 86)), int(rng.integers(30, 200))
            visits = []
            for week, (examiner, respond) in enumerate(zip(examiners, responders, strict=True)):
                details = {
                    "examiner": examiner,
                    "age": age,
                    "days_since_stroke": (
                        None if kind.lesion_side == "none" else days_since_stroke + 7 * week
                    ),
                    "field_loss": "left" if kind.is_blind_on_left else "none",
                }
                session = Session.start(
                    f"SIMULATED {len(people)}",
                    kind.lesion_side,
                    data_dir=None,
                    protocol="volunteer" if healthy else "screen",
                    seed=int(rng.integers(2**31)),
                    simulated=True,
                    config=settings,
                    details=details,
                )
                _sit(session, kind, respond)
                visits.append(
                    Visit(
                        info=session.info,
                        result=session.result(),
                        started=_FIRST_DAY + timedelta(weeks=week),
                        # No clock runs here, so rests are made up.
                        clock_minutes=session.minutes_spent * rng.uniform(1.05, 1.3),
                        sitting=(
                            sitting_of(session.info, session.result(), session.log)
                            if healthy
                            else None
                        ),
                    )
                )
            people.append(
                Participant(
                    patient="SIMULATED",
                    visits=visits,
                    affected_field=kind.affected_field,
                    group=kind.group,
                )
            )
    return StudyData(people=people, simulated=True, never_tested=2)


def _responders(
    kind: _Kind, settings: Settings, rng: np.random.Generator, *, visits: int
) -> list[Responder]:
    """One person on each of their visits. The study uses simulated people nowhere else."""
    patient = person(Scenario(left=kind.left, right=kind.right), settings, rng)
    # A scenario's left field is the one called contralesional, whatever side the session is given.
    return [responder(patient.on_a_visit(rng), "right", settings, rng) for _ in range(visits)]


def _sit(session: Session, kind: _Kind, respond: Responder) -> None:
    answered = 0
    while answered != kind.stops_after_trials and (trial := session.next_trial()):
        if kind.is_blind_on_left and trial.field == "left":
            session.saw_nothing()
        else:
            session.answer(respond(trial))
        answered += 1
    session.stop()
