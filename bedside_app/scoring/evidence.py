"""Feeds a session's answers to the model of the patient, for both the engine and the result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Self

from bedside_app.domain.events import Answered, Ended, Event, WentOn
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Field, LesionSide, Slot, Verdict, contralesional_field
from models.patient.findings import Findings
from models.patient.posterior import Pair, Posterior
from models.patient.prior import Prior
from models.patient.responses import Responses

# The model numbers the fields in the order of `FIELDS`.
field_number = FIELDS.index


def prior_for(info: SessionInfo, side: LesionSide, log: Sequence[Event] = ()) -> Prior:
    """`log` must not hold anything that was undone."""
    contra = contralesional_field(side)
    return Prior(
        info.assumptions,
        mixed=info.mixed,
        contralesional=contra and field_number(contra),
        battery_under_way=_battery_under_way(info, log),
        recorded_loss=[field_number(f) for f in FIELDS if info.details.has_known_loss(f)],
    )


def _battery_under_way(info: SessionInfo, log: Sequence[Event]) -> bool:
    """Whether every test is being run, as it also is after going on from a short protocol's end."""
    under_way, completed = info.protocol_settings.runs_every_test, False
    for event in log:
        match event:
            case Ended("finished"):
                return False
            case Ended("settled" | "budget"):
                completed = True
            case WentOn() if completed:
                under_way = True
    return under_way


@dataclass(frozen=True)
class Evidence:
    """What every answer so far says, test by test, whether or not the test will count."""

    info: SessionInfo
    responses: Mapping[Slot, Responses]
    motion_trials: Mapping[str, int]  # by task and including practice, to estimate learning

    @classmethod
    def from_answers(cls, info: SessionInfo, given: Iterable[Answered] = ()) -> Self:
        tasks = info.settings.tasks
        responses = {
            Slot(name, field): Responses.before_testing(info.assumptions, task.scale.guess_rate)
            for name, task in tasks.items()
            for field in FIELDS
        }
        return reduce(cls.after, given, cls(info, responses, dict.fromkeys(tasks, 0)))

    def after(self, answer: Answered) -> Self:
        trial, responses, motion_trials = answer.trial, self.responses, self.motion_trials
        if trial.kind != "practice":  # errors while a task is being learnt say nothing of a field
            slot = Slot(trial.task, "left" if trial.field == "left" else "right")
            before, saw_nothing = responses[slot], answer.saw_nothing
            if trial.kind == "control":
                updated = before.after_figure(answer.correct, saw_nothing=saw_nothing)
            else:
                level = self.info.settings.tasks[trial.task].scale.to_log(trial.level)
                rise = level - self.log_normal_now(trial.task)
                updated = before.after_motion(rise, answer.correct, saw_nothing=saw_nothing)
            responses = {**responses, slot: updated}
        if trial.kind != "control":
            motion_trials = {**motion_trials, trial.task: motion_trials[trial.task] + 1}
        return type(self)(self.info, responses, motion_trials)

    def learning(self, task: str) -> float:
        """How much a healthy person's log threshold would still be raised, after these trials."""
        done = self.motion_trials
        return self.info.assumptions.learning(sum(done.values()), done[task])

    def log_normal_now(self, task: str) -> float:
        """The log threshold that a healthy person would have at this point of the session."""
        return self.info.assumptions.normal[task].log_level + self.learning(task)

    def findings(self, prior: Prior, counted: Iterable[Slot]) -> Findings:
        """What the answers of the `counted` tests show, under this prior."""
        own = {slot: self.responses[slot] for slot in counted}
        pairs = tuple(
            (task, (own.get(Slot(task, "left")), own.get(Slot(task, "right"))))
            for task in prior.tasks
            if any(Slot(task, field) in own for field in FIELDS)
        )
        return _findings(prior, pairs)


@lru_cache(maxsize=4)
def _findings(prior: Prior, pairs: tuple[tuple[str, Pair], ...]) -> Findings:
    """Cached, because several decisions and then the result are read from the same answers."""
    return Findings(Posterior(prior, dict(pairs)))


def fields_not_seen(verdicts: Mapping[Slot, Verdict]) -> set[Field]:
    return {slot.field for slot, verdict in verdicts.items() if verdict.status == "not_seen"}


def counted_tests(verdicts: Mapping[Slot, Verdict]) -> list[Slot]:
    """The scored tests, without any in a field that was later found to be unseen."""
    unseen = fields_not_seen(verdicts)
    return [s for s, verdict in verdicts.items() if verdict.scored and s.field not in unseen]


def impaired_fields(findings: Findings) -> tuple[Field, ...]:
    """The fields that the answers show impaired, before the checks of sight and alertness."""
    if findings.worse_field is not None:
        return (FIELDS[findings.worse_field],)
    return FIELDS if findings.paired and findings.level_raised else ()
