"""The desk's look: light whatever the system's theme, and sized to the screen."""

from PyQt6.QtGui import QColor, QFontInfo, QPalette
from PyQt6.QtWidgets import QApplication

INK, FAINT, ACCENT, TINT = "#1c2430", "#5d6877", "#1f5c99", "#dce9f6"
WARNING, WARNING_TINT = "#8a3b00", "#fdf0df"
_PAPER, _LINE, _EDGE, _DISABLED, _MIST = "#f3f5f8", "#d5dbe3", "#aab4c1", "#98a1ad", "#edf3fa"


def em(times: float = 1) -> int:
    """A length in multiples of the text's size."""
    return round(times * QFontInfo(QApplication.font()).pixelSize())


def apply_style(application: QApplication, screen_height: int) -> None:
    application.setStyle("Fusion")
    palette, roles = QPalette(QColor("#fbfcfd"), QColor(_PAPER)), QPalette.ColorRole
    for role in (roles.WindowText, roles.Text, roles.ButtonText):
        palette.setColor(role, QColor(INK))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED))
    palette.setColor(roles.Highlight, QColor(ACCENT))
    palette.setColor(roles.HighlightedText, QColor("white"))
    palette.setColor(roles.PlaceholderText, QColor(FAINT))
    application.setPalette(palette)
    font = application.font()
    font.setPixelSize(max(14, round(screen_height / 62)))
    application.setFont(font)
    application.setStyleSheet(f"""
        QTabWidget::pane {{ border: none; border-top: 1px solid {_LINE}; }}
        QTabBar::tab {{ padding: 0.5em 1.2em; color: {FAINT}; border-bottom: 3px solid {_PAPER}; }}
        QTabBar::tab:selected {{ color: {INK}; border-bottom-color: {ACCENT}; }}
        QTabBar::tab:focus {{ background: {TINT}; }}

        /* Windows gives lists a smaller font of their own. */
        QAbstractItemView {{ font-size: {em()}px; }}
        QFrame#card, QAbstractItemView#card {{
            background: white; border: 1px solid {_LINE}; border-radius: 6px; outline: none;
        }}
        QAbstractItemView#card:focus {{ border-color: {ACCENT}; }}
        QAbstractItemView#card::item {{ padding: 0 0.5em; border-bottom: 1px solid {_PAPER}; }}
        QListWidget#card::item {{ padding: 0.5em; }}
        QAbstractItemView#card::item:selected {{ background: {TINT}; color: {INK}; }}
        QHeaderView {{ background: transparent; }}
        QHeaderView::section {{
            background: transparent; color: {FAINT}; padding: 0.5em 0.65em;
            border: none; border-bottom: 1px solid {_LINE};
        }}
        QScrollArea, QWidget#scrolled {{ background: transparent; border: 1px solid transparent; }}
        QScrollBar:vertical {{ background: transparent; width: {em(0.9)}px; margin: 2px; }}
        QScrollBar::handle:vertical {{ background: {_EDGE}; border-radius: 4px; min-height: 2em; }}
        QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
        QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
        QScrollArea:focus {{ border-color: {ACCENT}; }}

        QFrame#calm {{ background: {_MIST}; border-left: 5px solid {ACCENT}; }}
        QFrame#neutral {{ background: {_PAPER}; border-left: 5px solid {_EDGE}; }}
        QFrame#attention {{ background: {WARNING_TINT}; border-left: 5px solid {WARNING}; }}
        QFrame#calm, QFrame#neutral, QFrame#attention {{ padding-left: 0.3em; }}
        QFrame#option {{ background: white; border: 1px solid {_LINE}; border-radius: 4px; }}
        QFrame#option[chosen="true"] {{ background: {_MIST}; border-color: {ACCENT}; }}

        QPushButton {{
            padding: 0.4em 0.85em; background: white; outline: none;
            border: 1px solid {_EDGE}; border-radius: 4px;
        }}
        QPushButton:hover {{ background: {_MIST}; }}
        QPushButton:focus, QPushButton:pressed {{ background: {TINT}; border-color: {ACCENT}; }}
        QPushButton:disabled {{ background: {_PAPER}; border-color: {_LINE}; }}
        QPushButton#main {{
            background: {ACCENT}; color: white; border-color: {ACCENT}; font-weight: bold;
        }}
        QPushButton#main:hover, QPushButton#main:focus {{ background: #123a63; }}
        QPushButton#main:disabled {{ background: {_EDGE}; border-color: {_EDGE}; }}
        QProgressBar {{ background: {_LINE}; border-radius: 4px; max-height: 8px; }}
        QProgressBar::chunk {{ background: {ACCENT}; border-radius: 4px; }}

        QLineEdit, QComboBox {{ min-height: 1.4em; }}
        QLineEdit:read-only {{ background: {_PAPER}; }}
        QLineEdit#search {{ min-height: 1.7em; }}
        #hint {{ color: {FAINT}; }}
        #warning, #finding {{ color: {WARNING}; }}
        #heading, #title, #finding {{ font-weight: bold; }}
        #title {{ font-size: {em(1.3)}px; }}
    """)
