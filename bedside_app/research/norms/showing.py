"""Norms as sentences, and as a table of cut-offs in each task's own unit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from bedside_app.domain.settings import Settings
from bedside_app.research.cohort.frame import task_scales
from bedside_app.research.norms import measuring
from bedside_app.research.norms.choosing import tasks_without_variation, why_not_usable
from bedside_app.research.tables.write import csv_text
from models.comparison.norms import Norms
from models.comparison.task_norm import (
    MIN_AGE_SD_YEARS,
    MIN_CONTROLS,
    MIN_CONTROLS_FOR_AGE,
    Expected,
)
from models.thresholds.scale import Scale

CUTOFF_HEADER = ("Task", "Age", "Controls", "Typical", "5% do worse than", "1% do worse than")
SHARES = (0.5, 0.95, 0.99)
_LARGEST_LOG_LEVEL = 12  # with very few controls, a cut-off could overflow


class Cutoff(NamedTuple):
    """Levels are in the task's own unit, for one field and a full test."""

    task: str
    unit: str
    age: int | None  # None for any age
    controls: int
    typical: float
    cutoff_5: float  # 5% of healthy people are expected to do worse; it may lie past the range
    cutoff_1: float


def cutoffs(norms: Norms, settings: Settings) -> list[Cutoff]:
    """For any age and, where age is adjusted for, at each tenth year of the controls' ages."""
    rows = []
    for name, scale in task_scales(settings, norms.stimulus).items():
        for age in [None, *_decades(norms, name)]:
            expected = norms.expected(name, age)
            if expected and (age is None or expected.age_adjusted):
                levels = (level_at(expected, share, scale) for share in SHARES)
                rows.append(
                    Cutoff(name, settings.tasks[name].unit, age, expected.controls, *levels)
                )
    return rows


def cutoff_table(norms: Norms, settings: Settings) -> list[list[str]]:
    """The rows under `CUTOFF_HEADER`."""
    rows, scales = [], task_scales(settings, norms.stimulus)
    for row in cutoffs(norms, settings):
        task, easiest = settings.tasks[row.task], scales[row.task].easiest
        levels = [
            task.format(level) if level <= easiest else f"over {task.format(easiest)}"
            for level in (row.typical, row.cutoff_5, row.cutoff_1)
        ]
        first = [task.title, "any"] if row.age is None else ["", str(row.age)]
        rows.append([*first, str(row.controls), *levels])
    return rows


def cutoffs_csv(norms: Norms, settings: Settings) -> str:
    return csv_text(Cutoff._fields, cutoffs(norms, settings))


def describe_norms(norms: Norms, settings: Settings) -> list[str]:
    """Sentences, the most important first."""
    ages = norms.extreme_ages
    aged = f", aged {min(ages):.0f} to {max(ages):.0f}" if ages else ""
    sentences = [f"Controls in these norms: {norms.controls}{aged} (made {norms.date})."]
    sentences += _about_missing_tasks(norms, settings)
    if not why_not_usable(norms, settings):
        sentences += measuring.describe_detection(norms, settings)
    sentences.append(measuring.describe_wanted(measuring.volunteers_wanted(norms, settings)))
    if usable := [name for name in settings.tasks if name in norms.normed_tasks]:
        sentences += [_about_age(norms, usable), _about_cutoffs(norms, settings)]
    if norms.stimulus_assumed:
        sentences.append("The controls' stimulus settings were assumed, not recorded.")
    return sentences


def _about_missing_tasks(norms: Norms, settings: Settings) -> Iterator[str]:
    if alike := tasks_without_variation(norms):
        yield (
            f"No norm for {', '.join(alike)}: the controls' thresholds do not vary, so they "
            "cannot show how far healthy people differ."
        )
    if lacking := [name for name in settings.tasks if name not in norms.normed_tasks + alike]:
        counts = (f"{n} ({norms.tasks[n].controls if n in norms.tasks else 0})" for n in lacking)
        yield (
            f"No norm yet for {', '.join(counts)}: each needs {MIN_CONTROLS} controls, or more "
            "if their runs are short."
        )


def _about_age(norms: Norms, usable: list[str]) -> str:
    if adjusted := [name for name in usable if norms.tasks[name].adjusts_for_age]:
        which = "" if adjusted == usable else f" in {', '.join(adjusted)}"
        return f"The norms adjust for age{which}, for a patient whose age is entered."
    return (
        f"The norms do not adjust for age. That takes {MIN_CONTROLS_FOR_AGE} controls of known "
        f"age, with a standard deviation of {MIN_AGE_SD_YEARS} years or more."
    )


def _about_cutoffs(norms: Norms, settings: Settings) -> str:
    caveat = "A cut-off holds for one test alone. A session weighs all of its tests together."
    scales = task_scales(settings, norms.stimulus)
    if past := [
        row.task
        for row in cutoffs(norms, settings)
        if row.age is None and row.cutoff_5 > scales[row.task].easiest
    ]:
        return (
            f"{caveat} For {', '.join(past)}, the 5% cut-off lies past the easiest level, so one "
            "test alone can show no loss there."
        )
    return caveat


def _decades(norms: Norms, task: str) -> range:
    """The multiples of ten, from ten up, among the controls' ages."""
    if task not in norms.tasks or not (ages := norms.tasks[task].ages):
        return range(0)
    youngest, oldest = ages
    return range(max(math.ceil(youngest / 10), 1) * 10, int(oldest) + 1, 10)


def level_at(expected: Expected, share: float, scale: Scale) -> float:
    """The threshold that this share of healthy people is expected to beat, even past the range."""
    return float(10 ** min(expected.quantile(share), _LARGEST_LOG_LEVEL) + scale.offset)
