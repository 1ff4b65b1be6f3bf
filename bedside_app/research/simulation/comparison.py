"""Protocols beside the paper's method: trained on the same cohort, tested on the same patients."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.names import LesionSide
from bedside_app.domain.settings import Protocol, Settings
from bedside_app.research.simulation.paper import Checkpoint, PaperMethod
from bedside_app.research.simulation.responder import responder, sit
from bedside_app.session import Session
from models.lesion.cohort import CohortVisit
from models.lesion.model import LesionModel
from models.lesion.training import train
from models.simulation.patients import ModelPopulation, Population, SimulatedPatient, draw_patients
from models.simulation.reference import published_world
from models.thresholds.psychometric import Array

PAPER = "the paper's method"
PAPER_COHORT = 49
# The numbers of test trials at which a session's prediction is noted. Every session is cut off at
# the last, which is about what the paper's method takes.
CHECKPOINTS = (12, 24, 36, 48, 72, 96, 132, 180, 240, 330, 440)
ACCURACY_MARGIN = 0.02
_SIDE: LesionSide = "right"


@dataclass(frozen=True)
class Arm:
    """One way of testing: the mean over patients at each checkpoint, the last being its end."""

    name: str
    course: list[Checkpoint]

    @property
    def end(self) -> Checkpoint:
        return self.course[-1]

    def trials_to_reach(self, accuracy: float) -> float | None:
        if self.course[0].correct >= accuracy:
            return self.course[0].trials
        for before, after in pairwise(self.course):
            if after.correct >= accuracy:
                accuracies, trials = (before.correct, after.correct), (before.trials, after.trials)
                return float(np.interp(accuracy, accuracies, trials))
        return None


def one_setting_at_a_time(settings: Settings, protocol: str) -> dict[str, Protocol]:
    """From `standard` to the protocol named, changing one of its settings at a time."""
    goal, current = settings.protocol(protocol), settings.protocol("standard")
    arms = {"standard": current}
    # The `field_checks` setting changes only the minutes, so it gets no row of its own.
    current = current.model_copy(update={"field_checks": goal.field_checks})
    for key, value in goal:
        if getattr(current, key) != value:
            current, name = current.model_copy(update={key: value}), f"+ {key}: {value}"
            arms[f"{name} = {protocol}" if current == goal else name] = current
    return arms


def populations_like(
    model: LesionModel, settings: Settings, *, count: int, seed: int
) -> Sequence[Population | ModelPopulation]:
    """Populations like the model's cohort or, for the reference model, like the published ones."""
    normal, rng = settings.assumed_log_normals(), np.random.default_rng(seed)
    if model.patterns:
        return [published_world(rng, normal) for _ in range(count)]
    return [ModelPopulation(model, normal)] * count


def compare(
    populations: Sequence[Population | ModelPopulation],
    protocols: Mapping[str, Protocol],
    settings: Settings,
    *,
    patients: int,
    cohort_size: int = PAPER_COHORT,
    seed: int = 0,
    jobs: int = -1,
    progress: Callable[[], None] = lambda: None,
) -> list[Arm]:
    """One training cohort and `patients` new ones from each population. The paper comes first."""
    settings = settings.model_copy(update={"protocols": {**settings.protocols, **protocols}})
    seeds = np.random.SeedSequence(seed).spawn(len(populations))
    work = (
        delayed(_one_cohort)(population, list(protocols), settings, cohort_size, patients, own)
        for population, own in zip(populations, seeds, strict=True)
    )
    courses = []
    for cohort in Parallel(jobs, return_as="generator")(work):
        courses.append(cohort)
        progress()
    arms = []
    for name in (PAPER, *protocols):
        means = np.mean([course[name] for course in courses], axis=0)
        arms.append(Arm(name, [Checkpoint(*row) for row in means.tolist()]))
    return arms


def _train_on(
    cohort: Sequence[SimulatedPatient], settings: Settings, rng: np.random.Generator
) -> LesionModel:
    """A model from standard sessions, as a clinic would make it."""
    visits = []
    for number, patient in enumerate(cohort):
        session = _start_session(settings, "standard", None, rng)
        result = sit(session, responder(patient, _SIDE, settings, rng)).result()
        visits.append(CohortVisit(str(number), patient.group, result.measurements()))
    scales, stimulus = settings.test_scales(), settings.stimulus_signature()
    model = train(visits, scales=scales, stimulus=stimulus, validate=False)
    return model.model_copy(update={"basis": "simulated"})


def _one_cohort(
    population: Population | ModelPopulation,
    protocols: Sequence[str],
    settings: Settings,
    cohort_size: int,
    patients: int,
    seed: np.random.SeedSequence,
) -> dict[str, Array]:
    """Each method's mean over patients, as (checkpoints, fields of `Checkpoint`)."""
    training, testing = map(np.random.default_rng, seed.spawn(2))
    cohort = draw_patients(population, training, cohort_size)
    paper, model = PaperMethod(cohort, settings, training), _train_on(cohort, settings, training)
    new = draw_patients(population, testing, patients)
    means = {PAPER: np.mean([[paper.test(patient, testing)] for patient in new], axis=0)}
    # A patient has the same random numbers under every protocol, which steadies the differences.
    seeds = seed.spawn(patients)
    for protocol in protocols:
        courses = [
            list(_course(patient, settings, protocol, model, np.random.default_rng(own)))
            for patient, own in zip(new, seeds, strict=True)
        ]
        means[protocol] = np.mean(courses, axis=0)
    return means


def _start_session(
    settings: Settings, protocol: str, model: LesionModel | None, rng: np.random.Generator
) -> Session:
    return Session.start(
        "simulated",
        _SIDE,
        data_dir=None,
        protocol=protocol,
        model=model,
        seed=int(rng.integers(2**31)),
        simulated=True,
        config=settings,
    )


def _course(
    patient: SimulatedPatient,
    settings: Settings,
    protocol: str,
    model: LesionModel,
    rng: np.random.Generator,
) -> Iterator[Checkpoint]:
    session = _start_session(settings, protocol, model, rng)
    respond = responder(patient, _SIDE, settings, rng)
    trials = 0
    for checkpoint in CHECKPOINTS:
        # Stops only ahead of a test trial, so that a recheck under way is finished and charged.
        while (trial := session.next_trial()) and (trials < checkpoint or trial.kind != "test"):
            session.answer(respond(trial))
            if trial.kind == "test":
                trials += 1
        yield _checkpoint(session, trials, patient.group)


def _checkpoint(session: Session, trials: int, truth: str) -> Checkpoint:
    minutes, prediction = session.minutes_spent, session.result().prediction
    if prediction is None:  # counted as a miss
        return Checkpoint(trials, minutes, correct=0, confidence=0)
    chances, likely = prediction.probabilities, prediction.likely
    named = max(chances, key=chances.__getitem__)
    return Checkpoint(trials, minutes, named == truth, chances[named], truth in likely, len(likely))
