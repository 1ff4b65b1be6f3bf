import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import clean_table, essence

SOME = np.arange(24) % 3 == 0


@pytest.mark.parametrize(
    ("no", "yes"), [("no", "Yes"), ("FALSE", "TRUE"), ("absent", "present"), ("N", "Y")]
)
def test_a_two_valued_sign_is_a_test(study, no, yes):
    found = study(clean_table().assign(neglect=np.where(SOME, yes, no)))
    assert found.values[:, found.position("neglect")].tolist() == SOME.tolist()


def test_what_describes_the_patient_is_a_test_only_when_asked(study, clean):
    table = clean_table().assign(**{"Age (years)": 60 + SOME, "Sex": np.where(SOME, "M", "F")})
    assert essence(study(table)) == clean
    asked = study(table, include=["age (years)", "sex"])
    assert asked.values[:, 3:].tolist() == np.column_stack([60 + SOME, SOME]).tolist()


@pytest.mark.parametrize(("name", "values"), [("code", (1, 2)), ("is_right", ("no", "yes"))])
def test_a_column_that_may_be_the_groups_again_stops(study, name, values):
    table = clean_table().assign(**{name: np.repeat(values, 12)})
    with pytest.raises(BedsideError, match=f"column {name}: it has one value in each group"):
        study(table)
    assert len(study(table, include=[name]).tests) == 4


@pytest.mark.parametrize("name", ["M/F", "f_m", "is_male", "Geschlecht", "filter_$", "_merge"])
def test_sex_and_a_statistics_programs_own_columns_are_no_tests(study, clean, name):
    assert essence(study(clean_table().assign(**{name: 1 + SOME}))) == clean
