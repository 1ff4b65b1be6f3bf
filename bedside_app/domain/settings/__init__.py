"""The protocol's settings, validated when they are loaded."""

from bedside_app.domain.settings.loading import load_settings
from bedside_app.domain.settings.schema import (
    CheckSettings,
    Protocol,
    Settings,
    TaskSettings,
    stimulus_differences,
)

__all__ = [
    "CheckSettings",
    "Protocol",
    "Settings",
    "TaskSettings",
    "load_settings",
    "stimulus_differences",
]
