"""A choice of one among some sentences."""

from collections.abc import Mapping

from PyQt6.QtWidgets import QButtonGroup, QWidget

from bedside_app.desk.widgets import Option, column, label, padded
from bedside_app.domain.errors import BedsideError


class Choices[Value](QWidget):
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
