"""A session's lesion group. It is withheld wherever it would contradict the conclusion."""

from collections.abc import Mapping

from bedside_app.domain.endings import DOUBTFUL_ENDINGS
from bedside_app.domain.names import Slot, contralesional_field
from bedside_app.domain.result import NotTestableCause, Prediction
from bedside_app.scoring.conclusion import Assessment
from bedside_app.scoring.evidence import field_number
from bedside_app.scoring.prediction import predict
from bedside_app.scoring.summary import CHECK_THE_SIDE
from models.lesion.belief import Curve
from models.lesion.reference import belief_under
from models.patient.findings import Findings
from models.patient.responses import RISES
from models.thresholds.psychometric import Fit

_NOT_TESTABLE: dict[NotTestableCause, str] = {
    "unseen": "A field was not seen, and a group rests on both.",
    "not_understood": "The motion tasks were not passed.",
    "untrustworthy": "The answers cannot be trusted.",
}


def predict_session(
    assessment: Assessment, fits: Mapping[Slot, Fit]
) -> tuple[Prediction | None, str | None]:
    """The prediction from the tests in `fits`, or why there is none."""
    info, contra = assessment.info, contralesional_field(assessment.info.lesion_side)
    if not fits and assessment.ending in DOUBTFUL_ENDINGS:
        return None, "No test is scored, since the answers could not be told from guessing."
    if assessment.not_testable_cause:
        return None, _NOT_TESTABLE[assessment.not_testable_cause]
    if contra and assessment.impaired and contra not in assessment.impaired:
        return None, f"The worse field is the {assessment.impaired[0]}: {CHECK_THE_SIDE}."

    # With mixed fields, chance decides which of a task's tests begins first. They are put in the
    # model's order, so that the prediction's history does not depend on it.
    ranks = {test.slot: rank for rank, test in enumerate(assessment.tests)}
    tasks = [slot.task for slot in fits]
    slots = sorted(fits, key=lambda s: (tasks.index(s.task), ranks[s])) if info.mixed else fits
    curves = {
        slot.name(info.lesion_side): corrected_curve(assessment.findings, slot)
        if info.model.follows_assumptions
        else Curve.from_fit(fits[slot])
        for slot in slots
    }
    prediction, reason = predict(
        info.model,
        curves,
        stimulus=info.settings.stimulus_signature(),
        before=belief_under(info.model, info.assumptions, mixed=info.mixed),
        has_lesion_side=contra is not None,
        beyond_range=any(test.status == "beyond_range" for test in assessment.tests),
        fields_alike=assessment.code == "fields_alike"
        and not any(each.flagged for each in assessment.omissions.values()),
    )
    if prediction and assessment.impaired and prediction.findings[0].no_deficit:
        return None, "The deficit that was found fits none of the model's lesion groups."
    return prediction, reason


def corrected_curve(findings: Findings, slot: Slot) -> Curve:
    """The likelihood of a test's threshold, once learning and omissions are allowed for.

    A trained model must not use it, since its cohort's thresholds were not corrected for learning.
    """
    posterior = findings.posterior
    return Curve(
        RISES + posterior.prior.assumptions.normal[slot.task].log_level,
        posterior.threshold_likelihood(slot.task, field_number(slot.field), without_scatter=True),
    )
