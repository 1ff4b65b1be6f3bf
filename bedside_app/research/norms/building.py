"""Norms from the records' controls, from tables, and from other clinics' norms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP, FIELDS, SCORED
from bedside_app.domain.settings import Settings
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import load_records
from bedside_app.research.cohort import Cohort, read_cohort, records_cohort
from bedside_app.research.cohort.frame import task_scales
from bedside_app.research.tables.cells import listed
from bedside_app.research.tables.options import TableOptions
from bedside_app.scoring.norms import load_norms
from models.comparison.controls import build_norms
from models.comparison.norms import Norms, pool
from models.lesion.cohort import CohortVisit


@dataclass(frozen=True)
class BuiltNorms:
    norms: Norms
    notes: list[str]  # what was left out, and each doubt that was settled
    controls: list[CohortVisit]  # for the plot. A norms file brings none


def norms_from_records(
    database: Database, settings: Settings, options: TableOptions | None = None
) -> BuiltNorms:
    sessions = [s for s in list_sessions(database) if s.group or s.lesion_side == "none"]
    cohort = records_cohort(load_records(database, sessions), settings, options)
    if not (cohort.frame["group"] == CONTROL_GROUP).any():
        raise BedsideError(
            "No one in the records is labelled control. Test some healthy volunteers, and label "
            f"each with `bedside label ID {CONTROL_GROUP}`, or name a table."
        )
    unlabelled = "it has no lesion, but is not labelled control"
    return _from_cohort(cohort.without(cohort.frame["group"].isna(), unlabelled), options)


def norms_from_files(
    paths: Sequence[Path | str],
    settings: Settings,
    options: TableOptions | None = None,
    *,
    also: BuiltNorms | None = None,
) -> BuiltNorms:
    """Tables, and norms files (.json), all pooled, with any norms that were `also` built."""
    files = [path for path in paths if Path(path).suffix.lower() == ".json"]
    parts = [BuiltNorms(load_norms(path), [], []) for path in files] + ([also] if also else [])
    if tables := [path for path in paths if path not in files]:
        cohort = read_cohort(tables, settings, options, purpose="norms")
        parts.append(_from_cohort(_with_controls_named(cohort), options))
    try:
        norms = pool([part.norms for part in parts])
    except ValueError as error:
        raise BedsideError(f"Cannot pool {listed(paths)}: {error}.") from None
    notes = [note for part in parts for note in part.notes]
    return BuiltNorms(norms, notes, [visit for part in parts for visit in part.controls])


def _with_controls_named(cohort: Cohort) -> Cohort:
    """A table with no groups is one of volunteers."""
    frame = cohort.frame
    ungrouped = frame["group"].isna().groupby(frame["source"]).transform("all")
    for at in frame.index[ungrouped & frame["lesion_side"].isin([*FIELDS, "bilateral"])]:
        raise BedsideError(
            f"{cohort.places[at]} has a lesion, and no column says who is a control. Name the "
            "column of groups with --label."
        )
    groups = frame["group"].mask(ungrouped, CONTROL_GROUP)
    if not (groups == CONTROL_GROUP).any():
        raise BedsideError(
            f"No row is labelled {CONTROL_GROUP}, only {listed(groups.dropna().unique(), 30)}. "
            "Name the controls' label with --control."
        )
    notes = [
        f"{source} has no groups: every row is taken as a healthy control."
        for source in frame["source"][ungrouped].unique()
    ]
    named = Cohort(
        frame=frame.assign(group=groups), settings=cohort.settings, notes=[*cohort.notes, *notes]
    )
    return named.without(groups.isna(), "it has no group")


def _from_cohort(cohort: Cohort, options: TableOptions | None) -> BuiltNorms:
    others = int((cohort.frame["group"] != CONTROL_GROUP).sum())
    cohort = cohort.only(cohort.frame["group"] == CONTROL_GROUP)
    cohort = cohort.real(current_settings_only=bool(options and options.current_settings_only))
    cohort = cohort.without(~cohort.has_status(SCORED), "it has no scored test")
    stimulus, controls = cohort.shared_stimulus(), cohort.visits()
    norms = build_norms(
        controls,
        task_scales(cohort.settings, stimulus),
        stimulus=stimulus,
        stimulus_assumed=cohort.stimulus_assumed,
    )
    left_out = [str(row) for row in sorted(cohort.left_out)]
    if norms is None:
        raise BedsideError(" ".join(["No control has a scored test of any length.", *left_out[:3]]))
    notes = [*cohort.notes, *[f"Rows of patients, which play no part: {others}."] * bool(others)]
    statuses = [each.status for visit in controls for each in visit.measurements.values()]
    if short := statuses.count("partial"):
        notes.append(
            f"Thresholds from short runs, weighed by their precision: {short} of {len(statuses)}. "
            "A very short one counts for nothing."
        )
    if failed := [
        place
        for place, row in zip(cohort.places, cohort.measurements, strict=True)
        if any(each.status == "beyond_range" for each in row.values())
    ]:
        notes.append(
            "A control's test beyond the range counts as the range's end, and widens the norms. "
            f"Check that these are healthy: {'; '.join(failed[:10])}."
        )
    return BuiltNorms(norms, notes + left_out, controls)
