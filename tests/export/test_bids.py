import json
import os
import subprocess
from importlib.resources import files

import pytest

from bedside_app import BedsideError


def validate(dataset, scratch):
    """The official validator, with no permission to use the network."""
    from deno import find_deno_bin

    bundle = files("bids_validator_deno") / "bids-validator.js"
    command = [find_deno_bin(), "run", "--allow-read", "--allow-env", bundle, dataset, "--json"]
    env = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(scratch)}
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["issues"]["issues"]


@pytest.mark.posix  # the validator is not installed under Wine
@pytest.mark.parametrize("asked", [False, True])
def test_the_official_validator_passes_it(exported, tmp_path, asked):
    issues = validate(exported("bids", with_notes=asked, with_dates=asked), tmp_path / "deno")
    assert [issue for issue in issues if issue["severity"] == "error"] == []
    # Only the clinic can name its authors, licence and institution.
    assert [i for i in issues if not i["code"].endswith(("_RECOMMENDED", "_AUTHORS"))] == []


def test_each_person_has_a_subject_of_their_own(ward, exported, rows):
    out = exported("bids")
    people = rows(out / "participants.tsv")
    assert len({person["participant_id"].lower() for person in people}) == len(people) == 8
    assert rows(out / "participants.tsv", participant_id="sub-007")[0]["simulated"] == "0"
    first, second = rows(out / "sub-007" / "sub-007_sessions.tsv")
    assert (first["session"], second["session_id"], second["day"]) == (ward.severe, "ses-02", "30")
    beyond = [name.removesuffix("_state") for name, cell in first.items() if cell == "beyond_range"]
    assert {first[test] for test in beyond} == {"n/a"}


def test_no_column_is_in_both_the_participants_file_and_a_sessions_file(exported, rows):
    out = exported("bids", with_notes=True, with_dates=True)
    shared = rows(out / "participants.tsv")[0].keys()
    for path in out.glob("sub-*/*_sessions.tsv"):
        assert not shared & rows(path)[0].keys()
        assert list(rows(path)[0])[3] == "conclusion"


def test_a_subject_keeps_its_label_in_any_selection_and_datasets_never_mix(exported, tmp_path):
    everyone = exported("bids")
    [alone] = exported("bids", out=tmp_path / "one", patients=["ab"]).glob("sub-*")
    assert alone.name != "sub-ab"
    assert (everyone / alone.name).is_dir()
    with pytest.raises(BedsideError, match="no part of this export"):
        exported("bids", patients=["ab"], overwrite=True)
