"""The form's fields for what the examiner knows of the patient."""

from collections.abc import Mapping
from typing import Any

from PyQt6.QtWidgets import QComboBox, QLineEdit

from bedside_app.desk.widgets import line_edit, menu, number_edit, select_value
from bedside_app.desk.words import MODES
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import MAX_NAME_CHARACTERS

_LOSS = {"Not recorded": None, "None": "none", "Left": "left", "Right": "right", "Both": "both"}
_YES_NO = {"Not recorded": None, "No": False, "Yes": True}


class DetailsForm:
    """One field for each of `Details`, under the same name."""

    def __init__(self) -> None:
        self.lines: dict[str, QLineEdit] = {
            "age": number_edit("years"),
            "days_since_stroke": number_edit("days"),
            "acuity": line_edit("such as 6/9"),
            "examiner": line_edit("your name"),
        }
        self.menus: dict[str, QComboBox] = {
            "field_loss": menu(_LOSS),
            "neglect": menu(_LOSS),
            "glasses": menu(_YES_NO),
            "double_vision": menu(_YES_NO),
            "aphasia": menu(_YES_NO),
            "seizure_history": menu(_YES_NO),
            "response_mode": menu(MODES),
        }
        for each in self.lines.values():
            each.setMaxLength(MAX_NAME_CHARACTERS)

    def values(self) -> dict[str, Any]:
        from pydantic import ValidationError

        from bedside_app.domain.info import Details

        typed = {name: each.text().strip() or None for name, each in self.lines.items()}
        values = typed | {name: each.currentData() for name, each in self.menus.items()}
        try:
            return Details.model_validate(values).model_dump()
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            self.lines[name].setFocus()
            raise BedsideError(f"Check the {name.replace('_', ' ')}: {typed[name]}.") from None

    def fill(self, values: Mapping[str, Any]) -> None:
        """Whatever is not given is emptied, except the examiner, who stays all morning."""
        for name, each in self.lines.items():
            if name != "examiner":
                each.setText("" if values.get(name) is None else str(values[name]))
        for name, choices in self.menus.items():
            select_value(choices, values.get(name))
