"""Finds a task by its name, checks what is asked of it, and makes its trials."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from stimuli.figures import part_centre, still_figure
from stimuli.settings import StimulusSettings, shipped_config
from stimuli.shapes import Picture
from stimuli.task import Movie, Request, Task


def generate(
    task: str,
    level: float,
    answer: str,
    seed: int | None,
    *,
    settings: StimulusSettings | None = None,
    task_settings: Mapping[str, float] | None = None,
) -> Movie:
    """The dots of one trial. The same arguments give the same dots.

    `settings` and `task_settings` are the `stimulus` sections of `config.yaml`, the general
    one and the task's own. They default to the shipped values.

    >>> generate("radial", level=20, answer="expanding", seed=1).intervals[0].shape
    (20, 157, 2)
    """
    _check_level(task, level)
    return _find(task).movie(level, _request(task, answer, seed, settings, task_settings))


def generate_control(
    task: str,
    answer: str,
    seed: int | None,
    *,
    part: str,
    field: str,
    settings: StimulusSettings | None = None,
    task_settings: Mapping[str, float] | None = None,
) -> Movie:
    """A control trial: the answer as a still figure in the upper, lower or outer part.

    The outer part is the one farthest from fixation in the left or right `field`.
    """
    request = _request(task, answer, seed, settings, task_settings)
    centre = part_centre(part, field, request.settings)
    if control := _find(task).control:
        return control(centre, request)
    return still_figure(picture(task, answer).shapes, centre, request)


def picture(task: str, choice: str) -> Picture:
    pictures = _find(task).pictures
    if choice not in pictures:
        raise ValueError(f"{task} has no answer {choice!r}; use {' or '.join(pictures)}")
    return pictures[choice]


def check_task(
    name: str,
    choices: Iterable[str],
    settings: StimulusSettings,
    task_settings: Mapping[str, float],
    *,
    levels: Iterable[float] = (),
) -> None:
    """Raises ValueError, naming the cause, unless the task can be shown as configured."""
    task = _find(name)
    if set(choices) != set(task.pictures):
        raise ValueError(f"the choices of {name} must be {', '.join(task.pictures)}")
    if set(task_settings) != set(task.parameters):
        wanted = ", ".join(task.parameters) or "none"
        raise ValueError(f"the stimulus keys of {name} must be: {wanted}")
    for level in levels:
        _check_level(name, level)
    if task.check:
        task.check(settings, task_settings)


def _find(name: str) -> Task:
    modules = (f"stimuli.tasks.{name}", f"stimuli.{name}") if name.isidentifier() else ()
    module = next(filter(find_spec, modules), None)
    task = getattr(import_module(module), "TASK", None) if module else None
    if not isinstance(task, Task):
        shipped = ", ".join(shipped_config()["tasks"])
        raise ValueError(f"no module in stimuli/ defines the task {name!r}; shipped are {shipped}")
    return task


def _check_level(name: str, level: float) -> None:
    low, high = _find(name).levels
    if not low < level <= high:
        raise ValueError(
            f"a level of {name} must be above {low:g} and at most {high:g}, not {level}"
        )


def _request(
    name: str,
    answer: str,
    seed: int | None,
    settings: StimulusSettings | None,
    task_settings: Mapping[str, float] | None,
) -> Request:
    picture(name, answer)  # Raises ValueError if the task has no such answer.
    config = shipped_config()
    settings = settings or StimulusSettings(**config["stimulus"])
    own = {**config["tasks"].get(name, {}).get("stimulus", {}), **(task_settings or {})}
    check_task(name, _find(name).pictures, settings, own)
    return Request(answer=answer, rng=np.random.default_rng(seed), settings=settings, own=own)
