import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.research.cohort import read_cohort
from models.lesion.cohort import Measurement
from tests.support.tables import saved


@pytest.fixture
def read(tmp_path):
    def cohort(cells):
        table = saved(tmp_path, [["patient", *cells], ["007", *cells.values()]])
        return read_cohort([table], purpose="predict")

    return cohort


@pytest.mark.parametrize(
    ("header", "test"),
    [
        ("MDTc", "discontinuity_contra"),
        ("ddt I", "direction_ipsi"),
        ("2D-FFMc", "form_contra"),
        ("MCT-radial_i", "radial_ipsi"),
        ("MCTi", "coherence_ipsi"),
        ("Coherence Contralesional (%)", "coherence_contra"),
    ],
)
def test_spellings_of_a_test(read, header, test):
    assert read({header: "15"}).measurements[0] == {test: Measurement(15)}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"MCTc": "15%"}, Measurement(15)),
        ({"MCTc": "> 100 %"}, Measurement(None, 100, None, "beyond_range")),
        ({"MCTc": "", "MCTc_status": "Beyond range"}, Measurement(None, 100, None, "beyond_range")),
        ({"MCTc": ">60"}, Measurement(None, 60, None, "partial")),
        ({"MCTc": "<1"}, Measurement(1)),
        ({"DDTc": "4.5°"}, Measurement(4.5)),
        ({"SDTc": "×1.2"}, Measurement(1.2)),
        (
            {"MCTc": "40", "MCTc_low": "20", "MCTc_high": ">100", "MCTc_status": "partial"},
            Measurement(40, 20, None, "partial"),
        ),
    ],
)
def test_cells(read, cells, expected):
    assert list(read(cells).measurements[0].values()) == [expected]


def test_an_unscored_status_outweighs_a_number(read):
    row = read({"MCTc": "100", "MCTc_status": "not_seen"})
    assert (row.measurements[0], row.frame.at[0, "coherence_contra_status"]) == ({}, "not_seen")


def test_a_right_lesion_makes_the_left_field_contralesional(read):
    row = read({"lesion side": "Right", "form_left": "60", "form_right": "20"})
    assert row.measurements[0] == {"form_contra": Measurement(60), "form_ipsi": Measurement(20)}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"MCTc": "0.15"}, "row 2, column MCTc: '0.15' looks like a proportion"),
        ({"MCTc": "150"}, "impossible threshold"),
        ({"MCTc": "-5"}, "impossible threshold"),
        ({"MCTc": "0"}, "impossible threshold"),
        ({"SDTc": "0.9"}, "impossible threshold"),
        ({"SDTc": "20%"}, "wrong unit"),
        ({"MCTc": "refused"}, "not a number"),
        ({"MCTc": "15", "MCTc_low": "20"}, "outside its own interval"),
        ({"MCTc_low": "500", "MCTc": "15"}, "column MCTc_low: '500' is an impossible"),
        ({"MCTc": "15", "MCTc_status": "fine"}, "is none of: complete"),
        ({"MCTc": "", "MCTc_status": "complete"}, "is empty"),
        ({"MCTc": "15", "coherence_contra": "15"}, "the same test"),
        ({"MCTc": "15", "cohort_format": "2"}, "newer Bedside"),
    ],
)
def test_impossible_cells_are_named(read, cells, message):
    with pytest.raises(BedsideError, match=message):
        read(cells)


def test_a_row_is_judged_by_the_range_that_it_was_measured_in(read):
    wider = {"stimulus.direction.easiest": "90", "stimulus.coherence.easiest": "60"}
    [found] = read({"DDTc": "70", "MCTc": ">60"} | wider).measurements
    assert list(found.values()) == [Measurement(70), Measurement(None, 60, None, "beyond_range")]
