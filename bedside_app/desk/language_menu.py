"""The patient's language, and what stands in the way of using it."""

from typing import TYPE_CHECKING

from bedside_app.desk.widgets import choose, label, menu, say, set_role
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from bedside_app.workflows.languages import LanguageCheck

_ENGLISH = "en"


class LanguageMenu:
    """It holds English alone until the language files and their fonts have been checked."""

    def __init__(self, place: Workplace) -> None:
        self._place = place
        self.choices, self.remark = menu({"English": _ENGLISH}), label(role="hint")
        self._checks: dict[str, LanguageCheck] = {}
        self.choices.currentIndexChanged.connect(self._show_remark)
        self.remark.hide()

    def refresh(self) -> None:
        def check() -> list[LanguageCheck]:
            from bedside_app.workflows.languages import check_languages

            return check_languages(self._place.folder)

        self._place.meanwhile(check, self._fill)

    def select(self, code: str = _ENGLISH) -> None:
        """A language whose file has gone stays on show, and is never silently English."""
        if self.choices.findData(code) < 0:
            self.choices.addItem(code, code)
        choose(self.choices, code)

    def usable(self) -> str:
        """The chosen language's code, unless its file is faulty or its font is missing."""
        self._place.catch_up()
        code: str = self.choices.currentData()
        if (check := self._checks.get(code)) and check.problem:
            raise BedsideError(check.problem)
        return code

    def _fill(self, checks: list[LanguageCheck] | BedsideError) -> None:
        if isinstance(checks, BedsideError):
            say(self.remark, str(checks))
        elif checks != list(self._checks.values()):
            chosen, self._checks = self.choices.currentData(), {each.code: each for each in checks}
            self.choices.clear()
            for check in checks:
                self.choices.addItem(check.title, check.code)
            self.select(chosen)

    def _show_remark(self) -> None:
        check = self._checks.get(self.choices.currentData())
        worth_saying = check and (check.problem or check.code != _ENGLISH)
        say(self.remark, check.remark if check and worth_saying else "")
        set_role(self.remark, "warning" if check and check.problem else "hint")
