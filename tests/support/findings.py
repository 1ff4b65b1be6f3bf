"""Visits with every kind of finding, from patients whose answers involve no chance."""

from dataclasses import replace
from functools import cache
from itertools import count as count_from

from bedside_app.report.data import ReportData
from bedside_app.report.visits import Visit
from tests.support.patients import answer, raised, start, wrong


def failing(condition):
    return lambda trial: wrong(trial) if condition(trial) else raised()(trial)


def inattentive(every):
    """Normal motion vision, but a wrong answer on one in so many of the left field's trials."""
    trials = count_from(1)
    return failing(lambda trial: trial.field == "left" and next(trials) % every == 0)


PATIENTS = {
    "left_worse": raised(3, 0.4),
    "right_worse": raised(0.4, 3),
    "severe": raised(1000, 0.5),
    "both_raised": raised(1000, 1000),
    "alike": raised(0.8, 0.8),
    "unseen": failing(lambda trial: trial.field == "left"),
    "not_understood": failing(lambda trial: trial.kind != "control"),
    "untrustworthy": wrong,
    "no_answers": None,
}


def visit_of(respond, *, on="2026-03-01", count=10_000, **options):
    session = start(**{"protocol": "standard", "tasks": ["coherence", "radial"]} | options)
    if respond:
        answer(session, respond, count)
    info = session.info.model_copy(update={"started": f"{on}T10:00:00+01:00"})
    return Visit(info, session.result(), session.log)


@cache
def visit(kind, **options):
    return visit_of(PATIENTS[kind], **options)


def edited(found, *, details=None, **changes):
    """The visit with these parts of its result, or of the patient's details, replaced."""
    known = found.info.details.model_copy(update=details or {})
    info = found.info.model_copy(update={"details": known})
    return replace(found, info=info, result=found.result.model_copy(update=changes))


def report_data(kind, **options):
    return ReportData.gather(visit(kind, **options))
