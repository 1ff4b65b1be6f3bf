"""Change since earlier visits.

Learning the task helps both fields, so a field's change is judged against the other's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bedside_app.domain.names import FIELDS, Field, Slot, other_field
from bedside_app.report.visits import Visit
from models.comparison.asymmetry import field_difference
from models.comparison.change import Pair, change_between_fields, change_in_level
from models.comparison.contrast import Z_95, Contrast

# The chance that a person who has not changed is told that they have.
FALSE_CHANGE_RATE = 0.02
# `better` and `worse` are against the other field. A gain or a loss is against nothing but the
# earlier visit, so a gain may be practice. With `narrowed`, either field may have done the moving.
ChangeKind = Literal["better", "worse", "narrowed", "gain", "loss", "not_shown"]


@dataclass(frozen=True, kw_only=True)
class Change:
    """Against the first, or the latest, earlier score of each test. Ratios are now over then."""

    since_first: bool
    kind: ChangeKind
    fields: tuple[Field, ...]  # those that `kind` is about
    each_field: Mapping[Field, Contrast]
    between_fields: Contrast | None  # the left field's change over the right's


def changes(visit: Visit, earlier: Sequence[Visit]) -> list[Change]:
    """Test by test, since a visit that was cut short leaves gaps."""
    repeats = max((sum(slot in v.counted for v in earlier) for slot in visit.counted), default=0)
    if repeats < 2:  # the first earlier score is then also the latest
        return [_change(visit, earlier, FALSE_CHANGE_RATE, since_first=True)] if repeats else []
    return [
        _change(visit, earlier, FALSE_CHANGE_RATE / 2, since_first=True),
        _change(visit, earlier[::-1], FALSE_CHANGE_RATE / 2, since_first=False),
    ]


def _change(now: Visit, earlier: Sequence[Visit], alpha: float, *, since_first: bool) -> Change:
    def first_with(*slots: Slot) -> Visit | None:
        has_all = (visit for visit in earlier if all(slot in visit.counted for slot in slots))
        return next(has_all, None) if all(slot in now.counted for slot in slots) else None

    tasks = now.info.settings.tasks
    tests = {s: (now.fits[s], then.fits[s]) for s in now.counted if (then := first_with(s))}
    pairs = {
        task: (_pair(now, task), _pair(then, task))
        for task in tasks
        if (then := first_with(*(Slot(task, field) for field in FIELDS)))
    }
    each_field = {
        field: change_in_level(own, alpha=alpha)
        for field in FIELDS
        if (own := [[fits] for slot, fits in tests.items() if slot.field == field])
    }
    between = change_between_fields(pairs, alpha=alpha * 3 / 4) if pairs else None
    kind: ChangeKind
    if between and between.sign:
        kind, field = _which_moved(between, each_field, [then for _, then in pairs.values()])
        fields: tuple[Field, ...] = (field,)
    else:
        by_task = [[fits for slot, fits in tests.items() if slot.task == task] for task in tasks]
        level = change_in_level(list(filter(None, by_task)), alpha=alpha / 4 if pairs else alpha)
        kind = "not_shown" if not level.sign else "gain" if level.sign < 0 else "loss"
        fields = tuple(each_field)
    return Change(
        since_first=since_first,
        kind=kind,
        fields=fields,
        each_field=each_field,
        between_fields=between,
    )


def _pair(visit: Visit, task: str) -> Pair:
    return Pair(visit.fits[Slot(task, "left")], visit.fits[Slot(task, "right")], visit.info.mixed)


def _which_moved(
    between: Contrast, each_field: Mapping[Field, Contrast], before: Sequence[Pair]
) -> tuple[ChangeKind, Field]:
    """One field gained on the other. That is recovery only if it was behind, and did the moving."""
    gainer: Field = "right" if between.sign > 0 else "left"
    loser = other_field(gainer)
    was = field_difference(
        {str(number): (pair.left, pair.right) for number, pair in enumerate(before)},
        mixed=all(pair.mixed for pair in before),
        first_is_contralesional=False,
    ).overall
    was_behind = -between.sign * was.z > 1
    if was_behind and -each_field[gainer].z > each_field[loser].z:
        return "better", gainer
    if was_behind and each_field[loser].z < Z_95:
        return "narrowed", gainer
    return "worse", loser
