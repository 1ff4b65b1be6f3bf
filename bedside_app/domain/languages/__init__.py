"""The words that a patient reads or hears, with one YAML file for each language."""

from bedside_app.domain.languages.loading import (
    ENGLISH,
    language_files,
    list_languages,
    load_language,
    shipped_language,
    stored_language,
    words_to_store,
)
from bedside_app.domain.languages.schema import Language, ScreenWords, TaskWords

__all__ = [
    "ENGLISH",
    "Language",
    "ScreenWords",
    "TaskWords",
    "language_files",
    "list_languages",
    "load_language",
    "shipped_language",
    "stored_language",
    "words_to_store",
]
