import pytest

from bedside_app import BedsideError
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings, with_config_words

CONFIG = {
    "words": {"rest": "Take a break."},
    "tasks": {"form": {"instruction": "Which sign?", "choices": {"plus": {"label": "Cross"}}}},
}


def test_a_configs_words_replace_the_english_ones_and_no_others():
    settings = load_settings(CONFIG)
    english, spanish = (with_config_words(load_language(code), settings) for code in ("en", "es"))
    assert (english.screen.rest, english.screen.correct) == ("Take a break.", "Correct")
    assert english.tasks["form"].instruction == "Which sign?"
    assert english.tasks["form"].labels == {"plus": "Cross", "minus": "Minus"}
    assert spanish.model_dump() == load_language("es").model_dump()


def test_a_misspelt_word_is_named():
    with pytest.raises(BedsideError, match=r"unknown key words\.fixat .did you mean fixate"):
        load_settings({"words": {"fixat": "Look."}})


def test_the_key_for_nothing_seen_gives_way_to_a_config_that_already_uses_it():
    assert load_settings().saw_nothing_key == "n"
    assert load_settings({"examiner_keys": {"skip": "n"}}).saw_nothing_key == "a"
    assert load_settings({"display": {"saw_nothing_key": "0"}}).saw_nothing_key == "0"
