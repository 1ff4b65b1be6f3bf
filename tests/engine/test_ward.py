import pytest

from bedside_app.domain.names import PARTS
from bedside_app.research.simulation.screening import DEFICITS
from tests.support.patients import answer, guessing_when, result_of, start, steady, wrong
from tests.support.rates import happens_at_usual_rate
from tests.support.ward import BATTERIES, CASES, scored, sit_case


@pytest.mark.parametrize(
    ("name", "protocol"), [(name, each) for name, case in CASES.items() for each in case.protocols]
)
def test_ward_patients_get_the_right_result(name, protocol):
    assert happens_at_usual_rate(
        lambda seed: sit_case(name, protocol, seed)[0], usual=0.8, broken=0.15
    )


@pytest.mark.parametrize("protocol", BATTERIES)
def test_a_faded_patient_can_go_on_after_a_rest(protocol):
    session = start(protocol=protocol)
    answer(session, lambda trial: steady(trial) if trial.index < 150 else wrong(trial))
    assert session.result().ending == "faded"
    before = len(scored(session.result()))
    assert before >= 2
    session.go_on()
    answer(session, steady)
    assert len(scored(session.result())) >= before + 6


def test_a_test_stopped_while_it_looks_like_guessing_is_not_scored():
    session = start()
    answer(session, steady, until=lambda trial: trial.kind == "test")
    answer(session, wrong, 8)
    session.stop("tired")
    assert session.result().tests[0].status == "unreliable"
    assert session.result().prediction is None


@pytest.mark.parametrize("protocol", BATTERIES)
def test_a_patient_who_tires_mid_test_and_is_stopped_is_not_scored_as_impaired(protocol):
    def scored_as_impaired(seed):
        tires = guessing_when(lambda t: t.kind != "control" and t.index >= 35, seed, scatter=False)
        session = start(seed, protocol=protocol)
        answer(session, tires, 60)
        session.stop("tired")
        result = session.result()
        first = result.tests[0]
        return result.conclusion.code in DEFICITS or (
            first.scored and (first.threshold or 100) > 50
        )

    assert happens_at_usual_rate(scored_as_impaired, usual=0.05, broken=0.15)


def test_controls_cover_each_part_before_a_field_and_recur_inside_tests():
    shown = answer(start(), steady)
    for field in ("left", "right"):
        here = [trial for trial in shown if trial.field == field]
        first_test = next(n for n, trial in enumerate(here) if trial.kind == "test")
        assert {trial.part for trial in here[:first_test]} - {None} == set(PARTS)
        assert {trial.part for trial in here[first_test:] if trial.kind == "control"} == set(PARTS)
    assert {trial.kind for trial in shown if trial.field == "centre"} == {"practice"}
    assert {trial.kind for trial in shown if trial.feedback} == {"practice"}
    assert sorted(t.field for t in shown if t.feedback and t.field != "centre") == ["left", "right"]


def test_a_blind_patient_ends_with_nothing_seen():
    result = result_of(lambda t: steady(t) if t.field == "centre" else wrong(t))
    assert (result.ending, {test.status for test in result.tests}) == ("nothing_seen", {"not_seen"})


def test_known_field_loss_gets_a_stricter_check_and_an_alert():
    def controls_first(session):
        shown = answer(session, steady, until=lambda trial: trial.kind == "test")
        return sum(trial.kind == "control" for trial in shown)

    known = start(protocol="paper", details={"neglect": "left"})
    assert controls_first(known) > 2 * controls_first(
        start(protocol="paper", details={"neglect": "right"})
    )
    answer(known, steady, 20)
    assert "recorded on the left" in known.result().alerts[0]
