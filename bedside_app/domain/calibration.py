"""How large a degree of visual angle is on a screen."""

import datetime
import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bedside_app.domain import movies
from bedside_app.domain.names import Place
from bedside_app.domain.settings import Settings

# ISO/IEC 7810 ID-1: bank cards, and most identity badges.
CARD_CM = (8.56, 5.398)
DISTANCES_CM = (25, 300)
PX_PER_CM = (5, 400)


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """`screen` names the computer and the monitor. If `assumed`, the sizes were not measured."""

    screen: str
    width_px: Annotated[int, Field(gt=0)]
    height_px: Annotated[int, Field(gt=0)]
    px_per_cm: Annotated[float, Field(ge=PX_PER_CM[0], le=PX_PER_CM[1])]
    distance_cm: Annotated[float, Field(ge=DISTANCES_CM[0], le=DISTANCES_CM[1])]
    date: datetime.date
    assumed: bool = False

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"date": self.date.isoformat()}

    @property
    def px_per_deg(self) -> float:
        """The size of a degree at fixation. On a flat screen it grows outward: see `project`."""
        return self.px_per_cm * self.distance_cm * math.radians(1)

    def project(self, xy_deg: NDArray[np.float64], centre_deg: float) -> NDArray[np.float64]:
        """Pixels from fixation, for points given in degrees from an aperture's centre.

        That centre lies `centre_deg` to the right of fixation.
        """
        return self.px_per_cm * self.distance_cm * _on_unit_screen(xy_deg, centre_deg)

    def farthest_cm(self, settings: Settings) -> int:
        """The longest viewing distance at which every stimulus fits the screen."""
        half_screen_cm = np.array([self.width_px, self.height_px]) / 2 / self.px_per_cm
        return int((half_screen_cm / reach(settings)).min())

    def misfit(self, settings: Settings) -> str | None:
        """Why the stimuli do not fit, with the remedy. None when they fit."""
        farthest_cm = self.farthest_cm(settings)
        if self.distance_cm <= farthest_cm:
            return None
        problem = f"The stimuli do not fit this screen at {self.distance_cm:g} cm."
        if farthest_cm < DISTANCES_CM[0]:
            return f"{problem} Use a larger screen."
        return f"{problem} They would at {farthest_cm} cm or nearer."


def centre_deg(place: Place, settings: Settings) -> float:
    """How far to the right of fixation the aperture's centre lies."""
    return {"left": -1, "centre": 0, "right": 1}[place] * settings.stimulus.eccentricity_deg


def reach(settings: Settings) -> NDArray[np.float64]:
    """How far the stimuli extend from fixation, across and up, per unit of viewing distance."""
    stimulus = settings.stimulus
    angles = np.radians(np.arange(360))
    outlines = [(stimulus.radius_deg + stimulus.dot_deg) * np.c_[np.cos(angles), np.sin(angles)]]
    for task in settings.tasks:
        outlines += movies.sample(settings, task).lines
    points = np.concatenate(outlines)
    sides = [_on_unit_screen(points, centre_deg(place, settings)) for place in ("left", "right")]
    farthest: NDArray[np.float64] = np.abs(np.concatenate(sides)).max(axis=0)
    return farthest


def _on_unit_screen(xy_deg: NDArray[np.float64], centre_deg: float) -> NDArray[np.float64]:
    """Where each line of sight meets a flat screen at distance 1."""
    xy = np.radians(xy_deg)
    angle = np.hypot(xy[..., 0], xy[..., 1])
    right, up = np.moveaxis(xy, -1, 0) * np.sinc(angle / np.pi)
    ahead = np.cos(angle)
    cos, sin = math.cos(math.radians(centre_deg)), math.sin(math.radians(centre_deg))
    # A line of sight that never meets the screen lands very far out, and so fits no screen.
    depth = np.maximum(ahead * cos - right * sin, 1e-9)
    return np.stack([(right * cos + ahead * sin) / depth, up / depth], axis=-1)
