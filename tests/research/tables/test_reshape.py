import pandas as pd
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import clean_table, essence


@pytest.mark.parametrize("names", [("test", "score"), ("Prüfung", "Wert")])
def test_a_long_table_stops_and_then_reads_as_the_wide_one(study, clean, names):
    long = clean_table().melt(["id", "group"], var_name=names[0], value_name=names[1])
    with pytest.raises(BedsideError, match=f'--long "{",".join(names)}"'):
        study(long)
    assert essence(study(long, long=names)) == clean


@pytest.mark.parametrize("first", ["id", "group", "value"])
def test_the_tests_of_a_long_table_need_a_column_of_their_own(study, first):
    with pytest.raises(BedsideError, match="--long must name different columns"):
        study(clean_table().melt(["id", "group"]), long=[first, "value"], id="id")


def test_a_fault_in_a_long_table_is_given_its_own_row(study):
    long = clean_table().astype(object).melt(["id", "group"])
    with pytest.raises(
        BedsideError, match="row 74, column variable: 'naming' is this patient's second"
    ):
        study(pd.concat([long, long[:1]]), long=["variable", "value"])
    long.loc[30, "value"] = "high"
    with pytest.raises(BedsideError, match="row 32, column span: 'high' is not a number"):
        study(long, long=["variable", "value"])


def test_a_long_table_of_the_battery_with_two_visits(study):
    rows = [
        f"p{n},{'ab'[n % 2]},{visit},{task},{side},{level}\n"
        for n in range(4)
        for visit in (1, 2)
        for task, side, level in (("Radial", "contra", ">100"), ("MDT", "ipsi", 10))
    ]
    text = "patient,group,visit,task,field,threshold\n" + "".join(rows)
    with pytest.raises(BedsideError, match='--long "task,field,threshold"'):
        study(text)
    found = study(text, long=["task", "field", "threshold"])
    assert (found.values.tolist(), found.patients) == ([[2, 1]] * 8, [0, 0, 1, 1, 2, 2, 3, 3])
