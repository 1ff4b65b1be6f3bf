"""Backing up, restoring, merging another laptop's records, and exporting them all."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QFrame, QPushButton, QWidget

from bedside_app.desk import words
from bedside_app.desk.choices import Choices
from bedside_app.desk.dialogs import ask, choose_folder, confirm, prose, tell
from bedside_app.desk.exporting import export_all
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, button, column, label, panel, row
from bedside_app.desk.workplace import Workplace
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.last_backup import last_backup

if TYPE_CHECKING:
    from bedside_app.records.upkeep import Plan, Question

Answers = dict[str, str]


class Backups(QWidget):
    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place, self.last = place, label()
        back_up = button("Back &up…", self._back_up, "main")
        jobs = (
            _job(
                "Back up",
                "Copy all records to another disk, such as a USB drive.",
                back_up,
                self.last,
            ),
            _job(
                "Restore",
                "Go back to a backup, after damage or on a new laptop. What it replaces is kept.",
                button("&Restore…", self.restore),
            ),
            _job(
                "Merge",
                "Add another laptop’s patients to these, from a backup made on that laptop.",
                button("Mer&ge…", self._merge),
            ),
            _job(
                "Export",
                "Save every patient’s results as spreadsheets or reports, or for another system.",
                button("E&xport…", lambda: export_all(self, place)),
            ),
        )
        self.setLayout(
            column(*jobs, label(f"The records are in {place.folder.root}", "hint"), None)
        )
        self.setFocusProxy(back_up)

    def refresh(self) -> None:
        last = last_backup(self._place.folder)
        self.last.setText(
            f"The last backup was {words.how_long_ago(last.at)}, to {last.place}"
            if last
            else "There is no backup yet."
        )
        self._place.footer.show_last_backup(self._place.folder)

    def _usual_place(self) -> Path | None:
        last = last_backup(self._place.folder)
        return Path(last.place).parent if last else None

    def _back_up(self) -> None:
        if into := choose_folder(self, "Back up into", self._usual_place()):

            def copy(database: Database) -> Path:
                from bedside_app.records.upkeep import back_up

                return back_up(database, into)

            made = self._place.in_records("Backing up…", copy)
            self.refresh()
            tell(self, "Backed up", f"The copy has been checked, and is in {made}")

    def restore(self) -> None:
        if source := self._choose_source("Choose the backup’s folder", self._usual_place()):
            from bedside_app.records.upkeep import plan_restore, restore

            self._take_in("Restore", source, plan_restore, restore)

    def _merge(self) -> None:
        if source := self._choose_source("Choose the folder of the other laptop’s backup", None):
            from bedside_app.records.upkeep import merge, plan_merge

            self._take_in("Merge", source, plan_merge, merge)

    def _choose_source(self, title: str, start: Path | None) -> Path | None:
        self._place.work("One moment…", lambda: import_module("bedside_app.records.upkeep"))
        return choose_folder(self, title, start)

    def _take_in(
        self,
        verb: str,
        source: Path,
        plan_it: Callable[[DataFolder, Path, Answers], Plan],
        do_it: Callable[[DataFolder, Path, Answers], list[str]],
    ) -> None:
        """Nothing changes until every question is answered and the plan is agreed to."""
        place = self._place
        answers: Answers = {}
        while True:
            plan = place.work("Comparing…", lambda: plan_it(place.folder, source, answers))
            if not (questions := plan.unasked(answers)):
                break
            for number, question in enumerate(questions, 1):
                title = f"{verb}: question {number} of {len(questions)}"
                if not _put(self, title, question, answers):
                    return
        if confirm(self, verb, "\n\n".join(plan.summary), f"&{verb}"):
            done = place.work("Copying the records…", lambda: do_it(place.folder, source, answers))
            self.refresh()
            tell(self, f"{verb} done", *done)


def _job(title: str, explanation: str, action: QPushButton, *more: Part) -> QFrame:
    action.setMinimumWidth(em(10))
    said = column(label(title, "heading"), label(explanation, "hint"), *more, gap=0.3)
    return panel(row(said, action, shares=(1,)), "card", 1.1)


def _put(parent: QWidget, title: str, question: Question, answers: Answers) -> bool:
    """Adds the examiner's answer to `answers`, and says whether there was one."""
    choices = Choices(question.options, question.default)

    def keep() -> None:
        answers[question.key] = choices.chosen()

    return ask(parent, title, prose(question.text), choices, verb="&Next", then=keep)
