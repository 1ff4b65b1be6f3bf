"""What the start page makes of the patient's details and language."""

import re

import pytest

from bedside_app.domain.languages import language_files, load_language
from tests.display.fakes import CLOSE

TELL, POINT = "tell me", "point at the crossed-out circle."


def start_words(sitting, **start):
    return sitting(**start).run(("start", CLOSE)).window.pages("start")[0].words


@pytest.mark.parametrize("aphasia", [None, False, True])
def test_a_patient_with_aphasia_is_asked_to_point_and_not_to_tell(sitting, aphasia):
    words = " ".join(start_words(sitting, details={"aphasia": aphasia}))
    assert (POINT in words, TELL in words) == (bool(aphasia), not aphasia)
    assert words.count("There is no hurry") == 1


def test_each_sentence_to_say_is_followed_by_its_english(sitting):
    words = start_words(sitting, language="es", mode="card", details={"aphasia": True})
    spanish, english = (load_language(c).spoken.script("card", aphasia=True) for c in ("es", "en"))
    assert [words[words.index(sentence) + 1] for sentence in spanish] == english
    assert "señale el círculo" in spanish[2]


def test_a_clinics_file_of_format_1_keeps_its_own_words_and_the_examiner_is_told(sitting, tmp_path):
    text = language_files()["de"].read_text(encoding="utf-8").replace("format: 2", "format: 1")
    path = tmp_path / "lb.yaml"
    path.write_text(re.sub(r"  difficulty_with_aphasia.*\n", "", text), encoding="utf-8")
    words = " ".join(start_words(sitting, language=path, details={"aphasia": True}))
    assert "sagen Sie es mir" in words and TELL in words and POINT not in words
    assert "Show them how to point" in words


@pytest.mark.parametrize(
    ("details", "where"),
    [
        ({"field_loss": "left"}, "on the patient’s right"),
        ({"neglect": "right", "field_loss": "none"}, "on the patient’s left"),
        ({"neglect": "left", "field_loss": "right"}, "straight ahead"),
    ],
)
def test_the_examiner_is_told_where_to_hold_the_cards(sitting, details, where):
    words = " ".join(start_words(sitting, mode="card", details=details))
    assert f"one column, and hold them {where}." in words
