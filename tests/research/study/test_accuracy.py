from typing import get_args

import pytest

from bedside_app.domain.result import ConclusionCode, GroupFinding, Prediction
from bedside_app.research.study.accuracy import accuracy
from bedside_app.research.study.lesion_groups import lesion_groups
from bedside_app.research.study.participants import StudyData
from tests.support.study import person, visit

EVERY_CODE = (*get_args(ConclusionCode), None)


def counts(section, *keys):
    return [(section.numbers[key].count, section.numbers[key].total) for key in keys]


@pytest.mark.parametrize(
    ("field", "right", "measure"),
    [
        ("left", "left_worse", "sensitivity"),
        ("right", "right_worse", "sensitivity"),
        ("both", "both_raised", "sensitivity"),
        ("none", "fields_alike", "specificity"),
    ],
)
def test_one_result_is_right_and_every_other_counts_against_it_and_is_shown(field, right, measure):
    everyone = accuracy(StudyData(people=[person(visit(c), field=field) for c in EVERY_CODE]))
    assert counts(everyone, measure) == [(1, len(EVERY_CODE))]
    assert list(everyone.numbers["cross_table"][field].values()) == [1] * len(EVERY_CODE)
    alone = accuracy(StudyData(people=[person(visit(right), field=field)]))
    assert counts(alone, measure) == [(1, 1)]


def test_every_measure_of_a_clinic_with_known_counts():
    clinic = {
        ("left", "left_worse"): 5,
        ("left", "right_worse"): 1,
        ("both", "left_worse"): 1,
        ("right", "fields_alike"): 2,
        ("right", "undecided"): 3,
        ("none", "fields_alike"): 6,
        ("none", "both_raised"): 1,
        ("none", "not_testable"): 1,
        (None, "left_worse"): 4,
    }
    people = [person(visit(c), field=f) for (f, c), n in clinic.items() for _ in range(n)]
    section = accuracy(StudyData(people=[*people, person(field="none", group="control")]))
    expected = {
        "sensitivity": (5, 12),
        "specificity": (7, 9),
        "positive_predictive_value": (5, 8),
        "negative_predictive_value": (7, 9),
        "wrongly_cleared": (2, 12),
        "wrongly_flagged": (1, 9),
        "inconclusive": (4, 21),
        "prevalence": (12, 21),
        "specificity_in_patients": (6, 8),
    }
    assert counts(section, *expected) == list(expected.values())
    assert section.findings[0] == "Sensitivity is 41.7% (5 of 12; 95% interval 15.2% to 72.3%)."
    assert "4 people with no reference" in section.needs[0]


def test_a_later_visit_never_replaces_the_first():
    twice = person(visit("undecided"), visit("left_worse", day=1), field="left")
    section = accuracy(StudyData(people=[twice]))
    assert counts(section, "sensitivity") == [(0, 1)]
    assert section.numbers["specificity"].value is None
    assert "unaffected people" in section.needs[-1] and "has none" in section.needs[-1]


def test_mixed_protocols_and_stimuli_are_pointed_out():
    visits = visit(), visit(protocol="standard"), visit(interval_s=0.2)
    said = accuracy(StudyData(people=[person(each, field="none") for each in visits])).findings
    assert said[1:] == [
        "The first visits mix protocols (screen: 2, standard: 1).",
        "The first visits mix 2 different stimulus settings.",
    ]


def predicting(groups, likely=()):
    finding = GroupFinding(groups=groups, label="", probability=0.7)
    return visit(
        prediction=Prediction.model_construct(findings=[finding], likely=[*groups, *likely])
    )


def test_lesion_groups_are_scored_with_no_one_dropped_but_controls():
    spared = ["occipito-temporal", "frontal"]
    people = [
        person(predicting(["occipito-parietal"]), group="occipito parietal"),
        person(predicting(spared), group="frontal"),
        person(predicting(spared), group="occipito-temporal"),
        person(predicting(spared, ["dorsal-parietal"]), group="dorsal-parietal"),
        person(visit(prediction=None), group="frontal"),
        person(predicting(spared), group="as told by dr. who"),
        person(predicting(spared), group="control"),
        person(predicting(spared)),
    ]
    section = lesion_groups(StudyData(people=people))
    scored = counts(section, "correct", "among_likely", "best_constant_prediction")
    assert scored == [(3, 6), (4, 6), (3, 6)]
    assert section.numbers["without_prediction"] == 1
    assert sum(row["people"] for row in section.numbers["cross_table"]) == 6
    assert "dr. who" not in repr(section)
    assert "1 person" in section.needs[0]
