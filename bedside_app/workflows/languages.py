"""Checks the patient's languages, starts a clinic's own, and draws the cards in one."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages import ENGLISH, language_files, list_languages, load_language
from bedside_app.domain.languages.schema import base_of
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.rendering.fonts import missing_font
from bedside_app.workflows import lazy

_CODE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,12}){0,2}")


class LanguageCheck(NamedTuple):
    code: str
    title: str
    provenance: str
    problem: str | None  # a mistake in its file, or a missing font

    @property
    def remark(self) -> str:
        return self.problem or self.provenance


def check_languages(folder: DataFolder) -> list[LanguageCheck]:
    return [
        LanguageCheck(code, "Unreadable", "", str(found))
        if isinstance(found, BedsideError)
        else LanguageCheck(code, found.title, found.provenance, missing_font(found))
        for code, found in list_languages(folder.languages).items()
    ]


def start_language_file(folder: DataFolder, code: str) -> Path:
    """Copies that language's shipped file, or else the English one, for the clinic to edit."""
    if not _CODE.fullmatch(code):
        raise BedsideError(f"A language's code looks like nl or pt-PT, not {code!r}.")
    for known, path in language_files(folder.languages).items():
        if known.lower() == code.lower() and path.parent == folder.languages:
            raise BedsideError(f"{path} exists already. Edit that file.")
    shipped, path = language_files(), folder.languages / f"{code}.yaml"
    write_file(path, shipped.get(base_of(code), shipped[ENGLISH]).read_bytes())
    return path


def cards_pdf(
    folder: DataFolder, config: Path | None, language: str, paper: Literal["a4", "letter"]
) -> bytes:
    settings = lazy.settings.load_settings(folder.config(config))
    return lazy.cards.response_cards(settings, paper, load_language(language, folder.languages))
