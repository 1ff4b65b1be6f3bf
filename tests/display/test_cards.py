import io

import pytest
from pypdf import PdfReader

from bedside_app.display.cards import response_cards
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings


def places(page):
    """Where each line of words starts."""
    found = {}
    page.extract_text(visitor_text=lambda text, at, *_: found.setdefault(text.strip(), at[4:]))
    return found


@pytest.mark.parametrize(("paper", "width_pt"), [("a4", 595), ("letter", 612)])
def test_a_card_has_the_configs_labels_and_keys(paper, width_pt):
    plus = {"key": "f7", "label": r"$\cross$ <b>"}
    settings = load_settings({"tasks": {"form": {"choices": {"plus": plus}}}}).with_only(["form"])
    card, spoken = PdfReader(io.BytesIO(response_cards(settings, paper))).pages
    text = card.extract_text()
    assert round(spoken.mediabox.width) == width_pt
    assert all(words in text for words in ("F7", plus["label"], "Minus", "I saw nothing"))
    assert "There is no hurry" in spoken.extract_text()


def test_the_command_writes_each_tasks_cards_in_a_language(bedside, tmp_path):
    done = bedside("cards", "--language", "es", "--out", tmp_path / "cards.pdf")
    assert done.returncode == 0, done.stderr
    *cards, spoken = map(places, PdfReader(tmp_path / "cards.pdf").pages)
    spanish, at = load_language("es"), cards[2]
    assert at["Izquierda"][0] < at["Arriba"][0] < at["Derecha"][0]
    assert at["Arriba"][1] > at["Izquierda"][1] > at["Abajo"][1] > at["No vi nada"][1]
    assert "Model-translated" in " ".join(at)
    assert spanish.spoken.no_hurry in spoken

    # Every task has a card in one column, with its question in English too.
    in_a_column = [at for at in cards if "on the better side" in " ".join(at)]
    for name, words in spanish.tasks.items():
        question = load_language().tasks[name].instruction
        [at] = [at for at in in_a_column if question in at]
        across, down = zip(*(at[label] for label in words.labels.values()), strict=True)
        assert max(across) - min(across) < 50 and len(set(down)) == len(down)


def test_an_unknown_paper_is_refused():
    with pytest.raises(BedsideError, match="a4 or letter, not 'a3'"):
        response_cards(load_settings(), "a3")


@pytest.mark.parametrize("longest", [False, True])
def test_the_words_to_say_end_above_the_foot_of_their_sheet(longest):
    german = load_language("de")
    if longest:
        sentences = {key: f"{'Wahrnehmung ' * 24}{key[:12]}" for key, _ in german.spoken}
        german = german.model_copy(update={"spoken": german.spoken.model_copy(update=sentences)})
    pdf = response_cards(load_settings().with_only(["form"]), "letter", german)
    at = places(PdfReader(io.BytesIO(pdf)).pages[-1])
    foot = at["Examiner: read this aloud before the first task."]
    assert at[load_language().spoken.no_hurry][1] > foot[1] + 10
