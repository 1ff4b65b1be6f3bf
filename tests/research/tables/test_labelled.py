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
