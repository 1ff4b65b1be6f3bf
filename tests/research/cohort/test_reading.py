import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import load_settings
from bedside_app.research.cohort import read_cohort


@pytest.fixture
def cohort(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return read_cohort(paths, load_settings(), **options)

    return read


def test_every_row_is_used_or_accounted_for(cohort):
    found = cohort(
        "Patient,Group,MDTc,form_left,simulated,ward\n"
        "01,Occipito Parietal,>100,,,A\n1, Controls ,,20,,A\n3,NA,20,,,A\n"
        "4,frontal,,,,A\n5,frontal,,20,,A\n6,frontal,20,,yes,A\n"
    )
    assert [(v.patient, v.group) for v in found.visits] == [("01", "occipito-parietal")]
    assert [(v.patient, list(v.measurements)) for v in found.controls] == [("1", ["form_left"])]
    assert found.stimulus_assumed
    expected = ["ward", "row 4 (3) is left out: it has no group", "no scored", "side", "simulated"]
    assert all(words in note for words, note in zip(expected, found.notes, strict=True))


def test_an_id_in_two_tables_is_one_patient_unless_the_groups_differ(cohort):
    header = "patient,group,MDTc\n"
    found = cohort(header + "1,a,20\n2,a,20\n", header + "1,A,30\n2,b,30\n")
    assert [visit.patient for visit in found.visits] == ["1", "2 (a)", "1", "2 (b)"]
    assert "never split across folds: 1." in found.notes[0]
    assert "different person in each group: 2." in found.notes[1]


def test_stimulus_settings_are_never_mixed(cohort):
    plain = "patient,group,MDTc\n1,a,20\n"
    other = "patient,group,MDTc,stimulus.aperture_deg\n2,a,20,8\n"
    assert cohort(other).stimulus["aperture_deg"] == 8
    with pytest.raises(BedsideError, match="aperture_deg 10 against 8"):
        cohort(plain, other)
    found = cohort(plain, other, current_settings_only=True)
    assert [visit.patient for visit in found.visits] == ["1"]
    assert "(2) is left out: it has other stimulus settings" in found.notes[0]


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
