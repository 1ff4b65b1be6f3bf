"""Starts as much of Qt as laying out text needs, with or without a display."""

import locale
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from bedside_app.domain.errors import BedsideError

# Matplotlib carries this font, so Latin, Greek and Cyrillic text looks the same everywhere.
FALLBACK_FAMILY = "DejaVu Sans"
_FALLBACK_FILES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")
# This platform opens no window and handles no events, so it cannot disturb pyglet's. Unlike
# `offscreen`, it reads the system's fonts on Windows too.
WINDOWLESS_PLATFORM = "minimal:enable_fonts"


@cache
def start_qt() -> object:
    """Returns Qt's application, creating one if the desk has not. The cache keeps it alive."""
    try:
        from PyQt6.QtCore import QLoggingCategory
        from PyQt6.QtGui import QFontDatabase, QGuiApplication
    except ImportError as error:
        raise BedsideError(
            f"Cannot load Qt, which lays out text ({error}). On Linux, install the system "
            "packages that docs/install.md lists."
        ) from None
    # Qt would print a line whenever it passes over a font for one that has the script.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
    if (application := QGuiApplication.instance()) is None:
        # Qt takes up the user's locale, which would change how Python writes dates.
        before = locale.setlocale(locale.LC_ALL)
        application = QGuiApplication(["bedside", "-platform", WINDOWLESS_PLATFORM])
        locale.setlocale(locale.LC_ALL, before)
    spec = find_spec("matplotlib")  # found without the time that importing it takes
    assert spec and spec.origin
    for name in _FALLBACK_FILES:
        QFontDatabase.addApplicationFont(
            str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / name)
        )
    return application
