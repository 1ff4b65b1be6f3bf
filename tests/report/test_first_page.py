import re
from dataclasses import replace
from typing import get_args

import pytest

from bedside_app.domain.events import Answered, Resumed, Voided
from bedside_app.domain.names import CONDITIONS, Ending
from bedside_app.domain.result import Change, Reliability, TaskFinding
from bedside_app.domain.voids import VoidCause
from bedside_app.report import advice, conditions
from bedside_app.report.data import ReportData
from bedside_app.report.note import note
from bedside_app.scoring import summary
from tests.support.findings import (
    PATIENTS,
    edited,
    inattentive,
    raised,
    report_data,
    visit,
    visit_of,
)
from tests.support.stored import clinic_model


@pytest.mark.parametrize(
    ("kind", "code", "step"),
    [
        ("left_worse", "left_worse", "Examine the left field for field loss and neglect"),
        ("right_worse", "right_worse", f"The finding is on the right: {summary.CHECK_THE_SIDE}"),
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
    found = report_data(kind)
    conclusion, first = found.visit.result.conclusion, pages(found)[0]
    assert conclusion.code == code
    assert advice.next_steps(found)[0].startswith(step)
    order = [conclusion.headline, step, "Fitness to drive", "Task by task"]
    places = [first.index(each) for each in (*order, "Lesion group", "of testing", "Signature")]
    assert places == sorted(places)
    assert not re.search(r"[×÷]|[Ll]og scale|interval|t [=>]|%", first)


@pytest.mark.parametrize("kind", PATIENTS)
def test_the_note_is_a_few_lines_with_no_percentage(kind):
    lines = note(report_data(kind)).splitlines()
    assert 4 <= len(lines) <= 7
    assert "%" not in "".join(lines)
    assert lines[1].startswith(visit(kind).result.conclusion.headline)
    assert lines[-2].startswith("Next: ")
    assert "fitness to drive" in lines[-1]


def test_assumed_levels_are_never_a_healthy_range(pages):
    everything = " ".join(pages(report_data("alike")))
    assert "no result here is called normal" in everything
    assert not re.search("healthy range|shaded band", everything)


def test_with_norms_the_finding_still_comes_from_the_stored_result(pages):
    first = pages(ReportData.gather(visit_of(raised(5, 1), model=clinic_model())))[0]
    assert "Coherence Worse on the left" in first
    assert "20 healthy volunteers, and are not adjusted for age" in first


def test_an_unseen_field_is_never_called_worse_and_nothing_reassures(pages):
    found = ReportData.gather(
        visit_of(PATIENTS["unseen"], model=clinic_model(no_deficit_groups=["frontal"]))
    )
    everything = " ".join([*pages(found), note(found)])
    assert "Coherence No large loss on the right Left: dots not seen" in everything
    assert not re.search("Worse on|Cleared|Not testable|[Nn]o motion deficit", everything)


def test_the_testing_conditions_are_given_only_when_graded(pages):
    for kind, graded in (("no_answers", False), ("alike", True)):
        found = report_data(kind)
        assert [CONDITIONS in text for text in (pages(found)[0], note(found))] == [graded] * 2


@pytest.mark.parametrize("ending", [None, *get_args(Ending)])
def test_every_ending_has_words(ending):
    assert conditions.describe_course(edited(visit("no_answers"), ending=ending)).startswith(
        "Standard pro"
    )


@pytest.mark.parametrize("finding", get_args(TaskFinding))
def test_a_task_has_the_stored_finding_whatever_its_thresholds(pages, finding):
    found = visit("left_worse")
    conclusion = found.result.conclusion.model_copy(update={"tasks": {"coherence": finding}})
    changed, label = (
        ReportData.gather(edited(found, conclusion=conclusion)),
        summary.TASK_FINDINGS[finding],
    )
    assert f"Coherence {label}" in pages(changed)[0]
    assert f"{label}: coherence." in note(changed)


def test_neglect_shows_in_the_misses_and_the_advice_and_is_never_called_alike(pages):
    found = ReportData.gather(visit_of(inattentive(4)))
    left = found.visit.result.omissions["left"]
    assert left.flagged
    first, *_, family = pages(found)
    for text in (first, note(found)):
        assert f"Left: missed {left.figures_missed} of {left.figures_shown} still figures." in text
        assert re.search("Right: (no miss in|missed 0 of)", text)
        assert "Examine the left field for neglect, which Bedside does not diagnose" in text
        assert "No next step" not in text
    assert "You often did not seem to notice the dots on your left." in family
    assert not re.search("About the same|no large difference", family)


@pytest.mark.parametrize(
    ("kind", "field_loss", "neglect", "advised"),
    [
        ("unseen", None, None, ["field loss", "neglect"]),
        ("unseen", "left", None, ["neglect"]),
        ("unseen", "left", "none", []),
        ("unseen", None, "both", ["field loss"]),
        ("unseen", "right", "none", ["field loss", "neglect"]),  # the misses contradict the record
        ("left_worse", "none", None, ["neglect"]),
        ("left_worse", "none", "none", []),
    ],
)
def test_what_is_recorded_is_not_examined_again(kind, field_loss, neglect, advised):
    known = edited(visit(kind), details={"field_loss": field_loss, "neglect": neglect})
    steps = " ".join(advice.next_steps(ReportData.gather(known)))
    assert steps
    assert [each for each in ("field loss", "neglect") if each in steps] == advised


@pytest.mark.parametrize(
    ("brief", "remedy"),
    [(False, "with brief dots or an eye tracker"), (True, "with an eye tracker")],
)
def test_fixation_breaks_are_met_with_a_remedy_that_is_not_in_use(pages, brief, remedy):
    begun = visit_of(raised(), count=20, brief=brief)
    breaks = [Voided("", begun.answers[-1].trial, VoidCause.FIXATION_BREAK)] * 8
    doubtful = edited(begun, reliability=Reliability(grade="doubtful", reasons=["Fixation broke."]))
    found = ReportData.gather(replace(doubtful, events=[*begun.events, *breaks]))
    for text in (pages(found)[0], note(found)):
        assert remedy in text
        assert ("brief dots (300 ms)" in text) == brief


def test_tracked_eyes_are_on_the_first_page(pages):
    found = visit("alike")
    log = [e._replace(gaze_deg=0.5) if isinstance(e, Answered) else e for e in found.events]
    assert "tracked in 100% of" in pages(ReportData.gather(replace(found, events=log)))[0]
    first, second, *_ = pages(ReportData.gather(found))
    assert "track" not in first
    assert "No eye tracker was used." in second


@pytest.mark.parametrize(("protocol", "leads"), [("follow_up", True), ("standard", False)])
def test_change_is_said_once_and_leads_a_follow_up(pages, protocol, leads):
    change = Change(code="improved", field="left", headline="The left has improved.")
    found = ReportData.gather(edited(visit("alike", protocol=protocol), change=change))
    first, *_, family = pages(found)
    for text in (first, note(found)):
        assert text.count(change.headline) == 1
        before = text.index(change.headline) < text.index(found.visit.result.conclusion.headline)
        assert before == leads
    assert "has become easier on your left" in family


def test_a_recorded_field_loss_is_a_caution_in_the_page_and_the_note(pages):
    found = ReportData.gather(visit_of(raised(), count=30, details={"field_loss": "left"}))
    assert all("recorded on the left" in text for text in (pages(found)[0], note(found)))


def test_the_clock_leaves_out_the_time_for_which_a_session_was_closed():
    trial = visit("alike").answers[0].trial
    first, later = "2026-01-01T10:{:02}:00+00:00".format, "2026-01-03T09:{:02}:00+01:00".format
    events = [Answered(first(0), trial, ""), Answered(first(7), trial, ""), Resumed(later(0))]
    events += [Answered(later(2), trial, ""), Answered(later(5), trial, "")]
    assert conditions.clock_minutes(events) == 10


def test_a_new_field_loss_is_the_first_thing_to_act_on():
    steps = advice.next_steps(ReportData.gather(visit("unseen"), [visit("alike", on="2026-01-01")]))
    assert steps[0].startswith("Review the patient")


def test_a_simulated_session_says_so_first_in_the_note():
    assert note(report_data("no_answers", simulated=True)).startswith(summary.SIMULATED)
