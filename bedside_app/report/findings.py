"""A session's result, with the norms and earlier visits that a report draws around it.

Every finding is read from the result. Norms and earlier visits are only shown as context.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bedside_app.domain.assumed import expected_by_norms
from bedside_app.domain.names import Field, contralesional_field
from bedside_app.domain.result import Ratio
from bedside_app.domain.settings import stimulus_differences
from bedside_app.report.visits import Visit
from models.comparison.task_norm import Expected


@dataclass(frozen=True, kw_only=True)
class Findings:
    visit: Visit
    norms: dict[str, Expected]  # for the tasks that have a usable result
    earlier: list[Visit]  # comparable visits, oldest first
    not_comparable: int  # earlier visits under other stimulus settings
    with_dates: bool = True  # whether calendar dates may be shown

    @property
    def first_field(self) -> Field:
        """The numerator of a report's ratios: the contralesional field, or else the left."""
        return contralesional_field(self.visit.info.lesion_side) or "left"

    @property
    def has_new_field_loss(self) -> bool:
        scored_before = {slot.field for visit in self.earlier[-1:] for slot in visit.counted}
        return not scored_before.isdisjoint(self.visit.unseen)

    def oriented(self, ratio: Ratio) -> Ratio:
        """A result's ratio of left over right, as `first_field` over the other."""
        if self.first_field == "left":
            return ratio
        value, low, high = (end and 1 / end for end in (ratio.ratio, ratio.high, ratio.low))
        return Ratio(ratio=value, low=low, high=high)


def find(visit: Visit, before: Sequence[Visit] = ()) -> Findings:
    info, stimulus = visit.info, visit.info.settings.stimulus_signature()
    norms = expected_by_norms(info.settings, info.norms, info.details.age)
    earlier = [
        each
        for each in before
        if not stimulus_differences(each.info.settings.stimulus_signature(), stimulus)
    ]
    return Findings(
        visit=visit,
        norms={slot.task: norms[slot.task] for slot in visit.counted if slot.task in norms},
        earlier=earlier,
        not_comparable=len(before) - len(earlier),
    )
