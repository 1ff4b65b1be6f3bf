"""Finds a language's file, shipped or the clinic's own, and explains any mistake in it."""

import difflib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages.schema import Language, base_of
from bedside_app.domain.yaml_files import merge, read_yaml

ENGLISH = "en"
SHIPPED_FOLDER = Path(__file__).parent
SUFFIXES = (".yaml", ".yml")
MAX_PROBLEMS = 6
FORMATS = ("1", "2")
# The keys of each section that a file of format 1 may lack. Each has a default in the schema.
NEW_IN_FORMAT_2 = {
    "spoken": ("difficulty_with_aphasia",),
    "family": ("other_side", "unnoticed", "changes", "contact"),
    "family.conclusions": ("alike_so_far",),
    "family.causes": ("left_partly_seen", "right_partly_seen"),
    "family.states": ("partly_seen", "often_missed", "seen"),
}


def language_files(folder: Path | None = None) -> dict[str, Path]:
    """Each code's file, English first. One in the clinic's `folder` replaces a shipped one."""
    files = dict(_shipped_files())
    for path in _files_in(folder) if folder else ():
        files[_known_spelling(files, path.stem)] = path
    return files


def load_language(language: str | Path = ENGLISH, folder: Path | None = None) -> Language:
    """The language of this code, English name or file. `folder` holds the clinic's own files."""
    if not isinstance(language, str | Path):
        raise BedsideError(f"The language must be a code, such as 'es', not {language!r}.")
    if Path(language).suffix.lower() in SUFFIXES:
        return _load_file(Path(language).expanduser())
    files, wanted = language_files(folder), str(language).strip()
    if (code := _known_spelling(files, wanted)) in files:
        return _load_file(files[code])
    for code in language_files():
        shipped = shipped_language(code)
        if wanted.casefold() in (shipped.english_name.casefold(), shipped.name.casefold()):
            return _load_file(files[code])
    raise BedsideError(
        f"There is no language {wanted!r}. Use one of {', '.join(files)}, or the path of a "
        ".yaml file. `bedside languages --add CODE` starts a new one."
    )


def list_languages(folder: Path | None = None) -> dict[str, Language | BedsideError]:
    """Every language by its code. A faulty file gives its error, and hides no other language."""
    found: dict[str, Language | BedsideError] = {}
    for code, path in language_files(folder).items():
        try:
            found[code] = _load_file(path)
        except BedsideError as error:
            found[code] = error
    return found


@cache
def shipped_language(code: str) -> Language:
    return Language.model_validate({**_shipped_words(code), "code": code})


def words_to_store(language: Language) -> dict[str, Any] | None:
    """The words that a session keeps, so that it needs no file later. None if they are shipped."""
    shipped = language.code in language_files() and language == shipped_language(language.code)
    return None if shipped else language.model_dump(mode="json")


def stored_language(code: str, words: Mapping[str, Any] | None) -> Language:
    """Undoes `words_to_store`. A required sentence that the words lack is in English."""
    if words is None:
        return shipped_language(code)
    return Language.model_validate(merge(_required_words("1"), words))


def _required_words(file_format: str) -> dict[str, Any]:
    """The English for every key that a whole file of this format has."""
    words = deepcopy(dict(_shipped_words(ENGLISH)))
    if file_format == "1":
        for section, new in NEW_IN_FORMAT_2.items():
            for key in new:
                del reduce(getitem, section.split("."), words)[key]
    return words


@cache
def _shipped_files() -> Mapping[str, Path]:
    paths = sorted(_files_in(SHIPPED_FOLDER), key=lambda path: path.stem != ENGLISH)
    return {path.stem: path for path in paths}


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES]


def _known_spelling(codes: Mapping[str, Path], code: str) -> str:
    """The code as `codes` capitalises it, if it is among them."""
    return next((known for known in codes if known.lower() == code.lower()), code)


@cache
def _shipped_words(code: str) -> Mapping[str, Any]:
    return read_yaml(SHIPPED_FOLDER / f"{code}.yaml", "language file")


def _load_file(path: Path) -> Language:
    if path.parent == SHIPPED_FOLDER:
        return shipped_language(path.stem)
    shipped = language_files()
    code, words = _known_spelling(shipped, path.stem), read_yaml(path, "language file")
    if (file_format := words.get("format", "1")) not in FORMATS:
        known = " and ".join(FORMATS)
        raise BedsideError(f"{path} is in format {file_format}, and this Bedside reads {known}.")
    problems = list(_unknown_keys(words, _shipped_words(ENGLISH)))
    if base_of(code) in shipped:
        base = shipped_language(base_of(code))
        changed = {"provenance": f"{base.provenance} Changed by the clinic."}
        words = merge({**_shipped_words(base.code), **changed}, words)
    words = {**words, "format": file_format, "code": code}
    if missing := list(_missing_keys(words, _required_words(file_format))):
        more = f" and {len(missing) - MAX_PROBLEMS} more" if len(missing) > MAX_PROBLEMS else ""
        problems.append(f"it lacks {', '.join(missing[:MAX_PROBLEMS])}{more}")
    if not problems:
        try:
            return Language.model_validate(words)
        except ValidationError as error:
            problems = [_explain(problem) for problem in error.errors()]
    raise BedsideError(f"{path}: {'; '.join(problems[:MAX_PROBLEMS])}.")


def _unknown_keys(words: Any, english: Any, section: str = "") -> Iterator[str]:
    if not (isinstance(words, dict) and isinstance(english, dict)):
        return
    for key, value in words.items():
        if key in english:
            yield from _unknown_keys(value, english[key], f"{section}{key}.")
        elif f"{section}{key}" != "family.translation_note":  # the one key that English lacks
            close = difflib.get_close_matches(str(key), english, n=1, cutoff=0.75)
            if section == "tasks." and not close:
                continue  # a task of the clinic's own
            hint = f" (did you mean {close[0]}?)" if close else ""
            if value is None:  # what YAML makes of a comma between braces
                hint = " (put words that hold a comma in double quotes)"
            yield f"unknown key {section}{key}{hint}"


def _missing_keys(words: Any, english: Any, section: str = "") -> Iterator[str]:
    if isinstance(words, dict) and isinstance(english, dict):
        for key, value in english.items():
            if words.get(key) is not None:
                yield from _missing_keys(words[key], value, f"{section}{key}.")
            elif value:  # `fonts` is empty in English, and optional
                yield f"{section}{key}"


def _explain(problem: Mapping[str, Any]) -> str:
    message = problem["msg"]
    if problem["type"] in ("model_type", "dict_type"):
        message = "needs keys under it, each on an indented line, as in en.yaml"
    elif problem["type"] == "tuple_type":
        message = "needs a list in square brackets"
    elif problem["type"] == "string_type":
        message = "needs words; put them in double quotes"
    return f"{'.'.join(map(str, problem['loc']))}: {message}"
