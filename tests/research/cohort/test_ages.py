import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.research.cohort import read_cohort
from bedside_app.research.tables.options import TableOptions
from tests.support.tables import saved

ADULTS = [55, 61, 48, 72, 66, 59, 70]


@pytest.fixture
def ages(tmp_path):
    def read(cells, **options):
        rows = [[f"C{n}", age, 10 + n % 3 / 2] for n, age in enumerate(cells)]
        path = saved(tmp_path, [["patient", "age", "form_left"], *rows])
        cohort = read_cohort([path], options=TableOptions(**options), purpose="norms")
        return cohort.frame["age"].fillna(-1).tolist()

    return read


@pytest.mark.parametrize(
    "text", ["90+", "90 + yrs", ">90", ">= 90", "≥90", "90 years or older", "Over 90"]
)
def test_the_oldest_class_of_a_deidentified_file_is_its_bound(ages, text):
    assert ages([text, *ADULTS]) == [90, *ADULTS]


@pytest.mark.parametrize("age", [0, 1, 6.5, 12, -1, 999, "50+"])
def test_an_age_that_no_adult_has_stops_until_it_is_named_as_missing(ages, age):
    with pytest.raises(BedsideError, match="row 2, column age"):
        ages([age, *ADULTS])
    assert ages([age, *ADULTS], missing=[f"age={age}"]) == [-1, *ADULTS]


def test_norms_may_span_all_ages(ages):
    assert ages([9, 12, 16, 19, *ADULTS]) == [9, 12, 16, 19, *ADULTS]
