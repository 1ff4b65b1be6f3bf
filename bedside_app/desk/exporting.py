"""The export dialog. What is not ticked never leaves."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path

from PyQt6.QtWidgets import QCheckBox, QWidget

from bedside_app.desk.dialogs import ask, choose_folder, tell
from bedside_app.desk.record_actions import local_paper
from bedside_app.desk.widgets import form, label, menu
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.clock import file_stamp
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database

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


def export_visit(parent: QWidget, place: Workplace, visit: Listing) -> None:
    scopes: dict[str, Scope] = {
        "This visit": lambda _: [visit],
        "All of this patient’s visits": lambda db: list_sessions(db, person=visit.person),
    }
    _export(parent, place, scopes | _EVERYONE, "pdf")


def export_all(parent: QWidget, place: Workplace) -> None:
    _export(parent, place, _EVERYONE, "csv")


def _export(parent: QWidget, place: Workplace, scopes: Mapping[str, Scope], first: str) -> None:
    place.work("One moment…", lambda: import_module("bedside_app.export"))
    from bedside_app.export import always_included, export, included_by_default

    scope, kind = menu(scopes), menu(_FORMATS, first)
    boxes = {"notes": QCheckBox("Typed &notes"), "dates": QCheckBox("Exact &dates")}
    made: list[Path] = []

    def follow_format() -> None:
        for name, box in boxes.items():
            box.setChecked(name in included_by_default(kind.currentData()))
            box.setEnabled(name not in always_included(kind.currentData()))

    def write() -> None:
        if not (into := choose_folder(parent, "Export into")):
            return
        format, listings = kind.currentData(), scope.currentData()
        notes, dates = (box.isChecked() for box in boxes.values())
        out = into / f"bedside-{format}-{file_stamp()}"
        place.in_records(
            "Exporting…",
            lambda database: export(
                database,
                listings(database),
                format,
                out,
                with_notes=notes,
                with_dates=dates,
                paper=local_paper(),
                progress=place.footer.report_progress,
            ),
        )
        made.append(out)

    kind.currentIndexChanged.connect(follow_format)
    follow_format()
    explanation = "What is not ticked is left out. A greyed tick is one that the format needs."
    fields = form(
        ("&What", scope), ("&Format", kind), ("Include", boxes["notes"]), ("", boxes["dates"])
    )
    ask(parent, "Export", label(explanation), fields, verb="Choose a f&older…", then=write)
    for out in made:
        tell(parent, "Exported", f"The files are in {out}")
