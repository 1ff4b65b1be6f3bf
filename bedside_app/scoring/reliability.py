"""How the testing went: fixation, attention and the screen's timing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bedside_app.domain.events import Answered, Voided
from bedside_app.domain.names import FIELDS, Ending, Field
from bedside_app.domain.result import Grade, Omissions, Reliability, Score
from bedside_app.domain.voids import VoidCause
from bedside_app.scoring.sight import unseen_fields, usable_controls


class _Limit(NamedTuple):
    """A fault reaches this limit when it occurs this many times, and on this share of trials."""

    times: int
    share: float

    def reached(self, times: int, among: int) -> bool:
        return times >= self.times and times >= self.share * among


# Each fault's limits for `doubtful` and `poor`. These are the project's choices, and not validated.
_FIXATION_BREAKS = _Limit(5, 0.1), _Limit(10, 1 / 3)
_TIMING_FAILURES = _Limit(5, 0.1), _Limit(20, 0.5)
_VOIDS = _Limit(1, 0.2), _Limit(20, 0.5)
_CONTROL_ERRORS = _Limit(4, 0.2), _Limit(8, 0.4)
_SAW_NOTHING = (_Limit(5, 0.2),)
# If a tracker followed this share of the counted trials, the looks that it caught did no harm.
_TRACKED_SHARE = 2 / 3
# With fewer answers than this, the absence of faults does not earn a grade of `good`.
_ANSWERS_TO_JUDGE = 30


def reliability(
    tests: Sequence[Score],
    given: Sequence[Answered],
    voided: Sequence[Voided],
    ending: Ending | None,
    omissions: Mapping[Field, Omissions],
) -> Reliability:
    tracked = [answer.gaze_deg is not None for answer in given if answer.trial.field != "centre"]
    mostly_tracked = sum(tracked) >= _TRACKED_SHARE * len(tracked)
    harmful = [void for void in voided if not (mostly_tracked and void.caught_by_tracker)]
    faults = [
        *_void_faults(len(given), harmful),
        *_field_faults(tests, given, omissions),
        *_ending_faults(tests, ending),
    ]
    faults.sort(key=lambda fault: fault[0] != "poor")
    if faults:
        return Reliability(grade=faults[0][0], reasons=[why for _, why in faults])
    enough = len(given) >= _ANSWERS_TO_JUDGE and any(test.scored for test in tests)
    return Reliability(grade="good" if enough else None, reasons=[])


def _graded(
    limits: Sequence[_Limit], times: int, among: int, template: str
) -> Iterator[tuple[Grade, str]]:
    """The fault's grade and its sentence, or nothing if it reaches no limit."""
    if reached := sum(limit.reached(times, among) for limit in limits):
        yield "poor" if reached > 1 else "doubtful", template.format(f"{times:,} of {among:,}")


def _void_faults(answered: int, voided: Sequence[Voided]) -> Iterator[tuple[Grade, str]]:
    shown, causes = answered + len(voided), [void.cause for void in voided]
    breaks, late = map(causes.count, (VoidCause.FIXATION_BREAK, VoidCause.TIMING_FAILURE))
    yield from _graded(_FIXATION_BREAKS, breaks, shown, "Fixation broke on {} trials.")
    yield from _graded(_TIMING_FAILURES, late, shown, "The screen's timing failed on {} trials.")
    # The total is not given again if all the voids had one cause that is already named.
    one_cause = len(voided) in (breaks, late) and _FIXATION_BREAKS[0].reached(len(voided), shown)
    if not one_cause:
        yield from _graded(_VOIDS, len(voided), shown, "In all, {} trials were voided.")


def _field_faults(
    tests: Sequence[Score], given: Sequence[Answered], omissions: Mapping[Field, Omissions]
) -> Iterator[tuple[Grade, str]]:
    """Misses in an unseen or a neglected field are a finding, and do not lower the grade."""
    for field in FIELDS:
        if field in unseen_fields(tests) or omissions[field].flagged:
            continue
        controls = usable_controls(field, tests, given)
        errors = sum(not answer.correct for answer in controls)
        template = f"Still figures were missed on {{}} control trials in the {field} field."
        yield from _graded(_CONTROL_ERRORS, errors, len(controls), template)
        trials = [a.saw_nothing for a in given if a.trial.kind == "test" and a.trial.field == field]
        template = f"The patient saw nothing on {{}} trials in the {field} field."
        yield from _graded(_SAW_NOTHING, sum(trials), len(trials), template)


def _ending_faults(tests: Sequence[Score], ending: Ending | None) -> Iterator[tuple[Grade, str]]:
    unreliable = sum(test.status == "unreliable" for test in tests)
    if ending == "guessing":
        yield "poor", "The answers were no better than guessing, even for still figures."
    elif ending == "faded":
        grade: Grade = "doubtful" if any(test.scored for test in tests) else "poor"
        yield grade, "Easy trials that were passed earlier began to fail."
    elif unreliable and ending:  # until then, its check may still come
        which = "One test" if unreliable == 1 else f"{unreliable} tests"
        yield "doubtful", f"{which} went unscored after checks that failed or were not finished."
