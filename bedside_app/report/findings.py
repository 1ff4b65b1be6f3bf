"""What a report tests: field against field, patient against controls, visit against visit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bedside_app.domain.events import Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Field, Slot, contralesional_field, other_field
from bedside_app.domain.result import Result, Score
from bedside_app.domain.settings import stimulus_differences
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.record import Record, load_records
from bedside_app.scoring.prediction import stimulus_mismatch
from bedside_app.scoring.scores import fit_tests
from models.comparison.asymmetry import field_difference
from models.comparison.change import change
from models.comparison.contrast import Comparison, Support
from models.comparison.norms import Expected, Norms, Standing, against_controls
from models.thresholds.psychometric import Fit

# The chance that a report on a healthy person who has not changed has any flag at all.
FALSE_FLAG_RATE = 0.05


@dataclass(frozen=True)
class Visit:
    """A session with its result, which may be a rescoring."""

    info: SessionInfo
    result: Result
    events: Sequence[Event] = field(repr=False)

    @classmethod
    def of(cls, record: Record) -> "Visit":
        return cls(record.info, record.result, record.events)

    @cached_property
    def scores(self) -> dict[Slot, Score]:
        return {test.slot: test for test in self.result.tests}

    @cached_property
    def scored(self) -> list[Slot]:
        slots = (Slot(task, side) for task in self.info.settings.tasks for side in FIELDS)
        return [slot for slot in slots if self.scores[slot].scored]

    @cached_property
    def fits(self) -> dict[Slot, Fit]:
        return fit_tests(self.info.settings, self.events)

    def support(self, slot: Slot) -> Support:
        return Support.of(self.fits[slot], beyond_range=self.scores[slot].status == "beyond_range")


@dataclass(frozen=True)
class Change:
    """One field against the first, or the latest, earlier score of each of its tests."""

    since_first: bool
    field: Field
    comparison: Comparison[str]  # by task


@dataclass(frozen=True, kw_only=True)
class Findings:
    visit: Visit
    first_field: Field  # the numerator of the field ratio: the contralesional one, or the left
    fields: Comparison[str] | None  # by task; None with no task scored in both fields
    norms: dict[str, Expected]
    controls: dict[Slot, Standing]
    earlier: list[Visit]  # comparable visits, oldest first
    not_comparable: int  # earlier visits under other stimulus settings
    changes: list[Change]

    @property
    def fields_differ(self) -> bool:
        return self.fields is not None and flagged(self.fields)

    @property
    def worse_than_controls(self) -> list[Slot]:
        return [slot for slot, standing in self.controls.items() if standing.worse]


def flagged(comparison: Comparison[str]) -> bool:
    return any(each.sign for each in (comparison.overall, *comparison.each.values()))


def oldest_first(newest_first: Sequence[Listing]) -> list[Listing]:
    entered = newest_first[::-1]  # this order settles a tie
    return sorted(entered, key=lambda session: datetime.fromisoformat(session.started))


def earlier_records(record: Record) -> list[Record]:
    """The patient's earlier sessions that scored anything. Real and simulated ones never mix."""
    own = record.listing
    sessions = oldest_first(list_sessions(record.database, patient=own.patient))
    before = sessions[: [session.id for session in sessions].index(own.id)]
    alike = [each for each in before if each.simulated == own.simulated and each.tests_scored]
    return list(load_records(record.database, alike))


def find(visit: Visit, before: Sequence[Visit] = ()) -> Findings:
    """Fields, controls and change share `FALSE_FLAG_RATE` evenly, as far as each can be tested."""
    info, stimulus = visit.info, visit.info.settings.stimulus_signature()
    first = contralesional_field(info.lesion_side) or "left"
    paired = [
        slot
        for slot in visit.scored
        if slot.field == first and Slot(slot.task, other_field(first)) in visit.scored
    ]
    held = None if stimulus_mismatch(info.model, stimulus) else Norms.from_model(info.model)
    norms = {
        task: expected
        for task in info.settings.tasks
        if held and (expected := held.expected(task, info.details.age))
    }
    normed = [slot for slot in visit.scored if slot.task in norms]
    earlier = [
        each
        for each in before
        if not stimulus_differences(each.info.settings.stimulus_signature(), stimulus)
    ]
    baselines = _baselines(visit, earlier)
    alpha = FALSE_FLAG_RATE / max(sum(map(bool, (paired, normed, baselines))), 1)

    pairs = {
        task: (visit.support(Slot(task, first)), visit.support(Slot(task, other_field(first))))
        for task, _ in paired
    }
    measurements = visit.result.measurements()
    return Findings(
        visit=visit,
        first_field=first,
        fields=field_difference(pairs, alpha=alpha) if pairs else None,
        norms=norms,
        controls={
            slot: against_controls(
                measurements[visit.scores[slot].test],
                norms[slot.task],
                info.settings.tasks[slot.task].scale,
                alpha=alpha / len(normed),
            )
            for slot in normed
        },
        earlier=earlier,
        not_comparable=len(before) - len(earlier),
        changes=[
            Change(*key, _change(visit, baseline, alpha / len(baselines)))
            for key, baseline in baselines.items()
        ],
    )


def _baselines(
    visit: Visit, earlier: Sequence[Visit]
) -> dict[tuple[bool, Field], dict[Slot, Visit]]:
    """Test by test, since a visit that was cut short leaves gaps."""
    found: dict[tuple[bool, Field], dict[Slot, Visit]] = {}
    for side in FIELDS:
        history = {
            slot: visits
            for slot in visit.scored
            if slot.field == side and (visits := [each for each in earlier if slot in each.scored])
        }
        if history:
            found[True, side] = {slot: visits[0] for slot, visits in history.items()}
        if any(len(visits) > 1 for visits in history.values()):
            found[False, side] = {slot: visits[-1] for slot, visits in history.items()}
    return found


def _change(visit: Visit, baseline: dict[Slot, Visit], alpha: float) -> Comparison[str]:
    pairs = {s.task: (visit.support(s), then.support(s)) for s, then in baseline.items()}
    return change(pairs, alpha=alpha)
