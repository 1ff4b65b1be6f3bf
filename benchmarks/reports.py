"""How long a report and a CSV export take, each as a command from a cold start."""

import csv
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bedside_app.records.folder import DataFolder
from benchmarks.clinic import fill_clinic
from benchmarks.common import bedside_s, python_s, table

SESSIONS = tuple(map(int, sys.argv[1:])) or (200, 2000)
REPEATS = 3
# The least that the usual way to a chart in a PDF costs.
BLANK_PDF = (
    "import io, matplotlib.figure as m; f = m.Figure(); f.subplots();"
    " f.savefig(io.BytesIO(), format='pdf')"
)


def fresh_report_s(folder: DataFolder, session: str) -> float:
    shutil.rmtree(folder.reports(session), ignore_errors=True)
    return bedside_s("report", session, "--data-dir", folder.root)


def bare_dump_s(folder: DataFolder, out: Path) -> float:
    start = time.perf_counter()
    with closing(sqlite3.connect(folder.database)) as connection, out.open("w", newline="") as file:
        csv.writer(file).writerows(connection.execute("SELECT * FROM events"))
    return time.perf_counter() - start


def measure(sessions: int, scratch: Path) -> list[tuple[str, float, int, str, float]]:
    folder = DataFolder(scratch / "data")
    ids = fill_clinic(folder.root, sessions)
    blank = python_s("-c", BLANK_PDF, repeats=REPEATS)
    rows = [
        (
            f"Report on a {visit} visit, HTML and both PDFs",
            statistics.median(fresh_report_s(folder, session) for _ in range(REPEATS)),
            2,
            "an empty Matplotlib PDF",
            blank,
        )
        for visit, session in (("first", ids[3]), ("third", ids[5]))
    ]
    command = "export", "--format", "csv", "--out", scratch / "csv", "--data-dir", folder.root
    export_s = bedside_s(*command)
    dump_s = bare_dump_s(folder, scratch / "dump.csv")
    return [*rows, ("CSV export", export_s, 10, "the log alone, SQLite to csv", dump_s)]


def main() -> None:
    rows = []
    for sessions in SESSIONS:
        with tempfile.TemporaryDirectory() as scratch:
            for what, took, target, baseline, base in measure(sessions, Path(scratch)):
                rows.append((what, f"{sessions:,}", took, target, baseline, base, took / base))
    headings = "What", "Sessions", "Seconds", "Target", "Baseline", "Its seconds", "Ratio"
    table("Reports and exports", headings, rows)


if __name__ == "__main__":
    main()
