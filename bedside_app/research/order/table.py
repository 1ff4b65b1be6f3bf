"""The rows and tests of a cohort that take part in an order, for `order` and `train` alike."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP, FIELDS, SCORED
from bedside_app.domain.settings import TaskSettings
from bedside_app.research.cohort.frame import OTHER_PREFIX, Cohort, LeftOut, task_scales
from bedside_app.research.cohort.thresholds import heading_reader
from bedside_app.research.tables.cells import first_few, name_key
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.questions import OpenQuestions
from models.lesion.training import ENOUGH_TAKERS, log_levels, taken_enough, with_fields_as_sides
from models.ordering.problems import Ints
from models.ordering.redundancy import hardly_varies
from models.thresholds.identity import LESION_RELATIVE
from models.thresholds.psychometric import Array
from models.thresholds.scale import Scale

MAX_GROUPS = 30
MAX_TESTS = 200
MAX_CELLS = 1_000_000


class StudyTest(NamedTuple):
    name: str
    task: TaskSettings | None = None  # None for a test that is not this battery's
    scale: Scale | None = None
    side: str = ""


@dataclass(frozen=True, kw_only=True)
class OrderTable:
    cohort: Cohort  # the rows that can be used, with any controls
    stimulus: dict[str, float]
    tests: list[StudyTest]
    values: Array  # rows x tests, NaN where not done; this battery's on their log scales
    groups: list[str]
    labels: list[int]  # positions in `groups`
    patients: list[int]  # each row's, numbered from 0
    control_values: Array  # as `values`, for controls who are not among `groups`
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def patient_count(self) -> int:
        return len(set(self.patients))

    def position(self, name: str) -> int:
        """Where the test that a user names, in any of its spellings, is in `tests`."""
        keys = [name_key(test.name) for test in self.tests]
        for key in _spellings(name, self.cohort):
            if key in keys:
                return keys.index(key)
        names = first_few((test.name for test in self.tests), 30)
        raise BedsideError(f"Column {name} is not one of the tests: {names}.")


def make_order_table(cohort: Cohort, options: TableOptions) -> OrderTable:
    source = first_few(cohort.frame["source"].unique())
    if cohort.frame["group"].isna().all():
        raise BedsideError(f"{source}, column {cohort.label}: no row has a label.")
    cohort = cohort.real(current_settings_only=options.current_settings_only)
    cohort = cohort.without(cohort.frame["group"].isna(), "it has no group")
    cohort, names = _with_comparable_tests(cohort, options)
    if not names:
        raise BedsideError(f"{source} has no column of numbers to order.{_about_left_out(cohort)}")
    if len(names) > MAX_TESTS or len(names) * len(cohort.frame) > MAX_CELLS:
        limits = f"{MAX_TESTS} tests, or of {MAX_CELLS:,} rows times tests"
        raise BedsideError(f"{source} is over the limit of {limits}.")

    stimulus = cohort.shared_stimulus()
    scales = task_scales(cohort.settings, stimulus)
    tests = [_study_test(name, cohort, scales) for name in names]
    values = np.column_stack(_values(cohort, names, tests))
    control = (cohort.frame["group"] == CONTROL_GROUP) & cohort.has_status(SCORED)
    used = control | ~np.isnan(values).all(1)
    cohort, values = cohort.without(~used, "it has no scored test"), values[used]

    # Controls are not a lesion group, so they are set aside unless there is only one other group.
    several = cohort.frame["group"].nunique() > 2
    aside = control[used].to_numpy() & (several | np.isnan(values).all(1))
    ordered = cohort.only(pd.Series(~aside))
    patients = pd.factorize(pd.Series([visit.patient for visit in ordered.visits()]))[0]
    groups, labels = _groups(ordered, patients, source)
    enough = [taken_enough(~np.isnan(own), labels, patients) for own in values[~aside].T]
    if not any(enough):
        raise BedsideError(f"{source}: no test was taken {ENOUGH_TAKERS}.{_about_left_out(cohort)}")

    notes = list(cohort.notes)
    if few := [test.name for test, kept in zip(tests, enough, strict=True) if not kept]:
        notes.append(f"Not used, since they were not taken {ENOUGH_TAKERS}: {first_few(few, 30)}.")
    tests, values = list(compress(tests, enough)), values[:, enough]
    for test in compress(tests, hardly_varies(values[~aside])):
        notes.append(
            f"Column {test.name} has the same value in every row, or all but one, so it tells "
            "nothing and comes last."
        )
    if aside.any():
        notes.append(f"The order tells the lesion groups apart. Rows of controls: {aside.sum()}.")
    return OrderTable(
        cohort=cohort,
        stimulus=stimulus,
        tests=tests,
        values=values[~aside],
        groups=groups,
        labels=labels.tolist(),
        patients=patients.tolist(),
        control_values=values[aside],
        left_out=sorted(cohort.left_out),
        notes=notes,
    )


def _spellings(name: str, cohort: Cohort) -> list[str]:
    """The keys that a name may stand for: its own, and that of the test that it abbreviates."""
    heading = heading_reader(cohort.settings)(name)
    return [name_key(name), name_key(str(heading.test))] if heading else [name_key(name)]


def _with_comparable_tests(cohort: Cohort, options: TableOptions) -> tuple[Cohort, list[str]]:
    """The rows and the columns to order: by lesion side if any patient has one, or by field."""
    control = cohort.frame["group"] == CONTROL_GROUP
    by_lesion = bool(cohort.only(~control).has_status(SCORED, LESION_RELATIVE).any())
    if by_lesion:
        reason = "it has no single lesion side, so no test is contralesional"
        cohort = cohort.without(~control & ~cohort.has_lesion_side, reason)
    sides = LESION_RELATIVE if by_lesion else FIELDS
    excluded = {key for name in options.exclude for key in _spellings(name, cohort)}
    return cohort, [
        name
        for name in cohort.frame.columns
        if name.startswith(OTHER_PREFIX)
        or (
            name in cohort.tests
            and cohort.tests[name].side in sides
            and name_key(name) not in excluded
        )
    ]


def _study_test(column: str, cohort: Cohort, scales: dict[str, Scale]) -> StudyTest:
    if test := cohort.tests.get(column):
        return StudyTest(column, cohort.settings.tasks[test.task], scales[test.task], test.side)
    return StudyTest(column.removeprefix(OTHER_PREFIX))


def _values(cohort: Cohort, columns: list[str], tests: list[StudyTest]) -> list[Array]:
    visits = cohort.visits() if cohort.tests else []
    if any(test.side in LESION_RELATIVE for test in tests):
        visits = [with_fields_as_sides(v) if v.group == CONTROL_GROUP else v for v in visits]
    return [
        log_levels(visits, {test.name: test.scale})[:, 0]
        if test.scale
        else cohort.frame[column].to_numpy(float)
        for column, test in zip(columns, tests, strict=True)
    ]


def _groups(cohort: Cohort, patients: Ints, source: str) -> tuple[list[str], Ints]:
    """The groups' names, and each row's position among them."""
    names = sorted(cohort.frame["group"].unique(), key=name_key)
    where = f"{source}, column {cohort.label}"
    if len(names) < 2:
        only = f"there is only one group, {names[0]}" if names else "no row can be used"
        advice = " `bedside norms` makes norms of controls." if names == [CONTROL_GROUP] else ""
        raise BedsideError(
            f"{where}: {only}. Two or more are needed.{advice}{_about_left_out(cohort)}"
        )
    if len(names) > MAX_GROUPS:
        many = f"{len(names)} different labels is over the limit of {MAX_GROUPS} groups"
        raise BedsideError(f"{where}: {many}. Is it the right column?")
    labels = cohort.frame["group"].map(names.index).to_numpy(np.intp)
    with OpenQuestions() as questions:
        for label, name in enumerate(names):
            if len(set(patients[labels == label])) == 1:
                questions.add(
                    f"{cohort.places[np.argmax(labels == label)]}, column {cohort.label}: {name!r} "
                    "is a group of only one patient. Each group needs two: correct the label, "
                    f"merge the group or remove the row.{_about_left_out(cohort)}"
                )
    return names, labels


def _about_left_out(cohort: Cohort) -> str:
    """The end of an error message, since the rows left out may be its cause."""
    if not cohort.left_out:
        return ""
    first = " ".join(map(str, sorted(cohort.left_out)[:3]))
    return f" Rows left out before this: {len(cohort.left_out)}. {first}"
