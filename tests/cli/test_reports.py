from pathlib import Path

from tests.support.patients import steady
from tests.support.stored import clinic_model, store


def test_report_prints_a_path_or_the_note_and_rescores(bedside, tmp_path):
    data = tmp_path / "data"
    older, latest = store(data, steady, 40, patient="[b]7"), store(data, steady, 40)

    def report(*arguments):
        done = bedside("report", *arguments, "--data-dir", data)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    assert Path(report()) == data / "reports" / latest / "report-1.html"
    assert "patient [b]7" in report(older, "--note")
    (data / "model.json").write_text(clinic_model().to_json())
    pdf = Path(report("[b]7", "--rescore", "--pdf", "--paper", "letter"))
    assert pdf == data / "reports" / older / "report-2-letter.pdf"
    assert pdf.read_bytes().startswith(b"%PDF")


def test_export_writes_those_chosen_and_refuses_in_words(bedside, tmp_path):
    data, out = tmp_path / "data", tmp_path / "out"
    chosen, other = store(data, steady, 20), store(data, steady, 20, patient="7")
    command = "export", "--format", "csv", "--out", out, "--patient", "007", "--data-dir", data
    assert "Exported 1 session" in bedside(*command).stdout
    trials = (out / "trials.csv").read_text()
    assert (trials.count(chosen), trials.count(other)) == (20, 0)
    again = bedside(*command)
    assert (again.returncode, "--overwrite" in again.stderr) == (1, True)
    assert "Traceback" not in again.stderr
