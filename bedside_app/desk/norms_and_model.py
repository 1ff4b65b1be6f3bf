"""The page that leads a clinic from its first volunteer to its own norms and model."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QLayout, QProgressBar, QWidget

from bedside_app.desk import model_actions, norms_actions
from bedside_app.desk.context import Context
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, button, column, label, panel, row, scrolling
from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from bedside_app.desk.clinic_progress import ClinicProgress


class NormsAndModel(QWidget):
    new_volunteer = pyqtSignal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.volunteers, self.norms, self.model = (label("…") for _ in range(3))
        self.confirmed, self._bar = label(), QProgressBar()
        self._bar.setTextVisible(False)

        test = button("Test a healthy &volunteer", self.new_volunteer.emit, "main")
        self.make = self._button(
            "Make norms from your v&olunteers…", norms_actions.from_records, "main"
        )
        self._show = self._button("&Show the norms in use…", norms_actions.show_in_use)
        self._stop = self._button("Stop &using them…", norms_actions.stop_using)
        self.train = self._button("&Train from your patients…", model_actions.from_records, "main")
        self._reference = self._button("Back to the &reference model…", model_actions.use_reference)
        steps = column(
            _step(
                "1. Test healthy volunteers",
                "Choose people of your patients’ ages, and enter each one’s age. One session "
                "covers every task, and takes 25 minutes at most.",
                column(self.volunteers, self._bar),
                test,
            ),
            _step(
                "2. Make your norms",
                "Norms say how well healthy people do in your clinic. Without them, a loss that "
                "both fields share is found only when it is very large.",
                column(self.norms),
                self.make,
                self._button("Take them from &files…", norms_actions.from_files),
                self._show,
                self._stop,
            ),
            _step(
                "3. Train your own model",
                "The model names the likely lesion group. It learns from the patients whose group "
                "you have confirmed from imaging: choose Confirmed group on each one’s page.",
                column(self.model, self.confirmed),
                self.train,
                self._button("Train from t&ables…", model_actions.from_tables),
                self._button("Use a mo&del file…", model_actions.from_file),
                self._button("Sho&w the model…", model_actions.show_in_use),
                self._reference,
            ),
            None,
        )
        area = scrolling(steps)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(area))
        self.setFocusProxy(test)

    def refresh(self) -> None:
        def read() -> ClinicProgress:
            from bedside_app.desk.clinic_progress import clinic_progress

            return clinic_progress(self._context)

        self._context.run_in_background(read, self._show_progress)

    def _button(self, text: str, action: Callable[[Context], None], role: str = "") -> QWidget:
        def act() -> None:
            action(self._context)
            self.refresh()

        return button(text, act, role)

    def _show_progress(self, progress: ClinicProgress | BedsideError) -> None:
        folder = self._context.folder
        # These two are set even after an error, because they put a damaged file aside.
        self._stop.setEnabled(folder.norms() is not None)
        self._reference.setEnabled(folder.model() is not None)
        if isinstance(progress, BedsideError):
            for each in (self.volunteers, self.norms, self.model):
                each.setText(str(progress))
            return
        self.volunteers.setText(progress.about_volunteers)
        self._bar.setMaximum(progress.volunteers_advised)
        self._bar.setValue(min(progress.volunteers, progress.volunteers_advised))
        self.norms.setText(progress.about_norms)
        self.model.setText(progress.about_model)
        groups = ", ".join(f"{group} {n}" for group, n in progress.confirmed.most_common())
        self.confirmed.setText(f"Patients with a confirmed group: {groups or 'none yet'}.")
        self.make.setEnabled(progress.volunteers >= progress.volunteers_needed)
        self._show.setEnabled(progress.has_norms)
        self.train.setEnabled(bool(progress.confirmed))


def _step(title: str, explanation: str, state: QLayout, *buttons: Part) -> QFrame:
    text = column(label(title, "heading"), label(explanation, "hint"), None, gap=0.3)
    halves = row(text, panel(state, "calm", 0.8), shares=(1, 1))
    halves.setSpacing(em(2))
    return panel(column(halves, row(*buttons, None), gap=0.9), "card", 1.1)
