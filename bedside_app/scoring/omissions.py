"""Trials that went unattended, field by field. They suggest neglect, but never diagnose it."""

from collections.abc import Mapping, Sequence

from bedside_app.domain.events import Answered
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Field
from bedside_app.domain.result import Omissions, Score
from bedside_app.scoring.evidence import field_number
from bedside_app.scoring.sight import usable_controls
from models.patient.findings import Findings


def flagged_rates(findings: Findings) -> dict[Field, float]:
    """The estimated share of omissions, in any field that has far more than the other."""
    return {
        field: round(findings.posterior.omission_rate(field_number(field)), 2)
        for field in FIELDS
        if findings.paired and findings.has_omissions(field_number(field))
    }


def count_omissions(
    field: Field, tests: Sequence[Score], given: Sequence[Answered], rate: float | None
) -> Omissions:
    """`rate` is None unless the field is flagged."""
    figures = usable_controls(field, tests, given)
    motion = [a for a in given if a.trial.field == field and a.trial.kind != "control"]
    figures_missed = sum(not answer.correct for answer in figures)
    return Omissions(
        missed=figures_missed + sum(answer.saw_nothing for answer in motion),
        shown=len(figures) + len(motion),
        flagged=rate is not None,
        figures_missed=figures_missed,
        figures_shown=len(figures),
        rate=rate,
    )


def describe_misses(omitted: Omissions) -> str:
    """Such as "missed 3 of 12 still figures", or nothing if there is nothing to count."""
    counts = []
    if omitted.figures_shown:
        counts.append(f"missed {omitted.figures_missed} of {omitted.figures_shown} still figures")
    if unseen := omitted.missed - omitted.figures_missed:
        counts.append(
            f"saw nothing on {unseen} of {omitted.shown - omitted.figures_shown} motion trials"
        )
    return " and ".join(counts)


def omission_alerts(info: SessionInfo, omissions: Mapping[Field, Omissions]) -> list[str]:
    alerts = []
    for field, omitted in omissions.items():
        if omitted.flagged:
            misses = describe_misses(omitted) or "made many errors at easy levels"
            recorded = info.details.neglect in (field, "both")
            alerts.append(
                f"On the {field}, the patient {misses}, which the conclusion allows for. "
                + (
                    "This fits the neglect that is recorded."
                    if recorded
                    else "Examine for neglect: Bedside does not diagnose it."
                )
            )
    return alerts
