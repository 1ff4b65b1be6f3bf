"""Whether this computer can draw a language, asked before a patient is kept waiting."""

import sys
import unicodedata

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages import Language
from bedside_app.rendering.shaping import Typeface, missing_characters

_REMEDIES = {
    "win32": "Windows adds a language's fonts under Settings > Optional features.",
    "darwin": "Font Book installs fonts.",
    "linux": "On Debian or Ubuntu, install fonts-wqy-microhei for Chinese, and "
    "fonts-noto-ui-core or fonts-noto-core for most other scripts.",
}


def missing_font(language: Language) -> str | None:
    """Which font is lacking and how to get it, or None if every word can be drawn."""
    missing = missing_characters(language.all_text(), Typeface.for_language(language))
    if not missing:
        return None
    example = f"U+{ord(missing[0]):04X} {unicodedata.name(missing[0], '')}".rstrip()
    fonts = f"one of these fonts: {', '.join(language.fonts)}" if language.fonts else "such a font"
    return (
        f"This computer has no font for {len(missing)} of the characters in the "
        f"{language.english_name} words, such as {example}. Install {fonts}. "
        f"{_REMEDIES.get(sys.platform, '')} Then start Bedside again."
    )


def require_font(language: Language) -> None:
    if problem := missing_font(language):
        raise BedsideError(problem)
