import re

import pytest

FORMS = {
    "integer": r"-?\d+",
    "number": r"-?\d+(\.\d+)?",
    "datetime_seconds_ymd": r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d",
    "": r"(?s)[^=@].*",
}


@pytest.fixture
def project(exported, rows):
    out = exported("redcap", with_notes=True)
    return rows(out / "data_dictionary.csv"), rows(out / "import.csv")


def test_the_dictionary_keeps_redcaps_rules(project):
    fields, _ = project
    names = [field["Variable / Field Name"] for field in fields]
    assert (len(fields[0]), names[0], len(set(names))) == (18, "record_id", len(names))
    assert all(re.fullmatch("[a-z][a-z0-9_]{0,25}", name) for name in names)
    assert all(field["Field Label"] for field in fields)
    forms = [field["Form Name"] for field in fields]
    assert forms == sorted(forms, key=forms.index)  # each form's fields lie together
    assert {"radial_contra", "radial_left", "rotation_ipsi_state"} <= set(names)


def test_every_value_is_one_that_its_field_accepts(project):
    fields, rows = {field["Variable / Field Name"]: field for field in project[0]}, project[1]
    for row in rows:
        form = row.pop("redcap_repeat_instrument") or "bedside_patient"
        assert bool(row.pop("redcap_repeat_instance")) == (form == "bedside_session")
        assert row.keys() == fields.keys()
        for name, value in ((name, value) for name, value in row.items() if value):
            field = fields[name]
            assert name == "record_id" or field["Form Name"] == form
            choices = field["Choices, Calculations, OR Slider Labels"]
            pattern = {
                "yesno": "0|1",
                "dropdown": "|".join(re.findall(r"(\w+),", choices)),
            }.get(field["Field Type"], FORMS[field["Text Validation Type OR Show Slider Number"]])
            assert re.fullmatch(pattern, value), (name, value)


def test_the_dictionary_is_the_same_whatever_is_exported(ward, exported, tmp_path, rows):
    whole = exported("redcap", with_notes=True) / "data_dictionary.csv"
    one = exported("redcap", out=tmp_path / "one", sessions=[ward.sideless])
    assert (one / "data_dictionary.csv").read_bytes() == whole.read_bytes()
    assert not {"notes", "examiner", "observations"} & rows(one / "import.csv")[0].keys()


def test_sessions_are_repeating_instances_of_one_record(ward, project):
    own = [row for row in project[1] if row["record_id"] == "007"]
    assert [(row["redcap_repeat_instance"], row["session"], row["started"]) for row in own] == [
        ("", "", ""),
        ("1", ward.severe, "2026-01-31 10:00:00"),
        ("2", ward.second, "2026-03-02 10:00:00"),
    ]
    keys = [(row["record_id"].lower(), row["redcap_repeat_instance"]) for row in project[1]]
    assert len(set(keys)) == len(keys)
