"""Whether the reference model is as sure as it is right, over worlds that fit the literature."""

import sys

import numpy as np
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder, sit
from benchmarks.common import table
from models.simulation.patients import draw_patients
from models.simulation.reference import published_world

SEED = 20270112  # not the seed of the worlds from which the model is built
SETTINGS = load_settings()


def one_world(protocol, number):
    """For a patient of each group: confidence, whether it was right, and two more checks."""
    rng, rows = np.random.default_rng([SEED, number]), []
    for patient in draw_patients(published_world(rng, SETTINGS.assumed_log_normals()), rng, 4):
        seed = int(rng.integers(2**31))
        session = Session.start("simulated", "right", data_dir=None, protocol=protocol, seed=seed)
        found = sit(session, responder(patient, "right", SETTINGS, rng)).result().prediction
        if found:
            best = found.findings[0]
            healthy = patient.group in session.info.model.no_deficit_groups
            odd = found.resembles_no_group if healthy else np.nan
            right, likely = patient.group in best.groups, patient.group in found.likely
            rows.append((best.probability, right, likely, odd))
    return rows


def main():
    worlds, rows = int(sys.argv[1]) if sys.argv[1:] else 200, []
    for protocol in ("screen", "rapid", "standard", "paper"):
        found = Parallel(-1)(delayed(one_world)(protocol, number) for number in range(worlds))
        patients = np.array([row for world in found for row in world], dtype=float)
        rows.append((protocol, len(patients), *(f"{x:.1%}" for x in np.nanmean(patients, axis=0))))
    headings = "Protocol", "Predictions", "States", "Is right", "`likely` holds"
    table("The reference model", (*headings, "Healthy, like no group"), rows)


if __name__ == "__main__":
    main()
