import io

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from bedside_app.display.pictures import response_cards, task_overview
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import load_settings


@pytest.mark.parametrize(("paper", "width_pt"), [("a4", 595), ("letter", 612)])
def test_each_task_has_a_card_with_its_labels_and_the_keys_in_force(paper, width_pt):
    plus = {"key": "f7", "label": r"$\cross$"}
    settings = load_settings({"tasks": {"form": {"choices": {"plus": plus}}}})
    pages = PdfReader(io.BytesIO(response_cards(settings, paper))).pages
    texts = dict(zip(settings.tasks, (page.extract_text() for page in pages), strict=True))
    assert round(pages[0].mediabox.width) == width_pt
    for name, task in settings.tasks.items():
        assert all(choice.label in texts[name] for choice in task.choices.values())
    assert "F7" in texts["form"]


def test_an_unknown_paper_is_refused():
    with pytest.raises(BedsideError, match="a4 or letter, not 'a3'"):
        response_cards(load_settings(), "a3")


def test_the_overview_shows_moving_dots_for_every_task():
    pixels = np.asarray(Image.open(io.BytesIO(task_overview(load_settings()))), dtype=int)
    blue = pixels[..., 2] - pixels[..., 0] > 50
    assert all(column.sum() > 300 for column in np.array_split(blue, 6, axis=1))
