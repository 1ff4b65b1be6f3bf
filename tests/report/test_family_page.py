import re
from dataclasses import replace
from typing import get_args

import pytest
from pypdf import PdfReader

from bedside_app import BedsideError
from bedside_app.domain.languages import language_files, load_language
from bedside_app.domain.names import FIELDS
from bedside_app.domain.result import Change, ConclusionCode, Omissions, Reliability
from bedside_app.records.clinic import set_clinic_contact
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from bedside_app.report import family_pdf, report_copy
from bedside_app.report.content import compose_for_family
from bedside_app.report.data import ReportData
from bedside_app.report.document import FONTS, Table
from bedside_app.report.html import render_html
from bedside_app.report.pdf import Layout
from tests.domain.test_languages import SIDES
from tests.support.findings import edited, report_data, visit
from tests.support.stored import pdf_pages, store


def in_language(found, code, **more):
    return replace(found, info=found.info.model_copy(update={"language": code, **more}))


@pytest.mark.parametrize("code", ["en", "es", "fr", "de", "pt", "zh", "ar", "hi"])
def test_the_page_is_in_large_print_in_the_sessions_language_and_never_mirrored(code):
    language = load_language(code)
    family = language.family
    document = compose_for_family(ReportData.gather(in_language(visit("left_worse"), code)), "")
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
        ("unseen", "You did not seem to see the dots on your left. On the other side"),
        ("not_understood", "could not be sure that the task was clear"),
        ("untrustworthy", "varied too much"),
        ("no_answers", "not enough to give a result"),
    ],
)
def test_an_untestable_patient_is_told_why_and_never_called_impaired(pages, kind, says):
    page = pages(report_data(kind))[-1]
    assert says in page
    assert "arder" not in page


@pytest.mark.parametrize(("missed", "label"), [(1, "About the same"), (12, "Seen")])
def test_sides_are_not_about_the_same_after_many_unflagged_misses(pages, missed, label):
    omissions = {"left": Omissions(missed=missed, shown=39), "right": Omissions(shown=39)}
    assert (
        f"Your right {label}"
        in pages(ReportData.gather(edited(visit("alike"), omissions=omissions)))[-1]
    )


def test_a_field_loss_is_a_finding_and_not_a_failed_test(pages):
    page = pages(report_data("unseen"))[-1]
    assert "Your left Your right Not seen Seen" in page
    assert "could not measure" not in page


@pytest.mark.parametrize("code", language_files())
def test_every_language_has_every_sentence_and_keeps_left_and_right(code):
    family, english = load_language(code).family, load_language("en").family.model_dump()
    own = family.model_dump()
    for section in ("conclusions", "causes", "other_side", "unnoticed", "changes", "states"):
        assert all(own[section].values())
        assert len(set(own[section].values())) == len(english[section])
    assert own["conclusions"].keys() == set(get_args(ConclusionCode))
    for side, word, other in zip(FIELDS, SIDES[code], SIDES[code][::-1], strict=True):
        changes = (own["changes"][f"{side}_{how}"] for how in ("improved", "worsened"))
        for text in (*changes, own["unnoticed"][side], own["causes"][f"{side}_partly_seen"]):
            assert word in text
            assert other not in text.replace("ज़्यादा", "")  # Hindi for "more" holds its "right"


@pytest.mark.parametrize("code", ["de", "hi"])
def test_the_fullest_page_is_still_large_print(code):
    found = in_language(visit("left_worse"), code, simulated=True)
    crowded = edited(
        found,
        change=Change(code="steady", field=None, headline=""),
        omissions=found.result.omissions | {"left": Omissions(flagged=True)},
        reliability=Reliability(grade="doubtful", reasons=[]),
    )
    document = compose_for_family(ReportData.gather(crowded), "Stroke unit, 020 7946 0000")
    assert Layout(document).scales("letter")[0] * FONTS["large"].size_pt >= 12


def test_a_sentence_that_an_older_language_file_lacks_is_in_english(pages):
    words = load_language("de").model_dump(mode="json") | {"code": "gsw", "format": "1"}
    del words["family"]["changes"]
    found = edited(visit("alike"), change=Change(code="worsened", field="both", headline=""))
    page = pages(ReportData.gather(in_language(found, "gsw", language_words=words)))[-1]
    assert "übersehen. Since your last test, seeing movement has become harder on both" in page


def test_the_contact_is_on_the_sheet_at_once_and_never_in_a_copy_without_notes(tmp_path):
    session = store(tmp_path)
    with Database(tmp_path) as database:
        set_clinic_contact(database.folder, " Ward <b>4,\n020 7946 0000 ")
        first = family_pdf(database, session)
        assert "Your clinic: Ward <b>4, 020 7946 0000" in pdf_pages(first)[0]
        record = load_record(database, session)
        for notes in (True, False):
            _, html = report_copy(record, None, with_notes=notes, with_dates=True)
            assert (b"Ward &lt;b&gt;4" in html) == notes
        set_clinic_contact(database.folder, "")
        assert "Your clinic" not in pdf_pages(family_pdf(database, session))[0]
        with pytest.raises(BedsideError, match="120 characters at most"):
            set_clinic_contact(database.folder, "x" * 121)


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
