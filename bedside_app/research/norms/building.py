"""Norms from the records' controls, from tables, and from other clinics' norms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from bedside_app.domain.brief import BRIEF_S, is_brief
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP, FIELDS, SCORED
from bedside_app.domain.settings import Settings
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.record import load_records
from bedside_app.research.cohort import Cohort, read_cohort, records_cohort
from bedside_app.research.cohort.frame import task_scales
from bedside_app.research.norms.sittings import sitting_of
from bedside_app.research.tables.cells import first_few
from bedside_app.research.tables.options import TableOptions
from bedside_app.scoring.norms import load_norms, norms_in_use
from bedside_app.scoring.prediction import load_model
from models.comparison.controls import build_norms, norms_from_trials, visit_fingerprint
from models.comparison.norms import Norms, pool
from models.lesion.cohort import CohortVisit


@dataclass(frozen=True)
class BuiltNorms:
    norms: Norms
    notes: list[str]  # what was left out, and how each question about a table was settled
    controls: list[CohortVisit]  # for the plot. A norms file brings none


def clinics_norms(folder: DataFolder) -> BuiltNorms:
    """The norms that new sessions use."""
    norms = norms_in_use(folder.norms(), load_model(folder.model()))
    if norms is None:
        raise BedsideError("Sessions use no norms. `bedside norms` makes them from controls.")
    return BuiltNorms(norms, [f"In use: the norms in {folder.norms() or folder.model()}"], [])


def norms_from_records(
    database: Database, settings: Settings, options: TableOptions | None = None
) -> BuiltNorms:
    sessions = [s for s in list_sessions(database) if s.group or s.lesion_side == "none"]
    records = list(load_records(database, reversed(sessions)))
    cohort = records_cohort(records, settings, options)
    if not (cohort.frame["group"] == CONTROL_GROUP).any():
        raise BedsideError(
            "No one in the records is labelled control. Test some healthy volunteers, and label "
            f"each with `bedside label ID {CONTROL_GROUP}`, or name a table."
        )
    unlabelled = "it has no lesion, but is not labelled control"
    cohort = cohort.without(cohort.frame["group"].isna(), unlabelled)
    cohort, notes = _controls_of(_with_the_same_dots(cohort), options)
    # The cohort has no trials, so each of its rows is matched to its record by its thresholds.
    wanted, stimulus = set(map(visit_fingerprint, cohort.visits())), cohort.shared_stimulus()
    sittings = []
    for record in records:
        visit = CohortVisit(record.listing.patient, "", record.result.measurements())
        if visit_fingerprint(visit) not in wanted:
            continue
        sittings.append(sitting_of(record.info, record.result, record.events))
        if not sittings[-1].tests:
            notes.append(f"A session of {visit.patient} is left out: it was not testable.")
    norms = norms_from_trials(sittings, task_scales(settings, stimulus), stimulus=stimulus)
    return _with_notes(norms, cohort, notes)


def norms_from_files(
    paths: Sequence[Path | str],
    settings: Settings,
    options: TableOptions | None = None,
    *,
    also: BuiltNorms | None = None,
) -> BuiltNorms:
    """Tables, and norms files (.json), all pooled, with any norms that were `also` built."""
    files = [path for path in paths if Path(path).suffix.lower() == ".json"]
    parts = [BuiltNorms(load_norms(path), [], []) for path in files]
    if also:
        parts.append(also)
    if tables := [path for path in paths if path not in files]:
        cohort = read_cohort(tables, settings, options, purpose="norms")
        parts.append(_from_table(*_controls_of(_with_controls_named(cohort), options)))
    try:
        norms = pool([part.norms for part in parts])
    except ValueError as error:
        raise BedsideError(f"Cannot pool {first_few(paths)}: {error}.") from None
    notes = [note for part in parts for note in part.notes]
    return BuiltNorms(norms, notes, [visit for part in parts for visit in part.controls])


def _with_controls_named(cohort: Cohort) -> Cohort:
    """Labels every row of a table that has no groups as a control."""
    frame = cohort.frame
    ungrouped = frame["group"].isna().groupby(frame["source"]).transform("all")
    with_lesion = ungrouped & frame["lesion_side"].isin([*FIELDS, "bilateral"])
    if with_lesion.any():
        raise BedsideError(
            f"{cohort.places[with_lesion.argmax()]} has a lesion, and no column says who is a "
            "control. Name the column of groups with --label."
        )
    groups = frame["group"].mask(ungrouped, CONTROL_GROUP)
    if not (groups == CONTROL_GROUP).any():
        raise BedsideError(
            f"No row is labelled {CONTROL_GROUP}, only {first_few(groups.dropna().unique(), 30)}. "
            "Name the controls' label with --control."
        )
    notes = [
        f"{source} has no groups: every row is taken as a healthy control."
        for source in frame["source"][ungrouped].unique()
    ]
    named = replace(cohort, frame=frame.assign(group=groups), notes=[*cohort.notes, *notes])
    return named.without(groups.isna(), "it has no group")


def _with_the_same_dots(cohort: Cohort) -> Cohort:
    """A clinic may use both brief and full-length dots, and each kind needs norms of its own."""
    brief = pd.Series([row["interval_s"] <= BRIEF_S for row in cohort.recorded_settings])
    if is_brief(cohort.settings):
        return cohort.without(~brief, "it has full-length dots")
    return cohort.without(brief, "it has brief dots")


def _controls_of(cohort: Cohort, options: TableOptions | None) -> tuple[Cohort, list[str]]:
    """The rows that count, with notes about the cohort."""
    notes = list(cohort.notes)
    if patients := int((cohort.frame["group"] != CONTROL_GROUP).sum()):
        notes.append(f"Rows of patients, which play no part: {patients}.")
    cohort = cohort.only(cohort.frame["group"] == CONTROL_GROUP)
    cohort = cohort.real(current_settings_only=bool(options and options.current_settings_only))
    return cohort.without(~cohort.has_status(SCORED), "it has no scored test"), notes


def _from_table(cohort: Cohort, notes: list[str]) -> BuiltNorms:
    stimulus = cohort.shared_stimulus()
    norms = build_norms(
        cohort.visits(),
        task_scales(cohort.settings, stimulus),
        stimulus=stimulus,
        stimulus_assumed=cohort.stimulus_assumed,
    )
    statuses = [each.status for row in cohort.measurements for each in row.values()]
    if short := statuses.count("partial"):
        notes.append(
            f"Thresholds from short runs, weighed by their precision: {short} of {len(statuses)}. "
            "A very short one counts for nothing."
        )
    return _with_notes(norms, cohort, notes)


def _with_notes(norms: Norms | None, cohort: Cohort, notes: list[str]) -> BuiltNorms:
    left_out = [str(row) for row in sorted(cohort.left_out)]
    if norms is None:
        raise BedsideError(" ".join(["No control has a scored test of any length.", *left_out[:3]]))
    if failed := [
        place
        for place, row in zip(cohort.places, cohort.measurements, strict=True)
        if any(each.status == "beyond_range" for each in row.values())
    ]:
        notes.append(
            "A control who fails a task's easiest level still counts, and widens the norms. "
            f"Check that these are healthy: {'; '.join(failed[:10])}."
        )
    return BuiltNorms(norms, notes + left_out, cohort.visits())
