from dataclasses import replace

import pytest

from bedside_app.domain.settings import load_settings
from bedside_app.records.blinding import set_blind
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from bedside_app.research.norms.sittings import sitting_of
from bedside_app.research.simulation.screening import Scenario, sit_scenario
from bedside_app.research.study.participants import StudyData, read_records
from bedside_app.research.study.report import Study
from tests.support.patients import attentive
from tests.support.stored import store
from tests.support.study import person, visit


def by_name(rows):
    return {row["assumption"]: row for row in rows}


def test_volunteers_who_do_better_than_assumed_are_shown_beside_the_assumption():
    short = load_settings({"protocols": {"volunteer": {"budget_min": 9}}})
    settings = short.with_only(["coherence"])
    scenario, people = Scenario(protocol="volunteer", lesion_side="none", level=0.1), []
    for number in range(8):
        session = sit_scenario(scenario, settings, (4, number))
        sitting = sitting_of(session.info, session.result(), session.log)
        own = replace(visit(), info=session.info, result=session.result(), sitting=sitting)
        people.append(person(own, group="control"))
    found = Study.analyse(StudyData(people=people)).to_dict()
    levels = by_name(found["assumptions"]["levels"])
    coherence = levels["coherence"]
    assert coherence["assumed"] == pytest.approx(15)
    assert 1.5 / 3 < coherence["measured"]["value"] < 1.5 * 3
    assert (coherence["people"], coherence["assumed_in_interval"]) == (8, "no")
    assert (found["flow"]["people"], found["flow"]["volunteers_for_norms"]) == (0, 8)


def test_deficits_are_counted_by_side_and_nothing_else_passes_for_measured():
    fields = ["left"] * 6 + ["right", "both"] + ["none"] * 2 + [None]  # all have right lesions
    found = Study.analyse(StudyData(people=[person(field=field) for field in fields])).to_dict()
    chances = by_name(found["assumptions"]["chances"])
    shares = [
        chances[key]["measured"]["value"] for key in ("contralesional", "ipsilesional", "both")
    ]
    assert shares == pytest.approx([0.6, 0.1, 0.1])
    for row in found["assumptions"]["levels"] + found["assumptions"]["traits"]:
        assert (row["measured"]["value"], row["assumed_in_interval"]) == (None, "not measured")


def test_a_side_entered_after_a_blind_visit_adds_a_group_but_keeps_its_conclusion(tmp_path):
    folder = DataFolder.at(tmp_path)
    set_blind(folder, True)
    options = {"side": "unknown", "protocol": "screen", "stop": ""}
    session = store(tmp_path, attentive(0, contra=8), 60, **options)
    set_blind(folder, False)
    with Database(tmp_path) as database:
        blind = load_record(database, session).result.conclusion
        correct_session(database, session, lesion_side="right")
        corrected = load_record(database, session).result
        [participant] = read_records(database).people
    assert participant.first.result.conclusion == blind != corrected.conclusion
    assert participant.first.result.prediction == corrected.prediction is not None
