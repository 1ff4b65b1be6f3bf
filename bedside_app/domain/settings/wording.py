"""The words that a config gives: changes to the English ones, and those of a task of its own."""

import difflib
from functools import reduce
from typing import Any

from bedside_app.domain.languages import ENGLISH, Language, ScreenWords, TaskWords, shipped_language
from bedside_app.domain.settings.schema import Settings, TaskSettings
from bedside_app.domain.yaml_files import merge


def with_config_words(language: Language, settings: Settings) -> Language:
    """The language with words for each of these tasks.

    A config's words replace the English ones. Another language takes them only for a task
    that it lacks, so a change to an English sentence never shows up among Spanish ones.
    """
    is_english = language.base_code == ENGLISH
    tasks = {}
    for name, task in settings.tasks.items():
        # Each source's words replace those of the one before it.
        sources = [_from_file(shipped_language(ENGLISH), name), _from_file(language, name)]
        sources.insert(2 if is_english else 1, _from_config(task))
        words = reduce(merge, sources)
        words["labels"] = {answer: words["labels"][answer] for answer in task.choices}
        # Not validated, since a config's words are not held to a language file's lengths.
        tasks[name] = TaskWords.model_construct(**words)
    screen = language.screen.model_copy(update=settings.words if is_english else {})
    return language.model_copy(update={"tasks": tasks, "screen": screen})


def _from_file(language: Language, task: str) -> dict[str, Any]:
    return language.tasks[task].model_dump() if task in language.tasks else {}


def _from_config(task: TaskSettings) -> dict[str, Any]:
    labels = {answer: choice.label for answer, choice in task.choices.items() if choice.label}
    sentences = task.model_dump(include={"instruction", "control_instruction"}, exclude_none=True)
    return sentences | {"labels": labels}


def wording_problem(settings: Settings) -> str | None:
    """A message if the config has words under an unknown key, or a new task lacks its words."""
    for key in settings.words:
        if key not in ScreenWords.model_fields:
            close = difflib.get_close_matches(key, ScreenWords.model_fields, n=1)
            return f"unknown key words.{key}" + (f" (did you mean {close[0]}?)" if close else "")
    for name, task in settings.tasks.items():
        labels = [choice.label for choice in task.choices.values()]
        worded = all((task.instruction, task.control_instruction, *labels))
        if not worded and name not in shipped_language(ENGLISH).tasks:
            return f"tasks.{name} needs instruction, control_instruction and each choice's label"
    return None
