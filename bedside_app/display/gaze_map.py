"""A small map of the screen for the examiner, with the patient's gaze on it."""

from dataclasses import dataclass

import numpy as np

from bedside_app.display.page import ACCENT, CAUTION, FAINT, PLAIN, SOFT, WASH, Dots, Page
from bedside_app.display.tracking.fixation import Fixation
from bedside_app.domain.settings import Settings

# It has the same place on every page, at the foot on the right.
X, Y, WIDTH, HEIGHT = 495, 226, 280, 124
SPOT, PATH_POINT = 11, 5  # diameters
MAX_PATH_POINTS = 20


@dataclass(frozen=True)
class GazeMap:
    fixation: Fixation
    settings: Settings
    is_tracking: bool

    def draw(self, page: Page) -> None:
        """The two apertures, the limit around the cross, and the gaze in the last judged trial."""
        stimulus, limit_deg = self.settings.stimulus, self.fixation.limit_deg
        page.box(X, Y, WIDTH, HEIGHT, WASH, radius=10)
        for centre_deg, diameter_deg, ink in (
            (-stimulus.eccentricity_deg, stimulus.aperture_deg, FAINT),
            (stimulus.eccentricity_deg, stimulus.aperture_deg, FAINT),
            (0, 2 * limit_deg, SOFT),
        ):
            size = diameter_deg * self._units_per_deg
            page.box(*self._place(centre_deg), size, size, ink, radius=size / 2, outline=1)
        path = self.fixation.last_path
        for position in path[::-1][:: len(path) // MAX_PATH_POINTS + 1]:
            ink = CAUTION if abs(position) > limit_deg else ACCENT
            page.box(*self._place(position), PATH_POINT, PATH_POINT, ink, radius=PATH_POINT / 2)
        ink = SOFT if self.is_tracking else CAUTION
        page.text(self._caption(), X, Y + HEIGHT / 2 + 14, 14, ink)

    def draw_gaze(self, page: Page, now_s: float) -> None:
        """Where the eyes are now, on a page that is not redrawn as they move."""
        if (position := self.fixation.position(now_s)) is not None:
            page.box(*self._place(position), SPOT, SPOT, PLAIN, radius=SPOT / 2)

    def gaze_as_dot(self, page: Page, now_s: float) -> Dots | None:
        """Where the eyes are now, to be drawn over the page. None if they are not seen."""
        if (position := self.fixation.position(now_s)) is None:
            return None
        x, y = self._place(position)
        return Dots(np.array([[x, -y]]) * page.unit_px, SPOT * page.unit_px)

    def _caption(self) -> str:
        if not self.is_tracking:
            return "Gaze: not tracked. Watch the eyes."
        drift = f"drift {abs(self.fixation.drift_deg):.1f}°"
        if not len(path := self.fixation.last_path):
            return f"Gaze: tracked, {drift}"
        return f"Gaze: up to {np.abs(path).max():.1f}° in the last trial, {drift}"

    @property
    def _units_per_deg(self) -> float:
        stimulus = self.settings.stimulus
        across_deg = 2 * stimulus.eccentricity_deg + stimulus.aperture_deg
        return min((WIDTH - SPOT) / across_deg, (HEIGHT - SPOT) / stimulus.aperture_deg)

    def _place(self, position_deg: complex) -> tuple[float, float]:
        """A gaze beyond the map is shown at its edge."""
        offset = position_deg * self._units_per_deg
        right = np.clip(offset.real, -WIDTH / 2, WIDTH / 2)
        up = np.clip(offset.imag, -HEIGHT / 2, HEIGHT / 2)
        return X + float(right), Y - float(up)
