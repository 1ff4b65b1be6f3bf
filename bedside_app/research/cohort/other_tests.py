"""Which of a table's remaining columns are tests, and their scores."""

from collections.abc import Collection

import pandas as pd

from bedside_app.research.cohort.patients import counts_patients
from bedside_app.research.tables import headings
from bedside_app.research.tables.cells import first_few, label_key, name_key, quoted, words
from bedside_app.research.tables.codes import check_scores, says_not_known
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.redcap import is_redcap
from bedside_app.research.tables.table import TextTable
from bedside_app.research.tables.written_scores import has_written_scores, score_reader

# The words for a sign that is absent (0), and for one that is present (1).
_SIGNS = (
    "no n false absent negative neg pass passed normal intact unimpaired spared unchecked nein non",
    "yes y true present positive pos fail failed abnormal impaired affected checked ja oui",
)
_SIGN_VALUES = {word: float(value) for value, line in enumerate(_SIGNS) for word in line.split()}


def why_not_a_test(table: TextTable, column: int) -> str | None:
    """The reason why a column is not a test, judged by its name and its cells, or None."""
    name = table.header[column]
    labels = {words(label) for label in table.label_numbers.get(column, ())}
    if not name:
        return "it has no name"
    if headings.is_identifier(name):
        return "it is an ID"
    if headings.is_visit(name) or (headings.is_redcap_field(name) and is_redcap(table.header)):
        return "it describes the visit"
    if headings.is_bookkeeping(name) or "not selected" in labels:
        return "a statistics program made it"
    if headings.describes_patient(name) or any(map(headings.names_a_sex, labels)):
        return "it describes the patient"
    if _has_scores(table, column) or _sign_values(table, column, any_words=False):
        return None
    return "it holds no scores"


def other_tests(
    table: TextTable,
    columns: Collection[int],
    options: TableOptions,
    *,
    included: Collection[int | None],
    label: int | None,
    patient: int | None,
) -> dict[int, pd.Series]:
    """The scores of each of `columns` that is a test. Those that are `included` always are."""
    scores = {}
    for column in columns:
        if column in included:
            scores[column] = _scores(table, column, options, included=True)
        elif reason := why_not_a_test(table, column):
            _note_unused(table, column, reason)
        elif counts_patients(table, column, label, patient):
            _note_unused(table, column, "it is an ID")
        else:
            scores[column] = _scores(table, column, options, included=False)
            if label is not None:
                _check_second_label(table, column, scores[column], label)
    return scores


def _note_unused(table: TextTable, column: int, reason: str) -> None:
    if (table.cells[column] != "").any():
        usable = _has_scores(table, column) or _sign_values(table, column, any_words=True)
        advice = " --include makes it a test." if usable and table.header[column] else ""
        table.notes.append(f"Column {table.name(column)} is not used: {reason}.{advice}")


def _scores(table: TextTable, column: int, options: TableOptions, *, included: bool) -> pd.Series:
    name = table.name(column)
    if signs := _sign_values(table, column, any_words=included):
        coding = first_few(f"{word} as {value:g}" for word, value in signs.items())
        table.notes.append(f"Column {name} is a sign: {coding}.")
        return table.parsed(column, signs.get).astype(float)
    reader = score_reader(table, column)
    if reader.why_ask and not included:
        table.ask_about_column(
            column,
            f"{reader.why_ask}, such as {quoted(table.texts(column).dropna().iloc[0])}. To read it "
            f'as {reader.meaning}, pass --include "{name}". Otherwise pass --exclude "{name}"',
        )
    scores = table.parsed(column, reader.parse).astype(float)
    check_scores(table, column, scores, options, outliers=True)
    if reader.meaning:
        table.notes.append(f"Column {name} is read as {reader.meaning}.")
    return scores


def _has_scores(table: TextTable, column: int) -> bool:
    return table.has_numbers(column) or has_written_scores(table, column)


def _sign_values(table: TextTable, column: int, *, any_words: bool) -> dict[str, float] | None:
    """0 or 1 for each spelling in a column of two values, such as yes and no.

    With `any_words`, two words that are not known signs are numbered in alphabetical order.
    """
    if column in table.label_numbers:
        return None
    spellings = table.parsed(column, str).dropna().unique()
    keys = {word: label_key(word) for word in spellings if not says_not_known(word)}
    values = _SIGN_VALUES | {"0": 0.0, "1": 1.0}
    if set(keys.values()) <= values.keys() and not set(keys.values()) <= {"0", "1"}:
        signs = {word: values[key] for word, key in keys.items()}
        return signs if len(set(signs.values())) == 2 else None
    distinct = sorted(set(keys.values()))
    if any_words and len(distinct) == 2 and not _has_scores(table, column):
        return {word: float(distinct.index(key)) for word, key in keys.items()}
    return None


def _check_second_label(table: TextTable, column: int, scores: pd.Series, label: int) -> None:
    """A column with one value in each group may be a perfect test, or the groups recoded.

    A column of yes and no is taken for a test, unless its name refers to the groups.
    """
    groups, name = table.texts(label).map(label_key, na_action="ignore"), table.name(column)
    about_groups = {*groups.dropna(), name_key(table.name(label)), "patient", "case", "control"}
    own_words = {name_key(name), *words(name).split()}
    if not (
        table.has_numbers(column) or headings.may_hold_groups(name) or about_groups & own_words
    ):
        return
    by_group = scores.groupby(groups).agg(["nunique", "count"])
    if (
        scores[groups.notna()].nunique() > 1
        and (by_group["nunique"] <= 1).all()
        and by_group["count"].min() > 1
    ):
        table.ask_about_column(
            column,
            "it has one value in each group, so it may be the groups again under another name. "
            f'If so, pass --exclude "{name}". If it is a test, pass --include "{name}"',
        )
