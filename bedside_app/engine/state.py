"""A session's state as a pure function of its seed, its settings and its log."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import fields

from bedside_app.domain import names
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event, standing
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import SCORED, Ending, Kind, Place, Slot, Verdict, other_field
from bedside_app.engine.procedure import Interrupted, Procedure
from bedside_app.engine.trial import Request, Trial

# A longer wait for an answer is a break, which a time budget does not count.
_LONGEST_RESPONSE_S = 10


class State:
    def __init__(self, info: SessionInfo, events: Iterable[Event] = ()) -> None:
        self._info = info
        self.answered = 0
        self.spent_s = 0.0
        self._voids = 0
        self._stopped = False
        self._taught: set[str] = set()
        self._last_served: Slot | None = None
        self._right_answers: dict[tuple[str, Place, Kind], Counter[str]] = defaultdict(Counter)
        self.procedure = Procedure(info, lambda: self.spent_s / 60)
        self._script = self.procedure.script()
        self._take(next(self._script))
        for event in standing(events):
            self.apply(event)

    @property
    def trial(self) -> Trial | None:
        return None if self._stopped or isinstance(self._step, str) else self._step

    @property
    def ending(self) -> Ending | None:
        if isinstance(self._step, str):
            return self._step
        return "stopped" if self._stopped else None

    def verdicts(self) -> dict[Slot, Verdict]:
        return {slot: self.procedure.runs[slot].verdict for slot in self.procedure.planner.order()}

    def pairing_test(self) -> Slot | None:
        """With no task done in both fields, the first test that would complete a pair."""
        runs = self.procedure.runs
        done = [slot for slot, verdict in self.verdicts().items() if verdict.status in SCORED]
        partners = [Slot(slot.task, other_field(slot.field)) for slot in done]
        if set(partners) & set(done) or self.ending not in names.RESUMABLE:
            return None
        return next((slot for slot in partners if not runs[slot].closed), None)

    def apply(self, event: Event) -> None:
        """Any standing event. An undo is not one: it takes a replay."""
        match event.type:
            case "answer":
                self._count(self._logged_trial(event), event.response_s)
                self._take(self._script.send(event.correct))
            case "void":
                self._voids += 1
                self._take(self._logged_trial(event))
            case "skip":
                self.procedure.runs[event.serves].closed = _skipped(event.text)
                self._take(self._script.throw(Interrupted()))
            case "pair":
                self._stopped, self.procedure.last_test = False, event.serves
                self._take(self._script.throw(Interrupted()))
            case "stop":
                self._stopped = True
            case "go_on":
                self._stopped = False
                if isinstance(self._step, str):
                    self._take(self._script.send(True))
            case "side":
                self.procedure.planner.side = names.lesion_side(event.text)
                self._take(self._step)

    def _logged_trial(self, event: Event) -> Trial:
        trial = self.trial
        logged = event.task, event.field, event.kind, event.level, event.correct_choice
        if not trial or logged != (
            trial.task,
            trial.field,
            trial.kind,
            trial.level,
            trial.correct_choice,
        ):
            raise BedsideError(
                f"Session {self._info.id} cannot go on: this version of Bedside would have chosen "
                "other trials. Its result and its report still open."
            )
        return trial

    def _count(self, trial: Trial, response_s: float | None) -> None:
        settings = self._info.settings
        self.answered += 1
        self._right_answers[trial.task, trial.field, trial.kind][trial.correct_choice] += 1
        self.spent_s += settings.tasks[trial.task].trial_s
        if response_s is not None:
            self.spent_s += min(response_s, _LONGEST_RESPONSE_S) - settings.minutes.answer_s
        if trial.task not in self._taught:
            self._taught.add(trial.task)
            self.spent_s += settings.minutes.teach_s
        if self._last_served not in (None, trial.serves):
            self.spent_s += settings.minutes.change_s
        self._last_served = trial.serves

    def _take(self, step: Request | Ending) -> None:
        self._step = step if isinstance(step, str) else self._draw(step)

    def _draw(self, request: Request) -> Trial:
        settings = self._info.settings
        rng = random.Random(f"{self._info.seed}/{self.answered}/{self._voids}")
        choices = tuple(settings.tasks[request.task].choices)
        # Shuffled blocks would give their last answers away. This is a fair draw, save that no
        # answer may run far ahead of another.
        counts = self._right_answers[request.task, request.field, request.kind]
        limit = min(counts[choice] for choice in choices) + settings.checks.max_imbalance
        allowed = [choice for choice in choices if counts[choice] < limit]
        field = request.serves.field if request.field == "centre" else request.field
        return Trial(
            **{part.name: getattr(request, part.name) for part in fields(Request)},
            index=self.answered,
            test=Slot(request.task, field).name(self.procedure.planner.side),
            choices=choices,
            correct_choice=allowed[int(rng.random() * len(allowed))],
            seed=int(rng.random() * 2**31),
        )


def _skipped(reason: str) -> Verdict:
    if reason == names.CANNOT_SEE:
        return Verdict("not_seen", "the examiner found that the dots were not seen")
    return Verdict("skipped", reason)
