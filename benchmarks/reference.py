"""Whether the reference model is as sure as it is right, in populations that fit the literature."""

import sys
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder, sit
from benchmarks.common import table
from models.comparison.controls import build_norms
from models.lesion.cohort import CohortVisit
from models.simulation.patients import draw_patients
from models.simulation.reference import published_world, reference_population

SEED = 20270112
SETTINGS = load_settings()


def result_of(patient, protocol, rng, norms=None):
    seed = int(rng.integers(2**31))
    session = Session.start(
        "simulated", "right", data_dir=None, protocol=protocol, seed=seed, norms=norms
    )
    return sit(session, responder(patient, "right", SETTINGS, rng)).result()


def one_population(protocol, number):
    """For a patient of each group, a value for each column after "Predictions"."""
    rng, rows = np.random.default_rng([SEED, number]), []
    for patient in draw_patients(published_world(rng, SETTINGS.assumed_log_normals()), rng, 4):
        if found := result_of(patient, protocol, rng).prediction:
            best = found.findings[0]
            right, likely = patient.group in best.groups, patient.group in found.likely
            rows.append((best.probability, right, likely, found.resembles_no_group))
    return rows


def healthy_at_raised_levels(ratio=2.5, controls=20, people=40):
    """How often a parietal group leads, without and with norms from the same population."""
    rng = np.random.default_rng(SEED)
    usual = reference_population(SETTINGS.assumed_log_normals())
    raised = replace(usual, normal=usual.normal + np.log10(ratio), deficits={"control": 0})
    visits = [
        CohortVisit(str(number), "control", result_of(control, "standard", rng).measurements())
        for number, control in enumerate(draw_patients(raised, rng, controls))
    ]
    scales = SETTINGS.task_scales()
    own_norms = build_norms(visits, scales, stimulus=SETTINGS.stimulus_signature())
    patients = draw_patients(raised, rng, people)
    for name, norms in ("None", None), (f"From {controls} controls", own_norms):
        found = [result_of(patient, "screen", rng, norms).prediction for patient in patients]
        leading = [each.findings[0].label for each in found if each]
        yield name, f"{len(leading)} of {people}", sum("parietal" in label for label in leading)


def main():
    """The argument, if any, is the number of populations for each protocol."""
    count, rows = int(sys.argv[1]) if sys.argv[1:] else 50, []
    for protocol in ("screen", "rapid", "standard", "paper"):
        found = Parallel(-1)(delayed(one_population)(protocol, number) for number in range(count))
        patients = np.array([row for population in found for row in population], dtype=float)
        shares = (f"{share:.1%}" for share in patients.mean(axis=0))
        rows.append((protocol, f"{len(patients)} of {4 * count}", *shares))
    headings = "Protocol", "Predictions", "States", "Is right", "`likely` holds", "Like no group"
    table("The reference model", headings, rows)
    headings = "Norms", "Predictions", "Led by a parietal group"
    table("Healthy people at 2.5 times the assumed levels", headings, healthy_at_raised_levels())


if __name__ == "__main__":
    main()
