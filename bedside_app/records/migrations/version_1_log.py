"""A version 1 log as typed events, with the decisions that it left unwritten.

Version 1 stored what was shown and answered, and each test's latest verdict. The decisions are
inferred from those, without running any policy again.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from bedside_app.domain import events
from bedside_app.domain.events import Answered, Check, CheckEnded, Event, Shown, Skipped
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import (
    CANNOT_SEE,
    FINISHED,
    Ending,
    Place,
    Slot,
    Verdict,
)
from bedside_app.domain.voids import VoidCause
from bedside_app.scoring.thresholds import fit_tests, levels_of

# Version 1's verdicts on a test that could still go on.
_OPEN = {
    Verdict("not_reached"),
    Verdict("partial"),
    Verdict("unreliable", "stopped before the answers could be told from guessing"),
}
# Decisions to insert, by the `id` of the event that they stand beside.
_Insertions = dict[int, list[Event]]

# The reasons that version 1 stored in place of a cause.
_VOID_CAUSES = {
    "fixation break": VoidCause.FIXATION_BREAK,
    "timing failure": VoidCause.TIMING_FAILURE,
    "interrupted by the examiner": VoidCause.INTERRUPTED,
}


def typed_event(row: tuple[Any, ...]) -> Event:
    type_, at, text = row[:3]
    serves = Slot(*row[9:11])
    trial = Shown._make((*row[3:9], serves, row[11]))
    match type_:
        case "answer":
            return Answered(at, trial, *row[12:])
        case "void":
            return events.Voided(at, trial, _VOID_CAUSES.get(text, VoidCause.OTHER), text)
        case "undo":
            return events.Undone(at)
        case "skip":
            return Skipped(at, (serves,), text, cannot_see=text == CANNOT_SEE)
        case "stop":
            return events.Stopped(at, text)
        case "go_on":
            return events.WentOn(at)
        case "pair":
            return events.PairRequested(at, serves)
        case "side":
            return events.SideCorrected(at, text)
        case "resume":
            return events.Resumed(at, json.loads(text) if text else None)
    raise ValueError(f"unknown event {type_!r}")


def with_decisions(
    info: SessionInfo, log: Sequence[Event], verdicts: Mapping[Slot, Verdict], ending: Ending | None
) -> tuple[list[Event], dict[Slot, Verdict]]:
    """Each decision goes beside the event that led to it, so that an undo takes back both."""
    kept = events.after_undos(log)
    fits = fit_tests(info.settings, (event for event in kept if isinstance(event, Answered)), {})
    verdicts = {
        slot: verdict._replace(levels=levels_of(verdict.status, fits.get(slot)))
        if verdict.status in FINISHED
        else verdict._replace(closed=verdict not in _OPEN)
        for slot, verdict in verdicts.items()
    }
    before, after = _passed_checks(kept), _closed_tests(kept, verdicts)
    for key, ended in _earlier_endings(info, kept).items():
        before[key] += ended
    full = [
        each
        for event in log
        for each in (*before.get(id(event), ()), event, *after.get(id(event), ()))
    ]
    steps = [event for event in kept if not isinstance(event, events.Fact)]
    if ending and not (ending == "stopped" and steps and isinstance(steps[-1], events.Stopped)):
        full.append(events.Ended(ending))
    return full, verdicts


def _passed_checks(kept: Sequence[Event]) -> _Insertions:
    """Test trials came only after the task's practice and the field's check were passed."""
    found: _Insertions = defaultdict(list)
    practised: dict[str, Place] = {}
    checked = set()
    for event in kept:
        if not isinstance(event, Answered):
            continue
        trial = event.trial
        if trial.kind == "practice":
            practised[trial.task] = trial.field
        elif trial.kind == "test":
            if trial.task not in checked:
                place = practised.get(trial.task, "centre")
                practice = Check("practice", trial.task, place, trial.serves)
                found[id(event)].append(CheckEnded(practice, passed=True))
            if trial.field not in checked:
                field = Check("field", trial.task, trial.field, trial.serves)
                found[id(event)].append(CheckEnded(field, passed=True))
            checked |= {trial.task, trial.field}
    return found


def _closed_tests(kept: Sequence[Event], verdicts: Mapping[Slot, Verdict]) -> _Insertions:
    """Each test that was closed is closed after its last answer or skip."""
    latest: dict[Slot, int] = {}  # the place in `kept` of each test's last answer or skip
    found: _Insertions = defaultdict(list)
    for place, event in enumerate(kept):
        if isinstance(event, Answered):
            latest[event.trial.serves] = place
        elif isinstance(event, Skipped):
            latest[event.tests[0]] = place
            if event.cannot_see:
                found[id(event)].append(events.FieldGivenUp(event.tests[0].field))
    for slot, verdict in verdicts.items():
        if not verdict.closed:
            continue
        # A test that never began was closed with its field, or with the other test of its task.
        unseen = verdict.status == "not_seen"
        closed_together = [
            place
            for other, place in latest.items()
            if verdicts[other] == verdict
            and (other.field == slot.field if unseen else other.task == slot.task)
        ]
        own = None if unseen else latest.get(slot)
        cause = kept[max(closed_together, default=-1) if own is None else own]
        if unseen and (given_up := events.FieldGivenUp(slot.field)) not in found[id(cause)]:
            found[id(cause)].append(given_up)
        found[id(cause)].append(events.TestClosed(slot, verdict))
    return found


def _earlier_endings(info: SessionInfo, kept: Sequence[Event]) -> _Insertions:
    """Going on with no stop before it means that the session had ended itself."""
    found: _Insertions = defaultdict(list)
    last: Event | None = None
    pairing = False
    for event in kept:
        if isinstance(event, events.WentOn) and not isinstance(last, events.Stopped):
            failed = isinstance(last, Answered) and last.trial.kind != "test" and not last.correct
            own: Ending = "settled" if info.protocol_settings.stop == "settled" else "budget"
            ending: Ending = "stopped" if pairing else "faded" if failed else own
            found[id(event)].append(events.Ended(ending))
            pairing = False
        pairing |= isinstance(event, events.PairRequested)
        last = last if isinstance(event, events.Fact) else event
    return found
