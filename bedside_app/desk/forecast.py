"""What a session would be like for this patient, found by starting one that is never stored."""

from typing import NamedTuple

from bedside_app.desk import words
from bedside_app.desk.context import Context
from bedside_app.desk.questions import SessionPlan
from bedside_app.domain.brief import with_brief_dots
from bedside_app.domain.names import LesionSide, contralesional_field
from bedside_app.records.record import history_of_patient
from bedside_app.scoring.change import FIRST_VISIT, follow_up_tasks
from bedside_app.scoring.prediction import stimulus_mismatch
from bedside_app.scoring.summary import task_titles
from bedside_app.workflows.sessions import start_session


class Forecast(NamedTuple):
    minutes: str
    remark: str  # what the session does instead, if it cannot answer its question for this patient
    notices: list[str]
    tasks: tuple[str, ...]
    tasks_in_words: str


def forecast(context: Context, plan: SessionPlan, side: LesionSide, patient: str) -> Forecast:
    """`patient` is empty for someone with no earlier visit."""
    settings, tasks, remark = context.settings(), plan.tasks, ""
    protocol_settings = settings.protocol(plan.protocol)
    if protocol_settings.is_follow_up:
        # A session that is not stored reads no earlier visits, so its tasks are found here.
        used, history = with_brief_dots(settings) if plan.brief else settings, FIRST_VISIT
        if patient and not context.folder.is_blind:
            with context.open_records() as database:
                history = history_of_patient(database, patient, used, simulated=False)
        tasks = tasks or tuple(follow_up_tasks(used, history))
        if not history.baseline or words.is_today(history.baseline.info.started):
            remark = "A baseline, from which a later visit can show change."
    unsaved = start_session(
        context.folder,
        "forecast",
        side,
        protocol=plan.protocol,
        tasks=tasks,
        budget_min=plan.limit_min,
        brief=plan.brief,
        config=context.config,
        keep=False,
    )
    info, given = unsaved.info, tuple(unsaved.settings.tasks)
    if protocol_settings.settles_lesion_group:
        instead = "the screen" if info.mixed else "every test"
        if not contralesional_field(side):
            remark = f"Needs a lesion on one side. Runs {instead} instead."
        elif stimulus_mismatch(info.model, info.settings.stimulus_signature()):
            remark = f"The model does not fit the settings. Runs {instead}."
    every_task = len(given) == len(settings.tasks)
    return Forecast(
        minutes=words.usual_and_longest(unsaved.outlook()),
        remark=remark,
        notices=unsaved.notices,
        tasks=given,
        tasks_in_words="Every task" if every_task else f"Only {task_titles(info, given)}",
    )
