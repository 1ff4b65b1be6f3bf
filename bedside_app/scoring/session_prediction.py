"""A session's lesion group. It is withheld wherever it would contradict the conclusion."""

from collections.abc import Mapping

from bedside_app.domain.endings import DOUBTFUL_ENDINGS
from bedside_app.domain.names import Slot, contralesional_field
from bedside_app.domain.result import NotTestableCause, Prediction
from bedside_app.scoring.conclusion import Grounds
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
    grounds: Grounds, fits: Mapping[Slot, Fit]
) -> tuple[Prediction | None, str | None]:
    """The prediction from the tests in `fits`, or why there is none."""
    info, contra = grounds.info, contralesional_field(grounds.info.lesion_side)
    if not fits and grounds.ending in DOUBTFUL_ENDINGS:
        return None, "No test is scored, since the answers could not be told from guessing."
    if grounds.not_testable_cause:
        return None, _NOT_TESTABLE[grounds.not_testable_cause]
    if contra and grounds.impaired and contra not in grounds.impaired:
        return None, f"The worse field is the {grounds.impaired[0]}: {CHECK_THE_SIDE}."

    # A mixed task's two tests begin in either order, so the model's order keeps this steady.
    ranks = {test.slot: rank for rank, test in enumerate(grounds.tests)}
    tasks = [slot.task for slot in fits]
    slots = sorted(fits, key=lambda s: (tasks.index(s.task), ranks[s])) if info.mixed else fits
    curves = {
        slot.name(info.lesion_side): corrected_curve(grounds.findings, slot)
        if info.model.follows_assumptions
        else Curve.of(fits[slot])
        for slot in slots
    }
    prediction, reason = predict(
        info.model,
        curves,
        stimulus=info.settings.stimulus_signature(),
        before=belief_under(info.model, info.assumptions, mixed=info.mixed),
        has_lesion_side=contra is not None,
        beyond_range=any(test.status == "beyond_range" for test in grounds.tests),
        fields_alike=grounds.code == "fields_alike"
        and not any(each.flagged for each in grounds.omissions.values()),
    )
    if prediction and grounds.impaired and prediction.findings[0].no_deficit:
        return None, "The deficit that was found fits none of the model's lesion groups."
    return prediction, reason


def corrected_curve(findings: Findings, slot: Slot) -> Curve:
    """The likelihood of a test's threshold, once learning and omissions are allowed for.

    It is not for a trained model, whose cohort's thresholds allow for no learning.
    """
    posterior = findings.posterior
    return Curve(
        RISES + posterior.prior.assumptions.normal[slot.task].log_level,
        posterior.threshold_likelihood(slot.task, field_number(slot.field), of_run=True),
    )
