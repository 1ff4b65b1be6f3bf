"""The figures behind a report: field against field, against the norms, against earlier visits."""

from collections.abc import Sequence
from dataclasses import dataclass

from bedside_app.domain.names import Field, Slot
from bedside_app.domain.settings import stimulus_differences
from bedside_app.report.changes import Change, changes
from bedside_app.report.visits import Visit
from bedside_app.scoring.evidence import expected_by_norms, weigh
from models.comparison.asymmetry import FieldDifference
from models.comparison.norms import Expected, Standing, against_controls

# The chance that any of a healthy person's tests is flagged against the norms.
FALSE_NORM_FLAG_RATE = 0.02


@dataclass(frozen=True, kw_only=True)
class Findings:
    visit: Visit
    first_field: Field  # the numerator of the field ratio: the contralesional one, or the left
    fields: FieldDifference | None  # as the conclusion weighed it; None with no task in both
    norms: dict[str, Expected]
    controls: dict[Slot, Standing]
    earlier: list[Visit]  # comparable visits, oldest first
    not_comparable: int  # earlier visits under other stimulus settings
    changes: list[Change]
    with_dates: bool = True  # whether calendar dates may be shown

    @property
    def worse_than_controls(self) -> list[Slot]:
        return [slot for slot, standing in self.controls.items() if standing.worse]


def find(visit: Visit, before: Sequence[Visit] = ()) -> Findings:
    info, stimulus = visit.info, visit.info.settings.stimulus_signature()
    evidence = weigh(
        info,
        info.lesion_side,
        {slot: visit.fits[slot] for slot in visit.counted},
        final=visit.result.ending is not None,
    )
    norms = expected_by_norms(info)
    normed = [slot for slot in visit.counted if slot.task in norms]
    earlier = [
        each
        for each in before
        if not stimulus_differences(each.info.settings.stimulus_signature(), stimulus)
    ]
    measurements = visit.result.measurements()
    return Findings(
        visit=visit,
        first_field=evidence.first_field,
        fields=evidence.difference,
        norms=norms,
        controls={
            slot: against_controls(
                measurements[visit.scores[slot].test],
                norms[slot.task],
                info.settings.tasks[slot.task].scale,
                alpha=FALSE_NORM_FLAG_RATE / len(normed),
            )
            for slot in normed
        },
        earlier=earlier,
        not_comparable=len(before) - len(earlier),
        changes=changes(visit, earlier),
    )
