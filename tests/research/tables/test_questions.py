"""One run lists every question, and an answer settles only its own column."""

import re

import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import as_rows, clean_table, workbook


def with_two_suspect_values():
    """A true -1 in `span`, and a code in `naming`."""
    table = clean_table().assign(span=[-1, *np.arange(23) % 5])
    table.loc[5, "naming"] = 999
    return table


def test_one_run_lists_every_question_and_its_answer(study):
    table = with_two_suspect_values().astype(object).rename(columns={"group": "dx"})
    table.loc[[7, 8, 9], "trails"] = "DNF", "timed out", -9
    book = workbook(data=as_rows(table))
    book.active.row_dimensions[20].hidden = True
    with pytest.raises(BedsideError, match=r"^6 things") as stopped:
        study(book)
    advice = "--hidden skip", "--label", "naming=999", "span=none", "DNF", "timed out", "trails=-9"
    assert [part for part in advice if part not in str(stopped.value)] == []
    missing = ["naming=999", "span=none", "DNF", "timed out", "trails=-9"]
    found = study(book, hidden="skip", label="dx", missing=missing)
    assert np.isnan(found.values).sum(0).tolist() == [1, 0, 3]


def test_a_bare_none_answers_for_one_column_only(study):
    with pytest.raises(BedsideError, match="does not say which"):
        study(with_two_suspect_values(), missing=["none"])
    with pytest.raises(BedsideError, match=r"^[^\n]*column naming: '999'[^\n]*$"):
        study(with_two_suspect_values(), missing=["span=none"])
    found = study(with_two_suspect_values(), missing=["999", "none"])
    assert (np.nanmax(found.values[:, 0]) < 99, found.values[0, 1]) == (True, -1)


def test_a_bare_code_does_not_wipe_out_a_true_score_elsewhere(study):
    table = clean_table()
    table.loc[0, "naming"], table.loc[[1, 2], "trails"] = 99, [99, 120]
    with pytest.raises(BedsideError, match=r"column trails: '99.0' is a code elsewhere"):
        study(table, missing=["99"])
    for answer, gaps in (("trails=none", [1, 0, 0]), ("trails=99", [1, 0, 1])):
        assert np.isnan(study(table, missing=["99", answer]).values).sum(0).tolist() == gaps


def test_the_tests_are_shown_with_their_ranges(study):
    table = clean_table().assign(naming=np.arange(24) % 9 + 30, MDTc=[">100", *range(20, 43)])
    [note] = [note for note in study(table).notes if "taken as tests" in note]
    ranges = dict(re.findall(r"(\w+) \((.*?)\)", note))
    assert list(ranges) == ["naming", "span", "trails", "discontinuity_contra"]
    assert (ranges["naming"], ranges["discontinuity_contra"]) == ("30 to 38", "20 to 100")


def test_the_advice_works_for_a_name_with_a_comma(study):
    table = with_two_suspect_values().rename(
        columns={"naming": "Naming, total", "span": "Span, change"}
    )
    found = study(table, missing=["Naming", "total=999"], exclude=["Span", "change"])
    assert [test.name for test in found.tests] == ["Naming, total", "trails"]
    assert np.isnan(found.values).sum() == 1
