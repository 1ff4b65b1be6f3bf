"""Any model or norms file either works, or gets a message."""

import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bedside_app.domain.errors import BedsideError
from bedside_app.research.norms.building import norms_from_files
from bedside_app.research.norms.showing import cutoff_table, describe_norms
from bedside_app.scoring.norms import load_norms
from bedside_app.scoring.prediction import load_model
from tests.support.patients import SETTINGS, answer, start, steady
from tests.support.tables import motion_study, saved

RELEASED = Path(__file__).parents[2] / "released" / "0.1.0" / "model.json"
NUMBERS = [0, -1, 0.5, 7, -7.9, 99, 1e-9, 1e6, 1e300, 10**400, float("nan")]
ODD = st.sampled_from([*NUMBERS, None, "", "rotation_contra", "form_left", [], {}, True, "twice"])
PATHS = st.lists(st.integers(0, 40), min_size=1, max_size=4)


def damaged(stored, path, value):
    """`path` picks a key or an item at each depth."""
    keys = list(stored) if isinstance(stored, dict) else range(len(stored))
    key = path[0] if path[0] in stored and isinstance(path[0], str) else keys[path[0] % len(keys)]
    if path[1:] and isinstance(stored[key], dict | list) and stored[key]:
        damaged(stored[key], path[1:], value)
    else:
        stored[key] = (
            2 * stored[key] if value == "twice" and isinstance(stored[key], list) else value
        )
    return json.dumps(stored)


def sit_briefly(**options):
    session = start(protocol="rapid", **options)
    answer(session, steady, 45)
    json.dumps(session.result().to_dict(), allow_nan=False)


@settings(max_examples=60)
@given(st.booleans(), PATHS, ODD)
@example(False, ["no_deficit_groups"], "twice")
@example(True, ["order", 0], "rotation_contra")
@example(True, ["recommended_length"], 99)
@example(True, ["means", 0, 1], -7.9)
def test_any_model(tmp_path_factory, released, path, value):
    file = tmp_path_factory.getbasetemp() / "model.json"
    stored = json.loads(load_model(RELEASED if released else None).to_json())
    file.write_text(damaged(stored, path, value))
    try:
        sit_briefly(model=load_model(file))
    except BedsideError as error:
        assert "model" in str(error)


@pytest.fixture(scope="module")
def norms_text(tmp_path_factory):
    table = saved(tmp_path_factory.mktemp("norms"), motion_study(20))
    return norms_from_files([table], SETTINGS).norms.to_json()


@given(st.lists(st.integers(0, 40), min_size=3, max_size=3), ODD)
def test_any_norms(tmp_path_factory, norms_text, path, value):
    file = tmp_path_factory.getbasetemp() / "norms.json"
    file.write_text(damaged(json.loads(norms_text), ["tasks", *path], value))
    try:
        norms = load_norms(file)
    except BedsideError as error:
        assert "Cannot use the norms" in str(error)
    else:
        assert describe_norms(norms, SETTINGS)
        assert "nan" not in str(cutoff_table(norms, SETTINGS))


@pytest.mark.parametrize("load", [load_model, load_norms])
@pytest.mark.parametrize(
    "text", ["[" * 100_000, '{"format": ' + "9" * 5000 + "}", "", "\0"], ids=range(4)
)
def test_what_is_no_json_gets_a_message(tmp_path, load, text):
    (tmp_path / "file.json").write_text(text)
    with pytest.raises(BedsideError, match="not JSON"):
        load(tmp_path / "file.json")
