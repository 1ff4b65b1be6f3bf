"""Loads `config.yaml` with a user's overrides on top, and explains any mistake in them."""

import difflib
import reprlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings.schema import Settings, TaskSettings
from bedside_app.domain.settings.wording import wording_problem
from bedside_app.domain.yaml_files import merge, read_yaml
from models.patient.assumptions import shipped_figures
from stimuli import check_task
from stimuli.settings import shipped_config

# Levels are logged to four decimals.
_SMALLEST_LEVEL = 0.001
_NARROWEST_RANGE_LOG10 = 0.15


def load_settings(config: Path | str | Mapping[str, Any] | None = None) -> Settings:
    """The shipped settings, overridden by a YAML file or by a mapping of the same shape."""
    if config is None:
        return _shipped_settings()
    source = "config" if isinstance(config, Mapping) else str(config)
    overrides = config if isinstance(config, Mapping) else read_yaml(Path(config), "config")
    try:
        settings = Settings.model_validate(merge(_shipped_values(), overrides))
    except ValidationError as error:
        problems = "; ".join(dict.fromkeys(map(_explain, error.errors()[:5])))
        raise BedsideError(f"{source}: {problems}") from None
    for name, task in settings.tasks.items():
        try:
            _check_scale(name, task)
            levels = task.hardest, task.easiest
            check_task(name, task.choices, settings.stimulus, task.stimulus, levels=levels)
        except ValueError as error:
            raise BedsideError(
                f"{source}: {_misspelt(name, task) or f'tasks.{name}: {error}'}"
            ) from None
    for key, names in ("screen", settings.screen.tasks), ("follow_up", settings.follow_up.tasks):
        if unknown := [name for name in names if name not in settings.tasks]:
            raise BedsideError(f"{source}: {key}.tasks: there is no task {unknown[0]!r}")
    if problem := wording_problem(settings):
        raise BedsideError(f"{source}: {problem}")
    return settings


@cache
def _shipped_values() -> dict[str, Any]:
    """`config.yaml`, with each task's `assumed_normal` from the shipped assumptions."""
    levels = shipped_figures()["normal_levels"]
    tasks = {task: {"assumed_normal": level} for task, level in levels.items()}
    values: dict[str, Any] = merge(shipped_config(), {"tasks": tasks})
    return values


@cache
def _shipped_settings() -> Settings:
    return load_settings({})


def _check_scale(name: str, task: TaskSettings) -> None:
    """These rules are not in the schema, because it must open every stored session's settings."""
    unit = shipped_config()["tasks"].get(name, {}).get("unit", task.unit)
    if task.unit != unit:
        raise ValueError(f"the unit of {name} is {unit}, and cannot be changed")
    if task.hardest < task.offset + _SMALLEST_LEVEL:
        raise ValueError(f"hardest must be at least {task.offset + _SMALLEST_LEVEL}")
    if task.scale.top - task.scale.bottom < _NARROWEST_RANGE_LOG10:
        raise ValueError("hardest and easiest are too close together to hold a threshold")


def _explain(problem: Mapping[str, Any]) -> str:
    location = tuple(str(part) for part in problem["loc"])
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return _unknown_key(location)
    if problem["type"] == "missing" and _close_match(location[:2]):  # a misspelt task or protocol
        return _unknown_key(location[:2])
    message = problem["msg"].removeprefix("Value error, ")
    if not isinstance(problem["input"], dict | list):
        message += f", not {reprlib.repr(problem['input'])}"
    return f"{'.'.join(location)}: {message}".removeprefix(": ")


def _misspelt(name: str, task: TaskSettings) -> str | None:
    """A message if a shipped task's `stimulus` or `choices` has a key that it should not."""
    for part, shipped in shipped_config()["tasks"].get(name, {}).items():
        if isinstance(shipped, dict) and (extra := getattr(task, part).keys() - shipped.keys()):
            return _unknown_key(("tasks", name, part, min(extra)))
    return None


def _unknown_key(location: tuple[str, ...]) -> str:
    close = _close_match(location)
    return f"unknown key {'.'.join(location)}" + (f" (did you mean {close}?)" if close else "")


def _close_match(location: tuple[str, ...]) -> str | None:
    known = _shipped_values()
    for part in location[:-1]:
        known = known.get(part, {})
    close = difflib.get_close_matches(location[-1], known, n=1)
    return close[0] if close and location[-1] not in known else None
