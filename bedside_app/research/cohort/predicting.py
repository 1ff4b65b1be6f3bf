"""Predictions for a table of thresholds measured elsewhere."""

from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.result import Prediction
from bedside_app.domain.settings import Settings
from bedside_app.research.cohort.reading import (
    Entry,
    open_battery_table,
    read_entries,
)
from bedside_app.scoring import prediction
from models.lesion.cohort import Readings
from models.lesion.model import LesionModel


@dataclass(frozen=True)
class Predicted:
    entry: Entry
    prediction: Prediction | None
    no_prediction: str | None  # the reason, when there is none


def predict_table(
    path: Path | str, model: LesionModel, settings: Settings
) -> tuple[list[Predicted], list[str]]:
    """Each row's prediction, by the rules of a session, and notes on the table."""
    entries, notes = read_entries(open_battery_table(path, settings))
    if any(entry.thresholds.stimulus_assumed for entry in entries):
        notes.append("Rows without stimulus settings are assumed to have the current ones.")
    scales = settings.test_scales()
    measured = {test for entry in entries for test in entry.thresholds.measurements}
    if unknown := [test for test in scales if test in measured and test not in model.trained_tests]:
        notes.append(f"The model does not know {', '.join(unknown)}.")
    readings = Readings.of([entry.thresholds.measurements for entry in entries], scales)
    columns = {test: column for column, test in enumerate(scales)}
    in_order = [test for test in dict.fromkeys([*model.order, *scales]) if test in scales]
    predicted = []
    for number, entry in enumerate(entries):
        row, own = entry.thresholds, readings.rows([number])
        outcome = prediction.predict(
            model,
            {test: own.test(columns[test]) for test in in_order if test in row.measurements},
            stimulus=row.stimulus,
            has_lesion_side=row.has_lesion_side,
            beyond_range=any(m.status == "beyond_range" for m in row.measurements.values()),
            field_unseen="not_seen" in row.unscored.values(),
        )
        predicted.append(Predicted(entry, *outcome))
    return predicted, notes
