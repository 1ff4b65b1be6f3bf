"""The one door to the engine: the window, the demo, the tests and the benchmarks all use it."""

import json
import math
import operator
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from bedside_app import __version__
from bedside_app.domain import names
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event, EventType, now
from bedside_app.domain.info import MAX_TEXT_CHARACTERS, Details, SessionInfo
from bedside_app.domain.names import FIXATION_BREAK, RESPONSE_MODES, ResponseMode
from bedside_app.domain.result import Result
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.engine.outlook import Outlook, outlook
from bedside_app.engine.state import State
from bedside_app.engine.trial import Trial
from bedside_app.records.journal import Journal
from bedside_app.scoring.prediction import load_model, stimulus_mismatch
from bedside_app.scoring.scores import score_session
from models.lesion.model import LesionModel


class Session:
    """One patient's sitting. Make one with `start` or `resume`.

    >>> with Session.start(patient="007", lesion_side="right", data_dir=None) as session:
    ...     while (trial := session.next_trial()) is not None:
    ...         session.answer(trial.correct_choice)
    ...     session.result().ending
    'finished'
    """

    _state: State
    _result: Result | None

    def __init__(self, info: SessionInfo, journal: Journal | None) -> None:
        self.info = info
        self._journal = journal
        self._closed = False
        self._events: list[Event] = []
        self._replay()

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
    ) -> Self:
        """`data_dir=None` keeps nothing, and `model=None` is the reference model."""
        settings = config if isinstance(config, Settings) else load_settings(config)
        settings.protocol(protocol)
        side = names.lesion_side(lesion_side)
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
                notes=notes,
                details=Details.model_validate(details or {}),
                calibration=None if calibration is None else dict(calibration),
                settings=settings,
                model=model if isinstance(model, LesionModel) else load_model(model),
                software=__version__,
            )
        except ValidationError as error:
            problem = error.errors()[0]
            raise BedsideError(f"{problem['loc'][0]}: {problem['msg']}.") from None
        session = cls(info, None)
        if data_dir is not None:
            session._journal = Journal.begin(data_dir, info, session._state.verdicts())
        return session

    @classmethod
    def resume(
        cls,
        session_id: str,
        *,
        data_dir: Path | str,
        calibration: Mapping[str, Any] | None = None,
    ) -> Self:
        """Takes a session up at its next trial. One that was stopped also needs `go_on`."""
        journal = Journal.reopen(data_dir, session_id)
        try:
            session = cls(journal.info(), journal)
            if session._state.ending is None or calibration:
                session._log(Event("resume", now(), json.dumps(calibration) if calibration else ""))
            else:
                journal.release()
        except BaseException:
            journal.close()
            raise
        return session

    @property
    def id(self) -> str:
        return self.info.id

    @property
    def settings(self) -> Settings:
        return self.info.settings

    @property
    def notices(self) -> list[str]:
        """What the examiner should know before the first trial."""
        if mismatch := stimulus_mismatch(self.info.model, self.settings.stimulus_signature()):
            return [f"{mismatch} Thresholds are measured, but no group is predicted."]
        return []

    @property
    def minutes_spent(self) -> float:
        """Of testing and teaching, by the `minutes` settings. Breaks are not counted."""
        return self._state.spent_s / 60

    def next_trial(self) -> Trial | None:
        """The same trial until it is answered or voided; None once the session has ended."""
        return self._state.trial

    def answer(
        self, choice: str, response_s: float | None = None, *, mode: ResponseMode | None = None
    ) -> None:
        """Commits the answer before it returns."""
        trial = self._pending("answer")
        if choice not in trial.choices:
            raise BedsideError(
                f"The answer must be one of {', '.join(trial.choices)}, not {choice!r}."
            )
        if response_s is not None and not 0 <= response_s < math.inf:
            raise BedsideError(f"response_s must be 0 or more seconds, not {response_s}.")
        if mode not in (None, *RESPONSE_MODES):
            raise BedsideError(
                f"The mode must be one of {', '.join(RESPONSE_MODES)}, not {mode!r}."
            )
        self._log(
            _about(trial, "answer")._replace(
                choice=str(choice),
                response_s=None if response_s is None else float(response_s),
                mode=mode or self.info.details.response_mode,
            )
        )

    def void(self, reason: str = FIXATION_BREAK) -> None:
        """Logs the trial unscored. It comes again, with new dots and a fresh answer."""
        self._log(_about(self._pending("void"), "void", reason))

    def undo(self) -> None:
        """Takes back the last answer, and any skip or stop since. That trial comes again."""
        if not self._state.answered:
            raise BedsideError("There is no answer to undo.")
        self._log(Event("undo", now()))

    def skip(self, reason: str = "") -> None:
        """Leaves the test under way unscored."""
        self._log(_about(self._pending("skip"), "skip", reason))

    def stop(self, reason: str = "") -> None:
        """Ends the session with the result so far. Does nothing if it has ended."""
        if self._state.ending is None:
            self._log(Event("stop", now(), reason))

    def go_on(self) -> None:
        """Takes up a session that was stopped, or that stopped itself with tests left."""
        if self._state.ending is not None:
            if not self.outlook().can_go_on:
                raise BedsideError(f"Session {self.id} is over. Start a new one.")
            self._log(Event("go_on", now()))

    def complete_pair(self) -> None:
        """Runs `outlook().pairing_test`, and then stops."""
        slot = self._state.pairing_test()
        if slot is None:
            raise BedsideError("No single test would complete a first pair.")
        self._log(Event("pair", now(), served_task=slot.task, served_field=slot.field))

    def outlook(self) -> Outlook:
        return outlook(self.info, self._state, self._events)

    def result(self) -> Result:
        if self._result is None:
            state = self._state
            self._result = score_session(self.info, self._events, state.verdicts(), state.ending)
        return self._result

    def close(self) -> None:
        """Lets go of the records, and leaves the session resumable."""
        if self._journal and not self._closed:
            self._journal.close()
        self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _pending(self, action: str) -> Trial:
        if self._state.trial is None:
            raise BedsideError(f"The session has ended, so there is no trial to {action}.")
        return self._state.trial

    def _log(self, event: Event) -> None:
        event = event._replace(text=str(event.text or ""))
        if self._closed:
            raise BedsideError(f"Session {self.id} is closed. Resume it first.")
        if len(event.text) > MAX_TEXT_CHARACTERS:
            raise BedsideError(f"A reason may have {MAX_TEXT_CHARACTERS:,} characters at most.")
        try:
            self._events.append(event)
            self._result = None
            if event.type == "undo":
                self._state = State(self.info, self._events)
            else:
                self._state.apply(event)
            if self._journal:
                result = self.result() if self._state.ending else None
                self._journal.append(len(self._events) - 1, event, self._state.verdicts(), result)
        except BaseException:
            # A full disk or Ctrl-C struck midway. Go back to what the records hold.
            if event in self._events[-1:]:
                self._events.pop()
            self._replay()
            raise

    def _replay(self) -> None:
        if self._journal:
            self._events = self._journal.events()
        self._state = State(self.info, self._events)
        self._result = None


def _about(trial: Trial, type: EventType, text: str = "") -> Event:
    return Event(
        type,
        now(),
        text,
        task=trial.task,
        field=trial.field,
        kind=trial.kind,
        level=trial.level,
        part=trial.part,
        seed=trial.seed,
        served_task=trial.serves.task,
        served_field=trial.serves.field,
        correct_choice=trial.correct_choice,
    )
