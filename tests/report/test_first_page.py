import re
from dataclasses import replace

import pytest

from bedside_app.domain.events import Answered, Resumed
from bedside_app.report import advice, conditions
from bedside_app.report.findings import find
from bedside_app.report.note import note
from bedside_app.scoring import summary
from tests.support.findings import PATIENTS, findings, raised, visit, visit_of
from tests.support.stored import clinic_model


@pytest.mark.parametrize(
    ("kind", "code", "step"),
    [
        ("left_worse", "left_worse", "Examine the left field for field loss and neglect"),
        ("right_worse", "right_worse", "Check the lesion side"),
        ("severe", "left_worse", "Examine the left field"),
        ("both_raised", "both_raised", "Examine both fields"),
        ("alike", "fields_alike", "No next step"),
        ("unseen", "not_testable", "Examine the left field for field loss, by confrontation"),
        ("not_understood", "not_testable", "Check that the patient can follow"),
        ("untrustworthy", "not_testable", "Repeat the test after a rest"),
        ("no_answers", "undecided", "Go on with this session"),
    ],
)
def test_every_result_leads_with_its_conclusion_and_has_a_next_step(pages, kind, code, step):
    found = findings(kind)
    conclusion, first = found.visit.result.conclusion, pages(found)[0]
    assert conclusion.code == code
    assert advice.next_steps(found)[0].startswith(step)
    order = [conclusion.headline, "Reliability", step, "Fitness to drive", "Task by task"]
    places = [first.index(each) for each in (*order, "Lesion group", "of testing", "Signature")]
    assert places == sorted(places)
    assert not re.search(r"[×÷]|[Ll]og scale|interval|t [=>]|9[1-9]%", first)


@pytest.mark.parametrize("kind", PATIENTS)
def test_the_note_is_five_lines_or_so(kind):
    lines = note(findings(kind)).splitlines()
    assert 4 <= len(lines) <= 6
    assert lines[1].startswith(f"{visit(kind).result.conclusion.headline} Reliability")
    assert lines[-2].startswith("Next: ")
    assert "fitness to drive" in lines[-1]


def test_assumed_levels_are_never_a_healthy_range(pages):
    everything = " ".join(pages(findings("alike")))
    assert "no result here is called normal" in everything
    assert not re.search("healthy range|shaded band|Crawford", everything)


def test_each_test_is_set_against_the_norms(pages):
    first, second, *_ = pages(find(visit_of(raised(5, 1), model=clinic_model())))
    assert "Coherence Worse than healthy In the healthy range" in first
    assert "20 healthy volunteers, and are not adjusted for age" in first
    assert "Crawford and Howell" in second


def test_an_unseen_field_is_never_called_worse_and_nothing_reassures(pages):
    found = find(visit_of(PATIENTS["unseen"], model=clinic_model(no_deficit_groups=["frontal"])))
    everything = " ".join([*pages(found), note(found)])
    assert "Coherence Dots not seen" in everything
    assert not re.search("Worse than|is worse Lesion|none on its own|No motion deficit", everything)


def test_a_session_without_answers_is_not_called_reliable(pages):
    assert "Reliability: no answers yet" in pages(findings("no_answers"))[0]


def test_an_undecided_session_is_not_said_to_have_had_enough_trials():
    begun = visit("no_answers")
    ended = replace(begun, result=begun.result.model_copy(update={"ending": "settled"}))
    assert conditions.course(ended) == "Standard protocol, ended without a conclusion."


def test_a_recorded_field_loss_is_a_caution_in_the_page_and_the_note(pages):
    found = find(visit_of(raised(), count=30, details={"field_loss": "left"}))
    assert all("recorded on the left" in text for text in (pages(found)[0], note(found)))


def test_the_clock_leaves_out_the_time_for_which_a_session_was_closed():
    trial = visit("alike").answers[0].trial
    first, later = "2026-01-01T10:{:02}:00+00:00".format, "2026-01-03T09:{:02}:00+01:00".format
    events = [Answered(first(0), trial, ""), Answered(first(7), trial, ""), Resumed(later(0))]
    events += [Answered(later(2), trial, ""), Answered(later(5), trial, "")]
    assert conditions.clock_minutes(events) == 10


def test_a_field_that_is_seen_again_is_told_as_a_change(pages):
    first = pages(find(visit("left_worse"), [visit("unseen", on="2026-01-01")]))[0]
    assert "The left field was not seen at the last visit, and is scored now." in first


def test_a_simulated_session_says_so_first_in_the_note():
    assert note(findings("no_answers", simulated=True)).startswith(summary.SIMULATED)
