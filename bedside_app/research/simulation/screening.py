"""What a protocol concludes of simulated people with a known deficit, and how soon."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.names import LesionSide
from bedside_app.domain.result import ConclusionCode
from bedside_app.domain.settings import Settings
from bedside_app.research.simulation.responder import responder
from bedside_app.session import Session
from models.comparison.norms import Norms
from models.simulation.patients import SimulatedPatient
from models.simulation.reference import reference_population

DEFICITS: tuple[ConclusionCode, ...] = ("left_worse", "right_worse", "both_raised")


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """People whose thresholds are so many times a healthy person's, and how they are tested."""

    left: float = 1
    right: float = 1
    protocol: str = "screen"
    lesion_side: LesionSide = "right"
    looking_share: float = 0
    stop_min: float = math.inf  # when the examiner stops the session
    norms: Norms | None = None


class Screened(NamedTuple):
    code: ConclusionCode
    minutes: float


def person(scenario: Scenario, settings: Settings, rng: np.random.Generator) -> SimulatedPatient:
    """Their left field is the one called contralesional."""
    population = reference_population(settings.assumed_log_normals())
    rises = np.tile(np.log10([scenario.left, scenario.right]), len(settings.tasks))
    levels = (population.thresholds(rng, "frontal") + rises).tolist()
    drawn = SimulatedPatient.draw(
        rng, "", dict(zip(population.tests, levels, strict=True)), tiring=True
    )
    return replace(drawn.on_a_visit(rng), looking_share=scenario.looking_share)


def sit_scenario(scenario: Scenario, settings: Settings, seed: Sequence[int]) -> Session:
    rng = np.random.default_rng(seed)
    respond = responder(person(scenario, settings, rng), "right", settings, rng)
    session = Session.start(
        "simulated",
        scenario.lesion_side,
        data_dir=None,
        protocol=scenario.protocol,
        seed=int(rng.integers(2**31)),
        simulated=True,
        config=settings,
        norms=scenario.norms,
    )
    while session.minutes_spent < scenario.stop_min and (trial := session.next_trial()):
        session.answer(respond(trial))
    session.stop()
    return session


def screen_people(
    scenario: Scenario, settings: Settings, *, people: int, seed: int, jobs: int = -1
) -> list[Screened]:
    work = (delayed(_screen)(scenario, settings, (seed, number)) for number in range(people))
    return list(Parallel(jobs)(work))


def share(people: Sequence[Screened], *codes: ConclusionCode, by_min: float = math.inf) -> float:
    """Of those who were given one of these conclusions within this time."""
    return sum(each.code in codes and each.minutes <= by_min for each in people) / len(people)


def mean_minutes(people: Sequence[Screened]) -> float:
    return sum(each.minutes for each in people) / len(people)


def _screen(scenario: Scenario, settings: Settings, seed: Sequence[int]) -> Screened:
    session = sit_scenario(scenario, settings, seed)
    return Screened(session.result().conclusion.code, session.minutes_spent)
