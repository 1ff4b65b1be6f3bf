import numpy as np
import pytest

from bedside_app.research.study.participants import StudyData
from bedside_app.research.study.retest import retest
from bedside_app.research.study.sections import format_ratio
from tests.support.study import person, visit


def setups(*people, **options):
    return retest(StudyData(people=people, **options)).numbers["setups"]


def test_a_known_practice_effect_and_error_are_recovered_within_and_between_examiners():
    rng, people = np.random.default_rng(0), []
    for second_examiner, error_sd in [("j. m.", 0.05), ("KL", 0.2)] * 150:
        levels = 10 ** (rng.normal(1, 0.2) + rng.normal([0, -0.1], error_sd))
        first, second = ({"coherence_left": x, "speed_right": 1 + x / 50} for x in levels)
        people.append(
            person(
                visit(examiner="JM", tests=first),
                visit(day=7, examiner=second_examiner, tests=second),
            )
        )
    [found] = setups(*people)
    for subset, error_sd in (("within_examiner", 0.05), ("between_examiners", 0.2)):
        coherence, speed = (found[subset]["measures"][k] for k in ("coherence_left", "speed_right"))
        assert coherence["people"] == coherence["with_short_test"] == 150
        assert np.log10(coherence["practice_effect"].value) == pytest.approx(
            -0.1, abs=error_sd * 0.6
        )
        change = np.log10(coherence["smallest_real_change"].value)
        assert change == pytest.approx(2.77 * error_sd, rel=0.3)
        assert speed["icc"].value == pytest.approx(coherence["icc"].value)
    same, different = (
        found[k]["measures"]["coherence_left"] for k in ("within_examiner", "between_examiners")
    )
    assert same["icc"].value > different["icc"].value


@pytest.mark.parametrize(
    "second",
    [{"interval_s": 0.2}, {"protocol": "standard"}, {"day": 15}, {"code": None}],
    ids=["another stimulus", "another protocol", "too late", "still open"],
)
def test_visits_that_are_not_a_retest_are_not_paired_and_the_report_says_so(second):
    section = retest(StudyData(people=[person(visit(), visit(**second))]))
    assert section.numbers["setups"] == []
    assert "1 person came again" in section.findings[0]
    assert "need 3 people" in section.needs[0]


def test_the_longest_interval_can_be_widened():
    assert setups(person(visit(), visit(day=30)), retest_days=30)[0]["all"]["people"] == 1


def test_different_stimuli_are_never_pooled():
    brief = [visit(interval_s=0.2), visit(interval_s=0.2)]
    people = [person(visit(), brief[0], visit(), brief[1]), person(*brief)]
    found = [(each["stimulus"]["interval_s"], each["all"]["people"]) for each in setups(*people)]
    assert found == [(0.2, 2), (1, 1)]
    assert "screen (interval_s 0.2)" in retest(StudyData(people=people)).findings[0]


def test_a_person_counts_once_in_each_analysis():
    often = person(*(visit(examiner=name) for name in "AAABB"))
    [found] = setups(often, person(visit(examiner="A"), visit()))
    people = [found[key]["people"] for key in ("all", "within_examiner", "between_examiners")]
    assert people == [2, 1, 1]


def test_undecided_visits_count_in_the_agreement_of_conclusions():
    codes = [
        ("left_worse",) * 2,
        ("fields_alike",) * 2,
        ("left_worse", "undecided"),
        ("undecided",) * 2,
    ]
    [found] = setups(*(person(*map(visit, both)) for both in codes))
    assert found["all"]["same_conclusion"].value == 0.75
    assert found["all"]["kappa"].value == pytest.approx((0.75 - 5 / 16) / (1 - 5 / 16))


def test_only_thresholds_that_count_are_compared():
    good = {"coherence_left": 20, "coherence_right": 10}
    seconds = [
        visit(tests=good, ratio=2),
        visit(tests=good | {"coherence_left": "beyond_range"}),
        visit("not_testable", tests=good | {"radial_left": "not_seen"}),
        visit("not_testable", tests=good, not_testable_cause="untrustworthy"),
    ]
    [found] = setups(*(person(visit(tests=good, ratio=2), second) for second in seconds))
    used = {k: (m["people"], m["beyond_range"]) for k, m in found["all"]["measures"].items()}
    assert used == {"field_ratio": (1, 1), "coherence_left": (1, 1), "coherence_right": (3, 0)}


def test_the_page_prints_no_ratio_with_an_exponent():
    printed = map(format_ratio, (6e-11, 0.00123, 1, 123.4, 999.7, 1e11))
    assert list(printed) == ["near 0", "×0.00123", "×1.00", "×123", "over ×999", "over ×999"]
