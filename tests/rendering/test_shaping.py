import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont, features
from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

from bedside_app.domain.languages import language_files, load_language
from bedside_app.rendering.fitting import fit
from bedside_app.rendering.fonts import missing_font
from bedside_app.rendering.pdf_text import draw_lines
from bedside_app.rendering.shaping import Typeface, isolated, missing_characters, shape

RIGHT_TO_LEFT = Typeface(right_to_left=True)


def ink(image):
    return np.asarray(image.crop(image.point(lambda value: value > 127).getbbox()), dtype=float)


def drawn(text, typeface=RIGHT_TO_LEFT):
    return ink(shape(text, 48, typeface=typeface)[0].image()[0])


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow has no Raqm to compare with")
@pytest.mark.parametrize(
    ("text", "direction"), [("Rest your eyes.", "ltr"), ("لم أر شيئا 12.", "rtl")]
)
def test_a_line_looks_as_raqm_sets_it(text, direction):
    peer = Image.new("L", (900, 120))
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 48)
    ImageDraw.Draw(peer).text((20, 20), text, font=font, fill=255, direction=direction)
    ours, theirs = drawn(text, Typeface(right_to_left=direction == "rtl")), ink(peer)
    assert ours.shape == pytest.approx(theirs.shape, abs=3)
    columns = min(ours.shape[1], theirs.shape[1])
    assert np.corrcoef(ours.sum(0)[:columns], theirs.sum(0)[:columns])[0, 1] > 0.9


@pytest.mark.parametrize("text", ["Unglücklicherweise nein", "Неправильный ответ"])
def test_fitted_text_is_broken_between_words(text):
    assert [line.text for line in fit(text, 30, 230, lines=2)] == text.split()


def test_a_word_that_cannot_shrink_enough_is_split_and_stays_in_its_room():
    assert all(line.width <= 100 for line in fit("x" * 60, 30, 100))


def test_hindi_letters_join_into_one_conjunct():
    conjunct, apart = (shape(text, 48)[0].width for text in ("क्ष", "कष"))
    assert conjunct < 0.7 * apart


@pytest.mark.parametrize("code", language_files())
def test_every_shipped_language_has_a_font_and_wraps_without_losing_a_word(code):
    language = load_language(code)
    assert missing_font(language) is None
    text = language.spoken.opening
    lines = shape(text, 20, width=220, typeface=Typeface.for_language(language))
    assert len(lines) > 2
    assert all(line.width <= 220 and line.image()[0].width <= 230 for line in lines)
    assert all(-6 <= line.image()[1] <= 10 for line in lines)
    assert "".join(line.text for line in lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.skipif(sys.platform != "linux", reason="fontconfig hides the system's fonts")
def test_with_no_fonts_a_language_is_refused_and_any_id_is_still_drawn(tmp_path):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    code = """
from bedside_app.domain.languages import load_language
from bedside_app.rendering.fonts import missing_font
from bedside_app.rendering.shaping import shape
for code in ("en", "hi", "zh"):
    print(missing_font(load_language(code)))
print(shape("राम ܐ\\u070f 李", 20)[0].image()[0].width)
"""
    env = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    english, hindi, chinese, width = done.stdout.splitlines()
    assert english == "None"
    assert all(words in hindi for words in ("Hindi", "DEVANAGARI", "Nirmala UI"))
    assert "fonts-wqy-microhei" in chinese
    assert int(width) > 100


@given(st.text(max_size=12))
def test_any_text_can_be_drawn_and_keeps_its_characters(text):
    lines = shape(text, 20, width=60)
    assert all(line.image()[0].width for line in lines)
    assert "".join("".join(line.text for line in lines).split()) == "".join(text.split())


def test_an_isolated_id_does_not_take_the_number_after_it():
    def first_part(text):
        return drawn(text, Typeface())[:, :40].sum()

    assert first_part(f"{isolated('שלום')} 11") == pytest.approx(first_part("שלום"), rel=0.02)
    assert first_part("שלום 11") != pytest.approx(first_part("שלום"), rel=0.02)
    assert not missing_characters(isolated("x"))


def test_text_in_a_pdf_is_drawn_and_can_be_copied():
    file = io.BytesIO()
    canvas = Canvas(file)
    below = draw_lines(canvas, shape("<b>Señal</b> (1) 😀 左", 20), 50, 700)
    draw_lines(canvas, shape("", 20), 50, below)
    canvas.save()
    page = PdfReader(file).pages[0]
    content = page.get_contents().get_data().decode("latin-1")
    assert page.extract_text().startswith("<b>Señal</b> (1)")
    assert "😀 左".encode("utf-16-be").hex() in content
    assert content.count(" c ") + content.count(" c\n") > 50
    assert below == 672


def test_it_needs_no_display_and_says_nothing():
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    code = """
from bedside_app.rendering.shaping import shape
kept = shape("x", 20) + shape("राम", 20)
print(kept[0].width)
"""
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert float(done.stdout) == pytest.approx(20 * 1212 / 2048, abs=0.2)  # DejaVu's advance


def test_lines_shaped_on_a_thread_that_has_ended_can_still_be_drawn():
    with ThreadPoolExecutor(1) as desk_worker:
        [line] = desk_worker.submit(shape, "Left", 20).result()
    assert line.outline() == shape("Left", 20)[0].outline()
