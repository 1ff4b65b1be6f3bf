"""What a protocol concludes of simulated people with a known deficit, and how soon."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.events import Answered
from bedside_app.domain.names import LesionSide
from bedside_app.domain.result import ConclusionCode
from bedside_app.domain.settings import Settings
from bedside_app.engine import State, apply
from bedside_app.engine.order import verdicts
from bedside_app.research.simulation.responder import responder
from bedside_app.scoring.evidence import impaired_fields
from bedside_app.scoring.scores import score_session
from bedside_app.session import Session
from models.comparison.norms import Norms
from models.simulation.patients import SimulatedPatient, individual_differences
from models.simulation.traits import USUAL, Traits

DEFICITS: tuple[ConclusionCode, ...] = ("left_worse", "right_worse", "both_raised")


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """People whose thresholds are so many times a healthy person's, and how they are tested."""

    left: float = 1
    right: float = 1
    affected_tasks: int | None = None  # how many, drawn at random; None for every task
    level: float = 1  # of healthy people, as a multiple of the assumed level
    unattended_left: float = 0  # the share of the left field's trials, of every kind
    traits: Traits = USUAL
    protocol: str = "screen"
    lesion_side: LesionSide = "right"
    norms: Norms | None = None


class Screened(NamedTuple):
    code: ConclusionCode
    minutes: float
    omissions_flagged: bool = False


def draw_person(
    scenario: Scenario, settings: Settings, rng: np.random.Generator
) -> SimulatedPatient:
    """Draws a person, before any day's ups and downs. Their left field is called contralesional.

    The same seed gives the same person in every scenario, but for the deficit.
    """
    normal, tasks = settings.assumed_log_normals(), len(settings.tasks)
    own = individual_differences(rng, tasks, scenario.traits) + math.log10(scenario.level)
    affected = rng.permutation(tasks) < (scenario.affected_tasks or tasks)
    sizes = affected * rng.uniform(0.8, 1.2, tasks)
    rises = own + np.outer(sizes, np.log10([scenario.left, scenario.right]))
    levels = (np.array(list(normal.values())) + rises.ravel()).tolist()
    return SimulatedPatient.draw(rng, "", dict(zip(normal, levels, strict=True)), scenario.traits)


def sit_scenario(
    scenario: Scenario,
    settings: Settings,
    seed: Sequence[int],
    *,
    visit: int = 0,
    earlier: Session | None = None,
) -> Session:
    """Runs one session. The seed gives the person, who comes to each `visit` on another day."""
    drawn = draw_person(scenario, settings, np.random.default_rng(seed))
    rng = np.random.default_rng([*seed, visit + 1])
    patient = drawn.on_a_visit(rng, scenario.traits)
    respond = responder(patient, "right", settings, rng)
    reports_misses = rng.random() < 0.5  # the others guess when they have missed a trial
    session = Session.start(
        f"simulated {'-'.join(map(str, seed))}",
        scenario.lesion_side,
        data_dir=None,
        protocol=scenario.protocol,
        seed=int(rng.integers(2**31)),
        simulated=True,
        config=settings,
        norms=scenario.norms,
        earlier=earlier,
    )
    while trial := session.next_trial():
        if trial.field != "left" or rng.random() >= scenario.unattended_left:
            session.answer(respond(trial))
        elif reports_misses:
            session.saw_nothing()
        else:
            session.answer(trial.choices[rng.integers(len(trial.choices))])
    return session


def states_after_answers(session: Session, every: int = 1) -> Iterator[State]:
    """The session as it stood after every so many answers, and at its end."""
    state = State.before_testing(session.info)
    for event in session.log:
        state = apply(state, event)
        if isinstance(event, Answered) and state.answered % every == 0:
            yield state
    yield state


def ever_concluded(session: Session, *codes: ConclusionCode) -> bool:
    """Whether the result had one of these codes for a deficit, after any answer."""
    if not any(test.control_trials for test in session.result().tests):
        return False  # no deficit is concluded until control trials have checked the field
    # Scoring is slow, so it is kept for the states in which a deficit is possible.
    return any(
        score_session(state.info, state.log, verdicts(state), state.ending).conclusion.code in codes
        for state in states_after_answers(session)
        if any(sight.passes for sight in state.sight.values()) and impaired_fields(state.findings)
    )


def screen_people(
    scenario: Scenario, settings: Settings, *, people: int, seed: int, jobs: int = -1
) -> list[Screened]:
    work = (delayed(_screen)(scenario, settings, (seed, number)) for number in range(people))
    return list(Parallel(jobs)(work))


def share(people: Sequence[Screened], *codes: ConclusionCode, by_min: float = math.inf) -> float:
    """The share of the people who were given one of these conclusions within this time."""
    return sum(each.code in codes and each.minutes <= by_min for each in people) / len(people)


def mean_minutes(people: Sequence[Screened]) -> float:
    return sum(each.minutes for each in people) / len(people)


def _screen(scenario: Scenario, settings: Settings, seed: Sequence[int]) -> Screened:
    result = sit_scenario(scenario, settings, seed).result()
    flagged = any(each.flagged for each in result.omissions.values())
    return Screened(result.conclusion.code, result.minutes, flagged)
