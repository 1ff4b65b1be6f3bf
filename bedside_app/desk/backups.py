"""Backing up, restoring, merging another laptop's records, and exporting them all."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QFrame, QPushButton, QWidget

from bedside_app.desk import words
from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import ask, choose_folder, confirm, inform, long_text
from bedside_app.desk.exporting import export_all
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Choices, Part, button, column, label, panel, row
from bedside_app.records.last_backup import last_backup
from bedside_app.workflows import lazy

Answers = dict[str, str]


class Backups(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.last = context, label()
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
                button("E&xport…", lambda: export_all(context)),
            ),
        )
        self.setLayout(
            column(*jobs, label(f"The records are in {context.folder.root}", "hint"), None)
        )
        self.setFocusProxy(back_up)

    def refresh(self) -> None:
        last = last_backup(self._context.folder)
        self.last.setText(
            f"The last backup was {words.how_long_ago(last.at)}, to {last.place}"
            if last
            else "There is no backup yet."
        )
        self._context.footer.show_last_backup(self._context.folder)

    def _usual_folder(self) -> Path | None:
        last = last_backup(self._context.folder)
        return Path(last.place).parent if last else None

    def _back_up(self) -> None:
        if into := choose_folder(self, "Back up into", self._usual_folder()):
            made = self._context.run_on_records(
                "Backing up…", lambda db: lazy.upkeep.back_up(db, into)
            )
            self.refresh()
            inform(self, "Backed up", f"The copy has been checked, and is in {made}")

    def restore(self) -> None:
        folder = self._context.folder
        if source := choose_folder(self, "Choose the backup’s folder", self._usual_folder()):
            self._plan_and_apply(
                "Restore",
                lambda answers: lazy.upkeep.plan_restore(folder, source, answers),
                lambda answers: lazy.upkeep.restore(folder, source, answers),
            )

    def _merge(self) -> None:
        folder = self._context.folder
        if source := choose_folder(self, "Choose the folder of the other laptop’s backup"):
            self._plan_and_apply(
                "Merge",
                lambda answers: lazy.upkeep.plan_merge(folder, source, answers),
                lambda answers: lazy.upkeep.merge(folder, source, answers),
            )

    def _plan_and_apply(
        self,
        verb: str,
        plan_with: Callable[[Answers], lazy.upkeep.Plan],
        apply: Callable[[Answers], list[str]],
    ) -> None:
        """Nothing changes until every question is answered and the plan is agreed to."""
        answers: Answers = {}
        while True:
            plan = self._context.run_job("Comparing…", lambda: plan_with(answers))
            if not (questions := plan.unasked(answers)):
                break
            for position, question in enumerate(questions, 1):
                title = f"{verb}: question {position} of {len(questions)}"
                choices = Choices(question.options, question.default)
                parts = long_text(question.text), choices
                if not ask(self, title, *parts, verb="&Next", then=choices.chosen):
                    return
                answers[question.key] = choices.chosen()
        if confirm(self, verb, "\n\n".join(plan.summary), f"&{verb}"):
            done = self._context.run_job("Copying the records…", lambda: apply(answers))
            self.refresh()
            inform(self, f"{verb} done", *done)


def _job(title: str, explanation: str, action: QPushButton, *more: Part) -> QFrame:
    action.setMinimumWidth(em(10))
    text = column(label(title, "heading"), label(explanation, "hint"), *more, gap=0.3)
    return panel(row(text, action, shares=(1,)), "card", 1.1)
