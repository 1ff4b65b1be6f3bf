"""Every trial that was shown, as lines of a delimited file."""

from collections import defaultdict
from collections.abc import Sequence

from bedside_app.domain.events import Voided
from bedside_app.domain.names import LesionSide
from bedside_app.domain.voids import VoidCause
from bedside_app.export.columns import SCORE, Column
from bedside_app.export.selection import ExportedSession
from bedside_app.records.shown_trials import read_kind, shown_trials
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
    "choice": Column("The answer given; none on a voided trial, or if nothing was seen"),
    "correct": Column("1 if right, 0 if wrong; none if the trial does not count", "flag"),
    "outcome": Column("Whether the trial counts", choices=("counted", "undone", "voided")),
    "void_reason": Column(
        "fixation break, timing failure, interrupted, keyboard lost or other; "
        "as typed only with notes"
    ),
    "mode": Column("How the answer was given"),
    "response_time": Column("Seconds to the answer", "number", unit="s"),
    "seed": Column("The seed from which the trial's dots can be made again", "integer"),
    "time": Column("When the trial was logged, ISO 8601", needs="dates"),
    "saw_nothing": Column('1 for "I saw nothing", which a test trial scores as a guess', "flag"),
}

_MOST_KNOWN = 100_000


class TrialLines:
    """A clinic has millions of trials but only thousands of kinds, so each is formatted once."""

    def __init__(self, *, delimiter: str = ",", missing: str = "") -> None:
        self._gap, self._missing = delimiter, missing
        self._known: dict[tuple[LesionSide, bool], dict[tuple[str, float], tuple[str, str]]]
        self._known = defaultdict(dict)

    def line(self, cells: Sequence[Cell]) -> str:
        """With no line ending."""
        return csv_text((), [cells], delimiter=self._gap, missing=self._missing)[2:-2]

    def of(self, session: ExportedSession, leading: Sequence[Cell]) -> str:
        """The session's trials, each after the `leading` cells."""
        record, options, gap, missing = session.record, session.options, self._gap, self._missing
        side, start = record.listing.lesion_side, self.line(leading) + gap
        known = self._known[side, options.notes]
        if len(known) > _MOST_KNOWN:
            known.clear()
        lines = []
        with record.reading():
            for number, (kind, level, response_s, seed, at) in enumerate(shown_trials(record), 1):
                if (described := known.get((kind, level))) is None:
                    described = known[kind, level] = self._describe(
                        kind, level, side, options.notes
                    )
                middle, saw_nothing = described
                response = missing if response_s is None else f"{response_s:.4f}"
                end = f"{gap}{at}{gap}" if options.dates else gap
                lines.append(
                    f"{start}{number}{gap}{middle}{gap}{response}{gap}{seed}{end}{saw_nothing}\r\n"
                )
        return "".join(lines)

    def _describe(self, kind: str, level: float, side: LesionSide, notes: bool) -> tuple[str, str]:
        """The columns from `test` to `mode`, and `saw_nothing`."""
        event, undone = read_kind(kind, level)
        trial = event.trial
        if undone and undone.cause:  # an answer that the examiner voided
            event = Voided(undone.at, trial, undone.cause)
        outcome: tuple[Cell, ...]
        if isinstance(event, Voided):
            reason = (
                one_line(event.reason) if notes and event.reason else VoidCause(event.cause).words
            )
            outcome, saw_nothing = (None, None, "voided", reason, None), self._missing
        else:
            choice = None if event.saw_nothing else event.choice
            counts = (None, "undone") if undone else (int(event.correct), "counted")
            outcome, saw_nothing = (choice, *counts, None, event.mode), f"{event.saw_nothing:d}"
        shown = None if trial.kind == "control" else trial.level
        about = trial.serves.name(side), trial.task, trial.field, trial.kind, shown, trial.part
        return self.line((*about, trial.correct_choice, *outcome)), saw_nothing
