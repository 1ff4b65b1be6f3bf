"""The choice of the patient's language, with a remark on its source or its faults."""

from typing import TYPE_CHECKING

from bedside_app.desk.context import Context
from bedside_app.desk.widgets import label, menu, select_value, set_role, show_text
from bedside_app.domain.errors import BedsideError
from bedside_app.workflows import lazy

if TYPE_CHECKING:
    from bedside_app.workflows.languages import LanguageCheck

_ENGLISH = "en"


class LanguageMenu:
    """It holds English alone until the language files and their fonts have been checked."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.choices, self.remark = menu({"English": _ENGLISH}), label(role="hint")
        self._checks: dict[str, LanguageCheck] = {}
        self.choices.currentIndexChanged.connect(self._show_remark)
        self.remark.hide()

    def refresh(self) -> None:
        folder = self._context.folder
        self._context.run_in_background(lambda: lazy.languages.check_languages(folder), self._fill)

    def select(self, code: str = _ENGLISH) -> None:
        """A language whose file is missing is still selected, and never replaced by English."""
        if self.choices.findData(code) < 0:
            self.choices.addItem(code, code)
        select_value(self.choices, code)

    def checked_code(self) -> str:
        """The chosen language's code, unless its file is faulty or its font is missing."""
        self._context.wait_for_jobs()
        code: str = self.choices.currentData()
        if (check := self._checks.get(code)) and check.problem:
            raise BedsideError(check.problem)
        return code

    def _fill(self, checks: list[LanguageCheck] | BedsideError) -> None:
        if isinstance(checks, BedsideError):
            show_text(self.remark, str(checks))
        elif checks != list(self._checks.values()):
            chosen, self._checks = self.choices.currentData(), {each.code: each for each in checks}
            self.choices.clear()
            for check in checks:
                self.choices.addItem(check.title, check.code)
            self.select(chosen)

    def _show_remark(self) -> None:
        check = self._checks.get(self.choices.currentData())
        if check and (check.problem or check.code != _ENGLISH):
            show_text(self.remark, check.remark)
            set_role(self.remark, "warning" if check.problem else "hint")
        else:
            show_text(self.remark, "")
