"""The protocol's settings, validated when they are loaded."""

from bedside_app.domain.settings.loading import load_settings
from bedside_app.domain.settings.schema import (
    CheckSettings,
    Protocol,
    Settings,
    TaskSettings,
    stimulus_differences,
)
from bedside_app.domain.settings.wording import with_config_words

__all__ = [
    "CheckSettings",
    "Protocol",
    "Settings",
    "TaskSettings",
    "load_settings",
    "stimulus_differences",
    "with_config_words",
]
