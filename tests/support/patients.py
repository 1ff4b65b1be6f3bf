"""Simulated patients as functions from a trial to an answer, and ways to test them."""

import math
from dataclasses import replace

import numpy as np

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder, sit
from models.simulation.patients import SimulatedPatient
from models.simulation.reference import reference_population

SETTINGS = load_settings()


def attentive(seed, *, contra=1.0, ipsi=1.0, side="right", scatter=True, looks=0.0):
    """Thresholds scatter about these multiples of the assumed normal ones, and wander."""
    rng = np.random.default_rng(seed)
    population = reference_population(SETTINGS.assumed_log_normals())
    unimpaired = population.thresholds(rng, "frontal") if scatter else population.normal
    levels = unimpaired + np.tile(np.log10([contra, ipsi]), 6)
    patient = SimulatedPatient.draw(rng, "", dict(zip(population.tests, levels, strict=True)))
    patient = replace(patient.on_a_visit(rng) if scatter else patient, looking_share=looks)
    return responder(patient, side, SETTINGS, rng)


def guessing_when(condition, seed, **thresholds):
    """Attentive, except on the trials for which `condition` holds."""
    respond, rng = attentive(seed, **thresholds), np.random.default_rng([seed, 1])
    return lambda trial: str(rng.choice(trial.choices)) if condition(trial) else respond(trial)


def steady(trial):
    """Right above the assumed normal level and wrong below it, so every run is the same."""
    if trial.kind != "test" or trial.level >= SETTINGS.tasks[trial.task].assumed_normal:
        return trial.correct_choice
    return wrong(trial)


def raised(left=1.0, right=1.0):
    """Right above these multiples of the assumed normal level, and wrong below."""

    def respond(trial):
        task = SETTINGS.tasks[trial.task]
        factor = {"left": left, "right": right}.get(trial.field, 1)
        needed = task.offset + factor * (task.assumed_normal - task.offset)
        sees = trial.kind != "test" or trial.level >= needed
        return trial.correct_choice if sees else wrong(trial)

    return respond


def wrong(trial):
    return next(choice for choice in trial.choices if choice != trial.correct_choice)


def start(seed=1, side="right", data_dir=None, patient="007", **options):
    return Session.start(patient, side, data_dir=data_dir, seed=seed, **options)


def answer(session, respond, count=math.inf, *, until=lambda trial: False):
    """Gives `count` answers, or stops short of the trial for which `until` holds."""
    shown = []
    while len(shown) < count and (trial := session.next_trial()) and not until(trial):
        session.answer(respond(trial))
        shown.append(trial)
    return shown


def result_of(respond, seed=1, **options):
    return sit(start(seed, **options), respond).result()
