"""Stored sessions as a cohort, and that cohort as the table that export writes."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from bedside_app.domain.names import FIELDS
from bedside_app.domain.settings import Settings
from bedside_app.records.record import Record
from bedside_app.research.cohort.frame import (
    DETAILS,
    FORMAT_COLUMN,
    FORMAT_VERSION,
    RECORDS_SOURCE,
    SETTING_PREFIX,
    Cohort,
    typed_frame,
)
from bedside_app.research.cohort.groups import with_named_groups
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.write import Cell
from models.thresholds.identity import TestName


def records_cohort(
    records: Iterable[Record], settings: Settings, options: TableOptions | None = None
) -> Cohort:
    """A row for each real session, oldest first. Simulated sessions are never part of a cohort."""
    frame, _ = _records_frame(records)
    return with_named_groups(Cohort(frame=frame, settings=settings), options or TableOptions())


def cohort_table(records: Iterable[Record]) -> tuple[list[str], list[list[Cell]]]:
    """The header and rows, for `tables.write.csv_text`. It reads back as the same cohort."""
    frame, tests = _records_frame(records)
    for test in tests:
        beyond_range = frame[f"{test}_status"] == "beyond_range"
        bound = frame[f"{test}_low"].map(">{:.15g}".format)
        frame[test] = frame[test].astype(object).mask(beyond_range, bound)
    visit = frame.groupby("patient").cumcount() + 1
    table = frame.assign(visit=visit, age=frame["age"].astype("Int64"))
    details = [f"{test}_{detail}" for test in tests for detail in DETAILS]
    settings = [name for name in frame.columns if name.startswith(SETTING_PREFIX)]
    header = ["patient", "group", "visit", "lesion_side", *tests, *details, *settings, "age"]
    rows = table[header].to_numpy(object, na_value=None).tolist()
    return [*header, FORMAT_COLUMN], [[*row, FORMAT_VERSION] for row in rows]


def _records_frame(records: Iterable[Record]) -> tuple[pd.DataFrame, list[str]]:
    """The sessions' frame, and its tests: task by task, with contra and ipsi ones first."""
    rank: dict[str, tuple[bool, int, str]] = {}
    dated = []
    for record in records:
        listing = record.listing
        if listing.simulated:
            continue
        settings = record.info.settings
        cells: dict[str, Any] = {
            "source": RECORDS_SOURCE,
            "patient": listing.patient,
            "group": record.group,
            "lesion_side": listing.lesion_side,
            "age": record.info.details.age,
            "simulated": False,
        }
        for score in record.result.tests:
            if score.test not in rank:
                by_field = TestName.parse(score.test).side in FIELDS
                rank[score.test] = by_field, list(settings.tasks).index(score.task), score.test
            cells[score.test] = score.threshold
            cells |= {f"{score.test}_{detail}": getattr(score, detail) for detail in DETAILS}
        cells |= {SETTING_PREFIX + key: x for key, x in settings.stimulus_signature().items()}
        place = listing.place_in_time, listing.date_in_doubt, listing.started
        dated.append((place, listing.id, cells))
    dated.sort(key=lambda session: session[:2])
    frame = typed_frame([cells | {"row": row} for row, (*_, cells) in enumerate(dated, 2)])
    tests = sorted(rank, key=rank.__getitem__)
    return frame[[*frame.columns.difference(tests, sort=False), *tests]], tests
