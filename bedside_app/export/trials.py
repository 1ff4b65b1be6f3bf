"""Every trial that was shown, as lines of a delimited file."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from bedside_app.domain.events import Event, answers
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

_REPEATING = [name for name in Event._fields if name not in ("at", "seed", "response_s")]
_repeating = itemgetter(*map(Event._fields.index, _REPEATING))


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
        counted = set(map(id, answers(events)))
        gap = self._delimiter
        start, lines = self.line(leading) + gap, []
        shown = (event for event in events if event.type in ("answer", "void"))
        for number, event in enumerate(shown, 1):
            middle = self._described(_repeating(event), id(event) in counted, side, options.notes)
            response = self._missing if event.response_s is None else f"{event.response_s:.4f}"
            end = gap + event.at if options.dates else ""
            lines.append(f"{start}{number}{gap}{middle}{gap}{response}{gap}{event.seed}{end}\r\n")
        return "".join(lines)

    def _describe(
        self, repeating: tuple[Any, ...], counted: bool, side: LesionSide, notes: bool
    ) -> str:
        """The columns from `test` to `mode`."""
        event = Event(at="", **dict(zip(_REPEATING, repeating, strict=True)))
        voided = event.type == "void"
        reason = event.text if notes or event.text in (FIXATION_BREAK, TIMING_FAILURE) else ""
        return self.line(
            (
                event.serves.name(side),
                event.task,
                event.field,
                event.kind,
                None if event.kind == "control" else event.level,
                event.part,
                event.correct_choice,
                event.choice or None,
                int(event.correct) if counted else None,
                "counted" if counted else "voided" if voided else "undone",
                (one_line(reason) or "other") if voided else None,
                event.mode,
            )
        )
