import numpy as np
import pyreadstat
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import clean_table, essence, study_of

LABELS = {"group": {1: "left", 2: "right"}, "span": {4: "floor", 8888: "Not done"}}


def coded():
    """Row 0 lacks its naming, and row 1 its span, by a code that has a label."""
    table = clean_table()
    table["group"] = 1 + (table["group"] == "right")
    table.loc[1, "span"] = 8888
    return table.astype({"naming": float})


@pytest.fixture
def expected(study):
    table = clean_table().astype(object)
    table.loc[0, "naming"] = table.loc[1, "span"] = None
    return essence(study(table))


def test_spss_with_its_labels_and_declared_codes(tmp_path, expected):
    table = coded()
    table.loc[0, "naming"] = 50.5
    pyreadstat.write_sav(
        table, tmp_path / "t.sav", variable_value_labels=LABELS, missing_ranges={"naming": [50.5]}
    )
    found = study_of(tmp_path / "t.sav")
    assert (essence(found), found.groups) == (expected, ["left", "right"])


@pytest.mark.parametrize("version", [114, 118])
def test_stata_with_its_labels_and_single_precision(tmp_path, expected, version):
    table = coded().astype({"trails": np.float32})
    table.loc[0, "naming"] = np.nan
    table.to_stata(tmp_path / "t.dta", write_index=False, value_labels=LABELS, version=version)
    found = study_of(tmp_path / "t.dta")
    assert (essence(found), found.groups) == (expected, ["left", "right"])


@pytest.mark.parametrize(("start", "kind"), [(b"$FL2", "SPSS"), (b"<stata_dta>", "Stata")])
def test_a_damaged_file_is_named(tmp_path, start, kind):
    (tmp_path / "t").write_bytes(start + bytes(300))
    with pytest.raises(BedsideError, match=f"not a readable {kind} file"):
        study_of(tmp_path / "t")


def sav(folder, name, values, labels):
    table = clean_table().assign(**{name: np.resize(values, 24)})
    pyreadstat.write_sav(table, folder / "t.sav", variable_value_labels={name: labels})
    return folder / "t.sav"


@pytest.mark.parametrize(("code", "label"), [(6, "Limb in a cast"), (4, "Intubated"), (-2, "Away")])
def test_a_value_labelled_as_a_reason_or_off_the_scale_stops(tmp_path, code, label):
    path = sav(tmp_path, "item", [0, 1, 2, 3, 1, code], {0: "normal", 3: "severe", code: label})
    with pytest.raises(BedsideError, match=f"{label}.*item={code}"):
        study_of(path)
    assert np.nanmax(study_of(path, missing=[f"item={code}"]).values[:, 3]) == 3


@pytest.mark.parametrize(
    "labels",
    [
        {5: "Asleep"},
        {0: "normal", 4: "severe, which nobody scored", 5: "Asleep"},
        {0: "normal", 5: "Cannot assess"},
        {0: "a", 1: "b", 2: "c", 3: "d", 5: "Asleep"},
    ],
)
def test_a_label_beyond_the_scale_stops_whatever_else_is_labelled(tmp_path, labels):
    with pytest.raises(BedsideError, match="item=5"):
        study_of(sav(tmp_path, "item", [0, 1, 2, 3, 5], labels))


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 5, 10, 15], {0: "Unable", 5: "Major help", 10: "Minor help", 15: "Independent"}),
        ([0, 1, 2, 3, 10], {0: "None", 10: "Worst"}),
        ([0, 1, 2, 3, 6], dict(enumerate("abcdefg"))),
        ([1, 2, 3, 4, 5], {1: "Never", 3: "Sometimes", 5: "Always"}),
        ([1, 2, 3], {1: "mild", 2: "mild", 3: "severe"}),
    ],
)
def test_labelled_scores_keep_their_numbers(tmp_path, values, labels):
    found = study_of(sav(tmp_path, "item", values, labels))
    assert found.values[:, 3].tolist() == np.resize(values, 24).tolist()


def test_value_labels_can_show_that_a_column_is_no_test(tmp_path, clean):
    assert essence(study_of(sav(tmp_path, "v7", [1, 2, 2], {1: "Male", 2: "Female"}))) == clean


def test_stata_codes_with_one_label_are_one_group(tmp_path, clean):
    table = clean_table().assign(group=np.repeat([1, 2, 3, 3], 6))
    labels = {"group": {1: "left", 2: "left", 3: "right"}}
    table.to_stata(tmp_path / "t.dta", write_index=False, value_labels=labels)
    assert essence(study_of(tmp_path / "t.dta")) == clean
