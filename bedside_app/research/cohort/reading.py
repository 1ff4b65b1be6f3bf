"""Users' tables as a cohort: which column is what, and then their values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.research.cohort.ages import read_ages
from bedside_app.research.cohort.frame import OTHER_PREFIX, Cohort, typed_frame
from bedside_app.research.cohort.groups import is_control, may_be_control, with_named_groups
from bedside_app.research.cohort.other_tests import other_tests, why_no_test
from bedside_app.research.cohort.patients import find_patient_column, patient_ids
from bedside_app.research.cohort.thresholds import BatteryColumns, Heading, heading_reader
from bedside_app.research.tables import codes, headings, redcap, reshape
from bedside_app.research.tables.cells import label_key, listed, name_key
from bedside_app.research.tables.doubts import Doubts
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.read import read_tables
from bedside_app.research.tables.table import TextTable

GROUP_COLUMN = "group"
# What the table is read for. Only `order` takes other tests than the battery's.
Purpose = Literal["order", "train", "norms", "predict", "predict with ages"]


def read_cohort(
    paths: Sequence[Path | str],
    settings: Settings | None = None,
    options: TableOptions | None = None,
    *,
    purpose: Purpose = "order",
) -> Cohort:
    """Every row of these tables, or a BedsideError that names what is in doubt."""
    settings, options = settings or load_settings(), options or TableOptions()
    read_heading = (lambda name: None) if options.as_given else heading_reader(settings)
    label = options.label or GROUP_COLUMN

    def is_expected(name: str) -> bool:
        return name_key(name) == name_key(label) or bool(read_heading(name))

    with Doubts() as doubts:
        tables = [
            table
            for path in dict.fromkeys(paths)
            for table in read_tables(path, options, is_expected, doubts)
        ]
        frames, notes = [], []
        for table in tables:
            reader = _Reader(settings, options.for_header(table.header), purpose, read_heading)
            frame, remarks = reader.read(table, alone=len(tables) == 1)
            frames.append(frame)
            notes += remarks
        if says_none(*options.missing):
            notes += doubts.settle_only_code_column()
        spelling = {name_key(name): name for frame in reversed(frames) for name in frame.columns}
        frame = pd.concat([f.rename(columns=lambda n: spelling[name_key(n)]) for f in frames])
        cohort = Cohort(frame=frame.reset_index(drop=True).copy(), settings=settings, label=label)
        cohort = replace(cohort, notes=[*dict.fromkeys(notes), _tests_and_ranges(cohort)])
        return with_named_groups(cohort, options, doubts)


def _tests_and_ranges(cohort: Cohort) -> str:
    """Shows a reader any column that is no test, and any code that passed for a score."""
    frame, tests = cohort.frame, []
    for name in frame.columns:
        if name in cohort.tests or name.startswith(OTHER_PREFIX):
            values = frame[name]
            if name in cohort.tests:
                values = values.fillna(frame[f"{name}_low"])
            span = f"{values.min():g} to {values.max():g}" if values.count() else "empty"
            tests.append(f"{name.removeprefix(OTHER_PREFIX)} ({span})")
    return f"Columns taken as tests: {', '.join(tests)}. --exclude leaves one out."


@dataclass(frozen=True)
class _Reader:
    settings: Settings
    options: TableOptions
    purpose: Purpose
    read_heading: Callable[[str], Heading | None]

    def read(self, table: TextTable, *, alone: bool) -> tuple[pd.DataFrame, list[str]]:
        """The table as a cohort's frame, and notes. Unless `alone`, it may lack a named column."""
        options = self.options
        table, patient = self._one_row_for_each_visit(table)
        coded = [name for item in options.missing if (name := item.rpartition("=")[0])]
        for name in (*options.exclude, *options.include, *coded):
            if alone and self._find(table, name) is None:
                table.doubts.add(table.why_not_found(name))
        table = codes.without_named_codes(table, options, lambda n: self._find(table, n), patient)
        label = self._label(table)
        if patient is not None and redcap.is_redcap(table.header):
            table = redcap.without_unfilled_checkboxes(table, {label, patient})
            if not options.long:
                table = redcap.joined_instruments(table, patient)
        ids, notes = patient_ids(table, patient)
        if patient is not None and not options.id:
            notes.append(
                f"Column {table.name(patient)} is taken as the patient's ID. --id names another."
            )
        elif patient is None and self.purpose == "train" and not says_none(options.id):
            table.doubts.add(
                f"{table.source} has no column 'patient'. Name the column of IDs with --id, or "
                "pass --id none if every row is a different patient."
            )
        if label is not None:
            codes.check_labels(table, label)
            _check_labels_written_once(table, label, ids)

        taken = {label, patient, *self._columns(table, options.exclude)}
        battery = BatteryColumns(
            table, self.settings, table.cells.columns if options.as_given else taken
        )
        if not battery.tests and self.purpose != "order":
            name, task = next(iter(self.settings.tasks.items()))
            examples = " or ".join([f"{name}_contra", *(f"{a}c" for a in task.abbreviations)])
            raise BedsideError(
                f"{table.source} has no column of this battery's tests, such as {examples}."
            )
        about, by_column = battery.read(options) if battery.tests else ({}, {})
        rest = [c for c in table.cells.columns if c not in taken | battery.columns]
        age = next((c for c in rest if headings.is_age(table.header[c])), None)
        if self.purpose in ("norms", "predict with ages") and age is not None:
            about["age"], remarks = read_ages(table, age, options)
            notes += remarks
            rest.remove(age)
        scores, remarks = self._others(table, rest, len(battery.tests), label, patient)
        by_column |= {c: {OTHER_PREFIX + table.header[c]: values} for c, values in scores.items()}

        columns: dict[str, Any] = {"source": table.source, "row": table.cells.index.to_series()}
        columns |= {"patient": ids, "group": table.texts(label), "simulated": False, **about}
        for column in sorted(by_column):
            columns |= by_column[column]
        renamed = [
            f"{table.header[column]} as {test}"
            for column, test in battery.tests.items()
            if name_key(table.header[column]) != name_key(str(test))
        ]
        if renamed:
            remarks.append(f"Read {listed(renamed, 24)}.")
        return typed_frame(columns), [*table.notes, *notes, *remarks]

    def _one_row_for_each_visit(self, table: TextTable) -> tuple[TextTable, int | None]:
        """The table, reshaped if it has a row for each test, and its column of IDs."""
        options, label = self.options, self._label(table)
        known = {label, *self._columns(table, (*options.exclude, *options.include, *options.long))}
        known |= BatteryColumns(table, self.settings, known).columns
        free = [column for column in table.cells.columns if column not in known]
        patient = find_patient_column(table, options, label, free)
        long = options.long
        if not long and not any(map(self.read_heading, table.header)):
            joined = table
            if patient is not None and redcap.is_redcap(table.header):
                joined = redcap.joined_instruments(table, patient)
            long = reshape.check_long(joined, patient, list(known))
        if long:
            wide = reshape.widened(table, long, patient, label)
            return wide, wide.header.index(table.header[patient or 0])
        return table, patient

    def _label(self, table: TextTable) -> int | None:
        if self.options.label:
            return table.column(self.options.label)
        if (label := table.find(GROUP_COLUMN)) is not None or self.purpose.startswith("predict"):
            return label
        # A table of volunteers alone needs no groups, if nothing in it says that some are patients.
        if self.purpose == "norms" and not any(_may_hold_groups(table, c) for c in table.cells):
            return None
        table.doubts.add(
            f"{table.source} has no column {GROUP_COLUMN!r}. Name the column of groups with "
            f"--label. Its columns are {listed(filter(None, table.header), 30)}.",
            kind=(table.source, "label"),
        )
        return None

    def _others(
        self,
        table: TextTable,
        rest: list[int],
        battery_tests: int,
        label: int | None,
        patient: int | None,
    ) -> tuple[dict[int, pd.Series], list[str]]:
        """Other tests' scores, and notes. Beside mostly motion tests, they need `--include`."""
        asked = self._columns(table, self.options.include)
        candidates = sum(why_no_test(table, column) is None for column in rest)
        if self.purpose == "order" and battery_tests < max(candidates, 1):
            return other_tests(table, rest, self.options, asked=asked, label=label, patient=patient)
        wanted = [column for column in rest if column in asked]
        if wanted and self.purpose != "order":
            raise BedsideError(f"Column {table.name(wanted[0])} is not a test of this battery.")
        scores, notes = other_tests(
            table, wanted, self.options, asked=asked, label=label, patient=patient
        )
        unused = [table.header[c] for c in rest if c not in wanted and table.header[c]]
        if unused := [name for name in unused if not headings.is_visit(name)]:
            advice = " --include makes one a test." if self.purpose == "order" else ""
            notes.append(f"{table.source}: columns not used: {listed(unused, 30)}.{advice}")
        return scores, notes

    def _columns(self, table: TextTable, names: Sequence[str]) -> set[int | None]:
        return {self._find(table, name) for name in names}

    def _find(self, table: TextTable, name: str) -> int | None:
        """The column with this header, or with any other name of the same test."""
        if (column := table.find(name)) is None and (heading := self.read_heading(name)):
            alike = (at for at, own in enumerate(table.header) if self.read_heading(own) == heading)
            return next(alike, None)
        return column


def _may_hold_groups(table: TextTable, column: int) -> bool:
    values = table.texts(column).dropna().unique()
    if not 1 < len(values) < len(table.cells):
        return False
    return headings.may_hold_groups(table.header[column]) or any(
        is_control(value) or may_be_control(value) or name_key(value) in ("patient", "stroke")
        for value in values
    )


def _check_labels_written_once(table: TextTable, label: int, ids: pd.Series) -> None:
    """Asks if each group is named on one row only, as when merged cells are saved as text."""
    labels = table.texts(label)
    written = labels.dropna().map(label_key)
    lacking = labels.isna() & ~ids.isin(ids[labels.notna()].dropna())
    if len(written) > 1 and written.is_unique and lacking.sum() >= len(written):
        table.doubt(
            written.index[0],
            label,
            f"is written once, and {lacking.sum()} rows have no group. If it holds for the rows "
            "under it, write it in each of them",
        )
