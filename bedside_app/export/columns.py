"""What each exported column holds. CSV, REDCap and BIDS all describe their data from this."""

from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple, get_args

from bedside_app.domain.names import FIELDS, LESION_SIDES, SCORED, STATUSES
from bedside_app.domain.result import (
    ChangeCode,
    ConclusionCode,
    Grade,
    NotTestableCause,
    TaskFinding,
)
from bedside_app.export.selection import ExportOptions

FORMAT_VERSION = 3


class Column(NamedTuple):
    description: str
    kind: Literal["text", "prose", "integer", "number", "flag"] = "text"
    choices: tuple[str, ...] = ()
    needs: Literal["notes", "dates"] | None = None  # the option without which it is left out
    unit: str = ""


VISIT = {
    "patient": Column("The patient's ID, as text"),
    "session": Column("Bedside's ID of the session"),
    "visit": Column("The session's place among the patient's sessions, from 1", "integer"),
    "simulated": Column("1 if the answers are simulated, and so not a person's", "flag"),
}
# Each field has these columns, under its name. The values are those of `Omissions`.
OMISSIONS = {
    "missed": Column("Still figures missed, and motion trials answered 'I saw nothing'", "integer"),
    "shown": Column("Still figures and motion trials that were shown", "integer"),
    "flagged": Column("1 if far more trials went unnoticed here; no diagnosis of neglect", "flag"),
    "figures_missed": Column("Still figures missed", "integer"),
    "figures_shown": Column("Still figures shown", "integer"),
}
SESSION = {
    "conclusion": Column("What the session found", choices=get_args(ConclusionCode)),
    "headline": Column("The conclusion as a sentence", "prose"),
    "reliability": Column(
        "The testing conditions, if they could be graded", choices=get_args(Grade)
    ),
    "reliability_reasons": Column("Why the testing conditions were not good", "prose"),
    "field_ratio": Column(
        "Left thresholds over right, on the tasks of field_ratio_tasks", "number"
    ),
    "field_ratio_low": Column("Lower end of that ratio's 95% interval", "number"),
    "field_ratio_high": Column("Upper end of that ratio's 95% interval", "number"),
    "day": Column("Days since the patient's first session; none if a date is in doubt", "integer"),
    "date_in_doubt": Column("1 if the clock was behind the records when it began", "flag"),
    "started": Column("Local time with its offset, ISO 8601", needs="dates"),
    "lesion_side": Column("The side of the lesion", choices=LESION_SIDES),
    "confirmed_group": Column("The group confirmed from imaging, or control"),
    "age_years": Column("Age in years", "integer"),
    "days_since_stroke": Column("Days since the stroke", "integer"),
    "field_loss": Column("Field loss known before the session"),
    "neglect": Column("Neglect known before the session"),
    "glasses": Column("1 if glasses were worn", "flag"),
    "seizure_history": Column("1 if there is a history of seizures", "flag"),
    "acuity": Column("Visual acuity, as the clinic writes it"),
    "double_vision": Column("1 if the patient has double vision", "flag"),
    "aphasia": Column("1 if the patient has aphasia", "flag"),
    "language": Column("The code of the language of the patient's screens"),
    "response_mode": Column("How the patient was to answer"),
    "protocol": Column("The protocol's name"),
    "fields": Column("Whether each trial's side was unpredictable", choices=("mixed", "blocked")),
    "ending": Column("How the session ended, or open; undecided if it stopped itself so"),
    "minutes": Column("Estimated minutes of testing and teaching, without rests", "number"),
    "tests_scored": Column("Tests that are complete, partial or beyond the range", "integer"),
    "resumed_on_another_day": Column("1 if the session spans more than one day", "flag"),
    "alerts": Column("What a reader must know before the numbers", "prose"),
    "best_finding": Column("The most probable lesion group, or groups that are tied"),
    "best_probability": Column("The probability of that finding, 0 to 1", "number"),
    "likely_groups": Column("The fewest groups that hold 90% of the probability"),
    "resembles_no_group": Column("1 if the profile is far from every group", "flag"),
    "nested_error": Column("A clinic model's error with this many tests, 0 to 1", "number"),
    "prediction_basis": Column("What the prediction rests on", "prose"),
    "no_prediction": Column("Why there is no prediction", "prose"),
    "distance_cm": Column("Measured viewing distance at the start, in cm", "number"),
    "px_per_cm": Column("Measured pixels per cm of the screen at the start", "number"),
    "stimulus": Column("The settings that thresholds depend on", "prose"),
    "software": Column("The version of Bedside that ran the session"),
    "export_format": Column("The version of this export's layout", "integer"),
    "not_testable_cause": Column(
        "Why fields were not compared", choices=get_args(NotTestableCause)
    ),
    "field_ratio_tasks": Column("The affected tasks if a field is worse, or else all compared"),
    **{
        f"{field}_{name}": own._replace(description=f"{field.title()} field. {own.description}")
        for field, (name, own) in product(FIELDS, OMISSIONS.items())
    },
    "change": Column("The change since the last visit, if any", choices=get_args(ChangeCode)),
    "change_field": Column("The field that improved or worsened", choices=(*FIELDS, "both")),
    "change_headline": Column("The change as a sentence", "prose"),
    "brief": Column("1 if the dots lasted 300 ms or less; never pool these with others", "flag"),
    "revision": Column("Why this result no longer says what it once did", "prose"),
    "notes": Column("The examiner's notes", "prose", needs="notes"),
    "stop_reason": Column("The reason typed for the last stop", "prose", needs="notes"),
    "observations": Column("What the examiner added afterwards", "prose", needs="notes"),
    "examiner": Column("Who gave the test", needs="notes"),
}
SCORE = {
    "test": Column("The task, and the field's relation to the lesion or else its side"),
    "task": Column("The task"),
    "field": Column("The visual field: left or right"),
    "status": Column(f"Only these are scored: {', '.join(SCORED)}", choices=STATUSES),
    "reason": Column("Why the test is not scored; for a skip, only with notes"),
    "threshold": Column("The level at 79.4% correct; none when beyond the range", "number"),
    "low": Column("Lower end of the 95% interval, or the easiest level if beyond it", "number"),
    "high": Column("Upper end of the 95% interval; none if past the range", "number"),
    "unit": Column("The unit of the levels: deg, percent or ratio"),
    "hardest": Column("The hardest level; a value here means this or better", "number"),
    "easiest": Column("The easiest level", "number"),
    "trials": Column("Test trials that count", "integer"),
    "position": Column("1 for the test that began first", "integer"),
    "control_trials": Column("Control trials during the test", "integer"),
    "control_errors": Column("Wrong answers among them", "integer"),
    "fixation_breaks": Column("Trials voided for a fixation break", "integer"),
    "repeated_trials": Column("Trials voided for any other reason", "integer"),
    "person_low": Column("As low, but allowing for how a person's state wanders", "number"),
    "person_high": Column("As high, but allowing for how a person's state wanders", "number"),
    "task_finding": Column("The task's finding, over both fields", choices=get_args(TaskFinding)),
}
FINDING = {
    "finding": Column("A lesion group, or several that the model cannot tell apart"),
    "groups": Column("Its groups, joined by semicolons"),
    "probability": Column("Its probability, 0 to 1", "number"),
    "likely": Column("1 if among the fewest that hold 90% of the probability", "flag"),
    "prediction_basis": SESSION["prediction_basis"],
}
TRIAL = {
    "trial": Column("The trial's place in the session, from 1, counted or not", "integer"),
    "test": Column("The test under way, which a recheck of another task can interrupt"),
    "task": SCORE["task"],
    "field": Column("Where the dots were: left, right or centre"),
    "kind": Column("Only test trials enter a threshold", choices=("control", "practice", "test")),
    "level": Column("In the task's unit; none on a control trial, where nothing moves", "number"),
    "part": Column("Where in the aperture a control trial's figure stood"),
    "correct_choice": Column("The right answer"),
    "choice": Column("The answer given; none on a voided trial, or if nothing was seen"),
    "correct": Column("1 if right, 0 if wrong; none if the trial does not count", "flag"),
    "outcome": Column("Whether the trial counts", choices=("counted", "undone", "voided")),
    "void_reason": Column(
        "fixation break, timing failure, interrupted, keyboard lost or other; "
        "as typed only with notes"
    ),
    "mode": Column("How the answer was given"),
    "response_time": Column("Seconds to the answer", "number", unit="s"),
    "seed": Column("The seed from which the trial's dots can be made again", "integer"),
    "time": Column("When the trial was logged, ISO 8601", needs="dates"),
    "saw_nothing": Column('1 for "I saw nothing", which a test trial scores as a guess', "flag"),
    "step_lateness": Column(
        "The most seconds by which a step of the dots missed its time", "number", unit="s"
    ),
    "gaze_deviation": Column(
        "The gaze's largest distance from the cross, in degrees; none if it was not tracked",
        "number",
        unit="deg",
    ),
}


def included(columns: Mapping[str, Column], options: ExportOptions) -> dict[str, Column]:
    """These columns, without any notes or dates that were not asked for."""
    return {n: c for n, c in columns.items() if c.needs is None or getattr(options, c.needs)}
