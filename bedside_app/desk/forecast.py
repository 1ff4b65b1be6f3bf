"""What a session would be like for this patient, found by starting one that is never stored."""

from typing import NamedTuple

from bedside_app.desk import words
from bedside_app.desk.questions import LESION_GROUP, SessionPlan
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.brief import with_brief_dots
from bedside_app.domain.names import LesionSide, contralesional_field
from bedside_app.records.record import history_of_patient
from bedside_app.scoring.change import FIRST_VISIT, follow_up_tasks
from bedside_app.scoring.prediction import stimulus_mismatch
from bedside_app.scoring.summary import task_titles
from bedside_app.workflows.sitting import start_session


class Forecast(NamedTuple):
    minutes: str
    instead: str  # what happens if the question cannot be answered for this patient
    notices: list[str]
    tasks: tuple[str, ...]
    tasks_in_words: str


def forecast(place: Workplace, plan: SessionPlan, side: LesionSide, patient: str) -> Forecast:
    """`patient` is empty for someone with no earlier visit."""
    settings, tasks, instead = place.settings(), plan.tasks, ""
    if settings.protocol(plan.protocol).stop == "change":
        used, history = with_brief_dots(settings) if plan.brief else settings, FIRST_VISIT
        if patient and not place.folder.is_blind:
            with place.records() as database:
                history = history_of_patient(database, patient, used, simulated=False)
        tasks = tasks or tuple(follow_up_tasks(used, history))
        if not history.baseline or words.is_today(history.baseline.info.started):
            instead = "A baseline, from which a later visit can show change."
    unsaved = start_session(
        place.folder,
        "forecast",
        side,
        protocol=plan.protocol,
        tasks=tasks,
        budget_min=plan.limit_min,
        brief=plan.brief,
        config=place.config,
        keep=False,
    )
    info, given = unsaved.info, tuple(unsaved.settings.tasks)
    if plan.protocol == LESION_GROUP.protocol:
        if not contralesional_field(side):
            instead = "Needs a lesion on one side. Runs the screen instead."
        elif stimulus_mismatch(info.model, info.settings.stimulus_signature()):
            instead = "The model does not fit the settings. Runs the screen."
    return Forecast(
        minutes=words.usual_and_longest(unsaved.outlook()),
        instead=instead,
        notices=unsaved.notices,
        tasks=given,
        tasks_in_words=(
            "Every task"
            if len(given) == len(settings.tasks)
            else f"Only {task_titles(info, given)}"
        ),
    )
