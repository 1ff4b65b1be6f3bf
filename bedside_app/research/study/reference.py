"""The reference table: which of each patient's fields is affected, by an independent standard."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import AFFECTED_FIELDS, AffectedField
from bedside_app.research.study.participants import StudyData
from bedside_app.research.tables.cells import first_few, is_missing, label_key, name_key, quoted
from bedside_app.research.tables.codes import says_not_known
from bedside_app.research.tables.headings import patient_rank
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.read import read_tables
from bedside_app.research.tables.table import TextTable

_FIELD_COLUMN = "affected_field"
_SPELLINGS: dict[str, AffectedField] = {
    **{field: field for field in AFFECTED_FIELDS},
    "l": "left",
    "r": "right",
    "bilateral": "both",
    "neither": "none",
}
_MOST_PROBLEMS_LISTED = 20


class _Row(NamedTuple):
    place: str
    patient: str
    field: AffectedField | None


def with_reference_table(data: StudyData, path: Path, options: TableOptions) -> StudyData:
    """The table's references replace those that were entered. An empty cell replaces nothing."""
    tables = read_tables(path, options, lambda name: name_key(name) == name_key(_FIELD_COLUMN))
    problems: list[str] = []
    rows = [row for table in tables for row in _rows(table, options, problems)]
    matched, unmatched = _match(rows, [person.patient for person in data.people], problems)
    for own in (*matched.values(), *unmatched):
        if len({row.field for row in own} - {None}) > 1:
            conflict = " and ".join(f"{row.field} in {row.place}" for row in own if row.field)
            problems.append(f"{quoted(own[0].patient)} is {conflict}. Keep one of them.")
    if problems:
        more = len(problems) - _MOST_PROBLEMS_LISTED
        lines = problems[:_MOST_PROBLEMS_LISTED] + ([f"And {more:,} more."] if more > 0 else [])
        raise BedsideError("\n  ".join([f"The reference table {path} needs correcting.", *lines]))

    people, replaced, respelt = list(data.people), [], []
    for position, own in matched.items():
        person = people[position]
        if field := next((row.field for row in own if row.field), None):
            people[position] = replace(person, affected_field=field)
            if person.affected_field not in (None, field):
                replaced.append(person.patient)
        if own[0].patient != person.patient:
            respelt.append(f"{own[0].patient} as {person.patient}")
    ids_by_notice = {
        "IDs in the table that were read as the records spell them": respelt,
        "In the table but not in the records, so counted as never tested": [
            own[0].patient for own in unmatched
        ],
        "The table's reference replaces a different one that was entered for": replaced,
    }
    return replace(
        data,
        people=people,
        never_tested=len(unmatched),
        references_replaced=len(replaced),
        notices=[
            *(note for table in tables for note in table.notes),
            *(f"{what}: {first_few(ids, 30)}." for what, ids in ids_by_notice.items() if ids),
        ],
    )


def _rows(table: TextTable, options: TableOptions, problems: list[str]) -> Iterator[_Row]:
    fields = table.cells[table.column(_FIELD_COLUMN)]
    patients = table.cells[_patient_column(table, options)]
    for number, patient, text in zip(table.cells.index, patients, fields, strict=True):
        place = f"row {number}" + (f" of {table.source}" if len(options.sheets) > 1 else "")
        field = _SPELLINGS.get(text.casefold().removesuffix(".").removesuffix(" field"))
        if not (field or is_missing(text) or says_not_known(text)):
            problems.append(
                f"In {place}, {quoted(text)} is not left, right, both or none. Leave the cell "
                "empty if the reference is not known."
            )
        if patient:
            yield _Row(place, patient, field)
        elif field:
            problems.append(f"In {place}, the patient's ID is empty.")


def _patient_column(table: TextTable, options: TableOptions) -> int:
    """The one named `patient`, or else the only one with a name such as `Subject ID`."""
    likely = [column for column, name in enumerate(table.header) if patient_rank(name) is not None]
    if not options.id and table.find("patient") is None and len(likely) == 1:
        return likely[0]
    return table.column(options.id or "patient")


def _match(
    rows: Sequence[_Row], patients: Sequence[str], problems: list[str]
) -> tuple[dict[int, list[_Row]], list[list[_Row]]]:
    """The rows of each person, by position in `patients`, and those of people with no session.

    A spreadsheet turns 007 into 7, so an ID that no patient has exactly may match loosely,
    but never a patient whom another row names exactly.
    """
    exact, loose = defaultdict(list), defaultdict(list)
    named = {row.patient for row in rows}
    for position, patient in enumerate(patients):
        exact[patient].append(position)
        if patient not in named:
            loose[_loose_key(patient)].append(position)
    matched, unmatched = defaultdict(list), defaultdict(list)
    for row in rows:
        found = exact.get(row.patient) or loose.get(_loose_key(row.patient), [])
        if len(found) > 1:
            candidates = " or ".join(quoted(patients[position]) for position in found)
            problems.append(
                f"In {row.place}, {quoted(row.patient)} may be {candidates}. Give each patient "
                "an ID of their own, and spell it as the records do."
            )
        elif found:
            matched[found[0]].append(row)
        else:
            unmatched[_loose_key(row.patient)].append(row)
    return matched, list(unmatched.values())


def _loose_key(patient: str) -> str:
    # As numbers, IDs of more than 15 digits would lose their last ones.
    return patient.lstrip("0") if patient.isdecimal() and len(patient) > 15 else label_key(patient)
