"""Chooses a session by its question, and says how long each would take this patient."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from PyQt6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QWidget

from bedside_app.desk import words
from bedside_app.desk.dialogs import ask
from bedside_app.desk.widgets import (
    Option,
    button,
    column,
    form,
    label,
    literal,
    menu,
    number,
    padded,
    row,
    say,
)
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import LesionSide, contralesional_field

_ASKS = {
    "screen": "Is motion vision impaired, and on which side?",
    "rapid": "Which lesion site fits the pattern of loss?",
    "standard": "How good is each task, in each field?",
}
_NO_GROUP = "Needs a lesion on one side. Runs the screen instead."
_MODEL_UNFIT = "The model does not fit the settings. Runs the screen."


@dataclass(frozen=True)
class SessionPlan:
    protocol: str = "screen"
    tasks: tuple[str, ...] | None = None  # None is all of them
    limit_min: int | None = None
    brief: bool = False


class _Forecast(NamedTuple):
    minutes: str
    instead: str  # what happens if the question cannot be answered for this patient
    notices: list[str]


class QuestionChoice(QWidget):
    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place, self.plan = place, SessionPlan()
        self._side: LesionSide | None = None
        self.minutes = {name: label(wrap=False) for name in _ASKS}
        self.asks = {name: label(text, "hint") for name, text in _ASKS.items()}
        self.options, self._group = {name: self._option(name) for name in _ASKS}, QButtonGroup(self)
        for option in self.options.values():
            self._group.addButton(option.radio)
        self.changes, self.notice = label(role="hint"), label(role="warning")
        more = row(self.changes, button("&Tasks and time…", self._adjust), shares=(1,))
        self.brief = QCheckBox("Brief dots, for a patient who keeps looking at them")
        self.brief.toggled.connect(lambda on: self.set_plan(replace(self.plan, brief=on)))
        parts = column(*self.options.values(), more, self.brief, self.notice, gap=0.4)
        self.setLayout(padded(parts, 0))
        self.notice.hide()
        self._show_plan()

    def _option(self, name: str) -> Option:
        title = label(words.QUESTIONS[name], "heading", wrap=False)
        option = Option(column(row(title, None, self.minutes[name]), self.asks[name], gap=0.1))
        option.radio.setAccessibleName(words.QUESTIONS[name])
        option.radio.toggled.connect(lambda on: self._choose(name) if on else None)
        return option

    def _choose(self, protocol: str) -> None:
        if protocol != self.plan.protocol:
            self.set_plan(replace(self.plan, protocol=protocol))

    def set_side(self, side: LesionSide | None) -> None:
        self._side = side
        self.set_plan(self.plan)

    def set_plan(self, plan: SessionPlan) -> None:
        self.plan, side = plan, self._side or "right"  # most patients have one side
        self._show_plan()
        names = dict.fromkeys([*_ASKS, plan.protocol])
        self._place.meanwhile(
            lambda: {n: _forecast(self._place, side, replace(plan, protocol=n)) for n in names},
            self._show_forecasts,
        )

    def _show_plan(self, minutes: str = "") -> None:
        plan = self.plan
        self._group.setExclusive(plan.protocol in _ASKS)
        for name, option in self.options.items():
            option.radio.setChecked(name == plan.protocol)
        self.brief.setChecked(plan.brief)
        self.setFocusProxy(self.options.get(plan.protocol, self.options["screen"]).radio)
        changes = [
            "" if plan.protocol in _ASKS else f"{words.question(plan.protocol)}, {minutes}",
            f"{words.count(len(plan.tasks), 'task')} only" if plan.tasks else "No task left out",
            f"stops after {words.count(plan.limit_min, 'minute')}" if plan.limit_min else "",
        ]
        self.changes.setText("; ".join(filter(None, changes)))

    def _show_forecasts(self, forecasts: dict[str, _Forecast] | BedsideError) -> None:
        if isinstance(forecasts, BedsideError):
            say(self.notice, str(forecasts))
            return
        for name, asks in _ASKS.items():
            self.minutes[name].setText(forecasts[name].minutes)
            self.asks[name].setText(forecasts[name].instead or asks)
        chosen = forecasts[self.plan.protocol]
        self._show_plan(chosen.minutes)
        say(self.notice, " ".join(chosen.notices))

    def _adjust(self) -> None:
        settings, plan = self._place.work("One moment…", self._place.settings), self.plan
        boxes = {name: QCheckBox(literal(task.title)) for name, task in settings.tasks.items()}
        grid = QGridLayout()
        for index, (name, box) in enumerate(boxes.items()):
            box.setChecked(plan.tasks is None or name in plan.tasks)
            grid.addWidget(box, *divmod(index, 3))
        limit = number("minutes; empty for no limit")
        limit.setText(str(plan.limit_min or ""))
        protocol = menu({words.question(name): name for name in settings.protocols}, plan.protocol)

        def keep() -> None:
            tasks = tuple(name for name, box in boxes.items() if box.isChecked())
            if not tasks:
                raise BedsideError("Tick at least one task.")
            some = tasks if len(tasks) < len(boxes) else None
            limit_min = int(limit.text() or 0) or None
            self.set_plan(SessionPlan(protocol.currentData(), some, limit_min, plan.brief))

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


def _forecast(place: Workplace, side: LesionSide, plan: SessionPlan) -> _Forecast:
    from bedside_app.scoring.prediction import stimulus_mismatch
    from bedside_app.workflows.sitting import start_session

    unsaved = start_session(
        place.folder,
        "forecast",
        side,
        protocol=plan.protocol,
        tasks=plan.tasks,
        budget_min=plan.limit_min,
        brief=plan.brief,
        config=place.config,
        keep=False,
    )
    info, instead = unsaved.info, ""
    if info.levers.stop == "settled" and not contralesional_field(side):
        instead = _NO_GROUP
    elif info.levers.stop == "settled":
        unfit = stimulus_mismatch(info.model, info.settings.stimulus_signature())
        instead = _MODEL_UNFIT if unfit else ""
    minutes = words.about_minutes(unsaved.outlook().minutes_left)
    if (instead or info.levers.stop == "conclusion") and not plan.limit_min:
        minutes += f", {info.settings.screen.longest_min:g} at most"
    return _Forecast(minutes, instead, unsaved.notices)
