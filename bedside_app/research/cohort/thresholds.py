"""The columns that hold this battery's thresholds, and what their cells may say."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import LESION_SIDES, SCORED, STATUSES, Slot
from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.research.cohort.frame import (
    DETAILS,
    FORMAT_COLUMN,
    FORMAT_VERSION,
    SETTING_PREFIX,
    all_tests,
)
from bedside_app.research.tables.cells import label_key, name_key
from bedside_app.research.tables.codes import check_scores
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.table import TextTable
from models.thresholds.identity import TestName

_SIDE_SPELLINGS = {
    "contra": ("contra", "contralesional", "contralateral", "c"),
    "ipsi": ("ipsi", "ipsilesional", "ipsilateral", "i"),
    "left": ("left", "left field", "lvf"),
    "right": ("right", "right field", "rvf"),
}
_UNIT_IN_HEADER = re.compile(r"\s*(\(.*\)|\[.*\]|%)$")
_UNITS = {"deg": ("°", "deg", "degrees"), "ratio": ("×", "x"), "percent": ("%",)}
_LEVEL = re.compile(r"([<>≥≤]?)=?\s*([×x]?)\s*(.*?)\s*(%|°|deg|degrees|[×x]|)", re.IGNORECASE)
_STATUS_WORDS = {name_key(status): status for status in STATUSES}
_SIDE_WORDS = {side: side for side in LESION_SIDES} | {"l": "left", "r": "right"}
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Heading(NamedTuple):
    test: TestName
    detail: str  # one of DETAILS, or empty for the threshold itself


class _Level(NamedTuple):
    sign: str  # "<", ">" or empty
    value: float
    has_unit: bool


class _Cells(NamedTuple):
    """One test in one row, in the order of the frame's columns."""

    threshold: float | None = None
    low: float | None = None
    high: float | None = None
    status: str | None = None


class _BadCell(ValueError):
    def __init__(self, what: str, detail: str = "") -> None:
        super().__init__(what)
        self.detail = detail  # which of the test's columns holds the cell


def heading_reader(settings: Settings) -> Callable[[str], Heading | None]:
    """Reads `discontinuity_contra`, `Discontinuity contra (%)` and `MDTc` alike."""
    known = {
        name_key(f"{spelling}{side}{detail}"): Heading(test, detail)
        for test in all_tests(settings)
        for task in [settings.tasks[test.task]]
        for spelling in (test.task, task.title, *task.abbreviations)
        for side in _SIDE_SPELLINGS[test.side]
        # A single letter follows an abbreviation only: "formi" names no test.
        if len(side) > 1 or spelling in task.abbreviations
        for detail in ("", *DETAILS)
    }

    def read(name: str) -> Heading | None:
        name = name[:200].replace(".", "_")  # R writes a space as a full stop
        return known.get(name_key(_UNIT_IN_HEADER.sub("", name)))

    return read


class BatteryColumns:
    """The battery's columns in one table, except those in `unread`."""

    def __init__(
        self, table: TextTable, settings: Settings, unread: Collection[int | None]
    ) -> None:
        self._table, self._settings = table, settings
        self._headings: dict[Heading, int] = {}
        self._setting_columns: dict[str, int] = {}
        read_heading = heading_reader(settings)
        keys = {name_key(SETTING_PREFIX + key): key for key in settings.stimulus_signature()}
        for column, name in enumerate(table.header):
            if column in unread:
                continue
            if heading := read_heading(name):
                if (first := self._headings.setdefault(heading, column)) != column:
                    both = f"{table.header[first]} and {name}"
                    table.questions.add(f"{table.source}: {both} are the same test. Remove one.")
            elif name.lower().startswith(SETTING_PREFIX):
                key = keys.get(name_key(name), name[len(SETTING_PREFIX) :])
                self._setting_columns[key] = column
        self.tests = {at: test for (test, detail), at in self._headings.items() if not detail}
        found = map(table.find, ("lesion_side", "simulated", FORMAT_COLUMN))
        about_visit = [None if column in unread else column for column in found]
        self._side, self._simulated, self._format = about_visit
        own = {*self._headings.values(), *self._setting_columns.values(), *about_visit} - {None}
        self.columns = own if self.tests else set()

    def read(
        self, options: TableOptions
    ) -> tuple[dict[str, pd.Series], dict[int, dict[str, pd.Series]]]:
        """The frame's columns about each visit, and those that each column of thresholds gives."""
        table = self._table
        if (
            self._format is not None
            and (newer := table.numbers(self._format) > FORMAT_VERSION).any()
        ):
            what = "is a newer Bedside's format. Update Bedside"
            raise BedsideError(table.about_cell(newer.idxmax(), self._format, what))
        sides = table.parsed(self._side, partial(_word, _SIDE_WORDS))
        about_visit = {
            "lesion_side": sides,
            "simulated": table.parsed(self._simulated, partial(_word, _YES_OR_NO)).astype(bool),
            **{SETTING_PREFIX + key: table.numbers(c) for key, c in self._setting_columns.items()},
        }
        # A left or right column becomes contra in some rows, and ipsi in others.
        lesion_sides = sides.to_dict()
        tests: dict[TestName, dict[int, _Cells]] = {}
        first_column: dict[TestName, int] = {}
        for column, written in self.tests.items():
            tests.setdefault(written, {})
            first_column.setdefault(written, column)
            for row, cells in self._cells(column, written, about_visit, options).items():
                test = written
                if lesion_sides[row] and (written.side == "left" or written.side == "right"):
                    test = Slot(written.task, written.side).test_name(lesion_sides[row])
                first_column.setdefault(test, column)
                if tests.setdefault(test, {}).setdefault(row, cells) != cells:
                    table.ask_about_cell(row, column, f"contradicts {test}")
        by_column: dict[int, dict[str, pd.Series]] = {column: {} for column in self.tests}
        for test, rows in tests.items():
            names = [str(test), *(f"{test}_{detail}" for detail in DETAILS)]
            frame = pd.DataFrame([rows.get(row, _Cells()) for row in sides.index], sides.index)
            by_column[first_column[test]].update(frame.set_axis(names, axis=1).items())
        return about_visit, by_column

    def _cells(
        self,
        column: int,
        test: TestName,
        about_visit: Mapping[str, pd.Series],
        options: TableOptions,
    ) -> dict[int, _Cells]:
        """One test's cells by row, checked against the range that each row was measured in."""
        table, task = self._table, self._settings.tasks[test.task]
        columns = {detail: at for (own, detail), at in self._headings.items() if own == test}
        read_level = partial(self._level, task, column)
        levels, lows, highs = (
            table.parsed(columns.get(d), read_level) for d in ("", "low", "high")
        )
        statuses = table.parsed(columns.get("status"), partial(_word, _STATUS_WORDS))
        if self._format is None or options.missing:  # Bedside's own export has no codes
            exact = levels.map(lambda level: level.value if level and not level.sign else None)
            check_scores(table, column, exact.astype(float), options)
        not_recorded = pd.Series(index=levels.index, dtype=float)
        ranges = [
            about_visit.get(f"{SETTING_PREFIX}{test.task}.{end}", not_recorded).fillna(current)
            for end, current in (("hardest", task.hardest), ("easiest", task.easiest))
        ]
        found = {}
        rows = zip(levels.index, levels, lows, highs, statuses, *ranges, strict=True)
        for row, level, low, high, status, hardest, easiest in rows:
            if level or status:
                try:
                    found[row] = _interpret(task, level, low, high, status, hardest, easiest)
                except _BadCell as error:
                    table.ask_about_cell(row, columns[error.detail], str(error))
        return found

    def _level(self, task: TaskSettings, column: int, text: str) -> _Level:
        parts = _LEVEL.fullmatch(text[:100])
        assert parts
        value = self._table.number(parts[3], column)
        unit = (parts[2] or parts[4]).lower()
        if unit and unit not in _UNITS[task.unit]:
            raise ValueError(f"has the wrong unit. {task.title} is in {task.unit}")
        return _Level({"≥": ">", "≤": "<"}.get(parts[1], parts[1]), value, bool(unit))


def _word(meanings: Mapping[str, object], text: str) -> object:
    if (key := label_key(text)) not in meanings:
        choices = ", ".join(str(word).lower() for word in dict.fromkeys(meanings.values()))
        raise ValueError(f"is none of: {choices}")
    return meanings[key]


def _interpret(
    task: TaskSettings,
    level: _Level | None,
    low: _Level | None,
    high: _Level | None,
    status: str | None,
    hardest: float,
    easiest: float,
) -> _Cells:
    """What one test's cells say together. Raises _BadCell if they are impossible."""
    if status and status not in SCORED:
        return _Cells(status=status)
    for detail, each in (("", level), ("low", low), ("high", high)):
        if each and (what := _why_impossible(task, each, hardest, easiest)):
            raise _BadCell(what, detail)
    if level is None and status != "beyond_range":
        raise _BadCell(f"is empty, yet its status is {status}")
    if level is None or (
        level.value >= easiest and (level.sign == ">" or status == "beyond_range")
    ):
        return _Cells(None, easiest, None, "beyond_range")
    if level.sign == ">":
        return _Cells(None, level.value, None, "partial")
    if status == "beyond_range":
        raise _BadCell("is within the range, yet marked beyond_range")
    if level.sign == "<" and level.value > hardest:
        return _Cells(level.value, hardest, level.value, "partial")
    lower = None if low is None else min(low.value, easiest)
    upper = None if high is None or high.sign == ">" else high.value
    if not (lower or level.value) <= level.value <= (upper or level.value):
        raise _BadCell("lies outside its own interval")
    return _Cells(level.value, lower, upper, "partial" if status == "partial" else "complete")


def _why_impossible(task: TaskSettings, level: _Level, hardest: float, easiest: float) -> str:
    if task.unit == "percent" and not level.has_unit and 0 < level.value < min(1, hardest):
        percent = f"{level.value * 100:g}"
        return f"looks like a proportion, not a percent. Write {percent} for {percent}%"
    if hardest <= level.value and (level.value <= easiest or level.sign == ">"):
        return ""
    return (
        f"is an impossible threshold. {task.title} runs from {hardest:g} to {easiest:g} "
        f"({task.unit}); write >{easiest:g} for beyond that range. If it is a code for a missing "
        "value, name it with --missing"
    )
