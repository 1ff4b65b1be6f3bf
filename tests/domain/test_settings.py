import pytest

from bedside_app import BedsideError
from bedside_app.domain.settings import load_settings


def loaded(tmp_path, content):
    path = tmp_path / "mine.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_override_changes_only_what_it_names(tmp_path, encoding):
    text = "tasks:\r\n  form:\r\n    choices:\r\n      plus: {key: 1, label: Croix é}\r\nrapid:\r\n"
    expected = load_settings().model_dump()
    expected["tasks"]["form"]["choices"]["plus"] = {"key": "1", "label": "Croix é"}
    assert loaded(tmp_path, text.encode(encoding)).model_dump() == expected


def test_an_empty_file_changes_nothing(tmp_path):
    assert loaded(tmp_path, "# nothing yet\n") == load_settings()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("stimulus: {aperture: 8}", r"unknown key stimulus.aperture \(did you mean aperture_deg"),
        ("stircase: {max_trials: 40}", "unknown key stircase .did you mean staircase"),
        ("tasks: {speed: {stimulus: {gap: 1}}}", "unknown key tasks.speed.stimulus.gap"),
        ("tasks: {radail: {easiest: 80}}", "unknown key tasks.radail .did you mean radial"),
        ("protocols: {rapdi: {budget_min: 8}}", "unknown key protocols.rapdi .did you mean rapid"),
        ("stimulus: {dot_deg: -1}", "dot_deg must be above 0"),
        ("stimulus: {dot_deg: .nan}", "dot_deg"),
        ("stimulus: {dot_deg: '0,1'}", "stimulus.dot_deg.*'0,1'"),
        ("stimulus: {eccentricity_deg: 3}", "eccentricity_deg must exceed"),
        ("tasks: {form: {easiest: 120}}", "tasks.form: easiest cannot be above 100"),
        ("staircase: {max_trials: 0}", "staircase.max_trials"),
        ("staircase: {max_trials: yes}", "staircase.max_trials"),
        ("protocols: {rapid: {order: best}}", "protocols.rapid.order.*'adaptive'"),
        ("examiner_keys: {undo: left}", "'left' has two meanings"),
        ("rapid: {settled_p: 0.9}\nrapid: {block_trials: 9}", "'rapid' is given twice"),
        ("rapid:\n\tsettled_p: 0.9", "line 2"),
        ("- a list", "must hold keys and values"),
        pytest.param("#" * 200_000, "over the limit", id="too large"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(BedsideError, match=cause):
        loaded(tmp_path, content)
