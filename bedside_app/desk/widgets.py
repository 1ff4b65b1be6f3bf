"""The desk's building blocks. None of them reads users' text as markup."""

from collections.abc import Callable, Mapping
from typing import Any

from PyQt6.QtCore import QRegularExpression, Qt
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent, QRegularExpressionValidator
from PyQt6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from bedside_app.desk.style import em
from bedside_app.domain.errors import BedsideError

Part = QWidget | QLayout | None  # In a row or a column, None is empty space that stretches.


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """`role` picks a style: hint, warning, heading or title."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setObjectName(role)
    if wrap:  # so that one long word, such as an ID, never widens a page
        made.setMinimumWidth(1)
    return made


def show_text(target: QLabel, text: str) -> None:
    """An empty label is hidden, so that it takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def set_role(widget: QWidget, role: str) -> None:
    widget.setObjectName(role)
    if style := widget.style():
        style.unpolish(widget)
        style.polish(widget)


def escape_ampersands(text: str) -> str:
    """In a button or a check box, a single & would mark the shortcut key."""
    return text.replace("&", "&&")


class OneLine(QLabel):
    """Text that is cut to fit, so that nothing around it ever moves."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        cut = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, cut)


class Option(QFrame):
    """A radio button with room for sentences. A click anywhere on it chooses it."""

    def __init__(self, beside: QLayout, padding: float = 0.7) -> None:
        super().__init__()
        self.radio = QRadioButton()
        self.radio.toggled.connect(self._show_chosen)
        self.setObjectName("option")
        self.setLayout(padded(row(self.radio, beside, shares=(0, 1)), padding))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.radio.click()
        self.radio.setFocus()

    def _show_chosen(self, chosen: bool) -> None:
        self.setProperty("chosen", chosen)
        set_role(self, "option")


class Choices[Value](QWidget):
    """A choice of one among some sentences."""

    def __init__(self, sentences: Mapping[Value, str], default: Value | None = None) -> None:
        super().__init__()
        group = QButtonGroup(self)
        self._options = {value: Option(column(label(text))) for value, text in sentences.items()}
        for value, option in self._options.items():
            option.radio.setAccessibleName(sentences[value])
            option.radio.setChecked(value == default)
            group.addButton(option.radio)
        self.setLayout(padded(column(*self._options.values()), 0))

    def chosen(self) -> Value:
        for value, option in self._options.items():
            if option.radio.isChecked():
                return value
        raise BedsideError("Choose one of the answers.")


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setObjectName(role)
    made.setAutoDefault(True)  # Enter presses it, as well as Space
    made.clicked.connect(lambda: action())
    return made


def menu(choices: Mapping[str, Any], chosen: Any = None) -> QComboBox:
    """A drop-down list of the keys of `choices`. Its `currentData` is the chosen key's value."""
    made = QComboBox()
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(8)
    for text, value in choices.items():
        made.addItem(text, value)
    select_value(made, chosen)
    return made


def select_value(choices: QComboBox, value: Any) -> None:
    """Selects the entry with this value, or else the first."""
    values = [choices.itemData(index) for index in range(choices.count())]
    choices.setCurrentIndex(values.index(value) if value in values else 0)


def line_edit(hint: str) -> QLineEdit:
    made = QLineEdit()
    made.setPlaceholderText(hint)
    return made


def number_edit(unit: str) -> QLineEdit:
    made = line_edit(unit)
    made.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}")))
    return made


def text_box(hint: str) -> QPlainTextEdit:
    made = QPlainTextEdit()
    made.setPlaceholderText(hint)
    made.setTabChangesFocus(True)
    return made


def row(*parts: Part, shares: tuple[int, ...] = ()) -> QBoxLayout:
    """`shares` divide the spare room among the first parts."""
    return _fill(QHBoxLayout(), parts, shares)


def column(*parts: Part, shares: tuple[int, ...] = (), gap: float = 0.55) -> QBoxLayout:
    made = _fill(QVBoxLayout(), parts, shares)
    made.setSpacing(em(gap))
    return made


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], shares: tuple[int, ...]) -> QBoxLayout:
    layout.setSpacing(em(0.55))
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


def padded(layout: QLayout, ems: float) -> QLayout:
    layout.setContentsMargins(em(ems), em(ems), em(ems), em(ems))
    return layout


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    made = QFormLayout()
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    made.setSpacing(em(0.5))
    for name, field in fields:
        made.addRow(name, field)
    return made


def panel(layout: QLayout, role: str = "", padding: float = 0) -> QFrame:
    """`role` picks a style: card, calm, neutral or attention."""
    made = QFrame()
    made.setObjectName(role)
    made.setLayout(padded(layout, padding))
    return made


def card(title: str, *parts: Part) -> QFrame:
    heading = label(title, "heading", wrap=False)
    heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return panel(column(heading, *parts), "card", 0.9)


def scrolling(layout: QLayout, padding: float = 0) -> QScrollArea:
    """It scrolls only on a screen too small for it, or with an unusual amount to say."""
    made = QScrollArea()
    made.setWidgetResizable(True)
    made.setWidget(panel(layout, "scrolled", padding))
    return made
