"""The form that starts a session: for a new patient, a new visit or a healthy volunteer."""

from datetime import date

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QLabel, QSizePolicy, QWidget

from bedside_app.desk import questions, words
from bedside_app.desk.carry_over import carry_over
from bedside_app.desk.context import Context
from bedside_app.desk.details_form import DetailsForm
from bedside_app.desk.dialogs import confirm
from bedside_app.desk.language_menu import LanguageMenu
from bedside_app.desk.question_choice import QuestionChoice
from bedside_app.desk.side_picture import SidePicture
from bedside_app.desk.start_checks import describe_clock_problem, require_one_role
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.desk.widgets import (
    OneLine,
    button,
    card,
    column,
    form,
    label,
    line_edit,
    menu,
    panel,
    row,
    scrolling,
    select_value,
    show_text,
    text_box,
)
from bedside_app.display.tracking import TrackerChoice
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP, LesionSide, clean_name
from bedside_app.records.catalogue import Listing, label_patient, list_sessions
from bedside_app.workflows import lazy

_VOLUNTEER = "volunteer"  # the lesion side `none`, with the label `control`
# No side is chosen in advance: a wrong default would swap the two fields.
_SIDES = {"Choose…": None, **words.SIDE_CHOICES, words.VOLUNTEER: _VOLUNTEER}


class NewSession(QWidget):
    started = pyqtSignal(str)  # the session's ID

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._known_id, self._has_deficit = context, "", False
        self.title = OneLine("title")
        self.patient, self.side = line_edit("a code, never a name"), menu(_SIDES)
        self.details, self.notes = DetailsForm(), text_box("They go into the report.")
        self.question, self.language = QuestionChoice(context), LanguageMenu(context)
        self.id_warning, self._side_hint, self._picture = (
            label(role="warning"),
            label(),
            SidePicture(),
        )
        self._carry_over = button(
            "Ta&ke the details from the last visit", lambda: self.begin_visit(self._known_id)
        )
        self._lay_out()
        self.patient.textChanged.connect(self._look_up_id)
        self.side.currentIndexChanged.connect(self._follow_side)
        self.setFocusProxy(self.patient)
        self.begin_new()

    def _lay_out(self) -> None:
        lines, menus = self.details.lines, self.details.menus
        self._who = who = form(
            ("Patient &ID", self.patient),
            ("&Lesion side", self.side),
            ("&Age", lines["age"]),
            ("&Days since stroke", lines["days_since_stroke"]),
        )
        known = form(
            ("&Field loss", menus["field_loss"]),
            ("Ne&glect", menus["neglect"]),
            ("A&cuity", lines["acuity"]),
            ("&Wears glasses", menus["glasses"]),
            ("Double &vision", menus["double_vision"]),
            ("Ap&hasia", menus["aphasia"]),
            ("Past sei&zures", menus["seizure_history"]),
            ("E&xaminer", lines["examiner"]),
        )
        how = form(
            ("The patient answe&rs", menus["response_mode"]),
            ("Patient’s displa&y", self._context.screen_menu()),
            ("Patient’s lang&uage", self.language.choices),
            ("Eye tracker", TrackerMenu(self._context)),
        )
        notes, question = QLabel("N&otes"), QLabel("Your &question")
        notes.setBuddy(self.notes)
        self.notes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        question.setBuddy(self.question)
        question.setObjectName("heading")
        self._side_hint.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        session = column(
            panel(column(question, self.question), "card", 0.9),
            card("How they are tested", how, self.language.remark, None),
            shares=(0, 1),
        )
        cards = row(
            card(
                "Who is tested",
                who,
                self.id_warning,
                self._carry_over,
                None,
                self._picture,
                self._side_hint,
                None,
            ),
            card("What is known (optional)", known, column(notes, self.notes, shares=(0, 1))),
            session,
            shares=(31, 26, 37),
        )
        area = scrolling(cards)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        clear = button("Clear the form", self.begin_new)
        start = button("&Start the session", self.start, "main")
        buttons = row(self.title, clear, start, shares=(1,))
        self.setLayout(column(area, self.question.notice, buttons, shares=(1,), gap=0.3))

    def refresh(self) -> None:
        self.language.refresh()
        self._follow_side()
        self.question.refresh()

    def begin_new(self, *, volunteer: bool = False) -> None:
        """Nothing about one patient may be carried over to the next."""
        if volunteer and self._blind:
            raise BedsideError("Volunteers cannot be entered while the study is blind.")
        self.title.clear()
        self.patient.setReadOnly(False)
        self.patient.clear()
        self.notes.clear()
        self.details.fill({})
        self.language.select()
        self._has_deficit = False
        self.question.offer(self._questions())
        self._show_known_id([])
        select_value(self.side, _VOLUNTEER if volunteer else None)
        self.patient.setFocus()

    def begin_visit(self, patient: str) -> None:
        """Fills the form from earlier visits. The ID is locked, so the details stay with it."""
        carried = self._context.run_on_records(
            "Opening…", lambda database: carry_over(database, patient, date.today())
        )
        last = carried.last_visit
        self.begin_new()
        self.patient.setReadOnly(True)
        self.patient.setText(last.patient)
        select_value(self.side, _VOLUNTEER if words.is_volunteer(last) else last.lesion_side)
        self.details.fill(carried.details)
        self.language.select(carried.language)
        self._has_deficit = carried.has_deficit
        self.question.offer(self._questions(), brief=carried.brief)
        self.title.setText(f"New visit for {last.patient}")
        self.question.setFocus()

    def start(self) -> None:
        context, side, plan = self._context, self._lesion_side(), self.question.plan
        if not self.patient.text().strip():
            self.patient.setFocus()
            raise BedsideError("Enter the patient’s ID: a code, never a name.")
        if side is None:
            self.side.setFocus()
            raise BedsideError("Choose the lesion side, or Unknown side if you are not sure.")
        if context.tracker:
            TrackerChoice.parse(context.tracker)  # A mistyped port is refused before any record.
        patient, language = clean_name(self.patient.text()), self.language.checked_code()
        details, notes = self.details.values(), self.notes.toPlainText().strip()
        if volunteer := self._is_volunteer:
            details["days_since_stroke"] = None
        context.run_on_records("Checking…", lambda db: require_one_role(db, patient, volunteer))
        warning = context.run_on_records("Checking…", describe_clock_problem)
        if warning and not confirm(self, "Check the clock", warning, "&Start all the same"):
            return
        if details["seizure_history"] and not confirm(
            self, "Past seizures", lazy.sessions.SEIZURE_QUESTION, "&Yes, go on"
        ):
            return

        def store() -> str:
            with lazy.sessions.start_session(
                context.folder,
                patient,
                side,
                protocol=plan.protocol,
                tasks=plan.tasks,
                budget_min=plan.limit_min,
                brief=plan.brief,
                language=language,
                config=context.config,
                details=details,
                notes=notes,
            ) as session:
                return session.id

        session_id = context.run_job("Starting…", store)
        if volunteer:
            context.run_on_records(
                "Starting…", lambda db: label_patient(db, patient, CONTROL_GROUP)
            )
        self.begin_new()
        self.started.emit(session_id)

    @property
    def _blind(self) -> bool:
        return self._context.folder.is_blind

    @property
    def _is_volunteer(self) -> bool:
        return self.side.currentData() == _VOLUNTEER and not self._blind

    def _lesion_side(self) -> LesionSide | None:
        if self._blind:
            return "unknown"
        chosen: LesionSide | None = self.side.currentData()
        return "none" if self._is_volunteer else chosen

    def _questions(self) -> tuple[questions.Question, ...]:
        if self._blind:
            return questions.FOR_A_BLIND_STUDY
        if self._is_volunteer:
            return questions.FOR_A_VOLUNTEER
        return questions.FOR_A_DEFICIT if self._has_deficit else questions.FOR_A_PATIENT

    def _follow_side(self) -> None:
        side, blind, volunteer = self._lesion_side(), self._blind, self._is_volunteer
        self._who.setRowVisible(self.side, not blind)
        self._who.setRowVisible(self.details.lines["days_since_stroke"], not volunteer)
        self._picture.setVisible(not blind)
        self._picture.show_side(side)
        if blind:
            self._side_hint.setText(
                "This study keeps its examiner blind, so no lesion side is entered."
            )
        elif volunteer:
            self._side_hint.setText("Counts toward your norms. Enter the age.")
        else:
            self._side_hint.setText(words.field_served(side) if side else "Choose the lesion side.")
        if self.question.offered != self._questions():
            self.question.offer(self._questions(), brief=self.question.plan.brief)
        self._look_up_id()

    def _look_up_id(self) -> None:
        """Warns if the records already hold the typed ID, in any letter case."""
        typed = self.patient.text().strip()

        def namesakes() -> list[Listing]:
            with self._context.open_records() as database:
                similar = list_sessions(database, search=typed) if typed else []
            return [each for each in similar if each.patient.casefold() == typed.casefold()]

        self._context.run_in_background(namesakes, self._show_known_id)

    def _show_known_id(self, found: list[Listing] | BedsideError) -> None:
        visits = [] if isinstance(found, BedsideError) else [v for v in found if not v.simulated]
        typed, carried = self.patient.text().strip(), self.patient.isReadOnly()
        last = next((visit for visit in visits if visit.patient == typed), None)
        self._known_id = (last or visits[0]).patient if visits else ""
        self.question.set_person(self._lesion_side(), last.patient if last else "")
        self._carry_over.setVisible(bool(visits) and not carried)
        if last:
            side = None if self._blind else self._lesion_side()
            show_text(self.id_warning, _about_last_visit(last, side, carried))
        else:
            other = (
                f"There is a patient {self._known_id}. With different capitals, this is a new one."
            )
            show_text(self.id_warning, other if visits else "")


def _about_last_visit(last: Listing, side: LesionSide | None, carried: bool) -> str:
    tested = words.calendar_day(last.started)
    text = (
        f"The details are carried over from {tested}. Check that they still hold."
        if carried
        else f"This ID is known, and was last tested on {tested}."
    )
    if side not in (None, last.lesion_side):
        text += f" The side was different then: {words.lesion(last).lower()}."
    return text if last.ending else f"{text} That visit was not finished, and can be resumed."
