"""Which column names the patient.

If one patient's visits are taken for several patients, or an ID for a test, even pure noise seems
to tell the groups apart. So a column is judged by its values as well as by its name, and the user
is asked when that does not settle it.

Throughout, `label` and `patient` are the columns of groups and of IDs, or None if there is none.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.cohort.frame import FORMAT_COLUMN
from bedside_app.research.tables import headings
from bedside_app.research.tables.cells import (
    DATE,
    first_few,
    is_missing,
    label_key,
    name_key,
    plain_number,
)
from bedside_app.research.tables.codes import says_not_known
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.table import TextTable

_FEWEST_PATIENTS = 6  # with fewer different values, a column is a category
_FEWEST_COUNTED = 10  # with fewer values, consecutive numbers may be chance
_MOST_VISITS = 20
_CHANCE_P = 0.001


def find_patient_column(
    table: TextTable, options: TableOptions, label: int | None, known: Collection[int | None]
) -> int | None:
    """The column of IDs, or None. The `known` columns hold something else."""
    if options.id:
        patient = None if says_none(options.id) else table.column(options.id)
        if patient is not None and patient == label:
            raise BedsideError("--id and --label must name different columns.")
        return patient
    free = [column for column in range(len(table.header)) if column not in known]
    ranks = {column: headings.patient_rank(table.header[column]) for column in free}
    named = [c for c in free if ranks[c] is not None and not _is_flag(table.cells[c])]
    patient = min(named, key=lambda column: ranks[column] or 0, default=None)
    if patient is None and free:
        patient = next((c for c in free if _is_counter(table, c, None)), None)
        if free[0] == 0 and table.cells[0].is_unique and not table.has_numbers(0):
            patient = 0
    trusted = patient is not None and ranks[patient] == 0 and table.cells[patient].is_unique
    suspects = [
        column
        for column in (named if trusted else free)
        if column != patient and _repeats_like_ids(table, column, label, patient)
    ]
    for column in suspects:
        table.ask_about_column(
            column,
            "its values repeat, each within one group, as the IDs of patients with several visits "
            f'do. If it names patients, pass --id "{table.name(column)}". If not, name the column '
            "that does, or pass --id none",
        )
    if suspects:
        return suspects[0]  # so that the search for other questions can go on
    if patient is None:
        _check_copied_rows(table)
        _check_visits_without_id(table)
    elif table.find(FORMAT_COLUMN) is None:
        _check_similar_ids(table, patient)
    return patient


def patient_ids(table: TextTable, column: int | None) -> pd.Series:
    """Each row's ID. A row with NaN counts as a separate patient."""
    if column is None:
        table.notes.append(f"{table.source} has no ID: each row is taken as one patient.")
        return table.texts(None)
    ids = table.cells[column]
    if table.find(FORMAT_COLUMN) is not None and (ids != "").all():
        return ids.astype("str")  # Bedside wrote it, so even NA is somebody's ID
    lacking = ids.map(lambda text: is_missing(text) or says_not_known(text) or says_none(text))
    # An ID may be written on a patient's first row alone, or lost from one visit of several.
    if lacking.any() and ((ids == "").any() or ids[~lacking].duplicated().any()):
        rows = first_few(ids.index[ids == ""] if (ids == "").any() else ids.index[lacking])
        table.questions.add(
            f"{table.source}, row {rows}, column {table.name(column)}: the ID is empty, so "
            "a patient's visits cannot be kept together. Fill it in, or pass --id none if every "
            "row is a different patient."
        )
    if rows := first_few(ids.index[lacking]):
        table.notes.append(
            f"{table.source}: rows with no ID are each taken as one patient: {rows}."
        )
    # Some programs write the ID 12 as 12.0.
    return ids.str.replace(r"^(\d+)[.,]0$", r"\1", regex=True).mask(lacking).astype("str")


def counts_patients(table: TextTable, column: int, label: int | None, patient: int | None) -> bool:
    """Whether a column of numbers is a second ID or a row number. Asks where it only may be."""
    if _is_counter(table, column, None) or _is_counter(table, column, patient):
        return True
    numbers = _number_of_each_patient(table, column, patient)
    if numbers is None:
        return False
    rising = (np.diff(numbers) > 0).all()
    equally_long = numbers.min() >= 10**5 and len(str(numbers.min())) == len(str(numbers.max()))
    placed_like_id = _precedes_label(table, column, label) or _numbered_by_group(
        table, numbers, label
    )
    if rising or equally_long or (patient is None and placed_like_id):
        name = table.name(column)
        table.ask_about_column(
            column,
            f"each patient has a whole number of their own, like an ID. If it is one, pass --id "
            f'"{name}" or --exclude "{name}". If it is a test, pass --include "{name}"',
        )
    return False


def _precedes_label(table: TextTable, column: int, label: int | None) -> bool:
    """IDs usually come before the groups. So do the tests, if the groups are the last column."""
    return label is not None and column < label < len(table.header) - 1


def _numbered_by_group(table: TextTable, numbers: pd.Series, label: int | None) -> bool:
    """Whether each group has its own range of numbers."""
    groups = table.texts(label)[numbers.sort_values().index].dropna()
    return bool(1 < groups.nunique() == (groups != groups.shift()).sum())


def _is_flag(values: pd.Series) -> bool:
    """Whether the column has only two values, as one named "patient" with yes and no has."""
    return bool(values.nunique() <= 2 < len(values) / 4)


def _whole_numbers(texts: pd.Series) -> pd.Series | None:
    numbers = {text: plain_number(text) for text in texts.unique()}
    if any(number is None or number % 1 or abs(number) > 1e18 for number in numbers.values()):
        return None
    return texts.map(numbers).astype("int64")


def _number_of_each_patient(table: TextTable, column: int, patient: int | None) -> pd.Series | None:
    """Each patient's whole number, if there are enough and no two are the same."""
    cells = table.cells if patient is None else table.cells.drop_duplicates([column, patient])
    texts = cells.loc[cells[column] != "", column]
    return _whole_numbers(texts) if len(texts) >= _FEWEST_COUNTED and texts.is_unique else None


def _is_counter(table: TextTable, column: int, patient: int | None) -> bool:
    """Whether the column is a running number. No test gives each score in a range just once."""
    numbers = _number_of_each_patient(table, column, patient)
    return numbers is not None and _mostly_consecutive(numbers)


def _mostly_consecutive(numbers: pd.Series) -> bool:
    return bool(np.mean(np.diff(np.unique(numbers)) == 1) >= 0.8)


def _repeats_like_ids(
    table: TextTable, column: int, label: int | None, patient: int | None
) -> bool:
    """Whether the column's values repeat within groups, as IDs with repeat visits do."""
    if label is None:
        return False
    rows = pd.DataFrame(
        {
            "value": table.texts(column),
            "group": table.texts(label).map(label_key, na_action="ignore"),
            "patient": table.cells.index if patient is None else table.cells[patient],
        }
    ).dropna()
    rows = rows.drop_duplicates(["value", "patient"])
    repeated = rows["value"].duplicated()
    distinct, repeats = int((~repeated).sum()), int(repeated.sum())
    groups = rows["group"].nunique()
    if not repeats or distinct < max(_FEWEST_PATIENTS, groups + 1, len(rows) / _MOST_VISITS):
        return False
    # By repeat: whether it has the group of its value's first row.
    agreeing = (rows["group"] == rows.groupby("value")["group"].transform("first"))[repeated]
    by_chance = float((rows["group"].value_counts(normalize=True) ** 2).sum()) ** agreeing.sum()
    name = table.header[column]
    if agreeing.mean() < 0.9 or (groups == 1 and not headings.is_identifier(name)):
        return False
    if headings.is_identifier(name):
        return patient is None or by_chance < _CHANCE_P or headings.patient_rank(name) is not None
    if not table.has_numbers(column):
        if rows["value"].str.fullmatch(DATE).all():
            return False
        return by_chance < _CHANCE_P or (patient is None and distinct >= len(table.cells) / 2)
    numbers = _whole_numbers(rows["value"])
    if numbers is None or not agreeing.all() or by_chance >= _CHANCE_P:
        return False
    # A perfect test repeats within groups too. But it keeps them apart, and comes in no pattern.
    by_value = rows["group"][numbers.sort_values().index]
    interleaved = (by_value != by_value.shift()).sum() >= groups + distinct / 4
    visits = numbers.value_counts()
    regular = visits.nunique() == 1 and _mostly_consecutive(numbers)
    in_blocks = (numbers != numbers.shift()).sum() == distinct
    leading = column == 0 or _precedes_label(table, column, label)
    return bool(interleaved or (leading and (patient is None or in_blocks or regular)))


def _check_similar_ids(table: TextTable, column: int) -> None:
    ids = table.texts(column).dropna().drop_duplicates()
    first = ids.groupby(ids.map(name_key)).transform("first")
    for row in ids.index[ids != first]:
        table.ask_about_cell(
            row,
            column,
            f"may be the same patient as {first[row]!r}. Spell them alike or, if they are two, "
            f'pass --id "{table.name(column)}"',
        )


def _check_copied_rows(table: TextTable) -> None:
    """Asks if rows seem to be copies of each other.

    Coarse scales give equal rows by chance, some twice and some many times over. So copies are
    suspected only if a test is finely scored, or if many rows come equally often.
    """
    cells = table.cells
    copies, times = cells.index[cells.duplicated()], cells.value_counts()
    by_chance = len(cells) ** 2 / 2 * np.exp(-np.log(cells.nunique()).sum())
    enough = max(len(cells) / 4, 20 * by_chance, _FEWEST_PATIENTS)
    finely_scored = cells.nunique().max() >= max(_FEWEST_COUNTED, 0.6 * len(times))
    alike = times[times > 1].value_counts()  # how many rows come twice, three times, and so on
    regular = (alike[alike >= _FEWEST_PATIENTS] >= 0.6 * len(times)).any()
    if len(copies) >= enough and (finely_scored or regular):
        table.questions.add(
            f"{table.source}: rows {first_few(copies)} are copies of earlier ones, and no column "
            "names the patients. Remove them, or pass --id none if they are different people."
        )


def _check_visits_without_id(table: TextTable) -> None:
    for column, name in enumerate(table.header):
        if headings.is_visit(name) and 1 < table.cells[column].nunique() < len(table.cells):
            table.ask_about_column(
                column,
                "the table has visits, but no column is known to name the patients. Name it with "
                "--id, or pass --id none if no one came twice",
            )
