"""Findings of every kind, from patients whose answers hang on no random draw."""

from functools import cache

from bedside_app.report.findings import find
from bedside_app.report.visits import Visit
from tests.support.patients import SETTINGS, answer, start, wrong


def raised(left=1, right=1):
    """Right from these multiples of the assumed normal level upwards, and wrong below them."""

    def respond(trial):
        task = SETTINGS.tasks[trial.task]
        factor = left if trial.field == "left" else right
        level = 10 ** (task.scale.to_log(trial.level) - task.assumed_log_normal)
        return trial.correct_choice if trial.kind != "test" or level >= factor else wrong(trial)

    return respond


def failing(condition):
    return lambda trial: wrong(trial) if condition(trial) else raised()(trial)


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


def findings(kind, **options):
    return find(visit(kind, **options))
