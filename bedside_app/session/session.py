"""`Session`, through which the window, the demo, the tests and the benchmarks run the engine."""

import operator
import random
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from bedside_app import __version__
from bedside_app.domain import events, names
from bedside_app.domain.brief import with_brief_dots
from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import Details, SessionInfo
from bedside_app.domain.languages import ENGLISH, Language
from bedside_app.domain.names import FIELDS, Field, ResponseMode, Slot
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.domain.voids import VoidCause
from bedside_app.engine.order import verdicts
from bedside_app.engine.outlook import pairing_test
from bedside_app.engine.steps import Rest, Teaching, Trial
from bedside_app.records.blinding import hides_result, refuse_lesion_side
from bedside_app.records.database import Database
from bedside_app.records.journal import Journal
from bedside_app.records.record import history_of_patient
from bedside_app.scoring.change import FIRST_VISIT, Baseline, History, follow_up_tasks
from bedside_app.scoring.norms import norms_in_use
from bedside_app.scoring.prediction import load_model
from bedside_app.session.inputs import (
    checked_amount,
    checked_measures,
    checked_mode,
    checked_reason,
    language_fields,
)
from bedside_app.session.logged import LoggedSession
from models.comparison.norms import Norms
from models.lesion.model import LesionModel


class Session(LoggedSession):
    """One patient's sitting. Make one with `start` or `resume`.

    >>> with Session.start(patient="007", lesion_side="right", data_dir=None) as session:
    ...     while (trial := session.next_trial()) is not None:
    ...         session.answer(trial.correct_choice)
    ...     session.result().ending
    'finished'
    """

    @classmethod
    def start(
        cls,
        patient: str,
        lesion_side: str,
        *,
        data_dir: Path | str | None,
        protocol: str = "standard",
        model: Path | str | LesionModel | None = None,
        seed: int | None = None,
        notes: str = "",
        simulated: bool = False,
        config: Path | str | Mapping[str, Any] | Settings | None = None,
        details: Details | Mapping[str, Any] | None = None,
        calibration: Mapping[str, Any] | None = None,
        tasks: Iterable[str] | None = None,
        language: str | Path | Language = ENGLISH,
        norms: Path | str | Norms | None = None,
        brief: bool = False,
        earlier: Session | None = None,
    ) -> Self:
        """Begins a session. `data_dir=None` stores nothing.

        `model=None` is the reference model, and `norms=None` takes any that the model holds.
        `language` is a code or a file.
        `brief` shortens the dots to 300 ms, for a patient who cannot keep from looking at them.
        `earlier` is the visit to compare with when nothing is kept, as in a simulation.
        """
        settings = config if isinstance(config, Settings) else load_settings(config)
        settings = with_brief_dots(settings) if brief else settings
        protocol_settings, side = settings.protocol(protocol), names.lesion_side(lesion_side)
        history, blind = FIRST_VISIT, False
        if data_dir is not None:
            with Database(data_dir) as database:
                if blind := hides_result(database.folder, simulated=simulated):
                    refuse_lesion_side(side)
                history = history_of_patient(database, patient, settings, simulated=simulated)
        elif earlier:
            baseline = Baseline(earlier.info, earlier.log, verdicts(earlier._state))
            history = History(earlier.id, baseline, earlier._history.baseline)
        if tasks is None and protocol_settings.is_follow_up:
            tasks = follow_up_tasks(settings, history)
        model = model if isinstance(model, LesionModel) else load_model(model)
        try:
            info = SessionInfo(
                id=f"s{secrets.token_hex(5)}",
                patient=names.clean_name(patient),
                lesion_side=side,
                planned_side=side,
                protocol=protocol,
                seed=secrets.randbits(31) if seed is None else operator.index(seed),
                started=now(),
                simulated=simulated,
                blind=blind,
                notes=notes,
                details=Details.model_validate(details or {}),
                calibration=None if calibration is None else dict(calibration),
                settings=settings if tasks is None else settings.with_only(tasks),
                model=model,
                norms=norms if isinstance(norms, Norms) else norms_in_use(norms, model),
                **language_fields(language, data_dir),
                software=__version__,
            )
        except ValidationError as error:
            problem = error.errors()[0]
            raise BedsideError(f"{problem['loc'][0]}: {problem['msg']}.") from None
        session = cls(info, history=history)
        session.blind = blind
        session._log()
        if data_dir is not None:
            session._journal = Journal.begin(data_dir, info, session.log, verdicts(session._state))
        return session

    @classmethod
    def resume(
        cls,
        session_id: str,
        *,
        data_dir: Path | str,
        calibration: Mapping[str, Any] | None = None,
        response_mode: str | None = None,
    ) -> Self:
        """Takes a session up at its next trial. One that was stopped also needs `go_on`."""
        mode = checked_mode(response_mode)
        journal = Journal.reopen(data_dir, session_id)
        try:
            record = journal.record()
            session = cls(record.info, record.events, record.history)
            session._journal, session.blind = journal, record.blind
            resumed = events.Resumed(now(), dict(calibration or {}) or None, mode)
            if session._state.ending is None:
                session._log(resumed)
            else:
                # Opening an ended session must leave its stored result as it is.
                if calibration or mode:
                    journal.append_after_ending(len(session.log), resumed)
                    session._replay(record.info, [*session.log, resumed])
                session._result = None if record.blind else record.result
                journal.release()
        except BaseException:
            journal.close()
            raise
        return session

    def acknowledge(self) -> None:
        """Ends the teaching or the rest. So does answering the trial that follows it."""
        if isinstance(self._step, Teaching):
            self._log(events.Taught(now(), self._step.task))
        elif isinstance(self._step, Rest):
            self._log(events.Rested(now()))

    def answer(
        self,
        choice: str,
        response_s: float | None = None,
        *,
        mode: ResponseMode | None = None,
        late_s: float | None = None,
        gaze_deg: float | None = None,
    ) -> None:
        """Commits the answer before it returns.

        `late_s` is the most by which any step of the dots missed its time. `gaze_deg` is the gaze's
        largest deviation from the cross, given only if a tracker followed the whole trial.
        """
        trial = self._pending("answer")
        if choice not in trial.choices:
            raise BedsideError(
                f"The answer must be one of {', '.join(trial.choices)}, not {choice!r}."
            )
        self._log(self._answered(trial, str(choice), response_s, mode, late_s, gaze_deg))

    def saw_nothing(
        self,
        response_s: float | None = None,
        *,
        mode: ResponseMode | None = None,
        late_s: float | None = None,
        gaze_deg: float | None = None,
    ) -> None:
        """The patient says "I saw nothing", which is a miss on a check.

        On a test trial it counts as the guess that would have been forced. Dropping that trial
        would lower the threshold, and calling it wrong would raise it.
        """
        trial = self._pending("answer")
        guess = random.Random(f"{trial.seed}/guess").choice(trial.choices)
        choice = guess if trial.kind == "test" else ""
        answer = self._answered(trial, choice, response_s, mode, late_s, gaze_deg)
        self._log(answer._replace(saw_nothing=True))

    def void(
        self,
        reason: VoidCause | str = VoidCause.FIXATION_BREAK,
        *,
        late_s: float | None = None,
        gaze_deg: float | None = None,
    ) -> None:
        """Logs the trial unscored. It comes again, with new dots and a fresh answer.

        Text is kept as typed. If it names a cause, as "Fixation break" does, it counts as that.
        """
        trial, text = self._pending("void").shown(), checked_reason(reason)
        cause, typed = VoidCause.named_by(text), "" if isinstance(reason, VoidCause) else text
        self._log(events.Voided(now(), trial, cause, typed, *checked_measures(late_s, gaze_deg)))

    def void_last_answer(self) -> None:
        """Takes back the last answer, and counts its trial as a fixation break."""
        self._undo(events.Undone(now(), VoidCause.FIXATION_BREAK))

    def undo(self) -> None:
        """Takes back the last answer, and any skip or stop since. It comes again with new dots."""
        self._undo(events.Undone(now()))

    def skip(
        self, reason: str = "", *, field: Field | None = None, whole_task: bool = False
    ) -> None:
        """Leaves the next trial's test unscored, or that task's test in `field`, or both of them.

        The reason `CANNOT_SEE` gives that test's field up.
        """
        under_way, reason = self._pending("skip").serves, checked_reason(reason)
        if field not in (None, *FIELDS):
            raise BedsideError(f"The field must be left or right, not {field!r}.")
        slot = Slot(under_way.task, field or under_way.field)
        cannot_see = reason == names.CANNOT_SEE
        wanted = (slot, slot.partner) if whole_task and not cannot_see else (slot,)
        self._log(events.Skipped(now(), wanted, reason, cannot_see))

    def stop(self, reason: str = "") -> None:
        """Ends the session with the result so far. Does nothing if it has ended."""
        if self._state.ending is None:
            self._log(events.Stopped(now(), checked_reason(reason)))

    def go_on(self) -> None:
        """Takes up a session that was stopped, or that stopped itself with tests left."""
        if self._state.ending is not None and not self.outlook().can_go_on:
            raise BedsideError(f"Session {self.id} is over. Start a new one.")
        # Going on from a stop can lead straight to the protocol's own end, so go on from that too.
        while self._state.ending is not None and self.outlook().can_go_on:
            self._log(events.WentOn(now()))

    def complete_pair(self) -> None:
        """Runs `outlook().pairing_test`, and then stops."""
        slot = pairing_test(self._state)
        if slot is None:
            raise BedsideError("No single test would complete a first pair.")
        self._log(events.PairRequested(now(), slot))

    def record_screen(self, refresh_hz: float | None) -> None:
        """Logs the screen's refresh rate, which is None if it could not be measured."""
        self._log_equipment(
            events.ScreenMeasured(now(), checked_amount("refresh_hz", refresh_hz, "Hz", 1))
        )

    def record_tracker(self, tracker: str) -> None:
        self._log_equipment(events.TrackerConnected(now(), checked_reason(tracker)))

    def record_tracker_lost(self, reason: str) -> None:
        self._log_equipment(events.TrackerLost(now(), checked_reason(reason)))

    def _pending(self, action: str) -> Trial:
        if (trial := self.next_trial()) is None:
            raise BedsideError(f"The session has ended, so there is no trial to {action}.")
        return trial

    def _answered(
        self,
        trial: Trial,
        choice: str,
        response_s: float | None,
        mode: str | None,
        late_s: float | None,
        gaze_deg: float | None,
    ) -> events.Answered:
        seconds = checked_amount("response_s", response_s, "seconds")
        given = checked_mode(mode) or self.response_mode
        measures = checked_measures(late_s, gaze_deg)
        return events.Answered(now(), trial.shown(), choice, seconds, given, False, *measures)

    def _undo(self, undone: events.Undone) -> None:
        if not self._state.answered:
            raise BedsideError("There is no answer to undo.")
        self._log(undone)
