"""What a session found. It round-trips through JSON, and holds nothing that names the patient."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from bedside_app.domain.names import SCORED, Ending, Field, Slot, Status
from models.lesion.cohort import Measurement
from models.lesion.model import ErrorRate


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
    trials: int  # test trials alone
    position: int | None  # 1 for the test whose test trials began first
    control_trials: int
    control_errors: int
    fixation_breaks: int
    repeated_trials: int  # voided for any other reason, such as failed timing

    @property
    def scored(self) -> bool:
        return self.status in SCORED

    @property
    def slot(self) -> Slot:
        return Slot(self.task, self.field)


class Finding(_Frozen):
    """A group, or several that the model cannot tell apart, with their summed probability."""

    groups: list[str]
    label: str
    probability: float


class Step(_Frozen):
    """The findings once this test is added to those before it."""

    test: str
    findings: list[Finding]


class Prediction(_Frozen):
    probabilities: dict[str, float]
    likely: list[str]
    findings: list[Finding]  # most probable first: show these, not `probabilities`
    history: list[Step]
    basis: str  # to be shown wherever the prediction is
    simulated_model: bool
    nested_error: ErrorRate | None  # a clinic's model, at this number of tests
    resembles_no_group: bool

    @property
    def likely_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.groups[0] in self.likely]


class Result(_Frozen):
    tests: list[Score]
    prediction: Prediction | None
    no_prediction: str | None  # the reason, when there is none
    ending: Ending | None  # None while the session is open
    alerts: list[str]  # what a reader must know first, most important first
    summary: list[str]  # the alerts, then what was measured, then the prediction
    simulated: bool
    resumed_on_another_day: bool

    def measurements(self) -> dict[str, Measurement]:
        """The scored tests, as training takes them."""
        return {
            test.test: Measurement(test.threshold, test.low, test.high, test.status)
            for test in self.tests
            if test.status == "complete"
            or test.status == "partial"
            or test.status == "beyond_range"
        }
