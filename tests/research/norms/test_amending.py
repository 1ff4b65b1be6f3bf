"""Norms against known truth: what they recover, and what a session then does with them."""

import json
from pathlib import Path

import numpy as np
import pytest

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.brief import with_brief_dots
from bedside_app.research.norms.measuring import measured_traits
from bedside_app.research.norms.showing import describe_norms
from bedside_app.research.norms.sittings import norms_of, sitting_of
from bedside_app.research.simulation.responder import responder, sit
from bedside_app.research.simulation.screening import Scenario, sit_scenario
from bedside_app.scoring.norms import load_norms
from models.comparison.controls import build_norms
from models.comparison.norms import Norms, pool
from models.comparison.runs import Sitting, Trials
from models.lesion.cohort import CohortVisit, Measurement
from models.simulation.patients import SimulatedPatient
from models.thresholds.identity import TestName
from models.thresholds.psychometric import weibull_correct
from tests.support.patients import SETTINGS, start

SCALES = SETTINGS.task_scales()
SHIPPED = assumptions_for(SETTINGS)
RELEASED = Path(__file__).parents[2] / "released"


def table_norms(people, *, tasks=SCALES, rise=0.1, person_sd=0.18, asymmetry_sd=0.07, seed=0):
    """From full tests, which scatter by 0.17 in both fields together and by 0.16 in each."""
    rng, visits = np.random.default_rng(seed), []
    for number in range(people):
        own = rise + rng.normal(0, person_sd) + rng.normal(0, asymmetry_sd) * np.array([0.5, -0.5])
        tests = {}
        for task in tasks:
            levels = own + rng.normal(0, np.hypot(0.12, 0.17)) + rng.normal(0, 0.165, 2)
            for field, level in zip(("left", "right"), levels, strict=True):
                log = SETTINGS.tasks[task].assumed_log_normal + level
                tests[f"{task}_{field}"] = Measurement(10**log + SCALES[task].offset)
        visits.append(CohortVisit(f"{seed}-{number}", "control", tests))
    return build_norms(visits, SCALES, stimulus=SETTINGS.stimulus_signature())


def rises(assumed):
    return {t: assumed.normal[t].log_level - SHIPPED.normal[t].log_level for t in SCALES}


def test_many_volunteers_replace_the_assumptions():
    norms = table_norms(400, rise=0.5, person_sd=0.32, asymmetry_sd=0.16)
    assumed = assumptions_for(SETTINGS, norms)
    assert list(rises(assumed).values()) == pytest.approx([0.41] * 6, abs=0.08)
    assert assumed.person_sd == pytest.approx(0.32, abs=0.06)
    assert assumed.person_task_sd == pytest.approx(0.12, abs=0.035)
    assert assumed.asymmetry_sd == pytest.approx(0.16, abs=0.03)
    assert assumed.level_error_sd < 0.03
    assert assumed.total_learning == pytest.approx(SHIPPED.total_learning)  # tables cannot show it


def test_few_volunteers_are_shrunk_toward_the_shipped_values():
    measured, used = [], []
    for seed in range(15):
        norms = table_norms(5, asymmetry_sd=0.3, seed=seed)
        measured.append(measured_traits(norms, SETTINGS)["asymmetry_sd"].measured.value)
        used.append(assumptions_for(SETTINGS, norms).asymmetry_sd)
    assert 1.4 * SHIPPED.asymmetry_sd < np.mean(used) < 0.85 * np.mean(measured)


def test_the_intervals_cover_the_truth():
    truth = {"asymmetry_sd": 0.14, "person_sd": 0.18, "person_task_sd": 0.12}
    covered = [
        figure.measured.low <= truth[name] <= figure.measured.high
        for seed in range(30)
        for name, figure in measured_traits(
            table_norms(15, asymmetry_sd=0.14, seed=seed), SETTINGS
        ).items()
        if name in truth
    ]
    assert np.mean(covered) > 0.85


def test_pooled_norms_know_the_asymmetry_as_well_as_all_the_volunteers_do():
    parts = [table_norms(3, asymmetry_sd=0.3, seed=seed) for seed in range(20)]
    assert assumptions_for(SETTINGS, parts[0]) == SHIPPED
    pooled = Norms.from_json(pool(parts).to_json())
    assert assumptions_for(SETTINGS, pooled).asymmetry_sd == pytest.approx(0.3, abs=0.11)


@pytest.mark.parametrize("learning", [0.1, 0.8])
def test_learning_and_the_learnt_level_come_from_the_trials(learning):
    rng, left, sittings = np.random.default_rng(3), np.exp(-np.arange(60) / 30), []
    normal = SETTINGS.tasks["coherence"].assumed_log_normal
    for number in range(500):
        thresholds = normal - 0.2 + rng.normal(0, 0.25) + learning * left
        levels = thresholds.mean() + rng.normal(0, 0.25, len(left))
        correct = rng.random(len(left)) < weibull_correct(levels - thresholds, 1.6, 0.05, 0.25)
        tests = {TestName("coherence", "left"): Trials(levels, correct, left)}
        visit = CohortVisit(str(number), "control", {"coherence_left": Measurement(15)})
        sittings.append(Sitting(visit, tests, mixed=True))
    assumed = assumptions_for(SETTINGS, norms_of(sittings, SETTINGS))
    assert assumed.total_learning == pytest.approx(learning, abs=0.15)
    assert rises(assumed)["coherence"] == pytest.approx(-0.2, abs=0.11)


def test_a_volunteers_sitting_norms_every_task_within_25_minutes():
    volunteer = Scenario(protocol="volunteer", lesion_side="none")
    sessions = [sit_scenario(volunteer, SETTINGS, (1, number)) for number in range(8)]
    assert max(session.minutes_spent for session in sessions) <= 25
    norms = norms_of((sitting_of(s.info, s.result(), s.log) for s in sessions), SETTINGS)
    assert norms.normed_tasks == list(SETTINGS.tasks)
    text = " ".join(describe_norms(norms, SETTINGS))
    assert "-fold" in text and "more volunteers would help" in text and "enough" not in text


def test_norms_for_coherence_alone_do_not_hide_a_severe_loss_on_the_other_tasks():
    norms = table_norms(20, tasks=["coherence"])
    assumed = assumptions_for(SETTINGS, norms)
    assert [task for task, level in assumed.normal.items() if level.from_norms] == ["coherence"]
    sessions = [
        sit(start(seed, protocol="screen", norms=norms), severe_but_for_coherence(seed))
        for seed in range(4)
    ]
    conclusions = [session.result().conclusion for session in sessions]
    assert "both_raised" in {each.code for each in conclusions}
    cleared = {task for each in conclusions for task in each.tasks if each.tasks[task] == "alike"}
    assert cleared <= {"coherence"}


def severe_but_for_coherence(seed):
    """A tenfold loss in both fields, in someone who shows at the centre that they understand."""
    levels = {
        str(test): SETTINGS.tasks[test.task].assumed_log_normal + (test.task != "coherence")
        for test in SETTINGS.test_names()
    }
    patient = SimulatedPatient(
        group="", log_thresholds=levels, task_learning=0.3, learning_trials=55
    )
    respond = responder(patient, "right", SETTINGS, np.random.default_rng(seed))
    return lambda trial: respond(trial) if trial.kind == "test" else trial.correct_choice


def test_norms_of_full_length_dots_never_reach_a_brief_session():
    brief = with_brief_dots(SETTINGS)
    assert assumptions_for(brief, table_norms(20, rise=0.5)) == assumptions_for(brief)


def test_a_file_of_version_1_still_sets_the_levels():
    path = RELEASED / "0.2.0" / "norms.json"
    assert json.loads(path.read_bytes())["version"] == 1
    assumed = assumptions_for(SETTINGS, load_norms(path))
    assert assumed.normal["coherence"].from_norms and not assumed.normal["form"].from_norms
    assert assumed.asymmetry_sd == SHIPPED.asymmetry_sd
