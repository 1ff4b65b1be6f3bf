from pathlib import Path

from tests.support.patients import steady
from tests.support.stored import clinic_model, store


def test_report_prints_a_path_or_the_note_and_rescores(command, tmp_path):
    data = tmp_path / "data"
    older, latest = store(data, steady, 40, patient="[b]7"), store(data, steady, 40)
    assert Path(command("report").strip()) == data / "reports" / latest / "report-1.html"
    assert "patient [b]7" in command("report", older, "--note")
    (data / "model.json").write_text(clinic_model().to_json())
    pdf = Path(command("report", "[b]7", "--rescore", "--pdf", "--paper", "letter").strip())
    assert pdf == data / "reports" / older / "report-2-letter.pdf"
    assert pdf.read_bytes().startswith(b"%PDF")


def test_export_writes_those_chosen_and_does_not_overwrite(command, tmp_path):
    data = tmp_path / "data"
    chosen, other = store(data, steady, 20), store(data, steady, 20, patient="7")
    export = "export", "--format", "csv", "--out", "out", "--patient", "007"
    assert "Exported 1 session" in command(*export)
    trials = (tmp_path / "out" / "trials.csv").read_text()
    assert (trials.count(chosen), trials.count(other)) == (20, 0)
    assert "--overwrite" in command(*export, refused=True)
