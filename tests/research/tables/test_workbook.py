import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import as_rows, clean_table, essence, workbook

ROWS = HEADER, *BODY = as_rows(clean_table())


@pytest.mark.parametrize("second_header", [HEADER, ["ID", "Dx", *HEADER[2:]]])
def test_a_second_sheet_of_patients_is_never_passed_over(study, second_header):
    book = workbook(A=ROWS[:15], B=[second_header, *ROWS[15:]], notes=[["Read me"]])
    with pytest.raises(BedsideError, match=r'several sheets: A, B.*--sheet "A" --sheet "B"'):
        study(book)
    assert len(study(book, sheets=["a"]).labels) == 14


def test_named_sheets_are_one_cohort_and_a_codebook_is_none(study, clean):
    book = workbook(A=ROWS[:15], B=[HEADER, *ROWS[15:]])
    assert essence(study(book, sheets=["A", "B"])) == clean
    with pytest.raises(BedsideError, match=r"no sheet 'C'. Its sheets are A, B"):
        study(book, sheets=["C"])
    codebook = [["variable", "meaning"], ["group", "the side"], ["naming", "words"]]
    assert essence(study(workbook(codebook=codebook, data=ROWS))) == clean


def test_hidden_rows_and_columns_must_be_settled(study, clean):
    old = [[*row, number % 3] for number, row in enumerate(BODY)]
    book = workbook(data=[[*HEADER, "old"], *old, ["X1", "left", 58, 6, 70, 1]])
    book.active.row_dimensions[26].hidden = book.active.column_dimensions["F"].hidden = True
    with pytest.raises(BedsideError, match=r"rows 26 and columns F. Pass --hidden skip"):
        study(book)
    assert essence(study(book, hidden="skip")) == clean
    assert study(book, hidden="use").values.shape == (25, 4)


def test_merged_cells_hold_for_each_of_their_rows(study, clean):
    top = [["Study"], ["id", "group", "Language", "Executive"], [None, None, *HEADER[2:]]]
    book = workbook(data=[*top, *BODY])
    for cells in ("A1:E1", "A2:A3", "B2:B3", "D2:E2", "B4:B15", "B16:B27"):
        book.active.merge_cells(cells)
    assert essence(study(book)) == clean


def test_a_formula_that_was_never_worked_out_is_not_a_gap(study):
    with pytest.raises(BedsideError, match=r"cell C2 holds a formula"):
        study(workbook(data=[HEADER, ["P99", "left", "=20+21", 5, 60], *BODY]))


@pytest.mark.parametrize("shape", ["0_%", "0.0_%_);(0.0_%)", '0"%"', r"0\%", "0*%", "[$%-409]0"])
def test_a_percent_sign_that_is_only_decoration_does_not_scale(study, clean, shape):
    book = workbook(data=ROWS)
    for cell in book.active["C"]:
        cell.number_format = shape
    assert essence(study(book)) == clean
