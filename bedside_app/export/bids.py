"""BIDS behavioural data: trials in `beh/`, and thresholds in each subject's sessions file."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from bedside_app import __version__
from bedside_app.domain.errors import BedsideError
from bedside_app.export.cells import Cells, WideTests, session_cells, visit_cells
from bedside_app.export.columns import SESSION, TRIAL, VISIT, Column, included
from bedside_app.export.selection import Selection
from bedside_app.export.staging import Staging
from bedside_app.export.trials import TrialLines
from bedside_app.report.words import INTENDED_USE, one_line
from bedside_app.research.tables.write import Cell, csv_text
from bedside_app.scoring import summary

_BIDS_VERSION = "1.10.0"
_TASK, _MISSING = "motion", "n/a"
_UNITS = {"deg": "degree", "percent": "%", "ratio": "1", "s": "s"}
_PARTICIPANT = {
    "patient": VISIT["patient"],
    "simulated": VISIT["simulated"],
    "group": SESSION["confirmed_group"],
}
# BIDS forbids a sessions file to repeat a column of participants.tsv.
_SESSION_KEYS = {name: column for name, column in VISIT.items() if name not in _PARTICIPANT}
_README = f"""Motion vision after stroke, exported from Bedside.

Each session's trials are in beh/. Its findings and thresholds are in the subject's sessions.tsv.
The JSON file beside each table explains its columns.
An ID that BIDS cannot spell is given a label, and participants.tsv has both.

{INTENDED_USE}
"""


def write(selection: Selection, staging: Staging) -> None:
    trial_layout = {"simulated": VISIT["simulated"]} | included(TRIAL, selection.options)
    session_layout = _SESSION_KEYS | included(SESSION, selection.options)
    trials, participants = TrialLines(delimiter="\t", missing=_MISSING), list[Cells]()
    trial_header = trials.line(list(trial_layout)) + "\n"
    for label, visits in groupby(selection, key=lambda session: session.label):
        subject, tests, rows = f"sub-{label}", WideTests(), list[Cells]()
        for session in visits:
            name, cells = f"ses-{session.visit:02}", visit_cells(session)
            lines = trial_header + trials.for_session(session, [cells["simulated"]])
            stem = f"{subject}/{name}/beh/{subject}_{name}_task-{_TASK}"
            staging.write(f"{stem}_beh.tsv", lines.replace("\r\n", "\n"))
            cells |= session_cells(session) | tests.cells(session)
            rows.append({"session_id": name} | cells)
        layout = session_layout | tests.columns()
        _write_table(staging, f"{subject}/{subject}_sessions", "session_id", layout, rows)
        participants.append(cells | {"participant_id": subject, "group": session.record.group})

    _write_table(staging, "participants", "participant_id", _PARTICIPANT, participants)
    task = {
        "TaskName": _TASK,
        "TaskDescription": "Forced-choice judgements of moving dots in the left or right field.",
    }
    _write_json(staging, f"task-{_TASK}_beh.json", task | _sidecar(trial_layout))
    simulated = any(participant["simulated"] for participant in participants)
    description = {
        "Name": "Bedside motion vision" + (" (holds simulated patients)" if simulated else ""),
        "BIDSVersion": _BIDS_VERSION,
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "Bedside", "Version": __version__}],
    }
    _write_json(staging, "dataset_description.json", description)
    warning = f"\nWhere the column 'simulated' is 1: {summary.SIMULATED}\n"
    staging.write("README", _README + warning if simulated else _README)
    _refuse_mixing(staging)


def _write_table(
    staging: Staging, stem: str, index: str, layout: Mapping[str, Column], rows: Sequence[Cells]
) -> None:
    header = [index, *layout]
    lines = ([_on_one_line(row.get(name)) for name in header] for row in rows)
    text = csv_text(header, lines, delimiter="\t", missing=_MISSING)
    staging.write(f"{stem}.tsv", text.replace("\r\n", "\n"))
    _write_json(staging, f"{stem}.json", _sidecar(layout))


def _on_one_line(cell: Cell) -> Cell:
    """The validator reads a table line by line and tab by tab, whatever the quotes."""
    return (one_line(cell) or None) if isinstance(cell, str) else cell


def _sidecar(layout: Mapping[str, Column]) -> dict[str, Any]:
    sidecar: dict[str, Any] = {}
    for name, column in layout.items():
        sidecar[name] = {"Description": column.description}
        if column.unit:
            sidecar[name]["Units"] = _UNITS[column.unit]
        if column.choices:
            sidecar[name]["Levels"] = {each: each.replace("_", " ") for each in column.choices}
    return sidecar


def _write_json(staging: Staging, name: str, content: Mapping[str, Any]) -> None:
    staging.write(name, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def _refuse_mixing(staging: Staging) -> None:
    """Subjects left from another export would be missing from this one's lists."""
    own = {staging.out / name for name in staging.names}
    for path in staging.out.glob("sub-*/**/*.*"):
        if path not in own and not path.name.startswith("."):
            raise BedsideError(
                f"{staging.out} holds {path.name}, which is no part of this export, and together "
                "they would not be a valid dataset. Choose an empty folder."
            )
