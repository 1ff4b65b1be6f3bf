"""REDCap: a data dictionary, and an import file with one repeating instance for each session."""

import html
from collections.abc import Iterator, Mapping

from bedside_app.domain.settings import TaskSettings, load_settings
from bedside_app.export.cells import Cells, WideTests, session_cells, visit_cells
from bedside_app.export.columns import SESSION, VISIT, Column, included
from bedside_app.export.selection import Selection
from bedside_app.export.staging import Staging
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.research.tables.write import csv_text

_PATIENT_FORM, _SESSION_FORM = "bedside_patient", "bedside_session"
_RECORD_ID = "record_id"
_INSTRUMENT, _INSTANCE = "redcap_repeat_instrument", "redcap_repeat_instance"
_PATIENT_COLUMNS = {_RECORD_ID: Column("Record ID"), "patient": VISIT["patient"]}
_DICTIONARY_HEADER = (
    "Variable / Field Name",
    "Form Name",
    "Section Header",
    "Field Type",
    "Field Label",
    "Choices, Calculations, OR Slider Labels",
    "Field Note",
    "Text Validation Type OR Show Slider Number",
    "Text Validation Min",
    "Text Validation Max",
    "Identifier?",
    "Branching Logic (Show field only if...)",
    "Required Field?",
    "Custom Alignment",
    "Question Number (surveys only)",
    "Matrix Group Name",
    "Matrix Ranking?",
    "Field Annotation",
)
_FIELD_TYPES = {"prose": "notes", "flag": "yesno"}


def write(selection: Selection, staging: Staging) -> None:
    tests, rows = WideTests(), list[Cells]()
    for session in selection:
        cells = visit_cells(session) | session_cells(session) | tests.cells(session)
        record: Cells = {_RECORD_ID: session.label}
        # A form that does not repeat needs a row of its own.
        patient = record | {"patient": cells.pop("patient")}
        if not rows or rows[-1][_RECORD_ID] != session.label:
            rows.append(patient)
        cells["started"] = session.record.listing.started[:19].replace("T", " ")
        rows.append({**record, _INSTRUMENT: _SESSION_FORM, _INSTANCE: session.visit, **cells})

    # An uploaded dictionary replaces a project's fields, so it must not depend on what was chosen.
    every = WideTests()
    for tasks in _every_set_of_tasks(selection.database):
        every.add_every_test(tasks)
    whole = VISIT | SESSION | every.columns()
    del whole["patient"]
    whole["started"] = whole["started"]._replace(description="Local date and time")
    forms = {_PATIENT_FORM: _PATIENT_COLUMNS, _SESSION_FORM: whole}
    fields = [_field(form, *column) for form, own in forms.items() for column in own.items()]
    staging.write("data_dictionary.csv", csv_text(_DICTIONARY_HEADER, fields))
    header = [_RECORD_ID, _INSTRUMENT, _INSTANCE, "patient", *included(whole, selection.options)]
    staging.write("import.csv", csv_text(header, ([*map(row.get, header)] for row in rows)))


def _every_set_of_tasks(database: Database) -> Iterator[Mapping[str, TaskSettings]]:
    """The tasks that Bedside ships, and those of any stored session."""
    yield load_settings().tasks
    query = """
        SELECT min(session) FROM setups WHERE json_valid(info)
        GROUP BY json_extract(info, '$.settings.tasks') ORDER BY min(rowid)
    """
    for (session,) in database.rows(query):
        yield load_record(database, session).info.settings.tasks


def _field(form: str, name: str, column: Column) -> list[str]:
    validation: str = column.kind if column.kind in ("integer", "number") else ""
    if column.needs == "dates":
        validation = "datetime_seconds_ymd"
    choices = (f"{choice}, {choice.replace('_', ' ')}" for choice in column.choices)
    cells = {
        "Variable / Field Name": name,
        "Form Name": form,
        "Field Type": "dropdown" if column.choices else _FIELD_TYPES.get(column.kind, "text"),
        "Field Label": html.escape(column.description, quote=False),  # REDCap reads it as HTML
        "Choices, Calculations, OR Slider Labels": " | ".join(choices),
        "Field Note": column.unit,
        "Text Validation Type OR Show Slider Number": validation,
        "Identifier?": "y" if column.needs else "",
    }
    return [cells.get(heading, "") for heading in _DICTIONARY_HEADER]
