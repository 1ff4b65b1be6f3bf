import numpy as np
import pandas as pd
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import clean_table, essence

PEOPLE = np.repeat(np.arange(12), 3)


def visits(name, ids):
    """Noise: twelve people with three visits each."""
    scores = np.random.default_rng(0).normal(50, 10, (36, 2)).round(1)
    group = np.where(PEOPLE < 6, "a", "b")
    return pd.DataFrame({name: ids, "group": group, "x": scores[:, 0], "y": scores[:, 1]})


@pytest.mark.parametrize(
    "name", ["SubID", "subj_no", "Pt #", "PatientCode", "Participant Number", "ID_subject", "MRN"]
)
def test_the_usual_names_of_an_id_keep_visits_together(study, name):
    assert study(visits(name, 101 + PEOPLE)).patients == PEOPLE.tolist()


@pytest.mark.parametrize("ids", [[f"S{n}" for n in PEOPLE], 101 + PEOPLE, 7000 + PEOPLE * 37 % 101])
@pytest.mark.parametrize("beside_a_row_number", [False, True])
def test_an_id_under_any_other_name_stops(study, ids, beside_a_row_number):
    table = visits("Kürzel", ids).sample(frac=1, random_state=0)
    if beside_a_row_number:
        table = table.assign(id=range(36))
    with pytest.raises(BedsideError, match=r'column Kürzel: its values repeat.*--id "Kürzel"'):
        study(table)
    found = study(table, id="Kürzel")
    assert (len(set(found.patients)), len(found.tests)) == (12, 2)


def test_visits_with_no_id_stop(study):
    table = visits("Session", [1, 2, 3] * 12)
    with pytest.raises(BedsideError, match=r"has visits.*--id none"):
        study(table)
    assert len(set(study(table, id="none").patients)) == 36


@pytest.mark.parametrize("numbers", [range(101, 125), [*range(101, 113), *range(201, 213)]])
def test_a_running_number_is_never_a_test(study, clean, numbers):
    table = clean_table()
    assert essence(study(table.assign(id=numbers).rename(columns={"id": "Lfd"}))) == clean
    assert essence(study(table.assign(Lfd=numbers))) == clean


@pytest.mark.parametrize("numbers", [np.arange(24) * 7, 4_000_000 + np.arange(24) * 7919 % 1000])
def test_a_column_that_may_be_a_second_id_stops(study, numbers):
    table = clean_table().assign(Akte=numbers)
    with pytest.raises(BedsideError, match=r"column Akte: each patient has a whole number"):
        study(table)
    assert len(study(table, include=["Akte"]).tests) == 4


def test_a_test_that_separates_perfectly_is_no_id(study):
    table = clean_table(60)
    table["naming"] = np.arange(60) * 5 % 7 + 30 * (table["group"] == "right")
    assert len(study(table).tests) == len(study(table.drop(columns="id")).tests) == 3


@pytest.mark.parametrize("word", ["NA", "?", "unknown"])
def test_missing_ids_are_different_patients(study, clean, word):
    table = clean_table()
    table.loc[::4, "id"] = word
    assert essence(study(table)) == clean


def test_an_id_written_on_the_first_visit_alone_stops(study):
    with pytest.raises(BedsideError, match=r"row 3, 4, 6.*the ID is empty"):
        study(visits("id", [f"S{n}" if at % 3 == 0 else "" for at, n in enumerate(PEOPLE)]))


@pytest.mark.parametrize("slip", ["s0", "S 0", "S-0"])
def test_ids_that_differ_only_in_case_or_spacing_stop(study, slip):
    table = visits("id", [slip, *(f"S{n}" for n in PEOPLE[1:])])
    with pytest.raises(BedsideError, match=r"may be the same patient as"):
        study(table)
    assert len(set(study(table, id="id").patients)) == 13


def test_with_no_id_copied_rows_and_numbers_given_by_group_stop(study):
    table = clean_table().drop(columns="id")
    with pytest.raises(BedsideError, match="rows 26, 27, 28, 29, 30, 31, … are copies"):
        study(pd.concat([table] * 2))
    numbered = table.assign(Akte=np.arange(24) * 7 % 24 * 3 + np.repeat([1000, 2000], 12))
    with pytest.raises(BedsideError, match="column Akte: each patient has a whole number"):
        study(numbered)


@pytest.mark.parametrize("items", [5, 10])
def test_equal_rows_from_coarse_scales_are_no_copies(study, items):
    rng = np.random.default_rng(items)
    severity = rng.exponential(size=(150, 1)) + rng.normal(0, 0.2, (150, items))
    table = pd.DataFrame(severity.clip(0, 3).astype(int)).add_prefix("item")
    table.insert(0, "group", rng.choice(["a", "b"], 150))
    assert table.duplicated().mean() > 0.25
    assert len(set(study(table).patients)) == 150
