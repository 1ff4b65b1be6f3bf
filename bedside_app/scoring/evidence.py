"""What the fitted tests say of the two fields, before any check or wording is applied.

The engine asks this when to stop, and the conclusion is worded from it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import (
    FIELDS,
    Field,
    LesionSide,
    Slot,
    contralesional_field,
    other_field,
)
from bedside_app.domain.result import ConclusionCode
from bedside_app.scoring.norms import norms_mismatch
from models.comparison import level
from models.comparison.asymmetry import FieldDifference, Look, field_difference
from models.comparison.norms import Expected
from models.thresholds.psychometric import Fit

# The share of controls that may do worse than each field, for both to count as raised.
_ABOVE_NORMS_P = 0.02
# A field this far up among the controls forbids calling the fields alike.
_LOOKS_ABOVE_NORMS_P = 0.05
_SURELY_BEYOND_RANGE_P = 0.8


@dataclass(frozen=True, kw_only=True)
class FieldEvidence:
    first_field: Field  # the contralesional one, or else the left
    difference: FieldDifference | None  # the first field less the other; None with no pair
    worse: Field | None
    raised: tuple[Field, ...]  # above the norms or, with none, beyond any plausible normal level
    by_norms: bool
    looks_normal: bool
    failed_easiest: tuple[Slot, ...]

    @property
    def code(self) -> ConclusionCode:
        if self.worse:
            return "left_worse" if self.worse == "left" else "right_worse"
        if self.raised == FIELDS:
            return "both_raised"
        alike = self.difference and self.difference.rules_out_large_deficit
        return "fields_alike" if alike and self.looks_normal else "undecided"

    @property
    def impaired(self) -> tuple[Field, ...]:
        """The fields that the code calls impaired."""
        return (self.worse,) if self.worse else FIELDS if self.raised == FIELDS else ()


def expected_by_norms(info: SessionInfo) -> dict[str, Expected]:
    """For each task that the session's norms cover, if they were made for its stimuli."""
    if not info.norms or norms_mismatch(info.norms, info.settings.stimulus_signature()):
        return {}
    found = {task: info.norms.expected(task, info.details.age) for task in info.settings.tasks}
    return {task: expected for task, expected in found.items() if expected}


def weigh(
    info: SessionInfo, side: LesionSide, fits: Mapping[Slot, Fit], *, final: bool
) -> FieldEvidence:
    """`fits` holds the tests that count. `final` says that the session has ended."""
    contra, tasks = contralesional_field(side), info.settings.tasks
    first = contra or "left"
    pairs = {
        slot.task: (fits[slot], fits[slot.partner])
        for task in tasks
        if (slot := Slot(task, first)) in fits and slot.partner in fits
    }
    difference = None
    if pairs:
        running: Look = "whole battery" if info.levers.stop == "battery" else "short session"
        difference = field_difference(
            pairs,
            mixed=info.mixed,
            first_is_contralesional=bool(contra),
            look="final" if final else running,
        )
    norms = expected_by_norms(info)
    normal = {name: task.assumed_log_normal for name, task in tasks.items()}
    normal |= {task: expected.mean for task, expected in norms.items()}
    by_norms = all(any(Slot(task, field) in fits for task in norms) for field in FIELDS)
    raised, suspect = [], False
    for field in FIELDS:
        own = {slot.task: fit for slot, fit in fits.items() if slot.field == field}
        if by_norms:
            p = level.share_of_controls_worse([(own[t], norms[t]) for t in own if t in norms])
            raised += [field] * (p < _ABOVE_NORMS_P)
            suspect |= p < _LOOKS_ABOVE_NORMS_P
        elif own and level.beyond_plausible([(fit, normal[task]) for task, fit in own.items()]):
            raised.append(field)
    failed = tuple(
        slot for slot, fit in fits.items() if fit.estimate().p_above_range >= _SURELY_BEYOND_RANGE_P
    )
    return FieldEvidence(
        first_field=first,
        difference=difference,
        worse=_worse_field(difference, first) if difference else None,
        raised=tuple(raised),
        by_norms=by_norms,
        looks_normal=bool(pairs)
        and not (suspect or raised or failed)
        and level.looks_normal([(pair, normal[task]) for task, pair in pairs.items()]),
        failed_easiest=failed,
    )


def _worse_field(difference: FieldDifference, first: Field) -> Field | None:
    """By all tasks together or, failing that, by single tasks that point the same way."""
    signs = {difference.overall.sign} - {0} or {c.sign for c in difference.each.values()} - {0}
    return None if len(signs) != 1 else first if signs == {1} else other_field(first)
