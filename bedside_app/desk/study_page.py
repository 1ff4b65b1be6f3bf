"""A validation study on the desk: its blinding, and its report."""

from PyQt6.QtWidgets import QFrame, QWidget

from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import TABLE_FILES, choose_file, choose_folder, confirm, inform
from bedside_app.desk.widgets import Part, button, column, label, panel, row
from bedside_app.domain.clock import file_stamp
from bedside_app.records.blinding import set_blind
from bedside_app.workflows import lazy


class StudyPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.blinding = context, label()
        self._switch = button("", self._switch_blinding)
        self._reports = (
            button("&Write the report…", self._write, "main"),
            button("With a table of &references…", self._write_with_table),
        )
        demo = button("Try it on a &simulated clinic…", lambda: self._write(demo=True))
        report = _card(
            "The study’s report",
            "One report from everyone in these records: who was tested, accuracy against a "
            "reference, retest, and each of Bedside’s assumptions beside its measured value. Enter "
            "each patient’s affected field on their page, or give a table with the columns patient "
            "and affected_field.",
            row(*self._reports, demo, None),
        )
        blinding = _card(
            "Blinding",
            "A blind examiner enters no lesion side and sees no result, for any patient in these "
            "records. Make your norms first. Results are stored as usual.",
            self.blinding,
            row(self._switch, None),
        )
        self.setLayout(column(report, blinding, None))
        self.setFocusProxy(demo)

    def refresh(self) -> None:
        blind = self._context.folder.is_blind
        self.blinding.setText(
            "The examiner is blind. Results and reports are hidden."
            if blind
            else "The examiner is not blind."
        )
        self._switch.setText("&Lift the blinding…" if blind else "Blind the e&xaminer…")
        for each in self._reports:
            each.setEnabled(not blind)

    def _switch_blinding(self) -> None:
        if blind := self._context.folder.is_blind:
            title, verb = "Lift the blinding", "&Lift it"
            question = "Every result will be shown. Lift it only once every reference is decided."
        else:
            title, verb = "Blind the examiner", "&Blind them"
            question = (
                "No result, report or export will be available, for any patient in these records, "
                "until the blinding is lifted."
            )
        if confirm(self, title, question, verb):
            set_blind(self._context.folder, not blind)
            self.refresh()

    def _write_with_table(self) -> None:
        if table := choose_file(self, "The table of references", f"Tables ({TABLE_FILES})"):
            self._write(table)

    def _write(self, table: str | None = None, *, demo: bool = False) -> None:
        if not (parent := choose_folder(self, "Save the report in")):
            return
        out = parent / f"{'simulated-study' if demo else 'study'}-{file_stamp()}"
        root = self._context.folder.root
        study = self._context.run_job(
            "Writing the report…",
            lambda: lazy.study.run_study(root, out=out, reference=table, demo=demo),
        )
        if study.notices:
            inform(self, "About the table of references", *study.notices)
        self._context.status.setText(f"The report is in {out}")
        self._context.open_file(out / lazy.study.PAGE_FILE)


def _card(title: str, explanation: str, *parts: Part) -> QFrame:
    return panel(column(label(title, "heading"), label(explanation, "hint"), *parts), "card", 1.1)
