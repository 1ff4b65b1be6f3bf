import io
import re
from dataclasses import replace
from html import unescape

import pytest
from pypdf import PdfReader

from bedside_app.records.database import Database
from bedside_app.records.observations import Observation, add_observation
from bedside_app.report import PAPERS, issue_report, pdf_of
from bedside_app.report.data import ReportData
from bedside_app.report.html import render_html
from bedside_app.report.pdf import Layout
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary
from tests.support.findings import raised, report_data, visit, visit_of
from tests.support.patients import SETTINGS, answer, start
from tests.support.stored import clinic_model, pdf_pages, store

MARKUP = '<script>alert("x")</script> & <font size=90>'


def rendered(document):
    """The HTML and the text of each page of the PDF."""
    layout = Layout(document)
    html = render_html(document, layout.scales("letter"))
    return html, pdf_pages(io.BytesIO(layout.render("a4")))


@pytest.fixture(scope="module")
def full():
    return visit_of(raised(3, 0.7), tasks=None, model=clinic_model())


def test_the_html_and_both_papers_say_the_same(tmp_path):
    store(tmp_path, raised(6, 1), on="2026-01-01", tasks=["coherence"])
    session = store(tmp_path, raised(3, 1), model=clinic_model(), tasks=["coherence"])
    with Database(tmp_path) as database:
        add_observation(database, session, "Pours tea badly.")
        path = issue_report(database, session)
    a4, letter = (pdf_pages(pdf_of(path, paper)) for paper in PAPERS)
    html = path.read_text(encoding="utf-8")
    assert a4 == letter
    assert len(a4) == html.count("<section")
    assert "Pours tea badly." in a4[0]
    for text in map(unescape, re.findall(r"<(?:p|h1|h2|th) [^>]*>([^<]+)<", html)):
        assert text.replace(" ", "") in "".join(a4).replace(" ", "")
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', html))


def test_the_later_pages_hold_every_figure(document, pages, full):
    data = ReportData.gather(full, [visit("severe", on="2026-01-01")])
    _, *later, _ = pages(data)
    details = " ".join(later)
    order = [
        "Thresholds Direction",
        "20 healthy volunteers",
        "Difference between the patient’s own fields",
        "31% of patients left out of training",
        "2 visits since 2026-01-01",
        "Errors on control trials",
        "Trials and checks",
    ]
    places = [details.index(words) for words in order]
    assert places == sorted(places)
    for test in full.result.tests:
        words = summary.describe_score(test, SETTINGS.tasks[test.task])
        assert f"{test.field.capitalize()}: {words}" in details
    made = document(data)
    assert render_html(made, [1] * len(made.pages)).count('trials and curve"') == 12


@pytest.mark.parametrize(
    ("protocol", "answers"),
    [("screen", 1), ("screen", 25), ("rapid", 13), ("rapid", 60), ("paper", 13), ("paper", 60)],
)
def test_a_session_stopped_anywhere_has_a_report(document, protocol, answers):
    stopped = visit_of(raised(2, 1), count=answers, protocol=protocol, tasks=None)
    made = document(ReportData.gather(stopped))
    assert stopped.result.conclusion.headline in unescape(render_html(made, [1] * len(made.pages)))
    assert len(PdfReader(io.BytesIO(Layout(made).render("a4"))).pages) <= 4


def test_a_simulated_session_is_marked_on_every_page(document):
    html, pages = rendered(document(report_data("alike", simulated=True)))
    assert all(page.startswith("SIMULATED PATIENT") for page in pages)
    assert html.count("SIMULATED PATIENT") == len(pages)


@pytest.fixture(scope="module")
def typed():
    details = {"examiner": "<i>Therapist", "acuity": "<u>6/9"}
    options = {"details": details, "model": clinic_model(), "tasks": ["coherence", "radial"]}
    session = start(patient=MARKUP, notes=f"{MARKUP}\x00\n\u202eWheelchair", **options)
    session.skip("<b>refused")
    answer(session, raised(), 90)
    session.stop("<s>lunch")
    added = [Observation("2026-03-02T08:00:00+01:00", "<q>spills")]
    now = Visit(session.info, session.result(), session.log, added)
    return ReportData.gather(now, [visit("alike", on="2026-01-01")])


TYPED = "Wheelchair", "<i>Therapist", "<u>6/9", "<b>refused", "<s>lunch", "<q>spills"


def test_typed_text_stays_text(document, typed):
    html, pages = rendered(document(typed))
    assert not re.search("<script|<font|<[iubsq]>|\u202e", html)
    assert all(text in " ".join(pages) for text in (MARKUP, *TYPED))


def test_typed_text_can_be_left_out(document, typed):
    html, pages = rendered(document(typed, with_notes=False))
    assert not any(text in unescape(html) + " ".join(pages) for text in TYPED)
    assert "skipped" in " ".join(pages)


def test_dates_can_be_left_out_of_words_pictures_and_the_file(document, typed):
    date = r"20\d\d-\d\d|\d\d:\d\d"
    assert re.search(date, rendered(document(typed))[1][0])
    undated = document(typed, with_dates=False)
    html, pages = rendered(undated)
    assert not re.search(date, html + " ".join(pages))
    assert "day 0" in pages[0]
    assert "Added later: <q>spills" in pages[0]
    assert PdfReader(io.BytesIO(Layout(undated).render("a4"))).metadata.creation_date.year == 2000


def test_other_scripts_are_drawn_and_can_be_searched(document):
    found = ReportData.gather(visit_of(None, patient="مريض7", notes="Устал. Łódź"))
    pdf = PdfReader(io.BytesIO(Layout(document(found)).render("a4")))
    content = pdf.pages[0].get_contents().get_data().decode("latin-1")
    for text in ("\u2068مريض7\u2069", "Устал. Łódź"):
        assert text.encode("utf-16-be").hex() in content
    assert "no font" not in pdf.pages[0].extract_text()


def test_an_id_that_no_font_can_draw_is_spelled_out(document):
    _, pages = rendered(document(ReportData.gather(visit_of(None, patient="\U000f1234"))))
    assert "[U+F1234]" in pages[0]


def test_the_fullest_report_stays_legible_and_loses_no_observation(document, full):
    added = [Observation("2026-03-02T08:00", f"{'word ' * 1990}end{n}") for n in range(3)]
    earlier = [visit("unseen", on=f"2026-01-{day:02}") for day in (1, 9)] * 6
    crowded = replace(full, observations=added)
    made = document(ReportData.gather(crowded, sorted(earlier, key=lambda each: each.info.started)))
    assert min(Layout(made).scales("letter")) > 0.9
    text = " ".join(pdf_pages(io.BytesIO(Layout(made).render("a4"))))
    assert "Of 13 visits" in text
    assert all(f"end{n}" in text for n in range(3))
