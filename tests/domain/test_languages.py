import re

import pytest

from bedside_app import BedsideError
from bedside_app.domain.languages import (
    language_files,
    list_languages,
    load_language,
    stored_language,
    words_to_store,
)
from bedside_app.domain.settings import load_settings

ENGLISH_FILE = language_files()["en"].read_text(encoding="utf-8")
DUTCH_FILE = ENGLISH_FILE.replace("Rest your eyes.", "Rust uw ogen even uit, één minuut.")
# Words for left and right, to catch a translation that swaps them.
SIDES = {
    "en": ("left", "right"),
    "ar": ("يسار", "يمين"),
    "de": ("link", "recht"),
    "es": ("izquierda", "derecha"),
    "fr": ("gauche", "droite"),
    "hi": ("बा", "दा"),
    "pt": ("esquerda", "direita"),
    "zh": ("左", "右"),
}


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("code", language_files())
def test_a_shipped_language_is_whole_marked_and_keeps_left_and_right(code):
    language, family = load_language(code), load_language(code).family
    assert {name: list(words.labels) for name, words in language.tasks.items()} == {
        name: list(task.choices) for name, task in load_settings().tasks.items()
    }
    assert language.provenance.startswith("Model-") and "not validated" in language.provenance
    assert language.spoken.difficulty_with_aphasia not in (None, language.spoken.difficulty)
    assert bool(family.translation_note) == (code != "en")
    for side, word, other in zip(("left", "right"), SIDES[code], SIDES[code][::-1], strict=True):
        labels = [language.tasks[task].labels[side] for task in ("direction", "coherence")]
        for text in (*labels, getattr(family.sides, side)):
            assert word in text.lower() and other not in text.lower()
        assert word in getattr(family.causes, f"{side}_not_seen")
        worse = getattr(family.conclusions, f"{side}_worse")
        # Hindi names the side of comparison first.
        assert (worse.index(word) < worse.index(other)) == (code != "hi")


@pytest.mark.parametrize("name", ["es", " ES ", "Spanish", "español"])
def test_a_language_is_found_by_code_or_name(name):
    assert load_language(name).screen.saw_nothing == "No vi nada"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_clinic_adds_a_language_with_a_file(tmp_path, encoding):
    path = written(tmp_path, "nl.yml", DUTCH_FILE.replace("\n", "\r\n"), encoding)
    dutch = load_language("nl", tmp_path)
    assert dutch.screen.rest == "Rust uw ogen even uit, één minuut."
    assert (
        dutch == load_language(path) == load_language(str(path)) == list_languages(tmp_path)["nl"]
    )


@pytest.mark.parametrize("code", ["pt", "pt-PT"])
def test_a_file_for_a_shipped_language_needs_only_its_changes(tmp_path, code):
    written(tmp_path, f"{code}.yaml", "screen:\n  wrong: No\n")
    language = load_language(code, tmp_path)
    assert (language.screen.wrong, language.screen.correct) == ("No", "Certo")
    assert language.provenance.endswith("Changed by the clinic.")


def test_a_clinics_words_outlive_their_file(tmp_path):
    path = written(tmp_path, "nl.yaml", DUTCH_FILE)
    dutch = load_language(path)
    words = words_to_store(dutch)
    path.unlink()
    assert stored_language("nl", words) == dutch
    del words["screen"]["too_soon"]  # as if stored before Bedside had that sentence
    assert stored_language("nl", words).screen.too_soon == load_language().screen.too_soon
    assert words_to_store(load_language("zh")) is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "  fixate:",
            "  fixat:",
            "fixat .did you mean fixate.*lacks screen.fixate",
        ),
        ("  radial:", "  radail:", "unknown key tasks.radail .did you mean radial"),
        ("{plus: Plus,", "{plus: Plus, of kruis,", "comma in double quotes"),
        ("wrong: Not that one", "wrong:", "it lacks screen.wrong"),
        ("wrong: Not that one", "wrong: ' '", "screen.wrong: .*at least 1"),
        ("wrong: Not that one", "wrong: Fout: nee", "line 19: .*colon in double quotes"),
        ("wrong: Not that one", "wrong: [fout]", "screen.wrong: needs words"),
        ("wrong: Not that one", "correct: Goed", "'correct' is given twice"),
        ("plus: Plus", f"plus: {'x' * 41}", "tasks.form.labels.plus: .*at most 40"),
        ("direction: ltr", "direction: right", "direction: .*'ltr' or 'rtl'"),
        ("fonts: []", "fonts: Arial", "fonts: needs a list"),
        ("format: 2", "format: 3", "format 3"),
    ],
)
def test_a_mistake_is_named_and_hides_no_other_language(tmp_path, old, new, cause):
    written(tmp_path, "nl.yaml", DUTCH_FILE.replace(old, new))
    with pytest.raises(BedsideError, match=f"nl.yaml.*{cause}"):
        load_language("nl", tmp_path)
    found = list_languages(tmp_path)
    assert isinstance(found["nl"], BedsideError) and found["es"].code == "es"


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(BedsideError, match=r"no language 'xx'. Use one of en, ar, de"):
        load_language("xx")


def test_a_file_of_format_1_needs_no_newer_sentence_and_never_gets_it_in_english(tmp_path):
    lacking = re.sub(r"  difficulty_with_aphasia.*\n", "", DUTCH_FILE)
    with pytest.raises(BedsideError, match=r"it lacks spoken\.difficulty_with_aphasia"):
        load_language(written(tmp_path, "nl.yaml", lacking))
    dutch = load_language(written(tmp_path, "nl.yaml", lacking.replace("format: 2", "format: 1")))
    assert dutch.spoken.script("keys", aphasia=True) == dutch.spoken.script("keys")
    words = words_to_store(dutch)
    del words["spoken"]["difficulty_with_aphasia"]  # as version 0.2.0 stored them
    assert stored_language("nl", words) == dutch
