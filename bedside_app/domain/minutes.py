"""The patient's time that a session takes, by the `minutes` settings. Rests are not counted."""

from collections.abc import Iterable
from typing import NamedTuple

from bedside_app.domain.events import Answered, Event, Voided
from bedside_app.domain.settings import Settings

# Any wait for an answer beyond this is taken to be a rest, and is not counted.
_LONGEST_RESPONSE_S = 10
# The time of a trial that an eye tracker cuts short, with the ring that leads the eyes back.
_CAUGHT_LOOK_S = 1.8


class TimeSpent(NamedTuple):
    """The time taken by the trials shown so far, whether they were answered, voided or undone."""

    seconds: float = 0
    taught: frozenset[str] = frozenset()
    task: str | None = None  # the latest

    @property
    def minutes(self) -> float:
        return self.seconds / 60

    def plus(self, settings: Settings, task: str, trials: float = 1) -> TimeSpent:
        """Adds these trials, and any teaching or change of task that comes before them."""
        seconds = self.seconds + trials * settings.tasks[task].trial_s
        if task not in self.taught:
            seconds += settings.minutes.teach_s
        if self.task not in (None, task):
            seconds += settings.minutes.change_s
        return TimeSpent(seconds, self.taught | {task}, task)

    def after(self, settings: Settings, event: Event) -> TimeSpent:
        if not isinstance(event, Answered | Voided):
            return self
        if isinstance(event, Voided) and event.caught_by_tracker:
            spent = self.plus(settings, event.trial.task, trials=0)
            return spent._replace(seconds=spent.seconds + _CAUGHT_LOOK_S)
        spent = self.plus(settings, event.trial.task)
        if isinstance(event, Answered) and event.response_s is not None:
            slower_s = min(event.response_s, _LONGEST_RESPONSE_S) - settings.minutes.answer_s
            return spent._replace(seconds=spent.seconds + slower_s)
        return spent


def time_spent(settings: Settings, events: Iterable[Event]) -> TimeSpent:
    spent = TimeSpent()
    for event in events:
        spent = spent.after(settings, event)
    return spent
