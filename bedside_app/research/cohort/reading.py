"""Users' tables as a cohort: which column is what, and then their values."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.research.cohort.ages import read_ages
from bedside_app.research.cohort.frame import FORMAT_COLUMN, OTHER_PREFIX, Cohort, typed_frame
from bedside_app.research.cohort.groups import is_control, may_be_control, with_named_groups
from bedside_app.research.cohort.other_tests import other_tests, why_not_a_test
from bedside_app.research.cohort.patients import find_patient_column, patient_ids
from bedside_app.research.cohort.thresholds import BatteryColumns, Heading, heading_reader
from bedside_app.research.tables import codes, headings, redcap, reshape
from bedside_app.research.tables.cells import first_few, label_key, name_key
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.questions import OpenQuestions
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
    """Every row of these tables, or a BedsideError that lists the questions that they raise."""
    settings, options = settings or load_settings(), options or TableOptions()
    read_heading = (lambda name: None) if options.as_given else heading_reader(settings)
    label = options.label or GROUP_COLUMN

    def is_expected(name: str) -> bool:
        return name_key(name) == name_key(label) or bool(read_heading(name))

    with OpenQuestions() as questions:
        tables = [
            table
            for path in dict.fromkeys(paths)
            for table in read_tables(path, options, is_expected, questions)
        ]
        frames = []
        for table in tables:
            reader = _Reader(table, settings, options, purpose, read_heading)
            frames.append(reader.read(is_only_table=len(tables) == 1))
        notes = [note for table in tables for note in table.notes]
        if says_none(*options.missing):
            notes += questions.apply_bare_missing_none()
        # A column that several tables have keeps the spelling of the first.
        spelling = {name_key(name): name for frame in reversed(frames) for name in frame.columns}
        frame = pd.concat([f.rename(columns=lambda n: spelling[name_key(n)]) for f in frames])
        cohort = Cohort(frame=frame.reset_index(drop=True).copy(), settings=settings, label=label)
        cohort = replace(cohort, notes=[*dict.fromkeys(notes), _tests_and_ranges(cohort)])
        return with_named_groups(cohort, options, questions)


def _tests_and_ranges(cohort: Cohort) -> str:
    """A note in which the user can spot a column that is not a test, or a code among scores."""
    frame, tests = cohort.frame, []
    for name in frame.columns:
        if name in cohort.tests or name.startswith(OTHER_PREFIX):
            values = frame[name]
            if name in cohort.tests:
                values = values.fillna(frame[f"{name}_low"])
            span = f"{values.min():g} to {values.max():g}" if values.count() else "empty"
            tests.append(f"{name.removeprefix(OTHER_PREFIX)} ({span})")
    return f"Columns taken as tests: {', '.join(tests)}. --exclude leaves one out."


class _Reader:
    """Reads one table. `table` is replaced as it is reshaped and its codes are taken out."""

    def __init__(
        self,
        table: TextTable,
        settings: Settings,
        options: TableOptions,
        purpose: Purpose,
        read_heading: Callable[[str], Heading | None],
    ) -> None:
        self.table, self.options = table, options.for_header(table.header)
        self.settings, self.purpose, self.read_heading = settings, purpose, read_heading
        self.label = self._find_label()
        named = *self.options.exclude, *self.options.include, *self.options.long
        known = {self.label, *map(self._find, named)}
        known |= BatteryColumns(table, settings, known).columns
        self.patient = find_patient_column(table, self.options, self.label, known)
        self._widen_if_long(known)

    def read(self, *, is_only_table: bool) -> pd.DataFrame:
        """The table as a cohort's frame. One of several may lack a column that an option names."""
        if is_only_table:
            self._check_named_columns()
        self._take_out_codes()
        table, options = self.table, self.options
        columns: dict[str, Any] = {
            "source": table.source,
            "row": table.cells.index.to_series(),
            "patient": self._ids(),
            "group": table.texts(self.label),
            "simulated": False,
        }
        if self.label is not None:
            codes.check_labels(table, self.label)
            _check_labels_written_once(table, self.label, columns["patient"])

        taken = {self.label, self.patient, *map(self._find, options.exclude)}
        battery = BatteryColumns(
            table, self.settings, table.cells.columns if options.as_given else taken
        )
        tests: dict[int, dict[str, pd.Series]] = {}  # by the table's column
        if battery.tests:
            about_visit, tests = battery.read(options)
            columns |= about_visit
        elif self.purpose != "order":
            name, task = next(iter(self.settings.tasks.items()))
            examples = " or ".join([f"{name}_contra", *(f"{a}c" for a in task.abbreviations)])
            raise BedsideError(
                f"{table.source} has no column of this battery's tests, such as {examples}."
            )
        rest = [c for c in table.cells.columns if c not in taken | battery.columns]
        age = next((c for c in rest if headings.is_age(table.header[c])), None)
        if age is not None and self._needs_ages():
            columns["age"] = read_ages(table, age, options)
            rest.remove(age)
        for column, scores in self._other_tests(rest, len(battery.tests)).items():
            tests[column] = {OTHER_PREFIX + table.header[column]: scores}
        for column in sorted(tests):
            columns |= tests[column]
        renamed = [
            f"{table.header[column]} as {test}"
            for column, test in battery.tests.items()
            if name_key(table.header[column]) != name_key(str(test))
        ]
        if renamed:
            table.notes.append(f"Read {first_few(renamed, 24)}.")
        return typed_frame(columns)

    def _find_label(self) -> int | None:
        table = self.table
        if self.options.label:
            return table.column(self.options.label)
        if (label := table.find(GROUP_COLUMN)) is not None or self.purpose.startswith("predict"):
            return label
        # A table of volunteers alone needs no groups, if nothing in it says that some are patients.
        if self.purpose == "norms" and not any(_may_hold_groups(table, c) for c in table.cells):
            return None
        table.questions.add(
            f"{table.source} has no column {GROUP_COLUMN!r}. Name the column of groups with "
            f"--label. Its columns are {first_few(filter(None, table.header), 30)}.",
            kind=(table.source, "label"),
        )
        return None

    def _widen_if_long(self, known: set[int | None]) -> None:
        """Reshapes a table that has a row for each test."""
        table, patient, long = self.table, self.patient, self.options.long
        if not long and patient is not None and not any(map(self.read_heading, table.header)):
            is_redcap = redcap.is_redcap(table.header)
            visits = redcap.joined_instruments(table, patient) if is_redcap else table
            long = reshape.check_long(visits, patient, known)
        if not long:
            return
        if len(long) < 2 or patient is None:
            raise BedsideError(
                "--long takes the column that names the test and the column of scores, as in "
                "--long test,score. The table also needs a column of IDs."
            )
        columns = [table.column(name) for name in long]
        if len(set(columns) - {patient, self.label}) < len(columns):
            raise BedsideError(
                "--long must name different columns, other than the ID and the group."
            )
        self.table = reshape.widened(table, columns, patient, self.label)
        self.patient = self.table.header.index(table.header[patient])
        self.label = self._find_label()

    def _check_named_columns(self) -> None:
        options = self.options
        coded = [name for item in options.missing if (name := item.rpartition("=")[0])]
        for name in (*options.exclude, *options.include, *coded):
            if self._find(name) is None:
                self.table.questions.add(self.table.why_not_found(name))

    def _take_out_codes(self) -> None:
        """Empties the cells that stand for no value, and joins REDCap's rows of one visit."""
        self.table = codes.without_named_codes(self.table, self.options, self._find, self.patient)
        if self.patient is not None and redcap.is_redcap(self.table.header):
            self.table = redcap.without_unfilled_checkboxes(self.table, {self.label, self.patient})
            if not self.options.long:
                self.table = redcap.joined_instruments(self.table, self.patient)

    def _ids(self) -> pd.Series:
        table, patient = self.table, self.patient
        ids = patient_ids(table, patient)
        if patient is not None and not self.options.id:
            table.notes.append(
                f"Column {table.name(patient)} is taken as the patient's ID. --id names another."
            )
        elif patient is None and self.purpose == "train" and not says_none(self.options.id):
            table.questions.add(
                f"{table.source} has no column 'patient'. Name the column of IDs with --id, or "
                "pass --id none if every row is a different patient."
            )
        return ids

    def _needs_ages(self) -> bool:
        if self.purpose == "train":
            # Bedside's own export must give the same norms as the records that it came from.
            return self.table.find(FORMAT_COLUMN) is not None
        return self.purpose in ("norms", "predict with ages")

    def _other_tests(self, rest: list[int], battery_tests: int) -> dict[int, pd.Series]:
        """Their scores by column. In a table of mostly motion tests, they need `--include`."""
        table, ordering = self.table, self.purpose == "order"
        included = set(map(self._find, self.options.include))
        candidates = sum(why_not_a_test(table, column) is None for column in rest)
        if ordering and battery_tests < max(candidates, 1):
            wanted = rest
        else:
            wanted = [column for column in rest if column in included]
        if wanted and not ordering:
            raise BedsideError(f"Column {table.name(wanted[0])} is not a test of this battery.")
        scores = other_tests(
            table, wanted, self.options, included=included, label=self.label, patient=self.patient
        )
        unused = [table.header[c] for c in rest if c not in wanted and table.header[c]]
        if unused := [name for name in unused if not headings.is_visit(name)]:
            advice = " --include makes one a test." if ordering else ""
            table.notes.append(
                f"{table.source}: columns not used: {first_few(unused, 30)}.{advice}"
            )
        return scores

    def _find(self, name: str) -> int | None:
        """The column with this header, or with any other name of the same test."""
        if (column := self.table.find(name)) is None and (heading := self.read_heading(name)):
            headers = enumerate(self.table.header)
            return next((at for at, other in headers if self.read_heading(other) == heading), None)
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
        table.ask_about_cell(
            written.index[0],
            label,
            f"is written once, and {lacking.sum()} rows have no group. If it holds for the rows "
            "under it, write it in each of them",
        )
