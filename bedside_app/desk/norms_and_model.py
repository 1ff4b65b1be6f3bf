"""The way from a clinic's first volunteer to its own norms and its own model."""

from collections import Counter
from dataclasses import dataclass

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QLayout, QProgressBar, QWidget

from bedside_app.desk import model_actions, norms_actions, words
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, button, column, label, panel, row, scrolling
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.records.catalogue import list_sessions


@dataclass(frozen=True, kw_only=True)
class _Progress:
    volunteers: int
    volunteers_needed: int
    volunteers_advised: int
    about_volunteers: str
    confirmed: Counter[str]  # patients in each lesion group
    has_norms: bool
    norms: str
    model: str


class NormsAndModel(QWidget):
    new_volunteer = pyqtSignal()

    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place = place
        self.volunteers, self.norms, self.model = (label("…") for _ in range(3))
        self.confirmed, self._bar = label(), QProgressBar()
        self._bar.setTextVisible(False)

        def does(text: str, action: norms_actions.Action, role: str = "") -> QWidget:
            return button(text, lambda: self._do(action), role)

        test = button("Test a healthy &volunteer", self.new_volunteer.emit, "main")
        self.make = does("Make norms from your v&olunteers…", norms_actions.from_records, "main")
        self._show = does("&Show the norms in use…", norms_actions.show_in_use)
        self._stop = does("Stop &using them…", norms_actions.stop_using)
        self.train = does("&Train from your patients…", model_actions.from_records, "main")
        self._reference = does("Back to the &reference model…", model_actions.use_reference)
        steps = column(
            _step(
                "1. Test healthy volunteers",
                "Choose people of your patients’ ages, and enter each one’s age. One sitting "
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
                does("Take them from &files…", norms_actions.from_files),
                self._show,
                self._stop,
            ),
            _step(
                "3. Train your own model",
                "The model names the likely lesion group. It learns from the patients whose group "
                "you have confirmed from imaging: choose Confirmed group on each one’s page.",
                column(self.model, self.confirmed),
                self.train,
                does("Train from t&ables…", model_actions.from_tables),
                does("Use a mo&del file…", model_actions.from_file),
                does("Sho&w the model…", model_actions.show_in_use),
                self._reference,
            ),
            None,
        )
        area = scrolling(steps)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(area))
        self.setFocusProxy(test)

    def refresh(self) -> None:
        self._place.meanwhile(lambda: _progress(self._place), self._show_progress)

    def _do(self, action: norms_actions.Action) -> None:
        action(self, self._place)
        self.refresh()

    def _show_progress(self, progress: _Progress | BedsideError) -> None:
        folder = self._place.folder
        # These two stay within reach, since they are the way out of a damaged file.
        self._stop.setEnabled(folder.norms() is not None)
        self._reference.setEnabled(folder.model() is not None)
        if isinstance(progress, BedsideError):
            for each in (self.volunteers, self.norms, self.model):
                each.setText(str(progress))
            return
        self.volunteers.setText(progress.about_volunteers)
        self._bar.setMaximum(progress.volunteers_advised)
        self._bar.setValue(min(progress.volunteers, progress.volunteers_advised))
        self.norms.setText(progress.norms)
        self.model.setText(progress.model)
        groups = ", ".join(f"{group} {n}" for group, n in progress.confirmed.most_common())
        self.confirmed.setText(f"Patients with a confirmed group: {groups or 'none yet'}.")
        self.make.setEnabled(progress.volunteers >= progress.volunteers_needed)
        self._show.setEnabled(progress.has_norms)
        self.train.setEnabled(bool(progress.confirmed))


def _step(title: str, explanation: str, state: QLayout, *buttons: Part) -> QFrame:
    said = column(label(title, "heading"), label(explanation, "hint"), None, gap=0.3)
    halves = row(said, panel(state, "calm", 0.8), shares=(1, 1))
    halves.setSpacing(em(2))
    return panel(column(halves, row(*buttons, None), gap=0.9), "card", 1.1)


def _progress(place: Workplace) -> _Progress:
    from bedside_app.research.norms import measuring
    from bedside_app.research.norms.choosing import count_controls, why_not_usable
    from bedside_app.scoring.norms import norms_in_use
    from bedside_app.scoring.prediction import load_model, model_basis
    from models.comparison.task_norm import MIN_CONTROLS

    with place.records() as database:
        volunteers = count_controls(database)
        groups = {each.person: each.group for each in list_sessions(database) if each.tests_scored}
    model, settings = load_model(place.folder.model()), place.settings()
    norms = norms_in_use(place.folder.norms(), model)
    more = max(measuring.ADVISED_VOLUNTEERS - volunteers, 0)
    if norms is None:
        said = ["No norms yet, so healthy levels are assumed."]
    elif unusable := why_not_usable(norms, settings):
        said = [f"Not in use. {unusable}"]
    else:
        basis = f"{words.count(norms.controls, 'volunteer')}, as of {norms.date}"
        said = [f"In use for new sessions. They rest on {basis}."]
        said += measuring.describe_detection(norms, settings)
        untaken = max(volunteers - norms.controls, 0)
        more = max(measuring.volunteers_wanted(norms, settings) - untaken, 0)
        if untaken:
            said.append("You have tested more volunteers since, so make the norms again.")
    tested = (
        f"{words.count(volunteers, 'volunteer')} tested." if volunteers else "No volunteers yet."
    )
    if volunteers < MIN_CONTROLS and norms is None:
        tested += f" You need {MIN_CONTROLS} for a first, rough norm."
    return _Progress(
        volunteers=volunteers,
        volunteers_needed=MIN_CONTROLS,
        volunteers_advised=max(volunteers + more, 1),
        about_volunteers=f"{tested} {measuring.describe_wanted(more)}",
        confirmed=Counter(group for group in groups.values() if group and group != CONTROL_GROUP),
        has_norms=norms is not None,
        norms=" ".join(said),
        model=model_basis(model),
    )
