"""Keeps a session's state, its log and its stored record in step."""

from collections.abc import Sequence
from typing import Self

from bedside_app.domain import events
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import ResponseMode, Slot
from bedside_app.domain.result import Result
from bedside_app.domain.settings import Settings
from bedside_app.engine import State, replay
from bedside_app.engine.advancing import advance
from bedside_app.engine.order import verdicts
from bedside_app.engine.outlook import Outlook, outlook
from bedside_app.engine.steps import Rest, Step, Teaching, Trial
from bedside_app.records.blinding import BlindError
from bedside_app.records.journal import Journal
from bedside_app.scoring.change import FIRST_VISIT, History
from bedside_app.scoring.norms import norms_mismatch
from bedside_app.scoring.prediction import stimulus_mismatch
from bedside_app.scoring.scores import score_session


class LoggedSession:
    """The part of `Session` that holds and reports its state. Every change goes through `_log`."""

    def __init__(
        self, info: SessionInfo, log: Sequence[Event] = (), history: History = FIRST_VISIT
    ) -> None:
        self._journal: Journal | None = None
        self._state: State
        self._events: list[Event]
        self._step: Step | None
        self._result: Result | None
        self._unlogged: list[events.Equipment] = []
        self._closed = False
        self.blind = False  # while a study hides results from the examiner, `result` refuses
        self._history = history
        self._replay(info, log)

    @property
    def info(self) -> SessionInfo:
        return self._state.info

    @property
    def id(self) -> str:
        return self.info.id

    @property
    def log(self) -> Sequence[Event]:
        return self._events

    @property
    def settings(self) -> Settings:
        return self.info.settings

    @property
    def response_mode(self) -> ResponseMode:
        return self._state.response_mode

    @property
    def notices(self) -> list[str]:
        """What the examiner should know before the first trial."""
        info, stimulus, found = self.info, self.settings.stimulus_signature(), []
        if mismatch := stimulus_mismatch(info.model, stimulus):
            found.append(f"{mismatch} Thresholds are measured, but no group is predicted.")
        if info.norms and (mismatch := norms_mismatch(info.norms, stimulus)):
            found.append(f"{mismatch} They are not used.")
        return found + (self._journal.notices if self._journal else [])

    @property
    def minutes_spent(self) -> float:
        """Minutes of testing and teaching, by the `minutes` settings. Breaks are not counted."""
        return self._state.time.minutes

    @property
    def tests_under_way(self) -> list[Slot]:
        """A task's two tests with mixed fields, or the one with blocked."""
        return self._state.under_way()

    def next_step(self) -> Step | None:
        """A trial, or the teaching or rest before it; None once the session has ended."""
        return self._step

    def next_trial(self) -> Trial | None:
        """The same trial until it is answered or voided; None once the session has ended."""
        return self._step.trial if isinstance(self._step, Teaching | Rest) else self._step

    def outlook(self) -> Outlook:
        return outlook(self._state)

    def result(self) -> Result:
        if self.blind:
            raise BlindError
        if self._result is None:
            self._result = self._score(self._state, self._events)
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

    def _log_equipment(self, equipment: events.Equipment) -> None:
        """Opening an ended session must not change it, so this then waits until it goes on."""
        self._unlogged.append(equipment)
        if self._state.ending is None:
            self._log()

    def _log(self, *happened: Event) -> None:
        """Commits these events together with the decisions that follow from them."""
        if self._closed:
            raise BedsideError(f"Session {self.id} is closed. Resume it first.")
        state, added, step = advance(self._state, happened)
        added, self._unlogged = [*self._unlogged, *added], []
        log, result = [*self._events, *added], None
        try:
            if self._journal:
                result = self._score(state, log) if state.ending else None
                self._journal.append(len(self._events), added, verdicts(state), result)
            self._state, self._events, self._step, self._result = state, log, step, result
        except BaseException:
            # A full disk, Ctrl-C or another window interrupted the commit. Reload what was stored.
            if self._journal:
                record = self._journal.record()
                self._replay(record.info, record.events)
                if self._state.ending:
                    self._journal.release()
            raise

    def _replay(self, info: SessionInfo, log: Sequence[Event]) -> None:
        for_engine = (event for event in log if not isinstance(event, events.Equipment))
        self._state, self._events = replay(info, for_engine), list(log)
        self._step = advance(self._state, ())[2]
        self._result = None

    def _score(self, state: State, log: Sequence[Event]) -> Result:
        info = state.info
        return score_session(
            info,
            log,
            verdicts(state),
            state.ending,
            self._history,
            prior=state.prior if state.side == info.lesion_side else None,
            evidence=state.evidence,
            fits={slot: test.fit for slot, test in state.tests.items()},
        )
