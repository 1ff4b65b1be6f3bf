import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.research.cohort import read_cohort
from bedside_app.research.tables.options import TableOptions


@pytest.fixture
def cohort(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return read_cohort(paths, options=TableOptions(**options), purpose="train")

    return read


def test_the_frame_is_typed(cohort):
    frame = cohort("patient,group,MDTc\n007,1,>100\n8,1.0,15\n9,01,\n").frame
    assert frame[["patient", "group"]].to_numpy().tolist() == [["007", "1"], ["8", "1"], ["9", "1"]]
    kinds = frame.dtypes.astype(str)
    assert kinds[["group", "simulated", "age"]].tolist() == ["str", "bool", "float64"]
    assert kinds.filter(like="discontinuity").tolist() == ["float64"] * 3 + ["str"]


@pytest.mark.parametrize(
    "label", ["Controls", "healthy control", "HC", "Healthy-Volunteers", "CTRL"]
)
def test_other_names_of_the_controls(cohort, label):
    assert cohort(f"patient,group,MDTc\n1,{label},20\n").frame["group"].tolist() == ["control"]


@pytest.mark.parametrize(
    "label", ["normal", "NC", "stroke control", "age-matched controls", "Kontrolle"]
)
def test_a_label_that_may_mean_controls_stops(cohort, label):
    text = f"patient,group,MDTc\n1,{label},20\n"
    with pytest.raises(BedsideError, match=f'row 2.*--control "{label}"'):
        cohort(text)
    assert cohort(text, controls=[label]).frame["group"].tolist() == ["control"]
    assert cohort(text, controls=["none"]).frame["group"].tolist() == [label]


def test_training_reads_the_ages_of_an_export_as_it_does_those_of_the_records(cohort):
    assert cohort("patient,group,MDTc,age,cohort_format\n1,control,20,63,1\n").visits()[0].age == 63


def test_a_patients_label_holds_for_their_other_rows(cohort):
    assert cohort("patient,group,MDTc\n1,,20\n1,a,30\n").frame["group"].tolist() == ["a", "a"]


def test_an_id_in_two_tables_is_one_patient_unless_the_groups_differ(cohort):
    header = "patient,group,MDTc\n"
    found = cohort(header + "1,a,20\n2,a,20\n", header + "1,A,30\n2,b,30\n")
    assert [visit.patient for visit in found.visits()] == ["1", "2 (a)", "1", "2 (b)"]
    assert "never split across folds: 1." in found.notes[-2]
    assert "different person in each group: 2." in found.notes[-1]


def test_stimulus_settings_are_never_mixed(cohort):
    plain = "patient,group,MDTc\n1,a,20\n"
    other = "patient,group,MDTc,stimulus.aperture_deg\n2,a,20,8\n"
    assert cohort(other).shared_stimulus()["aperture_deg"] == 8
    with pytest.raises(BedsideError, match="aperture_deg 10 against 8"):
        cohort(plain, other).shared_stimulus()
    found = cohort(plain, other).real(current_settings_only=True)
    assert [visit.patient for visit in found.visits()] == ["1"]
    assert "(2) is left out: it has other stimulus settings" in str(found.left_out[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("patient,group,MDTc\n1,a,20\n1,control,20\n", "row 3.*two groups"),
        ("patient,group,MDTc\n,a,20\n", "row 2, column patient: the ID is empty"),
        ("patient,MDTc\n1,20\n", "no column 'group'"),
        ("group,MDTc\na,20\n", "no column 'patient'"),
        ("patient,group,naming\n1,a,20\n", "no column of this battery"),
    ],
)
def test_a_faulty_cohort_is_refused(cohort, text, message):
    with pytest.raises(BedsideError, match=message):
        cohort(text)
