"""Messages, questions and the choice of files. Users' text is never read as markup."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QDialog, QFileDialog, QLabel, QPushButton, QScrollArea, QWidget

from bedside_app.desk.style import em
from bedside_app.desk.widgets import (
    Part,
    button,
    column,
    label,
    padded,
    panel,
    row,
    scrolling,
    show_text,
)
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import write_file

TABLE_FILES = "*.csv *.tsv *.txt *.xlsx *.sav *.dta"
_WIDTH_EM, _TALLEST_TEXT_EM = 42, 26
_REVIEW_WIDTH_EM, _REVIEW_HEIGHT_EM = 66, 31


class _Dialog(QDialog):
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

    def run_once(self) -> bool:
        accepted = self.run()
        self.deleteLater()
        return accepted


def long_text(text: str) -> QLabel | QScrollArea:
    """Any amount of text, which never pushes a dialog's buttons off the screen."""
    words = label(text)
    if words.heightForWidth(em(_WIDTH_EM - 3)) <= em(_TALLEST_TEXT_EM):
        return words
    area = scrolling(column(words, None))
    area.setFixedHeight(em(_TALLEST_TEXT_EM))
    return area


def inform(parent: QWidget | None, title: str, *paragraphs: str) -> None:
    dialog = _Dialog(parent, title)
    done = button("OK", dialog.accept, "main")
    dialog.lay_out((long_text("\n\n".join(paragraphs)),), done, default=done)
    dialog.run_once()


def confirm(parent: QWidget, title: str, text: str, verb: str, decline: str = "Cancel") -> bool:
    """Enter and Escape both decline, so that a stray key agrees to nothing."""
    dialog = _Dialog(parent, title)
    agree = button(verb, dialog.accept)
    dialog.cancel.setText(decline)
    dialog.lay_out((long_text(text),), agree, dialog.cancel, default=dialog.cancel)
    dialog.cancel.setFocus()
    return dialog.run_once()


def ask(
    parent: QWidget, title: str, *parts: Part, verb: str, then: Callable[[], object] = lambda: None
) -> bool:
    """Shows a form, and calls `then` if it is accepted. Returns whether that succeeded.

    If `then` raises a `BedsideError`, the form comes back with the reason and all that was typed.
    """
    dialog, problem = _Dialog(parent, title), label(role="warning")
    agree = button(verb, dialog.accept, "main")
    dialog.lay_out((*parts, problem), agree, dialog.cancel, default=agree)
    problem.hide()
    try:
        while dialog.run():
            try:
                then()
            except BedsideError as error:
                show_text(problem, str(error))
            else:
                return True
        return False
    finally:
        dialog.deleteLater()


def review(
    parent: QWidget,
    title: str,
    *parts: Part,
    file: tuple[str, str],
    use_button: str | None,
    refusal: str | None,
) -> bool:
    """Shows norms or a model, and returns whether the examiner chose to use them.

    `file` is the name and the text that can be saved. `refusal` says why sessions cannot use them.
    """
    dialog = _Dialog(parent, title, _REVIEW_WIDTH_EM)
    dialog.cancel.setText("Close")
    area = scrolling(column(*parts, None, gap=0.8), 0.8)
    area.setMinimumHeight(em(_REVIEW_HEIGHT_EM))
    buttons = [button("&Save as a file…", lambda: save_as(dialog, *file))]
    if use_button:
        use = button(use_button, dialog.accept, "main")
        use.setEnabled(not refusal)
        buttons.append(use)
    warnings = [label(f"Sessions cannot use this. {refusal}", "warning")] if refusal else []
    content = (*warnings, panel(column(area), "card"))
    dialog.lay_out(content, *buttons, dialog.cancel, default=dialog.cancel)
    return dialog.run_once()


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
