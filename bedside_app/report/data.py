"""What a report is written from: a visit, the norms, and the patient's earlier visits.

Every finding is read from the visit's result. Norms and earlier visits are only shown as context.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bedside_app.domain.assumed import expected_by_norms
from bedside_app.domain.events import Stopped
from bedside_app.domain.names import Field, contralesional_field
from bedside_app.domain.result import Ratio
from bedside_app.domain.settings import stimulus_differences
from bedside_app.report.visits import Visit
from models.comparison.norms import control_range
from models.comparison.task_norm import Expected


@dataclass(frozen=True, kw_only=True)
class ReportData:
    visit: Visit
    norms: dict[str, Expected]  # for the tasks that have a usable result
    earlier: list[Visit]  # those with the same stimulus settings, oldest first
    not_comparable: int  # the number of earlier visits with other stimulus settings
    with_dates: bool = True  # whether calendar dates may be shown

    @classmethod
    def gather(cls, visit: Visit, before: Sequence[Visit] = ()) -> Self:
        """`before` holds all of the patient's earlier visits, oldest first."""
        info, stimulus = visit.info, visit.info.settings.stimulus_signature()
        norms = expected_by_norms(info.settings, info.norms, info.details.age)
        earlier = [
            each
            for each in before
            if not stimulus_differences(each.info.settings.stimulus_signature(), stimulus)
        ]
        return cls(
            visit=visit,
            norms={task: norms[task] for task in visit.counted_tasks if task in norms},
            earlier=earlier,
            not_comparable=len(before) - len(earlier),
        )

    @property
    def first_field(self) -> Field:
        """The numerator of a report's ratios: the contralesional field, or else the left."""
        return contralesional_field(self.visit.info.lesion_side) or "left"

    @property
    def has_new_field_loss(self) -> bool:
        """Whether a field that was scored at the last visit is now unseen."""
        scored_before = {slot.field for visit in self.earlier[-1:] for slot in visit.counted}
        return not scored_before.isdisjoint(self.visit.unseen)

    def oriented(self, ratio: Ratio) -> Ratio:
        """Turns a result's ratio of left over right into `first_field` over the other field."""
        if self.first_field == "left":
            return ratio
        value, low, high = (end and 1 / end for end in (ratio.ratio, ratio.high, ratio.low))
        return Ratio(ratio=value, low=low, high=high)

    def healthy_range(self, task: str) -> tuple[float, float] | None:
        """The log10 thresholds of 95% of healthy volunteers. An assumed level gives no range."""
        return control_range(self.norms[task]) if task in self.norms else None

    def without_typed_text(self) -> Self:
        """For a report that leaves the clinic. The patient's ID stays.

        Earlier visits need no change, since a report never shows what was typed at them.
        """
        visit = self.visit
        details = visit.info.details.model_copy(update={"examiner": None, "acuity": None})
        tests = [
            test.model_copy(update={"reason": ""}) if test.status == "skipped" else test
            for test in visit.result.tests
        ]
        redacted = Visit(
            info=visit.info.model_copy(update={"notes": "", "details": details}),
            result=visit.result.model_copy(update={"tests": tests}),
            events=[Stopped(e.at) if isinstance(e, Stopped) else e for e in visit.events],
        )
        return replace(self, visit=redacted)
