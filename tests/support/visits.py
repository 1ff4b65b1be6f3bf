"""One simulated person tested twice, as a report sees it."""

from dataclasses import replace

import numpy as np

from bedside_app.report.visits import Visit
from bedside_app.research.simulation.responder import responder, sit
from models.comparison import scatter
from models.simulation.patients import SimulatedPatient
from models.simulation.reference import reference_population
from tests.support.patients import SETTINGS, start


def two_visits(seed, first=(1, 1), second=(1, 1), *, protocol="standard", **options):
    """`first` and `second` multiply the person's (left, right) thresholds at each visit."""
    rng = np.random.default_rng([1, seed])
    population = reference_population(SETTINGS.assumed_log_normals())
    person = population.thresholds(rng, "frontal")
    patient, visits = SimulatedPatient.draw(rng, "", {}, tiring=True), []
    for factors in (first, second):
        today = person + rng.normal(0, scatter.DAY_SD) + np.tile(np.log10(factors), 6)
        thresholds = dict(zip(population.tests, today.tolist(), strict=True))
        sitter = replace(patient, log_thresholds=thresholds).on_a_visit(rng)
        session = start(int(rng.integers(2**31)), protocol=protocol, **options)
        sit(session, responder(sitter, "right", SETTINGS, rng))
        visits.append(Visit(session.info, session.result(), session.log))
    return visits
