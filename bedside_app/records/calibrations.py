"""The file that remembers each screen's calibration."""

from typing import Literal

from pydantic import BaseModel, TypeAdapter

from bedside_app.domain.calibration import Calibration
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.small_files import read_json


class _CalibrationsFile(BaseModel):
    version: Literal[1]
    calibrations: list[Calibration]


def load_calibrations(folder: DataFolder) -> list[Calibration]:
    """One calibration for each screen that has been calibrated."""
    stored = read_json(folder.calibrations, _CalibrationsFile, "Move it away and calibrate again.")
    return stored.calibrations if stored else []


def find_calibration(
    folder: DataFolder, screen: str, size_px: tuple[int, int]
) -> Calibration | None:
    """The screen's calibration, unless its resolution has changed since."""
    for known in load_calibrations(folder):
        if (known.screen, (known.width_px, known.height_px)) == (screen, size_px):
            return known
    return None


def save_calibration(folder: DataFolder, calibration: Calibration) -> None:
    """Stores a calibration in place of the same screen's last one."""
    if calibration.assumed:
        raise BedsideError("An assumed calibration is never saved.")
    others = [known for known in load_calibrations(folder) if known.screen != calibration.screen]
    # Validated now, so that nothing is written that could not be read back.
    checked = TypeAdapter(Calibration).validate_python(calibration.to_dict())
    stored = _CalibrationsFile(version=1, calibrations=[*others, checked])
    write_file(folder.calibrations, stored.model_dump_json(indent=2), overwrite=True)
