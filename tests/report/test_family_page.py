import re

import pytest
from pypdf import PdfReader

from bedside_app.domain.languages import load_language
from bedside_app.records.database import Database
from bedside_app.records.upkeep import correct_session
from bedside_app.report import family_pdf
from bedside_app.report.content import compose_for_family
from bedside_app.report.document import Table
from bedside_app.report.html import render_html
from bedside_app.report.pdf import Layout
from tests.support.findings import findings
from tests.support.stored import pdf_pages, store


@pytest.mark.usefixtures("application")
@pytest.mark.parametrize("code", ["en", "es", "fr", "de", "pt", "zh", "ar", "hi"])
def test_it_is_in_large_print_in_the_sessions_language_and_never_mirrored(code):
    language = load_language(code)
    family, document = language.family, compose_for_family(findings("left_worse", language=code))
    names, states = (block.rows[0] for block in document.pages[0] if isinstance(block, Table))
    assert [text.text for [text] in names] == [family.sides.left, family.sides.right]
    assert [text.text for [text] in states] == [family.states.harder, family.states.easier]
    assert Layout(document).scales("letter") == [1]
    html = render_html(document, [1])
    assert re.search(
        f'lang="{code}" dir="{language.direction}"[^>]*>{family.conclusions.left_worse}', html
    )
    assert not re.search(r"<(html|body|section|table|tr|td)[^>]* dir=", html)
    assert ("The box says: In this test" in html) == (code != "en")


@pytest.mark.parametrize(
    ("kind", "says"),
    [
        ("unseen", "You did not seem to see the dots on your left. Your left Your right Not seen"),
        ("not_understood", "could not be sure that the task was clear"),
        ("untrustworthy", "varied too much"),
        ("no_answers", "not enough to give a result"),
    ],
)
def test_one_who_could_not_be_tested_is_told_why_and_not_that_they_are_impaired(pages, kind, says):
    page = pages(findings(kind))[-1]
    assert says in page
    assert "arder" not in page


def test_the_sheet_is_one_page_that_follows_the_current_report(tmp_path):
    session = store(tmp_path, language="es")
    with Database(tmp_path) as database:
        sheet = family_pdf(database, session, "letter")
        assert family_pdf(database, session, "letter") == sheet
        correct_session(database, session, patient="8")
        corrected = family_pdf(database, session, "letter")
    assert sheet.parent == tmp_path / "reports" / session
    assert [round(page.mediabox.height) for page in PdfReader(sheet).pages] == [792]
    assert "Paciente: 8 " in pdf_pages(corrected)[0]
