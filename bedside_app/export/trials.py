"""Every trial that was shown, as lines of a delimited file."""

from collections.abc import Sequence
from functools import lru_cache

from bedside_app.domain.events import Voided
from bedside_app.domain.names import LesionSide
from bedside_app.domain.voids import VoidCause
from bedside_app.export.selection import ExportedSession
from bedside_app.records.shown_trials import read_pattern, shown_trials, split_measures
from bedside_app.report.words import one_line
from bedside_app.research.tables.write import Cell, csv_text

_CACHED_PATTERNS = 100_000


class TrialLines:
    """A clinic has millions of trials but only thousands of patterns. Each is formatted once."""

    def __init__(self, *, delimiter: str = ",", missing: str = "") -> None:
        self._gap, self._missing = delimiter, missing
        self._describe = lru_cache(_CACHED_PATTERNS)(self._pattern_cells)
        self._measure = lru_cache(_CACHED_PATTERNS)(self._measure_cells)

    def line(self, cells: Sequence[Cell]) -> str:
        """These cells as one line, with no line ending."""
        text = csv_text((), [cells], delimiter=self._gap, missing=self._missing)
        return text.removeprefix("\r\n").removesuffix("\r\n")

    def for_session(self, session: ExportedSession, leading: Sequence[Cell]) -> str:
        """The session's trials, each after the `leading` cells."""
        record, options = session.record, session.options
        gap, missing = self._gap, self._missing
        side, start = record.listing.lesion_side, self.line(leading) + gap
        lines = []
        with record.reading():
            rows, undone_answers = shown_trials(record)
            for place, (pattern, data, level, response_s, seed, at) in enumerate(rows):
                data, measures = self._measure(data)
                undone, cause = place in undone_answers, undone_answers.get(place)
                middle, saw_nothing = self._describe(
                    pattern, data, level, undone, cause, side, options.notes
                )
                response = missing if response_s is None else f"{response_s:.4f}"
                time = f"{at}{gap}" if options.dates else ""
                lines.append(
                    f"{start}{place + 1}{gap}{middle}{gap}{response}{gap}{seed}{gap}{time}"
                    f"{saw_nothing}{gap}{measures}\r\n"
                )
        return "".join(lines)

    def _measure_cells(self, data: str) -> tuple[str, str]:
        """The data without its measures, and the measures as the last two columns."""
        rest, late_s, gaze_deg = split_measures(data)
        return rest, self.line((late_s, gaze_deg))

    def _pattern_cells(
        self,
        pattern: str,
        data: str,
        level: float,
        undone: bool,
        cause: str | None,
        side: LesionSide,
        notes: bool,
    ) -> tuple[str, str]:
        """The columns from `test` to `mode`, and `saw_nothing`."""
        event = read_pattern(pattern, data, level)
        trial, typed = event.trial, ""
        if isinstance(event, Voided):
            cause, typed = event.cause, one_line(event.reason) if notes else ""
        outcome: tuple[Cell, ...]
        if cause:
            reason = typed or VoidCause(cause).words
            outcome, saw_nothing = (None, None, "voided", reason, None), self._missing
        else:
            choice = None if event.saw_nothing else event.choice
            counts = (None, "undone") if undone else (int(event.correct), "counted")
            outcome, saw_nothing = (choice, *counts, None, event.mode), f"{event.saw_nothing:d}"
        shown = None if trial.kind == "control" else trial.level
        about = trial.serves.name(side), trial.task, trial.field, trial.kind, shown, trial.part
        return self.line((*about, trial.correct_choice, *outcome)), saw_nothing
