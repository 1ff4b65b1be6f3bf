"""Stored sessions as a cohort table."""

from collections import Counter
from collections.abc import Iterable

from bedside_app.records.record import Record
from bedside_app.research.tables import battery
from bedside_app.research.tables.write import Cell

PATIENT_COLUMN, GROUP_COLUMN = "patient", "group"
_LEADING = (PATIENT_COLUMN, GROUP_COLUMN, battery.VISIT_COLUMN, battery.SIDE_COLUMN)


def cohort_table(records: Iterable[Record]) -> tuple[list[str], list[list[Cell]]]:
    """The header and one row per real session, oldest first, for `tables.write.csv_text`.

    Simulated sessions are left out. An unlabelled patient has an empty group.
    """
    tests: dict[str, tuple[bool, int]] = {}
    settings: dict[str, None] = {}
    dated = []
    for record in records:
        if record.listing.simulated:
            continue
        tasks = record.info.settings.tasks
        cells: dict[str, Cell] = {
            PATIENT_COLUMN: record.listing.patient,
            GROUP_COLUMN: record.group,
            battery.SIDE_COLUMN: record.listing.lesion_side,
            battery.FORMAT_COLUMN: battery.FORMAT_VERSION,
        }
        for score in record.result.tests:
            tests[score.test] = score.test.endswith(score.field), list(tasks).index(score.task)
            beyond = f">{tasks[score.task].easiest:.15g}"
            cells[score.test] = beyond if score.status == "beyond_range" else score.threshold
            cells |= {f"{score.test}_{part}": getattr(score, part) for part in battery.PARTS}
        for key, value in record.info.settings.stimulus_signature().items():
            settings[battery.SETTING_PREFIX + key] = None
            cells[battery.SETTING_PREFIX + key] = value
        dated.append((record.listing.started, record.listing.id, cells))

    names = sorted(tests, key=lambda test: (tests[test], test))
    details = [f"{test}_{part}" for test in names for part in battery.PARTS]
    header = [*_LEADING, *names, *details, *settings, battery.FORMAT_COLUMN]
    visits: Counter[Cell] = Counter()
    rows = []
    for *_, cells in sorted(dated, key=lambda entry: entry[:2]):
        visits[cells[PATIENT_COLUMN]] += 1
        cells[battery.VISIT_COLUMN] = visits[cells[PATIENT_COLUMN]]
        rows.append([cells.get(name) for name in header])
    return header, rows
