"""A simulated clinic, to show what a study's report will hold. It is never stored."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from bedside_app.domain.names import CONTROL_GROUP, LesionSide
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.records.catalogue import AffectedField
from bedside_app.research.norms.sittings import sitting_of
from bedside_app.research.simulation.responder import Responder, responder
from bedside_app.research.simulation.screening import Scenario, draw_person
from bedside_app.research.study.participants import Participant, StudyData, Visit
from bedside_app.session import Session

_SEED = 2011
_FIRST_DAY = datetime(2026, 1, 5, 10)


class _Kind(NamedTuple):
    """People who differ only by chance. `left` and `right` multiply their healthy thresholds."""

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
        for number in range(kind.people):
            examiners = ["A", next(second_examiners)] if number < kind.retested else ["A"]
            patient = f"SIMULATED {len(people)}"  # the norms tell people apart by their IDs
            visits = list(_visits(patient, kind, examiners, settings, rng))
            field, group = kind.affected_field, kind.group
            people.append(
                Participant(patient=patient, visits=visits, affected_field=field, group=group)
            )
    return StudyData(people=people, simulated=True, never_tested=2)


def _visits(
    patient: str,
    kind: _Kind,
    examiners: Sequence[str],
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Visit]:
    """One person's visits, a week apart: one for each examiner."""
    healthy = kind.group == CONTROL_GROUP
    observer = draw_person(Scenario(left=kind.left, right=kind.right), settings, rng)
    # A scenario's left field is the one called contralesional, whatever side the session is given.
    responders = [responder(observer.on_a_visit(rng), "right", settings, rng) for _ in examiners]
    age, days_since_stroke = int(rng.integers(50, 86)), int(rng.integers(30, 200))
    for week, (examiner, respond) in enumerate(zip(examiners, responders, strict=True)):
        session = Session.start(
            patient,
            kind.lesion_side,
            data_dir=None,
            protocol="volunteer" if healthy else "screen",
            seed=int(rng.integers(2**31)),
            simulated=True,
            config=settings,
            details={
                "examiner": examiner,
                "age": age,
                "days_since_stroke": None if healthy else days_since_stroke + 7 * week,
                "field_loss": "left" if kind.is_blind_on_left else "none",
            },
        )
        _answer_trials(session, kind, respond)
        result = session.result()
        yield Visit(
            info=session.info,
            result=result,
            started=_FIRST_DAY + timedelta(weeks=week),
            clock_minutes=session.minutes_spent * rng.uniform(1.05, 1.3),  # with made-up rests
            sitting=sitting_of(session.info, result, session.log) if healthy else None,
        )


def _answer_trials(session: Session, kind: _Kind, respond: Responder) -> None:
    for trial in islice(iter(session.next_trial, None), kind.stops_after_trials):
        if kind.is_blind_on_left and trial.field == "left":
            session.saw_nothing()
        else:
            session.answer(respond(trial))
    session.stop()
