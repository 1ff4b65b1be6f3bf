"""Chooses a session by its question, and says how long each would take this patient."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QWidget

from bedside_app.desk import questions
from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import ask
from bedside_app.desk.questions import Question, SessionPlan, question_of
from bedside_app.desk.widgets import (
    Option,
    button,
    column,
    escape_ampersands,
    form,
    label,
    menu,
    number_edit,
    padded,
    row,
    show_text,
)
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import LesionSide
from bedside_app.domain.wording import count

if TYPE_CHECKING:
    from bedside_app.desk.forecast import Forecast


class _QuestionOption(Option):
    def __init__(self, question: Question) -> None:
        self.minutes, self.asks = label(wrap=False), label(question.asks, "hint")
        title = label(question.title, "heading", wrap=False)
        super().__init__(column(row(title, None, self.minutes), self.asks, gap=0.1), padding=0.4)
        self.radio.setAccessibleName(question.title)


class QuestionChoice(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.plan = context, SessionPlan()
        self._side: LesionSide | None = None
        self._patient = ""
        self._forecasts: dict[str, Forecast] = {}
        self.offered: Sequence[Question] = ()
        self.options = {question.protocol: _QuestionOption(question) for question in questions.ALL}
        self._group, self._list = QButtonGroup(self), column(*self.options.values(), gap=0.3)
        for option in self.options.values():
            self._group.addButton(option.radio)
        self._group.buttonToggled.connect(self._follow_choice)
        self.summary = label(role="hint")
        self.notice = label(role="warning")  # The form places this, where it has the room.
        more = row(self.summary, button("&Tasks and time…", self._edit_tasks_and_time), shares=(1,))
        self.brief = QCheckBox("Brief dots, for a patient who keeps looking at them")
        self.brief.toggled.connect(lambda on: self._set_plan(self.plan._replace(brief=on)))
        self.setLayout(padded(column(self._list, more, self.brief, gap=0.4), 0))
        self.notice.hide()

    def offer(self, offered: Sequence[Question], *, brief: bool = False) -> None:
        """Shows these questions in this order, with the first chosen and nothing adjusted."""
        self.offered = offered
        for protocol, option in self.options.items():
            option.setVisible(question_of(protocol) in offered)
        for position, question in enumerate(offered):
            self._list.removeWidget(self.options[question.protocol])
            self._list.insertWidget(position, self.options[question.protocol])
        self._set_plan(SessionPlan(offered[0].protocol, brief=brief))

    def set_person(self, side: LesionSide | None, patient: str) -> None:
        """`patient` is empty for someone with no earlier visit."""
        if (side, patient) != (self._side, self._patient):
            self._side, self._patient = side, patient
            self.refresh()

    def refresh(self) -> None:
        plan, patient = self.plan, self._patient
        side = self._side or "right"  # Until a side is chosen, assume the usual one-sided lesion.
        protocols = {plan.protocol, *(question.protocol for question in self.offered)}

        def look_ahead() -> dict[str, Forecast]:
            from bedside_app.desk.forecast import forecast

            return {
                name: forecast(self._context, plan._replace(protocol=name), side, patient)
                for name in protocols
            }

        if self.isVisible():  # Otherwise the patient list would wait for NumPy to load.
            self._context.run_in_background(look_ahead, self._show_forecasts)

    def _follow_choice(self) -> None:
        for protocol, option in self.options.items():
            if option.radio.isChecked() and protocol != self.plan.protocol:
                self._set_plan(self.plan._replace(protocol=protocol))

    def _set_plan(self, plan: SessionPlan) -> None:
        self.plan = plan
        listed = question_of(plan.protocol) in self.offered
        self._group.blockSignals(True)
        self._group.setExclusive(False)  # or the last radio button could not be cleared
        for protocol, option in self.options.items():
            option.radio.setChecked(protocol == plan.protocol)
        self._group.setExclusive(True)
        self._group.blockSignals(False)
        self.brief.setChecked(plan.brief)
        focused = plan.protocol if listed else self.offered[0].protocol
        self.setFocusProxy(self.options[focused].radio)
        self.refresh()

    def _show_forecasts(self, forecasts: dict[str, Forecast] | BedsideError) -> None:
        if isinstance(forecasts, BedsideError):
            show_text(self.notice, str(forecasts))
            return
        self._forecasts, plan = forecasts, self.plan
        for protocol in forecasts.keys() & self.options.keys():
            option, forecast = self.options[protocol], forecasts[protocol]
            option.minutes.setText(forecast.minutes)
            option.asks.setText(forecast.remark or question_of(protocol).asks)
        if chosen := forecasts.get(plan.protocol):
            phrases, question = [chosen.tasks_in_words], question_of(plan.protocol)
            if plan.limit_min:
                phrases.append(f"stops after {count(plan.limit_min, 'minute')}")
            if question not in self.offered:
                phrases.append(f"{question.title}, {chosen.minutes}")
            self.summary.setText("; ".join(phrases))
            show_text(self.notice, " ".join(chosen.notices))

    def _edit_tasks_and_time(self) -> None:
        self._context.wait_for_jobs()
        settings, plan = self._context.run_job("One moment…", self._context.settings), self.plan
        known = self._forecasts.get(plan.protocol)
        before = known.tasks if known else tuple(settings.tasks)
        boxes = {
            name: QCheckBox(escape_ampersands(task.title)) for name, task in settings.tasks.items()
        }
        grid = QGridLayout()
        for index, (name, box) in enumerate(boxes.items()):
            box.setChecked(name in before)
            grid.addWidget(box, *divmod(index, 3))
        limit = number_edit("minutes; empty for the protocol’s own")
        limit.setText(str(plan.limit_min or ""))
        titles = {question_of(name).title: name for name in settings.protocols}
        protocol = menu(titles, plan.protocol)

        def keep() -> None:
            ticked = tuple(name for name, box in boxes.items() if box.isChecked())
            if not ticked:
                raise BedsideError("Tick at least one task.")
            tasks = plan.tasks if ticked == before else ticked
            limit_min = int(limit.text() or 0) or None
            self._set_plan(SessionPlan(protocol.currentData(), tasks, limit_min, plan.brief))

        ask(
            self,
            "Tasks and time",
            label("Untick a task that this patient cannot do, or that you do not need."),
            grid,
            form(("Time &limit", limit), ("&Protocol", protocol)),
            label("The protocol “paper” tests one field at a time, as published.", "hint"),
            verb="OK",
            then=keep,
        )
