"""Cohort tables, or the labelled records, as the visits that a model is trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.settings import Settings, stimulus_differences
from bedside_app.records.record import Record
from bedside_app.research.cohort.writing import GROUP_COLUMN, PATIENT_COLUMN, cohort_table
from bedside_app.research.tables.battery import BatteryTable, Thresholds, heading_reader
from bedside_app.research.tables.read import read_table
from bedside_app.research.tables.table import ID_KEYS, Row, Table, is_missing, name_key
from models.lesion.cohort import CohortVisit
from models.lesion.model import reference_model

MAX_GROUPS = 30
RECORDS = "The records"
SIMULATED_ROW = "it is simulated"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One row of a cohort table."""

    source: str
    row: int
    patient: str  # empty if the table names none
    group: str  # empty if not labelled
    thresholds: Thresholds

    @property
    def place(self) -> str:
        if self.source == RECORDS:
            return f"A session of {self.patient}"
        return f"{self.source}, row {self.row}" + f" ({self.patient})" * bool(self.patient)


@dataclass(frozen=True, kw_only=True)
class Cohort:
    visits: list[CohortVisit]
    controls: list[CohortVisit]
    places: dict[str, str]  # by group: a cell that names it
    stimulus: dict[str, float]
    stimulus_assumed: bool
    notes: list[str]  # what was left out, and each doubt that was settled


def is_control(label: str) -> bool:
    return name_key(label) in (CONTROL_GROUP, f"{CONTROL_GROUP}s")


def open_battery_table(path: Path | str, settings: Settings) -> BatteryTable:
    read_heading = heading_reader(settings)
    battery = BatteryTable(read_table(path, lambda name: bool(read_heading(name))), settings)
    if not battery.tests:
        name, task = next(iter(settings.tasks.items()))
        examples = " or ".join([f"{name}_contra", *(f"{a}c" for a in task.abbreviations)])
        raise BedsideError(f"{path} has no column of this battery's tests, such as {examples}.")
    return battery


def read_entries(battery: BatteryTable) -> tuple[list[Entry], list[str]]:
    """Every row, and a note on any column that was not understood."""
    table = battery.table
    patient, group = table.find(*ID_KEYS), table.find(GROUP_COLUMN)
    entries = [
        Entry(
            source=table.source,
            row=row.number,
            patient="" if patient is None else row.cells[patient],
            group="" if group is None or is_missing(row.cells[group]) else row.cells[group],
            thresholds=battery.read(row),
        )
        for row in table.rows
    ]
    used = battery.columns | {patient, group}
    unused = ", ".join(name for at, name in enumerate(table.header) if name and at not in used)
    return entries, [*table.notes, *[f"{table.source}: columns not used: {unused}."] * bool(unused)]


def read_cohort(
    paths: Sequence[Path | str], settings: Settings, *, current_settings_only: bool = False
) -> Cohort:
    """One or several clinics' tables as one cohort."""
    entries, notes = [], []
    for path in dict.fromkeys(paths):
        battery = open_battery_table(path, settings)
        if battery.table.find(GROUP_COLUMN) is None:
            rename = "Give that heading to the column of confirmed groups"
            raise BedsideError(f"{battery.table.source} has no column {GROUP_COLUMN!r}. {rename}.")
        if battery.table.find(*ID_KEYS) is None:
            battery.table.column(PATIENT_COLUMN)
        found, remarks = read_entries(battery)
        entries += found
        notes += remarks
    return _cohort(entries, notes, settings, current_settings_only)


def records_cohort(
    records: Iterable[Record], settings: Settings, *, current_settings_only: bool = False
) -> Cohort:
    """By way of the table that export writes, so that the two cannot give different models."""
    header, lines = cohort_table(records)
    rows = [
        Row(number, ["" if cell is None else str(cell) for cell in line])
        for number, line in enumerate(lines, 2)
    ]
    entries, notes = read_entries(
        BatteryTable(Table(source=RECORDS, header=header, rows=rows), settings)
    )
    if not any(entry.group for entry in entries):
        raise BedsideError(
            "No patient in the records is labelled. Give each a confirmed group with "
            "`bedside label`, or name a cohort table. Simulated patients never count."
        )
    return _cohort(entries, notes, settings, current_settings_only)


def shared_stimulus(placed: Iterable[tuple[str, Thresholds]]) -> dict[str, float]:
    """The stimulus settings of all these rows, each given with its place. They must agree."""
    seen: dict[str, tuple[str, Thresholds]] = {}
    for place, row in placed:
        for key, value in row.stimulus.items():
            first_place, first = seen.setdefault(key, (place, row))
            if first.stimulus[key] != value:
                differences = "; ".join(stimulus_differences(first.stimulus, row.stimulus))
                assumed = first.stimulus_assumed or row.stimulus_assumed
                raise BedsideError(
                    f"Thresholds measured under different stimulus settings cannot be mixed. "
                    f"{first_place} differs from {place}: {differences}. "
                    + "A row without settings is taken to have the current ones. " * assumed
                    + "Pass --current-settings-only to leave the other rows out."
                )
    return {key: row.stimulus[key] for key, (_, row) in seen.items()}


def other_settings(row: Thresholds, settings: Settings) -> str | None:
    if differences := stimulus_differences(row.stimulus, settings.stimulus_signature()):
        return f"it has other stimulus settings ({'; '.join(differences)})"
    return None


def _cohort(
    entries: list[Entry], notes: list[str], settings: Settings, current_settings_only: bool
) -> Cohort:
    kept = []
    for entry in _spelled_alike(entries):
        reason = _why_useless(entry)
        if current_settings_only and not reason:
            reason = other_settings(entry.thresholds, settings)
        if reason:
            notes.append(f"{entry.place} is left out: {reason}.")
        else:
            kept.append(entry)
    stimulus = shared_stimulus((entry.place, entry.thresholds) for entry in kept)
    patients, remarks = _tell_patients_apart(kept)
    visits = [
        CohortVisit(patient, entry.group, entry.thresholds.measurements)
        for patient, entry in zip(patients, kept, strict=True)
    ]
    return Cohort(
        visits=[visit for visit in visits if visit.group != CONTROL_GROUP],
        controls=[visit for visit in visits if visit.group == CONTROL_GROUP],
        places={entry.group: f"{entry.place}, column {GROUP_COLUMN}" for entry in kept},
        stimulus=stimulus,
        stimulus_assumed=any(entry.thresholds.stimulus_assumed for entry in kept),
        notes=notes + remarks,
    )


def _spelled_alike(entries: list[Entry]) -> list[Entry]:
    """`Occipito Parietal` and `occipito-parietal` are one group, in whichever table."""
    typed = sorted({" ".join(entry.group.lower().split()) for entry in entries})
    names = {name_key(name): name for name in (*typed, *reference_model().groups)}
    return [
        replace(e, group=CONTROL_GROUP if is_control(e.group) else names[name_key(e.group)])
        for e in entries
    ]


def _why_useless(entry: Entry) -> str | None:
    tests = entry.thresholds.measurements
    if entry.thresholds.simulated:
        return SIMULATED_ROW
    if not entry.group:
        return "it has no group"
    if not tests:
        return "it has no scored test"
    if entry.group != CONTROL_GROUP and not entry.thresholds.has_lesion_side:
        return "it has no single lesion side, so no test is contralesional"
    return None


def _tell_patients_apart(entries: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """A name for each row's patient, and notes on the IDs that several tables hold."""
    by_id: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        if not entry.patient:
            raise BedsideError(
                f"{entry.place}, column {PATIENT_COLUMN}: the ID is empty. Without it, a "
                "patient's repeat visits cannot be kept together."
            )
        first = by_id.setdefault(entry.patient, {}).setdefault(entry.source, entry)
        if first.group != entry.group:
            raise BedsideError(
                f"{entry.place}, column {GROUP_COLUMN}: this patient is in two groups, "
                f"{entry.group} here and {first.group} in row {first.row}."
            )
    shared = [patient for patient, tables in by_id.items() if len(tables) > 1]
    apart = {p: None for p in shared if len({entry.group for entry in by_id[p].values()}) > 1}
    notes = []
    if same := [patient for patient in shared if patient not in apart]:
        notes.append(
            f"IDs in several tables with the same group are each taken as one patient, and never "
            f"split across folds: {', '.join(same)}. If they are different people, rename them."
        )
    if apart:
        notes.append(
            f"IDs in several tables with different groups are taken as a different person in each "
            f"group: {', '.join(apart)}. If they are the same person, correct the group."
        )
    names = [f"{e.patient} ({e.group})" if e.patient in apart else e.patient for e in entries]
    return names, notes
