"""Messages, questions and the choice of files. Users' text is never read as markup."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QDialog, QFileDialog, QLabel, QPushButton, QScrollArea, QWidget

from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, button, column, label, padded, row, say, scrolling
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import write_file

TABLE_FILES = "*.csv *.tsv *.txt *.xlsx *.sav *.dta"
_WIDTH_EM, _TALLEST_TEXT_EM = 42, 26


class Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, width_em: int = _WIDTH_EM) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(em(width_em))
        self.cancel = button("Cancel", self.reject)

    def lay_out(self, parts: tuple[Part, ...], *buttons: Part, default: QPushButton) -> None:
        heading = label(self.windowTitle(), "title")
        self.setLayout(padded(column(heading, *parts, row(None, *buttons), gap=0.9), 1.3))
        default.setDefault(True)

    def run(self) -> bool:
        if (layout := self.layout()) and layout.hasHeightForWidth():
            self.resize(self.minimumWidth(), layout.totalHeightForWidth(self.minimumWidth()))
        return bool(self.exec())


def prose(text: str) -> QLabel | QScrollArea:
    """Any amount of text, which never pushes a dialog's buttons off the screen."""
    words = label(text)
    if words.heightForWidth(em(_WIDTH_EM - 3)) <= em(_TALLEST_TEXT_EM):
        return words
    area = scrolling(column(words, None))
    area.setFixedHeight(em(_TALLEST_TEXT_EM))
    return area


def tell(parent: QWidget | None, title: str, *paragraphs: str) -> None:
    dialog = Dialog(parent, title)
    done = button("OK", dialog.accept, "main")
    dialog.lay_out((prose("\n\n".join(paragraphs)),), done, default=done)
    dialog.run()
    dialog.deleteLater()


def confirm(parent: QWidget, title: str, text: str, verb: str, decline: str = "Cancel") -> bool:
    """Enter and Escape both decline, so that a stray key agrees to nothing."""
    dialog = Dialog(parent, title)
    agree = button(verb, dialog.accept)
    dialog.cancel.setText(decline)
    dialog.lay_out((prose(text),), agree, dialog.cancel, default=dialog.cancel)
    dialog.cancel.setFocus()
    agreed = dialog.run()
    dialog.deleteLater()
    return agreed


def ask(parent: QWidget, title: str, *parts: Part, verb: str, then: Callable[[], object]) -> bool:
    """Shows a form, and calls `then` if it is accepted.

    If that is refused, the form comes back with the reason, and nothing typed is lost.
    """
    dialog, problem = Dialog(parent, title), label(role="warning")
    agree = button(verb, dialog.accept, "main")
    dialog.lay_out((*parts, problem), agree, dialog.cancel, default=agree)
    problem.hide()
    try:
        while dialog.run():
            try:
                then()
            except BedsideError as error:
                say(problem, str(error))
            else:
                return True
        return False
    finally:
        dialog.deleteLater()


def choose_folder(parent: QWidget, title: str, start: Path | None = None) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, str(start or Path.home()))
    return Path(chosen) if chosen else None


def choose_file(parent: QWidget, title: str, kinds: str) -> str:
    return QFileDialog.getOpenFileName(parent, title, str(Path.home()), kinds)[0]


def choose_files(parent: QWidget, title: str, kinds: str) -> list[str]:
    return QFileDialog.getOpenFileNames(parent, title, str(Path.home()), kinds)[0]


def save_as(parent: QWidget, name: str, content: str | bytes) -> Path | None:
    kinds = f"*{Path(name).suffix}"
    if chosen := QFileDialog.getSaveFileName(parent, "Save", str(Path.home() / name), kinds)[0]:
        write_file(Path(chosen), content, overwrite=True)  # the dialog has asked about that
        return Path(chosen)
    return None
