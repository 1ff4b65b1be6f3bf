"""A table as complete rows of numbers, with an account of everything that was left out."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.research.cohort.reading import (
    MAX_GROUPS,
    SIMULATED_ROW,
    is_control,
    other_settings,
    shared_stimulus,
)
from bedside_app.research.order.columns import Columns, Request
from bedside_app.research.tables.battery import Thresholds
from bedside_app.research.tables.table import Row, is_missing, name_key
from models.thresholds.psychometric import Array

MAX_TESTS = 200
MAX_CELLS = 1_000_000
_CONTROL_ROW = "a control, which is not a lesion group"


class LeftOut(NamedTuple):
    row: int
    id: str
    reason: str


class Test(NamedTuple):
    name: str
    task: TaskSettings | None  # None for a column that is not this battery's
    side: str


@dataclass(frozen=True, kw_only=True)
class Study:
    columns: Columns
    tests: list[Test]
    values: Array  # rows x tests; this battery's thresholds on their log scales
    groups: list[str]
    labels: list[int]  # positions in `groups`
    patients: list[int]  # each row's, numbered from 0
    controls: dict[str, list[float]]  # log thresholds by task title, both fields together
    left_out: list[LeftOut]
    notes: list[str]

    def position(self, name: str) -> int:
        """Where the test that a user names is in `tests`."""
        test = self.columns.tests.get(self.columns.find(name))
        names = [test.name for test in self.tests]
        if test not in names:
            raise BedsideError(f"Column {name} is not one of the tests: {', '.join(names)}.")
        return names.index(test)


class _Line(NamedTuple):
    row: Row
    id: str
    label: str
    values: dict[str, float]
    thresholds: Thresholds | None


def read_study(request: Request, settings: Settings) -> Study:
    columns = Columns(request, settings)
    table = columns.table
    if all(is_missing(row.cells[columns.label]) for row in table.rows):
        raise BedsideError(f"{table.source}, column {request.label}: no row has a label.")
    if not columns.tests:
        raise BedsideError(f"{table.source} has no column of numbers to order.")
    if len(columns.tests) > MAX_TESTS or len(columns.tests) * len(table.rows) > MAX_CELLS:
        limits = f"{MAX_TESTS} tests, or of {MAX_CELLS:,} rows times tests"
        raise BedsideError(f"{table.source} is over the limit of {limits}.")
    tests = [_test(columns, column, settings) for column in columns.tests]
    plain = {at: t.name for at, t in zip(columns.tests, tests, strict=True) if t.task is None}

    lines, left_out, notes = [], [], list(columns.notes)
    controls: dict[str, list[float]] = {}
    for row in table.rows:
        line = _read_line(columns, row, plain, settings)
        if not (reason := _why_unfit(line, request, settings)):
            lines.append(line)
            continue
        left_out.append(LeftOut(row.number, line.id, reason))
        if reason == _CONTROL_ROW and line.thresholds:
            for name in line.thresholds.measurements:
                controls.setdefault(_task(name, settings).title, []).append(line.values[name])

    pinned = {columns.tests.get(columns.find(name)) for name in request.pinned}
    takers = Counter(name for line in lines for name in line.values)
    rare = [t for t in tests if 2 * takers[t.name] < len(lines) and t.name not in pinned]
    for test in rare:
        only = f"only {takers[test.name]} of {len(lines)} rows have it"
        notes.append(f"Column {test.name} is not used: {only}.")
    tests = [test for test in tests if test not in rare]
    complete = []
    for line in lines:
        if missing := [test.name for test in tests if test.name not in line.values]:
            left_out.append(LeftOut(line.row.number, line.id, f"no value for {', '.join(missing)}"))
        else:
            complete.append(line)
    if not tests or not complete:
        raise BedsideError(
            f"{table.source} has no row with a label and a value for every test. Leave out the "
            "columns with most gaps (--exclude). `bedside train` can use incomplete rows."
            + _account(left_out)
        )
    shared_stimulus((f"Row {c.row.number}", c.thresholds) for c in complete if c.thresholds)

    numbers: dict[str | int, int] = {}
    patients = [numbers.setdefault(line.id or line.row.number, len(numbers)) for line in complete]
    groups, labels = _groups(columns, complete, patients, _account(left_out))
    values = np.array([[line.values[test.name] for test in tests] for line in complete])
    for test, spread in zip(tests, np.ptp(values, axis=0), strict=True):
        if spread == 0:
            notes.append(f"Column {test.name} has the same value in every row, so tells nothing.")
    return Study(
        columns=columns,
        tests=tests,
        values=values,
        groups=groups,
        labels=labels,
        patients=patients,
        controls=controls,
        left_out=sorted(left_out),
        notes=notes,
    )


def _task(test: str, settings: Settings) -> TaskSettings:
    return settings.tasks[test.rpartition("_")[0]]


def _test(columns: Columns, column: int, settings: Settings) -> Test:
    if columns.battery and (heading := columns.battery.tests.get(column)):
        return Test(heading.test, settings.tasks[heading.task], heading.side)
    return Test(columns.tests[column], None, "")


def _read_line(columns: Columns, row: Row, plain: dict[int, str], settings: Settings) -> _Line:
    values = {
        name: value
        for column, name in plain.items()
        if (value := columns.table.number(row, column)) is not None
    }
    thresholds = columns.battery.read(row) if columns.battery else None
    for name, measured in thresholds.measurements.items() if thresholds else ():
        task = _task(name, settings)
        values[name] = task.scale.to_log(measured.threshold or measured.low or task.easiest)
    label = row.cells[columns.label]
    return _Line(
        row=row,
        id="" if columns.id is None else row.cells[columns.id],
        label="" if is_missing(label) else " ".join(label.split()),
        values=values,
        thresholds=thresholds,
    )


def _why_unfit(line: _Line, request: Request, settings: Settings) -> str | None:
    if not line.label:
        return "no label"
    if line.thresholds is None:
        return None
    if line.thresholds.simulated:
        return SIMULATED_ROW
    if request.current_settings_only and (reason := other_settings(line.thresholds, settings)):
        return reason
    return _CONTROL_ROW if is_control(line.label) else None


def _groups(
    columns: Columns, lines: list[_Line], patients: list[int], account: str
) -> tuple[list[str], list[int]]:
    """Each group in its commonest spelling, and each row's group."""
    names: dict[str, str] = {}
    for spelling, _ in Counter(line.label for line in lines).most_common():
        names.setdefault(name_key(spelling), spelling)
    keys = sorted(names)
    where = f"{columns.table.source}, column {columns.table.header[columns.label]}"
    if len(keys) == 1:
        only = f"there is only one group, {names[keys[0]]}"
        raise BedsideError(f"{where}: {only}. Ordering needs two or more.{account}")
    if len(keys) > MAX_GROUPS:
        many = f"{len(keys)} different labels is over the limit of {MAX_GROUPS} groups"
        raise BedsideError(f"{where}: {many}. Is it the right column?")
    labels = [keys.index(name_key(line.label)) for line in lines]
    sizes = Counter(label for label, _ in set(zip(labels, patients, strict=True)))
    for line, label in zip(lines, labels, strict=True):
        if sizes[label] == 1:
            advice = "Each group needs two: correct the label, merge the group or remove the row"
            problem = columns.table.problem(
                line.row, columns.label, f"is a group of only one patient. {advice}"
            )
            raise BedsideError(f"{problem}{account}")
    return [names[key] for key in keys], labels


def _account(left_out: list[LeftOut]) -> str:
    if not left_out:
        return ""
    first = "; ".join(f"row {row.row}: {row.reason}" for row in sorted(left_out)[:3])
    return f" Rows left out before this: {len(left_out)} ({first}{'; …' * (len(left_out) > 3)})."
