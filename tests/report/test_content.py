import base64
import re
from html import unescape

import pytest
from pypdf import PdfReader

from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.report import PAPERS, chart_note, issue_report, pdf_of
from bedside_app.scoring import summary
from tests.support.patients import SETTINGS, attentive, guessing_when, start, steady
from tests.support.stored import clinic_model, pdf_pages, store

MARKUP = '<script>alert("x")</script> & <font size=90>'


def report(data_dir, session):
    """The HTML, and the text of its PDF's pages, which must say the same on either paper."""
    with Database(data_dir) as database:
        path = issue_report(database, session)
    a4, letter = (pdf_pages(pdf_of(path, paper)) for paper in PAPERS)
    assert len(a4) == 2
    assert a4 == letter
    html = path.read_text(encoding="utf-8")
    for text in map(unescape, re.findall(r"<(?:p|h1|h2|th) [^>]*>([^<]+)<", html)):
        if max(map(ord, text)) < 0x400 or "’" in text:
            assert text.replace(" ", "") in "".join(a4).replace(" ", "")
    return html, *a4


def test_a_full_report_has_its_sections_in_order(tmp_path):
    store(tmp_path, attentive(1, contra=8), on="2026-01-01")
    session = store(tmp_path, attentive(3, contra=4), model=clinic_model(), on="2026-03-01")
    html, first, second = report(tmp_path, session)
    order = [
        "worse in the left field than in the right",
        "Thresholds Task",
        "Difference between the patient’s own fields",
        "healthy asymmetry",
        "Crawford-Howell t",
        "Lesion group",
        "31% of patients left out of training",
        "2 visits since 2026-01-01",
        "Errors on control trials",
        "not a certified medical device",
    ]
    places = [first.index(words) for words in order]
    assert places == sorted(places)
    with Database(tmp_path) as database:
        for test in load_record(database, session).result.tests:
            words = summary.describe_score(test, SETTINGS.tasks[test.task])
            assert f"{test.field.capitalize()}: {words}" in first
            assert words in second
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', html))
    pictures = re.findall(r'alt="[^"]*trials and curve"[^>]*base64,(.*?)"', html)
    assert len(pictures) == 12
    assert b"<svg" in base64.b64decode(pictures[0])


def test_the_reference_model_gives_no_norms_and_says_what_it_rests_on(tmp_path):
    _, first, _ = report(tmp_path, store(tmp_path, steady))
    assert "Motion vision is alike in the two fields" in first
    assert "No comparison with controls" in first
    assert "Crawford" not in first
    assert first.count("rests on a simulated cohort") == 2
    assert "Frontal" not in first  # tied with occipito-temporal, so never a row of its own


def test_an_unseen_field_leads_and_nothing_reassures(tmp_path):
    blind = guessing_when(lambda trial: trial.field == "left", 3)
    session = store(tmp_path, blind, model=clinic_model(no_deficit_groups=["frontal"]))
    _, first, _ = report(tmp_path, session)
    assert first.index("did not see the dots in the left field") < first.index("tests scored")
    assert "Not measured: no task was scored in both fields" in first
    assert not re.search("No difference|none is shown|No motion deficit", first)
    with Database(tmp_path) as database:
        assert chart_note(load_record(database, session)).splitlines()[1].startswith("Not testable")


@pytest.mark.parametrize("answers", [0, 1, 13, 25, 130])
@pytest.mark.parametrize("protocol", ["standard", "rapid"])
def test_a_session_stopped_anywhere_has_a_report(tmp_path, protocol, answers):
    session = store(tmp_path, attentive(4, contra=3), answers, protocol=protocol, stop="tired")
    _, first, _ = report(tmp_path, session)
    assert "not reached" in first
    assert "No difference between" not in first  # too few tasks to say so
    if answers < 30:
        assert "stopped by the examiner (tired)" in first


def test_a_simulated_session_is_marked_on_every_page_and_in_the_note(tmp_path):
    session = store(tmp_path, steady, 20, simulated=True)
    html, *pages = report(tmp_path, session)
    assert all(page.startswith("SIMULATED PATIENT") for page in pages)
    assert html.count("SIMULATED PATIENT") == 2
    with Database(tmp_path) as database:
        assert summary.SIMULATED in chart_note(load_record(database, session))


def test_typed_text_stays_text(tmp_path):
    with start(data_dir=tmp_path, patient=MARKUP, notes=f"{MARKUP}\x00\n\u202e") as session:
        session.skip("<b>no")
    html, first, _ = report(tmp_path, session.id)
    assert not re.search("<script|<font|<b>", html)
    assert first.count(MARKUP) == 2
    assert "skipped (<b>no)" in first


def test_other_scripts_never_vanish(tmp_path):
    html, first, _ = report(tmp_path, store(tmp_path, patient="患者7", notes="Устал. Łódź"))
    assert "Patient 患者7" in html
    assert "[U+60A3][U+8005]7" in first
    assert "Устал.Łódź" in first.replace(" ", "")


def test_the_fullest_report_stays_legible_on_two_sheets(tmp_path):
    for day in range(1, 14):
        store(tmp_path, steady, 40, on=f"2026-01-{day:02}")
    options = {"model": clinic_model(), "notes": "W" * 5000 + "患" * 5000}
    session = store(tmp_path, attentive(5, contra=6), **options)
    _, first, second = report(tmp_path, session)
    assert "14 visits" in first
    assert "Cut for length" in second
    with Database(tmp_path) as database:
        path = issue_report(database, session)
    for paper, size in zip(PAPERS, ([595, 842], [612, 792]), strict=True):
        for page in PdfReader(pdf_of(path, paper)).pages:
            assert [round(page.mediabox.width), round(page.mediabox.height)] == size
            placed = []
            page.extract_text(visitor_text=lambda text, cm, *_, to=placed: to.append(cm))
            assert all(cm[0] > 0.75 and 0 <= cm[5] < size[1] for cm in placed)
