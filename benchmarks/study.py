"""How long `bedside study` takes, beside pingouin computing the same report's ICCs alone."""

import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
import pingouin

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.research.study import run_study
from benchmarks.clinic import fill_clinic
from benchmarks.common import table

# The clinic's visits are 30 days apart.
_RETEST_DAYS = 31
# With more people than this, pingouin takes minutes.
_MOST_SESSIONS_FOR_PEER = 50


def cpu_s(action):
    start = time.process_time()
    action()
    return time.process_time() - start


def peer_iccs(values_csv):
    for _, own in pd.read_csv(values_csv).query("pairs == 'all'").groupby("measure"):
        if len(own) >= 3:
            long = own.melt("participant", ["first_log10", "second_log10"])
            with warnings.catch_warnings(action="ignore"):
                pingouin.intraclass_corr(long, "participant", "variable", "value")


def row(folder, sessions):
    data, reference, out = folder / "data", folder / "reference.csv", folder / "out"
    fill_clinic(data, sessions)
    with Database(data) as database:
        affected = {
            s.patient: "left" if "parietal" in s.group else "none" for s in list_sessions(database)
        }
    pd.DataFrame(affected.items(), columns=["patient", "affected_field"]).to_csv(
        reference, index=False
    )
    options = {"reference": reference, "retest_days": _RETEST_DAYS}
    numbers = cpu_s(lambda: run_study(data, **options).to_dict())
    report = cpu_s(lambda: run_study(data, out=out, **options))
    if sessions > _MOST_SESSIONS_FOR_PEER:
        return sessions, numbers, report, "", ""
    peer = cpu_s(lambda: peer_iccs(out / "retest_values.csv"))
    return sessions, numbers, report, peer, numbers / peer


def main():
    with tempfile.TemporaryDirectory() as scratch:
        table(
            "A study of full batteries, in CPU seconds",
            ["Sessions", "Every number", "With all files", "pingouin's ICCs", "Numbers ÷ pingouin"],
            [row(Path(scratch) / str(sessions), sessions) for sessions in (50, 2000)],
        )


if __name__ == "__main__":
    main()
