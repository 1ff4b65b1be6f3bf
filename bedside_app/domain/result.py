"""What a session found. It round-trips through JSON, and holds nothing that names the patient."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from bedside_app.domain.names import Ending, Field, Part, Slot, Status, is_scored
from models.lesion.cohort import Measurement
from models.lesion.model import ErrorRate
from models.patient.change import ChangeCode as ChangeCode

ConclusionCode = Literal[
    "left_worse",
    "right_worse",
    "both_raised",
    "fields_alike",
    "alike_so_far",
    "undecided",
    "not_testable",
]
TaskFinding = Literal["left_worse", "right_worse", "both_raised", "alike", "undecided", "not_done"]
NotTestableCause = Literal["unseen", "not_understood", "untrustworthy"]
Grade = Literal["good", "doubtful", "poor"]
# A `severe` field failed some task's easiest level. A `better` field is only better than the other
# one, and may not be normal.
FieldState = Literal["unseen", "severe", "impaired", "better", "alike", "unknown"]
PartState = Literal["seen", "missed", "unchecked"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Score(_Frozen):
    """One test. Levels are in the task's own unit, and None unless the test is scored.

    A beyond-range test has only `low`: the easiest level. `high` is None when the 95% interval
    passes the easiest level, and a value at the hardest level means that level or better.
    """

    test: str
    task: str
    field: Field
    status: Status
    reason: str  # why it is not scored; the examiner's own words when skipped
    threshold: float | None
    low: float | None
    high: float | None
    # `low` and `high` are about this run. These also allow for how a person's state wanders.
    person_low: float | None
    person_high: float | None
    trials: int  # test trials alone
    position: int | None  # 1 for the test whose test trials began first
    control_trials: int
    control_errors: int
    fixation_breaks: int
    repeated_trials: int  # voided for any other reason, such as failed timing

    @property
    def scored(self) -> bool:
        return is_scored(self.status)

    @property
    def slot(self) -> Slot:
        return Slot(self.task, self.field)


class GroupFinding(_Frozen):
    """A group, or several that the model cannot tell apart, with their summed probability."""

    groups: list[str]
    label: str
    probability: float
    no_deficit: bool = False  # it stands for the groups that have no motion deficit


class PredictionStep(_Frozen):
    """The findings once this test is added to those before it."""

    test: str
    findings: list[GroupFinding]


class Prediction(_Frozen):
    probabilities: dict[str, float]
    likely: list[str]
    findings: list[GroupFinding]  # most probable first: show these, not `probabilities`
    history: list[PredictionStep]
    basis: str  # to be shown wherever the prediction is
    simulated_model: bool
    nested_error: ErrorRate | None  # a clinic's model, at this number of tests
    resembles_no_group: bool
    reassures: bool = False  # the answers allow a finding to be worded as no deficit

    @property
    def likely_findings(self) -> list[GroupFinding]:
        return [finding for finding in self.findings if set(finding.groups) & set(self.likely)]


class Ratio(_Frozen):
    """The left field's thresholds over the right's, with the 95% interval.

    A part is None where the trials do not fix it.
    """

    ratio: float | None = None
    low: float | None = None
    high: float | None = None


class Conclusion(Ratio):
    """The ratio is over `ratio_tasks`: the affected tasks if a field is worse, or else all."""

    code: ConclusionCode
    headline: str
    tasks: dict[str, TaskFinding] = {}
    ratio_tasks: list[str] = []
    task_ratios: dict[str, Ratio] = {}  # for each task that is scored in both fields

    @property
    def is_unsettled(self) -> bool:
        """Whether more answers could still decide some task."""
        return self.code in ("undecided", "alike_so_far")

    def tasks_with(self, *findings: TaskFinding) -> list[str]:
        return [task for task, finding in self.tasks.items() if finding in findings]


class Omissions(_Frozen):
    """One field's trials of every kind, and those that the patient plainly missed.

    A miss is a still figure that was not named, or "I saw nothing" for moving dots. A wrong answer
    about moving dots is not a miss, although it counts toward the flag.
    """

    missed: int = 0
    shown: int = 0
    flagged: bool = False  # far more trials go unattended here than in the other field
    figures_missed: int = 0
    figures_shown: int = 0
    rate: float | None = None  # the estimated share, which a flagged field's thresholds allow for


class Change(_Frozen):
    """The change since the patient's last visit that can be compared with this one."""

    code: ChangeCode
    field: Literal["left", "right", "both"] | None  # the one that improved or worsened
    headline: str


class Reliability(_Frozen):
    """How the testing went: fixation, attention and timing. It is no confidence in the result."""

    grade: Grade | None  # None while there is too little to judge
    reasons: list[str]

    @property
    def in_doubt(self) -> bool:
        return self.grade in ("doubtful", "poor")


class FieldResult(_Frozen):
    """A field's state by the conclusion, and whether still figures were seen in each part."""

    state: FieldState
    parts: dict[Part, PartState]
    # When the other field is unseen: the tasks on which this one shows no large loss.
    cleared_tasks: list[str] = []


class Result(_Frozen):
    conclusion: Conclusion
    reliability: Reliability
    fields: dict[Field, FieldResult]
    omissions: dict[Field, Omissions] = {}
    change: Change | None = None  # None with no earlier visit
    change_basis: str = ""  # a digest of the earlier visits, to notice when they are corrected
    not_testable_cause: NotTestableCause | None
    minutes: float  # of testing and teaching, without rests
    tests: list[Score]
    prediction: Prediction | None
    no_prediction: str | None  # the reason, when there is none
    withdrawn_prediction: Prediction | None = None  # given by an earlier release, and now withheld
    revision: str | None = None  # why this result no longer says what it did
    ending: Ending | None  # None while the session is open
    alerts: list[str]  # what a reader must know first, most important first
    summary: list[str]  # the headline, the alerts, then what was measured, then the prediction
    simulated: bool
    resumed_on_another_day: bool

    def revised(self, reason: str) -> Self:
        """A copy that gives this reason for having changed, both as `revision` and as an alert."""
        after_alerts = 1 + len(self.alerts)
        update = {
            "revision": f"{self.revision} {reason}" if self.revision else reason,
            "alerts": [*self.alerts, reason],
            "summary": [*self.summary[:after_alerts], reason, *self.summary[after_alerts:]],
        }
        return self.model_copy(update=update)

    def measurements(self) -> dict[str, Measurement]:
        """The scored tests, in the form that training needs."""
        return {
            test.test: Measurement(test.threshold, test.low, test.high, test.status)
            for test in self.tests
            if is_scored(test.status)
        }
