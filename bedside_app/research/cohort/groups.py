"""Which labels are one group, which mean healthy controls, and which rows are one person."""

import re
from dataclasses import replace

import pandas as pd

from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.research.cohort.frame import RECORDS_SOURCE, Cohort
from bedside_app.research.tables.cells import first_few, label_key, words
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.questions import STOP_AT_FIRST, OpenQuestions

_HEALTHY = "(neurologically )?(healthy|normal|neurotypical)"
_CONTROL = re.compile(
    f"({_HEALTHY} ?)?(controls?|ctrls?)( (group|subjects?|participants?|healthy))?|hcs?"
    f"|healthy( ?(volunteers?|adults?|subjects?|participants?))?|volunteers?"
)
# A "stroke control" is a patient, and "normal" may describe a scan.
_PERHAPS_CONTROL = re.compile(
    r".*([ck]ontr[oô]l|ctrl|healthy|volunteer|gesund|t[ée]moin|neurotypical).*"
    r"|(.* )?(normals?|norms?|hcs?|hv|nc|ctl|ctr|cntr?l|con|cn|amc|sanos?|sani|sains?)( .*)?"
    r"|(no|non|without) (lesion|stroke|damage)|unimpaired|comparison|reference"
)


def is_control(label: str) -> bool:
    return bool(_CONTROL.fullmatch(words(label)))


def may_be_control(label: str) -> bool:
    return bool(_PERHAPS_CONTROL.fullmatch(words(label)))


def with_named_groups(
    cohort: Cohort, options: TableOptions, questions: OpenQuestions = STOP_AT_FIRST
) -> Cohort:
    """Each group in its commonest spelling, and each patient's label on all of their rows."""
    frame = cohort.frame
    spellings = frame["group"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    commonest = {label_key(label): label for label in reversed(spellings.index)}
    names = {label: commonest[label_key(label)] for label in spellings.index}
    if cohort.tests:
        names |= dict.fromkeys(
            _control_labels(cohort, list(names), options, questions), CONTROL_GROUP
        )
    frame = frame.assign(group=frame["group"].map(names).astype("str"))
    # By row, the group and the row number of that patient's first labelled row.
    first = frame.dropna(subset="group").groupby(["source", "patient"])[["group", "row"]].first()
    first = frame[["source", "patient"]].join(first, on=["source", "patient"])
    own = first["group"]
    for at in frame.index[own.notna() & frame["group"].notna() & (own != frame["group"])]:
        questions.add(
            f"{cohort.places[at]}, column {cohort.label}: this patient is in two groups, "
            f"{frame.at[at, 'group']} here and {own[at]} in row {first.at[at, 'row']:.0f}. Correct "
            "the group or the ID. If IDs start again in each group and no one came twice, pass "
            "--id none.",
            kind="two groups",
            cell=frame.at[at, "patient"],
        )
    frame, notes = _with_shared_ids_resolved(frame.assign(group=frame["group"].fillna(own)))
    return replace(cohort, frame=frame, notes=[*cohort.notes, *notes])


def _control_labels(
    cohort: Cohort, labels: list[str], options: TableOptions, questions: OpenQuestions
) -> list[str]:
    keys = {label_key(label) for label in labels}
    for name in options.controls:
        if not says_none(name) and label_key(name) not in keys:
            questions.add(f"--control: no row is labelled {name!r}, only {first_few(labels, 30)}.")
    named = {label_key(name) for name in options.controls}
    controls = [label for label in labels if is_control(label) or label_key(label) in named]
    for label in labels:
        if label not in controls and may_be_control(label) and not says_none(*options.controls):
            at = cohort.frame.index[cohort.frame["group"] == label][0]
            relabel = (
                ", or label them control" if cohort.frame.at[at, "source"] == RECORDS_SOURCE else ""
            )
            questions.add(
                f"{cohort.places[at]}, column {cohort.label}: {label!r} may mean healthy controls. "
                f'If so, pass --control "{label}"{relabel}. If they are patients, add '
                "--control none."
            )
    return controls


def _with_shared_ids_resolved(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """An ID with different groups in different tables is several people, so each is renamed."""
    counts = frame.groupby("patient", sort=False)[["source", "group"]].nunique()
    shared = counts[counts["source"] > 1]
    same, apart = shared.index[shared["group"] <= 1], shared.index[shared["group"] > 1]
    notes = []
    if len(same):
        notes.append(
            f"IDs in several tables with the same group are each taken as one patient, and never "
            f"split across folds: {first_few(same, 30)}. If they are different people, rename them."
        )
    if len(apart):
        notes.append(
            f"IDs in several tables with different groups are taken as a different person in each "
            f"group: {first_few(apart, 30)}. If they are the same person, correct the group."
        )
    renamed = frame["patient"] + " (" + frame["group"].fillna("no group") + ")"
    return frame.assign(patient=frame["patient"].mask(frame["patient"].isin(apart), renamed)), notes
