"""Brief dots, which end before a patient who looks toward them can see much."""

import math
from dataclasses import replace

from bedside_app.domain import movies
from bedside_app.domain.settings import Settings

BRIEF_S = 0.3


def _brief_interval_s(settings: Settings) -> float:
    """The most whole steps that fit in `BRIEF_S`, and at least the two that motion needs."""
    step_s = settings.stimulus.step_s
    return round(max(2, math.floor(BRIEF_S / step_s + 1e-9)) * step_s, 9)


def is_brief(settings: Settings) -> bool:
    return settings.stimulus.interval_s <= _brief_interval_s(settings)


def with_brief_dots(settings: Settings) -> Settings:
    """This changes the stimulus signature, so brief sessions are never compared with others."""
    if is_brief(settings):
        return settings
    stimulus = replace(settings.stimulus, interval_s=_brief_interval_s(settings))
    saved_s, tasks = settings.stimulus.interval_s - stimulus.interval_s, {}
    for name, task in settings.tasks.items():
        intervals = len(movies.sample(settings, name).intervals)
        trial_s = max(task.trial_s - intervals * saved_s, intervals * stimulus.interval_s)
        tasks[name] = task.model_copy(update={"trial_s": round(trial_s, 3)})
    return settings.model_copy(update={"stimulus": stimulus, "tasks": tasks})
