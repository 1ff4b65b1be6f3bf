"""Shows new norms or a new model before the clinic takes them up."""

from PyQt6.QtWidgets import QWidget

from bedside_app.desk.dialogs import Dialog, save_as
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, button, column, label, panel, scrolling

_WIDTH_EM, _HEIGHT_EM = 66, 31


def offer(
    parent: QWidget,
    title: str,
    *parts: Part,
    file: tuple[str, str],
    use: str | None,
    refusal: str | None = None,
) -> bool:
    """Whether to use it. `file` is a name and the text to save; `use` is the button, if any."""
    dialog = Dialog(parent, title, _WIDTH_EM)
    area = scrolling(column(*parts, None, gap=0.8), 0.8)
    area.setMinimumHeight(em(_HEIGHT_EM))
    buttons = [button("&Save as a file…", lambda: save_as(dialog, *file)), dialog.cancel]
    dialog.cancel.setText("Close")
    if use:
        buttons.insert(1, button(use, dialog.accept, "main"))
        buttons[1].setEnabled(not refusal)
    refused = [label(f"Sessions cannot use this. {refusal}", "warning")] if refusal else []
    dialog.lay_out((*refused, panel(column(area), "card")), *buttons, default=dialog.cancel)
    agreed = dialog.run()
    dialog.deleteLater()
    return agreed
