"""A cohort, from tables or from the records, as a DataFrame with a row for each visit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, get_args

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import FIELDS, SCORED
from bedside_app.domain.settings import Settings, stimulus_differences
from models.lesion.cohort import CohortVisit, Measurement
from models.thresholds.identity import LESION_RELATIVE, Side, TestName
from models.thresholds.scale import Scale

RECORDS_SOURCE = "The records"
# Beside its threshold, each test of the battery has a column for each of these.
DETAILS = ("low", "high", "status")
SETTING_PREFIX = "stimulus."
OTHER_PREFIX = "other."
FORMAT_COLUMN, FORMAT_VERSION = "cohort_format", 1
# Every frame has these. `patient` and `group` are NaN where the table gives none.
LEADING_COLUMNS = {
    "source": "str",
    "row": "int64",
    "patient": "str",
    "group": "str",
    "lesion_side": "str",
    "age": "float64",
    "simulated": "bool",
}


class LeftOut(NamedTuple):
    source: str
    row: int
    id: str
    reason: str

    def __str__(self) -> str:
        return f"{_place(self.source, self.row, self.id)} is left out: {self.reason}."


def _place(source: str, row: int, patient: object) -> str:
    if source == RECORDS_SOURCE:
        return f"A session of {patient}"
    named = f" ({patient})" if isinstance(patient, str) and patient else ""
    return f"{source}, row {row}{named}"


def all_tests(settings: Settings) -> list[TestName]:
    return [TestName(task, side) for task in settings.tasks for side in get_args(Side)]


def typed_frame(rows: Iterable[Mapping[str, Any]] | Mapping[str, Any]) -> pd.DataFrame:
    """The leading columns first. Of the rest, statuses are text and all others numbers."""
    frame = pd.DataFrame(rows).reset_index(drop=True)
    frame = frame.reindex(columns=list(dict.fromkeys([*LEADING_COLUMNS, *frame.columns])))
    statuses = {f"{name}_status" for name in frame.columns}
    kinds = {name: "str" if name in statuses else "float64" for name in frame.columns}
    return frame.astype(
        kinds | LEADING_COLUMNS
    ).copy()  # a copy joins the columns into a few blocks


@dataclass(frozen=True, kw_only=True)
class Cohort:
    """After `LEADING_COLUMNS`, the frame may have these columns:

    `<test>`, `<test>_low`, `<test>_high`, `<test>_status`  the battery's, in the task's own unit
    `other.<heading>`                                       any other test
    `stimulus.<key>`                                        a setting, where it was recorded
    """

    frame: pd.DataFrame
    settings: Settings
    notes: Sequence[str] = ()  # what was made of the table, for the user to check
    left_out: Sequence[LeftOut] = ()
    label: str = "group"  # the heading of the groups' column, for messages

    @cached_property
    def tests(self) -> dict[str, TestName]:
        """The battery's tests, in the order of their columns."""
        known = {str(test): test for test in all_tests(self.settings)}
        return {name: known[name] for name in self.frame.columns if name in known}

    @cached_property
    def places(self) -> list[str]:
        """Where each row came from, for messages."""
        return [_place(*row) for row in self.frame[["source", "row", "patient"]].to_numpy()]

    @cached_property
    def measurements(self) -> list[dict[str, Measurement]]:
        """Each row's scored tests."""
        rows: list[dict[str, Measurement]] = [{} for _ in range(len(self.frame))]
        for test in self.tests:
            parts = self.frame[[test, *(f"{test}_{detail}" for detail in DETAILS)]]
            for row, cells in zip(rows, parts.to_numpy(object, na_value=None), strict=True):
                if cells[-1] in SCORED:
                    row[test] = Measurement(*cells)
        return rows

    def visits(self) -> list[CohortVisit]:
        """Each row as a visit. A row without an ID counts as a separate patient."""
        about = self.frame[["patient", "group", "age"]].to_numpy(object, na_value=None)
        return [
            CohortVisit(patient or where, group or "", measured, age)
            for (patient, group, age), measured, where in zip(
                about, self.measurements, self.places, strict=True
            )
        ]

    def has_status(
        self, statuses: Sequence[str], sides: Sequence[str] = get_args(Side)
    ) -> pd.Series:
        """By row: whether any test on these sides has one of these statuses."""
        columns = [f"{name}_status" for name, test in self.tests.items() if test.side in sides]
        return self.frame[columns].isin(statuses).any(axis=1)

    @property
    def has_lesion_side(self) -> pd.Series:
        """By row: whether its tests can be contralesional or ipsilesional."""
        side = self.frame["lesion_side"]
        by_field_alone = self.has_status(SCORED, FIELDS) & ~self.has_status(SCORED, LESION_RELATIVE)
        return side.isin(FIELDS) | (side.isna() & ~by_field_alone)

    @cached_property
    def recorded_settings(self) -> list[dict[str, float]]:
        """Each row's stimulus settings, as far as it has them."""
        columns = [name for name in self.frame.columns if name.startswith(SETTING_PREFIX)]
        keys = [name.removeprefix(SETTING_PREFIX) for name in columns]
        return [
            {key: value for key, value in zip(keys, row, strict=True) if value is not None}
            for row in self.frame[columns].to_numpy(object, na_value=None)
        ]

    @property
    def stimulus_assumed(self) -> bool:
        """Whether any row lacks a stimulus setting of its tests, other than a task's range."""
        general = set(vars(self.settings.stimulus))
        needed = {
            name: general
            | {f"{test.task}.{key}" for key in self.settings.tasks[test.task].stimulus}
            for name, test in self.tests.items()
        }
        rows = zip(self.measurements, self.recorded_settings, strict=True)
        return any(
            not needed[test] <= recorded.keys() for tests, recorded in rows for test in tests
        )

    def shared_stimulus(self) -> dict[str, float]:
        """The settings of all the rows, which must agree. Any not recorded are the current ones."""
        current = self.settings.stimulus_signature()
        shared: dict[str, float] = {}
        first: dict[str, str] = {}  # by setting, the first row that has it
        for recorded, where in zip(self.recorded_settings, self.places, strict=True):
            stimulus = current | recorded
            if differences := stimulus_differences(shared, stimulus):
                other = next(first[k] for k in shared if shared[k] != stimulus.get(k, shared[k]))
                assumed = "A row without settings is taken to have the current ones. "
                raise BedsideError(
                    f"Thresholds measured under different stimulus settings cannot be mixed. "
                    f"{other} differs from {where}: {'; '.join(differences)}. "
                    f"{assumed if self.stimulus_assumed else ''}"
                    "Pass --current-settings-only to leave the other rows out."
                )
            shared, first = shared | stimulus, dict.fromkeys(stimulus, where) | first
        return shared or current

    def without(self, unwanted: pd.Series, reason: str | pd.Series) -> Self:
        """The cohort without these rows, which are added to `left_out`."""
        if not unwanted.any():
            return self
        gone = self.frame.assign(reason=reason)[unwanted].fillna({"patient": ""})
        rows = gone[["source", "row", "patient", "reason"]].itertuples(index=False)
        return replace(self.only(~unwanted), left_out=[*self.left_out, *map(LeftOut._make, rows)])

    def only(self, wanted: pd.Series) -> Self:
        return replace(self, frame=self.frame[wanted].reset_index(drop=True))

    def real(self, *, current_settings_only: bool) -> Self:
        """Without simulated rows and, if asked, those measured under other settings."""
        cohort = self.without(self.frame["simulated"], "it is simulated")
        if not current_settings_only:
            return cohort
        current = self.settings.stimulus_signature()
        differences = pd.Series(
            ["; ".join(stimulus_differences(row, current)) for row in cohort.recorded_settings],
            dtype="str",
        )
        return cohort.without(
            differences != "", "it has other stimulus settings (" + differences + ")"
        )


def task_scales(settings: Settings, stimulus: Mapping[str, float]) -> dict[str, Scale]:
    """Each task's scale as it was under these stimulus settings."""
    scales = {}
    for name, task in settings.tasks.items():
        hardest, easiest, offset = (
            stimulus.get(f"{name}.{key}", now) for key, now in task.scale_signature.items()
        )
        if not offset < hardest < easiest:
            raise BedsideError(f"The stimulus settings give {name} an impossible range.")
        scales[name] = replace(task.scale, hardest=hardest, easiest=easiest, offset=offset)
    return scales
