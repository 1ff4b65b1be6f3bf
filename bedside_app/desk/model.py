"""The model in use, and training a new one. Its libraries load when the page is first shown."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from bedside_app.desk.widgets import button, card, column, confirm, label, row
from bedside_app.desk.workplace import Workplace
from bedside_app.records.folder import write_file

if TYPE_CHECKING:
    from bedside_app.research.clinic_model import Trained
    from models.lesion.model import LesionModel

_MODEL_FILES = "Bedside models (*.json)"


class ModelPage(QWidget):
    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place = place
        self._trained: LesionModel | None = None
        self.in_use, self.outcome = QPlainTextEdit(), QPlainTextEdit()
        for text in (self.in_use, self.outcome):
            text.setReadOnly(True)
            text.setTabChangesFocus(True)
        self.adopt = button("&Use it for new sessions", self._adopt, "main")
        self._save = button("&Save it…", self._save_trained)
        choosing = row(
            button("Use a model &file…", self._choose_file),
            button("&Back to the reference model", self._use_reference),
            None,
        )
        training = row(
            button("Train from the &records", self._train_from_records),
            button("Train from &tables…", self._train_from_tables),
            None,
            self._save,
            self.adopt,
        )
        hint = label("Enter each patient’s confirmed group under Patients first.", "hint")
        self.setLayout(
            column(
                card("The model in use", column(self.in_use, choosing)),
                card("Train a new one", column(hint, self.outcome, training)),
            )
        )
        self._offer(None, [])

    def refresh(self) -> None:
        from bedside_app.scoring.prediction import load_model

        self.in_use.clear()
        self.in_use.setPlainText("\n".join(self._describe(load_model(self._place.folder.model()))))

    def _describe(self, model: "LesionModel") -> list[str]:
        from bedside_app.research.clinic_model import describe_model

        return [*describe_model(model, self._place.settings()), f"Order: {', '.join(model.order)}."]

    def _train_from_records(self) -> None:
        from bedside_app.research.clinic_model import train_from_records

        with self._place.records() as database:
            self._train(
                lambda: train_from_records(
                    database, self._place.settings(), current_settings_only=True
                )
            )

    def _train_from_tables(self) -> None:
        from bedside_app.research.clinic_model import train_from_tables

        kinds = "Tables (*.csv *.tsv *.txt *.xlsx)"
        if paths := QFileDialog.getOpenFileNames(self, "Cohort tables", str(Path.home()), kinds)[0]:
            self._train(
                lambda: train_from_tables(paths, self._place.settings(), current_settings_only=True)
            )

    def _train(self, job: Callable[[], "Trained"]) -> None:
        trained = self._place.work("Training…", job)
        self._offer(trained.model, [*self._describe(trained.model), "", *trained.notes])

    def _offer(self, model: "LesionModel | None", lines: list[str]) -> None:
        self._trained = model
        self.outcome.setPlainText("\n".join(lines))
        for each in (self.adopt, self._save):
            each.setEnabled(model is not None)

    def _save_trained(self) -> None:
        suggested = str(Path.home() / "bedside-model.json")
        path = QFileDialog.getSaveFileName(self, "Save the model", suggested, _MODEL_FILES)[0]
        if path and self._trained:
            write_file(Path(path), self._trained.to_json(), overwrite=True)  # the dialog has asked

    def _adopt(self) -> None:
        if self._trained:
            self._make_default(self._trained)

    def _choose_file(self) -> None:
        from bedside_app.scoring.prediction import load_model

        if path := QFileDialog.getOpenFileName(self, "Use a model", str(Path.home()), _MODEL_FILES)[
            0
        ]:
            self._make_default(load_model(path))

    def _make_default(self, model: "LesionModel") -> None:
        from bedside_app.research.clinic_model import make_default

        self._changed(make_default(model, self._place.folder, self._place.settings()))

    def _use_reference(self) -> None:
        from bedside_app.research.clinic_model import use_reference

        question = "New sessions would use the reference model, which rests on a simulated cohort."
        if confirm(self, "Reference model", question, "&Use the reference"):
            self._changed(use_reference(self._place.folder))

    def _changed(self, kept: Path | None) -> None:
        self.refresh()
        former = f" The former one is kept as {kept}" if kept else ""
        self._place.status.setText(f"New sessions use the model shown above.{former}")
