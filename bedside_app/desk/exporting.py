"""The export dialog. Notes and dates are exported only if they are ticked."""

from collections.abc import Callable, Mapping

from PyQt6.QtWidgets import QCheckBox

from bedside_app.desk.context import Context, local_paper
from bedside_app.desk.dialogs import ask, choose_folder, inform
from bedside_app.desk.widgets import form, label, menu
from bedside_app.domain.clock import file_stamp
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.workflows import lazy

Scope = Callable[[Database], list[Listing]]

_FORMATS = {
    "Reports (PDF)": "pdf",
    "Reports (HTML)": "html",
    "Spreadsheets (CSV)": "csv",
    "REDCap": "redcap",
    "BIDS": "bids",
    "FHIR R4": "fhir",
}
_EVERYONE: dict[str, Scope] = {"All patients": list_sessions}


def export_visit(context: Context, visit: Listing) -> None:
    scopes: dict[str, Scope] = {
        "This visit": lambda _: [visit],
        "All of this patient’s visits": lambda db: list_sessions(db, person=visit.person),
    }
    _export(context, scopes | _EVERYONE, "pdf")


def export_all(context: Context) -> None:
    _export(context, _EVERYONE, "csv")


def _export(context: Context, scopes: Mapping[str, Scope], first_format: str) -> None:
    context.run_job("One moment…", lambda: lazy.export)  # imports it without freezing the window
    scope, kind = menu(scopes), menu(_FORMATS, first_format)
    boxes = {"notes": QCheckBox("Typed &notes"), "dates": QCheckBox("Exact &dates")}

    def follow_format() -> None:
        for name, box in boxes.items():
            box.setChecked(name in lazy.export.included_by_default(kind.currentData()))
            box.setEnabled(name not in lazy.export.always_included(kind.currentData()))

    def write() -> None:
        if not (into := choose_folder(context.pages, "Export into")):
            return
        format, listings = kind.currentData(), scope.currentData()
        notes, dates = (box.isChecked() for box in boxes.values())
        out = into / f"bedside-{format}-{file_stamp()}"
        context.run_on_records(
            "Exporting…",
            lambda database: lazy.export.export(
                database,
                listings(database),
                format,
                out,
                with_notes=notes,
                with_dates=dates,
                paper=local_paper(),
                progress=context.footer.report_progress,
            ),
        )
        inform(context.pages, "Exported", f"The files are in {out}")

    kind.currentIndexChanged.connect(follow_format)
    follow_format()
    explanation = "What is not ticked is left out. A greyed tick is one that the format needs."
    fields = form(
        ("&What", scope), ("&Format", kind), ("Include", boxes["notes"]), ("", boxes["dates"])
    )
    ask(context.pages, "Export", label(explanation), fields, verb="Choose a f&older…", then=write)
