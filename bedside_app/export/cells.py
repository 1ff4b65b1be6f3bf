"""A session's values under the columns of `columns`."""

from collections.abc import Mapping
from itertools import product
from typing import get_args

from bedside_app.domain.events import stop_reason
from bedside_app.domain.names import NOT_GIVEN
from bedside_app.domain.result import Score
from bedside_app.domain.settings import TaskSettings
from bedside_app.export.columns import (
    FORMAT_VERSION,
    OMISSIONS,
    SCORE,
    SESSION,
    VISIT,
    Column,
    included,
)
from bedside_app.export.selection import ExportedSession, ExportOptions
from bedside_app.research.tables.write import Cell
from models.thresholds.identity import Side, TestName

Cells = dict[str, Cell]

# Where a session is one row, each test's columns are its name with these suffixes. They are
# short because REDCap advises names of 26 characters at most.
_SUFFIXES = {
    "": "threshold",
    "_low": "low",
    "_high": "high",
    "_state": "status",
    "_why": "reason",
    "_n": "trials",
    "_plow": "person_low",
    "_phigh": "person_high",
}


def visit_cells(session: ExportedSession) -> Cells:
    listing = session.record.listing
    values = listing.patient, listing.id, session.visit, int(listing.simulated)
    return dict(zip(VISIT, values, strict=True))


def session_cells(session: ExportedSession) -> Cells:
    record, info, result = session.record, session.record.info, session.record.result
    # A session that the desk starts is calibrated only when its window first takes it up.
    calibration = info.calibration or next(iter(record.calibrations), {})
    measured = {} if calibration.get("assumed") else calibration
    cells = dict(info.details) | {
        "conclusion": result.conclusion.code,
        "headline": result.conclusion.headline,
        "reliability": result.reliability.grade,
        "reliability_reasons": "; ".join(result.reliability.reasons),
        "field_ratio": result.conclusion.ratio,
        "field_ratio_low": result.conclusion.low,
        "field_ratio_high": result.conclusion.high,
        "day": session.day,
        "date_in_doubt": record.listing.date_in_doubt,
        "language": info.language,
        "fields": info.protocol_settings.fields,
        "minutes": result.minutes,
        "started": info.started,
        "lesion_side": info.lesion_side,
        "confirmed_group": record.group,
        "age_years": info.details.age,
        "protocol": info.protocol,
        "ending": "undecided" if record.listing.ended_undecided else result.ending or "open",
        "tests_scored": sum(test.scored for test in result.tests),
        "resumed_on_another_day": result.resumed_on_another_day,
        "alerts": " ".join(result.alerts),
        "no_prediction": result.no_prediction,
        "distance_cm": measured.get("distance_cm"),
        "px_per_cm": measured.get("px_per_cm"),
        "stimulus": "; ".join(f"{k}={v:g}" for k, v in info.settings.stimulus_signature().items()),
        "software": info.software,
        "export_format": FORMAT_VERSION,
        "not_testable_cause": result.not_testable_cause,
        "field_ratio_tasks": "; ".join(result.conclusion.ratio_tasks),
        "brief": info.brief,
        "revision": result.revision,
        "notes": info.notes,
    }
    for field, omissions in result.omissions.items():
        cells |= {f"{field}_{name}": getattr(omissions, name) for name in OMISSIONS}
    if change := result.change:
        cells |= {
            "change": change.code,
            "change_field": change.field,
            "change_headline": change.headline,
        }
    if session.options.notes:
        cells["stop_reason"] = stop_reason(record.events)
        cells["observations"] = "\n".join(each.text for each in record.observations)
    if prediction := result.prediction:
        cells |= {
            "best_finding": prediction.findings[0].label,
            "best_probability": _probability(prediction.findings[0].probability),
            "likely_groups": "; ".join(prediction.likely),
            "resembles_no_group": prediction.resembles_no_group,
            "nested_error": prediction.nested_error and prediction.nested_error.error,
            "prediction_basis": _basis(session, prediction.basis),
        }
    return {name: _cell(cells.get(name)) for name in included(SESSION, session.options)}


def shown_reason(test: Score, options: ExportOptions) -> str:
    """The reason why a test was not given is typed text, so it goes out only with the notes."""
    return "" if test.status in NOT_GIVEN and not options.notes else test.reason


def score_cells(session: ExportedSession, test: Score) -> Cells:
    task = session.record.info.settings.tasks[test.task]
    cells = vars(task) | vars(test) | {"reason": shown_reason(test, session.options) or None}
    cells["task_finding"] = session.record.result.conclusion.tasks.get(test.task)
    return {name: cells[name] for name in SCORE}


def finding_cells(session: ExportedSession) -> list[Cells]:
    if (prediction := session.record.result.prediction) is None:
        return []
    return [
        {
            "finding": finding.label,
            "groups": "; ".join(finding.groups),
            "probability": _probability(finding.probability),
            "likely": int(finding in prediction.likely_findings),
            "prediction_basis": _basis(session, prediction.basis),
        }
        for finding in prediction.findings
    ]


class WideTests:
    """Lays tests out as columns of their session's row, and remembers which it has seen."""

    def __init__(self) -> None:
        self._tests: dict[TestName, TaskSettings] = {}

    def add_every_test(self, tasks: Mapping[str, TaskSettings]) -> None:
        """Adds each task as contra, ipsi, left and right, whether or not any session has it."""
        for (name, task), side in product(tasks.items(), get_args(Side)):
            self._tests.setdefault(TestName(name, side), task)

    def cells(self, session: ExportedSession) -> Cells:
        cells, info = Cells(), session.record.info
        for test in session.record.result.tests:
            name = test.slot.test_name(info.lesion_side)
            self._tests.setdefault(name, info.settings.tasks[test.task])
            own = score_cells(session, test)
            cells |= {test.test + suffix: own[name] for suffix, name in _SUFFIXES.items()}
            cells[f"{test.task}_finding"] = own["task_finding"]
        return cells

    def columns(self) -> dict[str, Column]:
        finding = SCORE["task_finding"]
        findings = {
            f"{test.task}_finding": finding._replace(
                description=f"{task.title}. {finding.description}"
            )
            for test, task in sorted(self._tests.items())
        }
        tests = {
            f"{test}{suffix}": SCORE[name]._replace(
                description=f"{task.title}, {test.side}. {SCORE[name].description}",
                unit=task.unit if SCORE[name].kind == "number" else "",
            )
            for test, task in sorted(self._tests.items())
            for suffix, name in _SUFFIXES.items()
        }
        return tests | findings


def _basis(session: ExportedSession, basis: str) -> str:
    # A model's training date would reveal roughly when the visit was, so it is left out with dates.
    trained = str(session.record.info.model.date)
    return basis if session.options.dates else basis.replace(trained, "on a date left out")


def _probability(probability: float) -> float:
    """Never 0 or 1, as in the report, and never in exponent form, which REDCap may refuse."""
    return min(max(round(probability, 4), 0.0001), 0.9999)


def _cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return int(value)
    return None if value == "" else value
