"""A clinic's own model: training it, choosing it and describing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.settings import Settings
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.record import load_records
from bedside_app.research.defaults import remove_default, replace_default
from bedside_app.research.order.options import OrderOptions
from bedside_app.research.tables.cells import name_key
from bedside_app.research.tables.options import TableOptions
from bedside_app.scoring import prediction
from models.comparison.task_norm import MIN_CONTROLS
from models.lesion.cohort import CohortVisit
from models.lesion.model import LesionModel, reference_model
from models.thresholds.identity import LESION_RELATIVE

# Only training needs pandas, which is slow to load, so its modules are imported when it runs.
if TYPE_CHECKING:
    from bedside_app.research.cohort import Cohort
    from bedside_app.research.order.recommendation import Recommendation


@dataclass(frozen=True)
class Trained:
    model: LesionModel
    recommendation: Recommendation  # what `bedside order` says of the same cohort
    model_notes: list[str]

    @property
    def notes(self) -> list[str]:
        """The notes on the model and on the table, and each row that was left out."""
        study = self.recommendation.study
        return [*self.model_notes, *study.notes, *map(str, study.left_out)]


def train_from_tables(
    paths: Sequence[Path | str],
    settings: Settings,
    table: TableOptions | None = None,
    order: OrderOptions | None = None,
) -> Trained:
    from bedside_app.research.cohort import read_cohort

    return _train(read_cohort(paths, settings, table, purpose="train"), table, order)


def train_from_records(
    database: Database,
    settings: Settings,
    table: TableOptions | None = None,
    order: OrderOptions | None = None,
) -> Trained:
    return _train(labelled_records(database, settings, table), table, order)


def labelled_records(database: Database, settings: Settings, table: TableOptions | None) -> Cohort:
    from bedside_app.research.cohort import records_cohort

    sessions = list_sessions(database)
    if not any(session.group for session in sessions):
        raise BedsideError(
            "No patient in the records is labelled. Give each a confirmed group with "
            "`bedside label`, or name a cohort table. Simulated patients never count."
        )
    return records_cohort(load_records(database, sessions), settings, table)


def _train(cohort: Cohort, table: TableOptions | None, order: OrderOptions | None) -> Trained:
    from bedside_app.research.cohort.frame import task_scales
    from bedside_app.research.order.running import order_tests
    from bedside_app.research.order.table import make_order_table
    from models.lesion import training

    settings, study = cohort.settings, make_order_table(cohort, table or TableOptions())
    if any(test.side not in LESION_RELATIVE for test in study.tests):
        raise BedsideError(
            "No patient has a contra or ipsi test. Left and right columns need a lesion_side."
        )
    # The p value and the ranks take most of the time, and change neither battery nor model.
    advice = order_tests(study, order or OrderOptions(permutations=0, resamples=0))
    battery = training.Battery(
        tests=[test.name for test in study.tests],
        rule=advice.rule,
        folds=advice.analysis.selection_folds,
        order=advice.names(advice.analysis.order),
        length=advice.analysis.recommended_length,
    )
    visits = [replace(visit, group=_model_name(visit.group)) for visit in study.cohort.visits()]
    scales = task_scales(settings, study.stimulus)
    try:
        model = training.train(
            [visit for visit in visits if visit.group != CONTROL_GROUP],
            scales={str(test): scales[test.task] for test in settings.test_names()},
            stimulus=study.stimulus,
            controls=[visit for visit in visits if visit.group == CONTROL_GROUP],
            battery=battery,
            stimulus_assumed=study.cohort.stimulus_assumed,
        )
    except ValueError as error:
        raise BedsideError(str(error)) from None
    return Trained(model, advice, _training_notes(model, visits, settings))


def _training_notes(model: LesionModel, visits: list[CohortVisit], settings: Settings) -> list[str]:
    statuses = [each.status for visit in visits for each in visit.measurements.values()]
    notes = [
        f"Visits in the model: {len(visits)}. It takes each threshold with its interval. Beyond "
        f"the range, used as bounds: {statuses.count('beyond_range')}. From short runs: "
        f"{statuses.count('partial')}."
    ]
    if CONTROL_GROUP not in model.groups:
        notes.append(
            "The model has no group of controls, so it gives a healthy person a lesion group too. "
            "To add one, test two volunteers on some of these tests, and label them control."
        )
    elif normless := [task for task in settings.tasks if task not in _controls_by_task(model)]:
        notes.append(f"No norm for {', '.join(normless)}: a norm needs {MIN_CONTROLS} controls.")
    return notes


def _model_name(group: str) -> str:
    """In lower case, and spelt as the reference model spells it, so that clinics' models agree."""
    published = {name_key(name): name for name in reference_model().groups}
    return published.get(name_key(group), group.lower())


def why_not_default(model: LesionModel, settings: Settings) -> str | None:
    """Why this model may not become the clinic's default, if it may not."""
    if model.basis == "simulated":
        return "It rests on a simulated cohort. `bedside model --reference` chooses the reference."
    if model.validation is None:
        return "It was never validated on its own cohort."
    if not model.validation.beats_chance:
        return "It does no better than chance on its own cohort."
    return prediction.stimulus_mismatch(model, settings.stimulus_signature())


def make_default(model: LesionModel, folder: DataFolder, settings: Settings) -> Path | None:
    """Every new session will use this model. Returns where the former default is kept."""
    if reason := why_not_default(model, settings):
        raise BedsideError(f"This model cannot become the default. {reason}")
    return replace_default(folder.default_model, folder.former_models, model.to_json())


def use_reference(folder: DataFolder) -> Path | None:
    """Goes back to the reference model. Returns where the former default is kept."""
    return remove_default(folder.default_model, folder.former_models)


def describe_model(model: LesionModel, settings: Settings) -> list[str]:
    """Sentences, the most important first."""
    sentences = [prediction.model_basis(model)]
    if mismatch := prediction.stimulus_mismatch(model, settings.stimulus_signature()):
        sentences.append(f"{mismatch} It gives no prediction under the current ones.")
    if model.basis == "simulated":
        sentences.append(f"Groups: {', '.join(model.groups)}.")
    else:
        counts = ", ".join(f"{group} {count}" for group, count in model.group_counts.items())
        sentences.append(f"Groups: {counts}.")
    if CONTROL_GROUP in model.no_deficit_groups:
        sentences.append("A person without a deficit is found to be like the controls.")
        if alike := [group for group in model.no_deficit_groups if group != CONTROL_GROUP]:
            sentences.append(
                f"So is {' or '.join(alike)}: this cohort does not tell them from controls."
            )
    elif model.no_deficit_groups:
        sentences.append(f"It cannot tell {' from '.join(model.no_deficit_groups)}.")
    if model.validation:
        length = min(model.recommended_length, len(model.trained_tests))
        rate, whole = (model.validation.error_by_length[at] for at in (length - 1, -1))
        sentences.append(
            f"With the recommended {length} of {len(model.trained_tests)} tests, its own nested "
            f"error is {rate.error:.0%} (95% interval {rate.low:.0%}–{rate.high:.0%}), against "
            f"{model.validation.majority_error:.0%} for always naming the commonest finding. "
            f"With all {len(model.trained_tests)} it is {whole.error:.0%}."
        )
    norms = ", ".join(f"{task} {controls}" for task, controls in _controls_by_task(model).items())
    sentences.append(f"Controls in its norms: {norms}." if norms else "It holds no norms.")
    return sentences


def model_steps(model: LesionModel) -> tuple[list[str], list[list[str]]]:
    """The header and rows of a table of the model's order, with any nested errors."""
    rows = [[str(step), test] for step, test in enumerate(model.trained_tests, 1)]
    if model.validation is None:
        return ["Step", "Test"], rows
    for row, rate in zip(rows, model.validation.error_by_length, strict=True):
        row += [f"{rate.error:.0%}", f"{rate.low:.0%}–{rate.high:.0%}"]
    return ["Step", "Test", "Error (nested)", "95% interval"], rows


def _controls_by_task(model: LesionModel) -> dict[str, int]:
    """The number of controls behind each task's norm."""
    norms = model.norms
    return {task: norms.tasks[task].controls for task in norms.normed_tasks} if norms else {}
