"""What a new session keeps of the patient's language."""

from pathlib import Path
from typing import Any

from bedside_app.domain.languages import Language, load_language, words_to_store
from bedside_app.records.folder import DataFolder


def language_fields(language: str | Path | Language, data_dir: Path | str | None) -> dict[str, Any]:
    """For `SessionInfo`. A code may name one of the clinic's own files in the data folder."""
    if not isinstance(language, Language):
        own_folder = None if data_dir is None else DataFolder.at(data_dir).languages
        language = load_language(language, own_folder)
    return {"language": language.code, "language_words": words_to_store(language)}
