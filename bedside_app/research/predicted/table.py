"""Predictions for a table of thresholds, and how they fare against its labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.result import Prediction
from bedside_app.domain.settings import Settings
from bedside_app.research.cohort.frame import Cohort, all_tests, task_scales
from bedside_app.research.cohort.reading import read_cohort
from bedside_app.research.order.scorecard import Scorecard
from bedside_app.research.tables.cells import first_few, label_key
from bedside_app.research.tables.options import TableOptions
from bedside_app.scoring import prediction
from bedside_app.scoring.norms import norms_mismatch
from models.comparison.norms import AgainstControls, Norms, against_controls
from models.lesion.belief import Belief
from models.lesion.cohort import CohortVisit, Readings
from models.lesion.model import LesionModel
from models.lesion.reference import belief_under
from models.lesion.training import with_fields_as_sides
from models.ordering.error_rates import error_interval
from models.ordering.performance import Performance, patient_weights

# The chance that a healthy person's row has any test called worse than the controls.
FALSE_FLAG_RATE = 0.05


@dataclass(frozen=True, kw_only=True)
class RowPrediction:
    row: int
    patient: str | None
    visit: CohortVisit
    simulated: bool
    prediction: Prediction | None
    no_prediction: str | None  # the reason, when there is none
    against_norms: dict[str, AgainstControls]  # by test
    outside_ages: bool

    @property
    def worse_than_controls(self) -> list[str]:
        return [test for test, compared in self.against_norms.items() if compared.worse]


@dataclass(frozen=True, kw_only=True)
class OutsideValidation:
    """The leading finding against the table's own labels."""

    scorecard: Scorecard
    patients: int
    error: float  # each patient weighs the same, however many visits they made
    error_interval: tuple[float, float]
    majority_error: float


@dataclass(frozen=True)
class TablePredictions:
    rows: list[RowPrediction]
    validation: OutsideValidation | None
    notes: list[str]


def predict_table(
    path: Path | str,
    model: LesionModel,
    settings: Settings,
    options: TableOptions | None = None,
    *,
    norms: Norms | None = None,
) -> TablePredictions:
    """Each row's prediction, by the rules of a session."""
    cohort = read_cohort(
        [path], settings, options, purpose="predict with ages" if norms else "predict"
    )
    notes = list(cohort.notes)
    if cohort.stimulus_assumed:
        notes.append("Rows without stimulus settings are assumed to have the current ones.")
    measured = {test for row in cohort.measurements for test in row}
    lacking = [t for t in settings.test_scales() if t in measured and t not in model.trained_tests]
    if lacking:
        notes.append(f"The model does not know {', '.join(lacking)}.")
    rows = list(_predictions(cohort, model, norms, notes))
    return TablePredictions(rows, _validation(rows, model, notes), list(dict.fromkeys(notes)))


def _predictions(
    cohort: Cohort, model: LesionModel, norms: Norms | None, notes: list[str]
) -> Iterator[RowPrediction]:
    settings = cohort.settings
    current = settings.stimulus_signature()
    tasks = {str(test): test.task for test in all_tests(settings)}
    in_order = list(dict.fromkeys([*model.order, *settings.test_scales()]))
    sided, unseen = cohort.has_lesion_side.tolist(), cohort.has_status(["not_seen"]).tolist()
    before_testing = cache(lambda age: _belief_before_testing(model, settings, norms, age))
    names = cohort.frame[["row", "patient", "simulated"]].to_numpy(object, na_value=None)
    for at, (visit, (row, patient, simulated)) in enumerate(
        zip(cohort.visits(), names, strict=True)
    ):
        stimulus = current | cohort.recorded_settings[at]
        scales = task_scales(settings, stimulus)
        control = visit.group == CONTROL_GROUP
        measurements = (with_fields_as_sides(visit) if control else visit).measurements
        done = {test: scales[tasks[test]] for test in in_order if test in measurements}
        readings = Readings.from_measurements([measurements], done)
        found, reason = prediction.predict(
            model,
            {test: readings.test(column) for column, test in enumerate(done)},
            stimulus=stimulus,
            before=before_testing(visit.age),
            has_lesion_side=control or sided[at],
            beyond_range=any(each.status == "beyond_range" for each in measurements.values()),
            field_unseen=unseen[at],
        )
        expected = {}
        if norms and (mismatch := norms_mismatch(norms, stimulus)):
            notes.append(f"{mismatch} Such rows are not compared with them.")
        elif norms:
            by_test = {test: norms.expected(tasks[test], visit.age) for test in visit.measurements}
            expected = {test: norm for test, norm in by_test.items() if norm}
        yield RowPrediction(
            row=row,
            patient=patient,
            visit=visit,
            simulated=simulated,
            prediction=found,
            no_prediction=reason,
            against_norms={
                test: against_controls(
                    visit.measurements[test],
                    norm,
                    scales[tasks[test]],
                    alpha=FALSE_FLAG_RATE / len(expected),
                )
                for test, norm in expected.items()
            },
            outside_ages=any(norm.outside_ages for norm in expected.values()),
        )


def _belief_before_testing(
    model: LesionModel, settings: Settings, norms: Norms | None, age: float | None
) -> Belief:
    # Only rows with the model's own stimulus get a prediction, whatever the current settings are.
    interval_s = model.stimulus.get("interval_s", settings.stimulus.interval_s)
    stimulus = replace(settings.stimulus, interval_s=interval_s)
    as_modelled = settings.model_copy(update={"stimulus": stimulus})
    assumed = assumptions_for(as_modelled, norms, None if age is None else round(age))
    return belief_under(model, assumed, mixed=True, learning=assumed.learning_in_a_full_test)


def _validation(
    rows: list[RowPrediction], model: LesionModel, notes: list[str]
) -> OutsideValidation | None:
    finding_of = {label_key(g): n for n, groups in enumerate(model.findings) for g in groups}
    if model.no_deficit_groups:
        finding_of.setdefault(CONTROL_GROUP, 0)
    labelled = [row for row in rows if row.visit.group and not row.simulated]
    groups = {row.visit.group for row in labelled}
    if unknown := sorted(group for group in groups if label_key(group) not in finding_of):
        notes.append(f"Groups that the model does not have are not scored: {first_few(unknown)}.")
    labelled = [row for row in labelled if row.visit.group not in unknown]
    scored = [(row.visit, row.prediction) for row in labelled if row.prediction]
    if len(scored) < len(labelled):
        notes.append(
            f"Labelled rows with no prediction, not scored: {len(labelled) - len(scored)}."
        )
    if not scored:
        return None
    truth = np.array([finding_of[label_key(visit.group)] for visit, _ in scored])
    chances = np.array([[found.probabilities[g] for g in model.groups] for _, found in scored])
    support = model.by_finding(chances.T).T
    people = [visit.patient for visit, _ in scored]
    weights, patients = patient_weights(people), len(set(people))
    missed = min(float(weights @ (support.argmax(1) != truth)), patients)
    return OutsideValidation(
        scorecard=Scorecard(
            [" or ".join(groups) for groups in model.findings],
            Performance.from_predictions(truth, support.argmax(1), support, people),
        ),
        patients=patients,
        error=missed / patients,
        error_interval=error_interval(missed, patients),
        majority_error=1 - float(np.bincount(truth, weights).max()) / patients,
    )
