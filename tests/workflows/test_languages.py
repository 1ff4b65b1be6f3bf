import pytest

from bedside_app import BedsideError
from bedside_app.records.folder import DataFolder
from bedside_app.workflows.languages import check_languages, start_language_file


def test_a_started_file_is_listed_checked_and_never_overwritten(tmp_path):
    folder = DataFolder(tmp_path)
    path = start_language_file(folder, "nl")
    assert "Não vi nada" in start_language_file(folder, "pt-PT").read_text(encoding="utf-8")
    assert not any(check.problem for check in check_languages(folder))
    path.write_text("name: Nederlands")
    problems = {check.code: check.problem for check in check_languages(folder) if check.problem}
    assert list(problems) == ["nl"] and "it lacks english_name" in problems["nl"]
    with pytest.raises(BedsideError, match="exists already"):
        start_language_file(folder, "NL")


def test_a_code_cannot_steer_the_file_elsewhere(tmp_path):
    with pytest.raises(BedsideError, match="looks like nl"):
        start_language_file(DataFolder(tmp_path), "../config")
