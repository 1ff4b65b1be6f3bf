"""Keeps a study's examiner blind: one switch for a whole data folder.

Results are stored as usual. While the switch is on, no lesion side is taken, and the only ways to a
result (`Session.result`, `Record`, a listing and a glance) refuse or leave it out. This guards
against seeing a result by accident, not against somebody who means to look.
"""

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import remove
from bedside_app.records.folder import DataFolder, write_file

HIDDEN = "This study keeps its examiner blind, so results are hidden until that is lifted."
_HOW_TO_LIFT = "The study's lead lifts it on the desk's Study page, or with `bedside study --lift`."


class BlindError(BedsideError):
    def __init__(self) -> None:
        super().__init__(f"{HIDDEN} {_HOW_TO_LIFT}")


def set_blind(folder: DataFolder, blind: bool) -> None:
    if blind:
        write_file(folder.blinding, f"{HIDDEN}\n{_HOW_TO_LIFT}\n", overwrite=True)
    else:
        remove(folder.blinding)


def hides_result(folder: DataFolder, *, simulated: bool) -> bool:
    """Whether a session's result is hidden. A simulated one never is, so the demo still works."""
    return not simulated and folder.is_blind


def refuse_lesion_side(lesion_side: str) -> None:
    """A blind session must begin with the side unknown, or the examiner would know it."""
    if lesion_side != "unknown":
        raise BedsideError(
            "This study keeps its examiner blind, so no lesion side is entered. Leave it unknown."
        )
