"""Every trial that was shown, as lines of a delimited file."""

from collections.abc import Sequence
from functools import lru_cache

from bedside_app.domain.events import Answered, Shown, Voided, standing
from bedside_app.domain.names import FIXATION_BREAK, TIMING_FAILURE, LesionSide
from bedside_app.export.columns import SCORE, Column
from bedside_app.export.entries import Entry
from bedside_app.report.words import one_line
from bedside_app.research.tables.write import Cell, csv_text

TRIAL = {
    "trial": Column("The trial's place in the session, from 1, counted or not", "integer"),
    "test": Column("The test under way, which a recheck of another task can interrupt"),
    "task": SCORE["task"],
    "field": Column("Where the dots were: left, right or centre"),
    "kind": Column("Only test trials enter a threshold", choices=("control", "practice", "test")),
    "level": Column("In the task's unit; none on a control trial, where nothing moves", "number"),
    "part": Column("Where in the aperture a control trial's figure stood"),
    "correct_choice": Column("The right answer"),
    "choice": Column("The answer given; none on a voided trial"),
    "correct": Column("1 if right, 0 if wrong; none if the trial does not count", "flag"),
    "outcome": Column("Whether the trial counts", choices=("counted", "undone", "voided")),
    "void_reason": Column("fixation break, timing failure, or other; as typed only with notes"),
    "mode": Column("How the answer was given"),
    "response_time": Column("Seconds to the answer", "number", unit="s"),
    "seed": Column("The seed from which the trial's dots can be made again", "integer"),
    "time": Column("When the trial was logged, ISO 8601", needs="dates"),
}

_VOID_REASONS = {"fixation_break": FIXATION_BREAK, "timing_failure": TIMING_FAILURE}


class TrialLines:
    """A clinic has millions of trials but only thousands of kinds, so each is formatted once."""

    def __init__(self, *, delimiter: str = ",", missing: str = "") -> None:
        self._delimiter, self._missing = delimiter, missing
        self._described = lru_cache(maxsize=100_000)(self._describe)

    def line(self, cells: Sequence[Cell]) -> str:
        """With no line ending."""
        return csv_text((), [cells], delimiter=self._delimiter, missing=self._missing)[2:-2]

    def of(self, entry: Entry, leading: Sequence[Cell]) -> str:
        """The session's trials, each after the `leading` cells."""
        events, side, options = entry.record.events, entry.record.listing.lesion_side, entry.options
        kept = standing(events)
        counted = set(map(id, kept))
        # An answer that the examiner voided stands as a void of the same trial.
        voided = {id(event.trial): event for event in kept if isinstance(event, Voided)}
        gap = self._delimiter
        start, lines = self.line(leading) + gap, []
        shown = (event for event in events if isinstance(event, Answered | Voided))
        for number, event in enumerate(shown, 1):
            trial, response_s = event.trial, getattr(event, "response_s", None)
            if void := voided.get(id(trial)):
                typed = one_line(void.reason) if options.notes else ""
                given = None, None, "voided", typed or _VOID_REASONS.get(void.cause, "other"), None
                middle = self._described(trial._replace(seed=0), side, given)
            elif isinstance(event, Answered):
                choice = None if event.saw_nothing else event.choice
                counts = (
                    (int(event.correct), "counted") if id(event) in counted else (None, "undone")
                )
                answered = choice, *counts, None, event.mode
                middle = self._described(trial._replace(seed=0), side, answered)
            response = self._missing if response_s is None else f"{response_s:.4f}"
            end = gap + event.at if options.dates else ""
            lines.append(f"{start}{number}{gap}{middle}{gap}{response}{gap}{trial.seed}{end}\r\n")
        return "".join(lines)

    def _describe(self, trial: Shown, side: LesionSide, outcome: tuple[Cell, ...]) -> str:
        """The columns from `test` to `mode`. `outcome` holds those from `choice` on."""
        level = None if trial.kind == "control" else trial.level
        about = trial.serves.name(side), trial.task, trial.field, trial.kind, level, trial.part
        return self.line((*about, trial.correct_choice, *outcome))
