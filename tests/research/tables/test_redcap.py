import re

import numpy as np
import pandas as pd
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import as_rows, clean_table, essence

TICKED, UNOPENED = np.arange(24) % 3 == 1, np.arange(24) % 6 == 0
EXPECTED = np.where(UNOPENED, np.nan, TICKED)


def export(status):
    """A form of tests, and then a form with one checkbox."""
    return clean_table().assign(tests_complete=2, sign___1=TICKED * 1, exam_complete=status)


def test_a_checkbox_of_an_unopened_form_is_missing(study):
    np.testing.assert_equal(study(export(2 * ~UNOPENED)).values[:, 3], EXPECTED)


def test_the_same_in_an_export_of_labels_whose_headers_repeat(study):
    table = export(np.where(UNOPENED, "Incomplete", "Complete")).assign(tests_complete="Complete")
    table["sign___1"] = np.where(TICKED, "Checked", "Unchecked")
    header, *rows = as_rows(table)
    header[5:] = "Complete?", "Signs (choice=Neglect)", "Complete?"
    np.testing.assert_equal(study([header, *rows]).values[:, 3], EXPECTED)


def test_where_no_form_is_marked_complete_its_scores_decide_or_the_user_does(study):
    table = export(0)
    with pytest.raises(BedsideError, match=r"never filled in.*sign___1=none"):
        study(table)
    assert study(table, missing=["sign___1=none"]).values[:, 3].tolist() == TICKED.tolist()
    table.insert(6, "fields", np.where(UNOPENED, np.nan, np.arange(24) % 4))
    np.testing.assert_equal(study(table).values[:, 4], EXPECTED)


def test_a_checkbox_under_a_tidied_name_is_asked_about(study):
    table = export(2 * ~UNOPENED).rename(columns=lambda name: re.sub("_+", " ", name).title())
    with pytest.raises(BedsideError, match=r"row 2, column Sign 1: .*never filled in"):
        study(table)


def test_redcaps_rows_for_each_form_are_one_visit_under_the_records_label(study, clean):
    table = clean_table().rename(columns={"id": "record_id"}).set_index("record_id")
    forms = [
        table[["group"]],
        table[["naming"]].assign(redcap_repeat_instrument="words", redcap_repeat_instance=1),
        table[["span", "trails"]].assign(
            redcap_repeat_instrument="speed", redcap_repeat_instance=1, speed_complete=2
        ),
    ]
    export = pd.concat(forms).sort_index(kind="stable").reset_index()
    assert essence(study(export)) == clean


def test_redcaps_events_stay_apart_even_in_the_first_column(study):
    visits = [clean_table().assign(redcap_event_name=name) for name in ("baseline", "later")]
    table = pd.concat(visits).assign(redcap_repeat_instance="").set_index("redcap_event_name")
    assert len(study(table.reset_index().rename(columns={"id": "record_id"})).labels) == 48
