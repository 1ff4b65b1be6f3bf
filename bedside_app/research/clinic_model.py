"""A clinic's own model: training it, choosing it and describing it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.record import load_records
from bedside_app.research.cohort.reading import (
    MAX_GROUPS,
    Cohort,
    read_cohort,
    records_cohort,
)
from bedside_app.scoring import prediction
from models.comparison.norms import MIN_CONTROLS
from models.lesion import training
from models.lesion.model import LesionModel


@dataclass(frozen=True)
class Trained:
    model: LesionModel
    notes: list[str]  # what became of incomplete rows, and of anything left out


def train_from_tables(
    paths: Sequence[Path | str], settings: Settings, *, current_settings_only: bool = False
) -> Trained:
    cohort = read_cohort(paths, settings, current_settings_only=current_settings_only)
    return _train(cohort, settings)


def train_from_records(
    database: Database, settings: Settings, *, current_settings_only: bool = False
) -> Trained:
    records = load_records(database, list_sessions(database))
    cohort = records_cohort(records, settings, current_settings_only=current_settings_only)
    return _train(cohort, settings)


def _train(cohort: Cohort, settings: Settings) -> Trained:
    scales = settings.test_scales()
    sizes = Counter({visit.patient: visit.group for visit in cohort.visits}.values())
    if len(sizes) > MAX_GROUPS:
        raise BedsideError(f"{len(sizes)} different groups is over the limit of {MAX_GROUPS}.")
    try:
        model = training.train(
            cohort.visits,
            scales=scales,
            stimulus=cohort.stimulus,
            controls=cohort.controls,
            stimulus_assumed=cohort.stimulus_assumed,
        )
    except ValueError as error:
        lone = [group for group, size in sizes.items() if size == 1 or len(sizes) == 1]
        where = [f"{cohort.places[group]}: {group}." for group in lone]
        raise BedsideError("\n".join([str(error), *where, *cohort.notes[:10]])) from None

    statuses = [m.status for visit in cohort.visits for m in visit.measurements.values()]
    incomplete = sum(bool(scales.keys() - visit.measurements.keys()) for visit in cohort.visits)
    notes = [
        f"Visits used: {len(cohort.visits)}, of which {incomplete} incomplete. Each counts for the "
        f"tests that it has, and nothing is filled in. Thresholds beyond the range, used as "
        f"bounds: {statuses.count('beyond_range')}. From short runs: {statuses.count('partial')}."
    ]
    if lacking := [test for test in scales if test not in model.trained_tests]:
        few = f"they were not taken {training.ENOUGH_TAKERS}"
        notes.append(f"Given last and not used to predict, since {few}: {', '.join(lacking)}.")
    if cohort.controls and (normless := [t for t in settings.tasks if t not in model.norms]):
        needs = f"{MIN_CONTROLS} controls with complete thresholds that differ"
        notes.append(f"No norm for {', '.join(normless)}: a norm needs {needs}.")
    return Trained(model, notes + cohort.notes)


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
    kept = _keep_default(folder)
    write_file(folder.default_model, model.to_json(), overwrite=True)
    return kept


def use_reference(folder: DataFolder) -> Path | None:
    """Goes back to the reference model. Returns where the former default is kept."""
    if kept := _keep_default(folder):
        folder.default_model.unlink()
    return kept


def _keep_default(folder: DataFolder) -> Path | None:
    """The default may be the only copy of a model, so it is never just replaced."""
    if not folder.default_model.exists():
        return None
    try:
        content = folder.default_model.read_bytes()
    except OSError as error:
        raise BedsideError(f"Cannot read {folder.default_model}: {error.strerror}.") from None
    kept = folder.former_models / f"{hashlib.sha256(content).hexdigest()[:12]}.json"
    write_file(kept, content, overwrite=True)
    return kept


def describe_model(model: LesionModel, settings: Settings) -> list[str]:
    """Sentences, the most important first."""
    sentences = [prediction.model_basis(model)]
    if mismatch := prediction.stimulus_mismatch(model, settings.stimulus_signature()):
        sentences.append(f"{mismatch} It gives no prediction under the current ones.")
    if model.basis == "simulated":
        sentences.append(f"Groups: {', '.join(model.groups)}.")
    else:
        counts = ", ".join(f"{group} {count}" for group, count in model.group_counts.items())
        sentences.append(f"Patients: {counts}.")
    if model.no_deficit_groups:
        sentences.append(f"It cannot tell {' from '.join(model.no_deficit_groups)}.")
    if model.validation:
        length = min(model.recommended_length, len(model.trained_tests))
        rate = model.validation.error_by_length[length - 1]
        sentences.append(
            f"Recommended length: {length} of {len(model.order)} tests. Their nested error is "
            f"{rate.error:.0%} (95% interval {rate.low:.0%}–{rate.high:.0%}), against "
            f"{model.validation.majority_error:.0%} for always naming the largest group."
        )
    norms = ", ".join(f"{task} {norm.controls}" for task, norm in model.norms.items())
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
