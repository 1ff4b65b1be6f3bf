"""What the dots look like, and where the shipped configuration lives."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).parent
# A wheel carries the file inside this package; a checkout has it at the root.
CONFIG_PATH = next(filter(Path.exists, (_PACKAGE / "config.yaml", _PACKAGE.parent / "config.yaml")))

MAX_DOTS = 5000
MAX_STEPS = 1000


@cache
def shipped_config() -> dict[str, Any]:
    """The contents of `config.yaml`. Shared between callers, so never change it in place."""
    config: dict[str, Any] = yaml.safe_load(CONFIG_PATH.read_bytes())
    return config


@dataclass(frozen=True, kw_only=True)
class StimulusSettings:
    """The `stimulus` section of `config.yaml`, which explains each field."""

    aperture_deg: float
    eccentricity_deg: float
    dots_per_deg2: float
    dot_deg: float
    speed_deg_s: float
    interval_s: float
    step_s: float
    dot_grey: float
    background_grey: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.endswith("_grey"):
                if not 0 <= value <= 1:
                    raise ValueError(f"{name} must be from 0 to 1, not {value}")
            elif not 0.001 < value < 90:
                raise ValueError(f"{name} must be above 0.001 and below 90, not {value}")
        if self.dot_grey == self.background_grey:
            raise ValueError("dot_grey must differ from background_grey")
        if self.eccentricity_deg <= self.radius_deg:
            raise ValueError(
                "eccentricity_deg must exceed half of aperture_deg, to stay in one field"
            )
        if not 20 <= self.dot_count <= MAX_DOTS:
            raise ValueError(f"dots_per_deg2 gives {self.dot_count} dots; use 20 to {MAX_DOTS}")
        if not 2 <= self.step_count <= MAX_STEPS:
            raise ValueError(f"interval_s must hold 2 to {MAX_STEPS} steps of step_s")
        if abs(self.step_count * self.step_s - self.interval_s) > 1e-6:
            raise ValueError("interval_s must be a whole number of steps of step_s")
        if self.step_deg > self.radius_deg / 5:
            raise ValueError("speed_deg_s times step_s must be under a tenth of aperture_deg")

    @property
    def radius_deg(self) -> float:
        return self.aperture_deg / 2

    @property
    def dot_count(self) -> int:
        return round(self.dots_per_deg2 * math.pi * self.radius_deg**2)

    @property
    def step_count(self) -> int:
        return round(self.interval_s / self.step_s)

    @property
    def step_deg(self) -> float:
        return self.speed_deg_s * self.step_s
