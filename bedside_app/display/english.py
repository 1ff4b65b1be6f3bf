"""The English that the examiner reads beside a patient's words."""

from bedside_app.domain.languages import ENGLISH, Language, shipped_language
from bedside_app.domain.settings import Settings, with_config_words


def english_beside(language: Language, settings: Settings) -> Language | None:
    """None if the patient's words are English already."""
    if language.base_code == ENGLISH:
        return None
    return with_config_words(shipped_language(ENGLISH), settings)
