"""Whether the reference model is as sure as it is right, in populations that fit the literature."""

import sys

import numpy as np
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder, sit
from benchmarks.common import table
from models.simulation.patients import draw_patients
from models.simulation.reference import published_world

SEED = 20270112
SETTINGS = load_settings()
POPULATIONS = {"screen": 100, "rapid": 100, "standard": 75, "paper": 75}


def one_population(protocol, number):
    """For a patient of each group, a value for each column after "Predictions"."""
    rng, rows = np.random.default_rng([SEED, number]), []
    for patient in draw_patients(published_world(rng, SETTINGS.assumed_log_normals()), rng, 4):
        seed = int(rng.integers(2**31))
        session = Session.start("simulated", "right", data_dir=None, protocol=protocol, seed=seed)
        found = sit(session, responder(patient, "right", SETTINGS, rng)).result().prediction
        if found:
            best = found.findings[0]
            right, likely = patient.group in best.groups, patient.group in found.likely
            rows.append((best.probability, right, likely, found.resembles_no_group))
    return rows


def main():
    """The argument, if any, is the number of populations for each protocol."""
    rows = []
    for protocol, usual in POPULATIONS.items():
        count = int(sys.argv[1]) if sys.argv[1:] else usual
        found = Parallel(-1)(delayed(one_population)(protocol, number) for number in range(count))
        patients = np.array([row for population in found for row in population], dtype=float)
        shares = (f"{share:.1%}" for share in patients.mean(axis=0))
        rows.append((protocol, f"{len(patients)} of {4 * count}", *shares))
    headings = "Protocol", "Predictions", "States", "Is right", "`likely` holds", "Like no group"
    table("The reference model", headings, rows)


if __name__ == "__main__":
    main()
