"""REDCap's exports: their own columns, their checkboxes and their repeating forms."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from bedside_app.research.tables import headings
from bedside_app.research.tables.cells import name_key
from bedside_app.research.tables.table import TextTable

# As an export of raw data writes them, and then as an export of labels does.
_CHECKBOX = re.compile(r".+___\w+|.*\(choice=.*\)( \(\d+\))?")
_RENAMED_CHECKBOX = re.compile(r".+[_ ]\d+")  # as tools that tidy names leave one
_FORM_STATUS = re.compile(r".+[_ ]complete|complete[?.]( \(\d+\))?", re.IGNORECASE)
_OWN_COLUMNS = {"recordid", "redcapeventname", "redcaprepeatinstance", "complete?"}
_UNTICKED = ("", "0", "0.0", "Unchecked")
_FILLED_IN = ("1", "2", "1.0", "2.0", "Unverified", "Complete")


def is_redcap(header: Sequence[str]) -> bool:
    """The first column may have any name, but the last is always a form's status."""
    return bool(_FORM_STATUS.fullmatch(header[-1])) or any(
        name_key(name) in _OWN_COLUMNS or _CHECKBOX.fullmatch(name) for name in header
    )


def without_unfilled_checkboxes(table: TextTable, not_tests: Collection[int | None]) -> TextTable:
    """Empties the checkboxes of forms that nobody opened, which REDCap exports as unticked."""
    cells, start = table.cells.copy(), 0
    statuses = [at for at, name in enumerate(table.header) if _FORM_STATUS.fullmatch(name)]
    for end in [*statuses, len(table.header)]:  # a form's status is its last column
        form = [at for at in range(start, end) if at not in not_tests]
        start = end + 1
        certain = [at for at in form if _CHECKBOX.fullmatch(table.header[at])]
        boxes = certain or [at for at in form if _may_be_checkbox(table, at)]
        if not boxes or table.columns_without_codes & {end, *boxes}:
            continue
        scores = [
            at
            for at in form
            if at not in boxes and table.has_numbers(at) and not _is_about_visit(table.header[at])
        ]
        marked = cells[end].isin(_FILLED_IN) if end in statuses else pd.Series(False, cells.index)
        blank = cells[boxes].isin(_UNTICKED).all(axis=1) & (cells[boxes] != "").any(axis=1)
        unfilled = blank & ~marked & (cells[scores] == "").all(axis=1)
        if unfilled.any() and certain and (scores or marked.any()):
            cells.loc[unfilled, boxes] = ""
            table.notes.append(
                f"Checkboxes such as {table.name(boxes[0])} are missing in {unfilled.sum()} rows, "
                "because their form was never filled in."
            )
        elif unfilled.any() and end in statuses:
            table.ask_whether_code(
                unfilled.idxmax(),
                boxes[0],
                "may mean that the sign is absent or that its form was never filled in, since it "
                "is not marked complete. If some were never filled in, empty their checkboxes",
            )
    return replace(table, cells=cells)


def _may_be_checkbox(table: TextTable, column: int) -> bool:
    """Unlike a question answered with yes or no, a checkbox is never empty."""
    named = bool(_RENAMED_CHECKBOX.fullmatch(table.header[column]))
    return named and set(table.cells[column]) <= {"0", "1"}


def _is_about_visit(name: str) -> bool:
    checks = headings.is_identifier, headings.is_visit, headings.is_redcap_field
    return headings.describes_patient(name) or any(check(name) for check in checks)


def joined_instruments(table: TextTable, patient: int) -> TextTable:
    """REDCap exports a row for each repeating form. This joins the rows of each visit."""
    instance = table.find("redcap_repeat_instance", "Repeat Instance")
    if instance is None:
        return table
    cells, event = table.cells, table.find("redcap_event_name", "Event Name")
    keys = [cells[patient], cells[instance].replace("", "1")]
    if event is not None:
        keys.append(cells[event])
    visit = cells.groupby(keys, sort=False).ngroup()
    first_rows = cells.index[~visit.duplicated()]
    filled = cells.mask(cells == "")
    row_numbers = filled.apply(lambda column: column.index.where(column.notna()))
    origins = row_numbers.groupby(visit).first()
    return replace(
        table,
        cells=filled.groupby(visit).first().astype(object).fillna("").set_axis(first_rows),
        moved_from=origins.set_axis(first_rows).stack().dropna().astype(int).to_dict(),
    )
