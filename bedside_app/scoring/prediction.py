"""From scored tests to lesion-group probabilities, by the same rules wherever they come from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import chdtrc

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.result import Finding, Prediction, PredictionStep
from bedside_app.domain.settings import stimulus_differences
from models.lesion.belief import Belief, Evidence
from models.lesion.model import MAX_MODEL_BYTES, LesionModel, reference_model
from models.thresholds.identity import TestName

LIKELY_SHARE = 0.9
NO_DEFICIT_LABEL = "No motion deficit in the tests done"
CONTROLS_LABEL = "Like the controls"
# For the same findings, while the answers do not allow them to read as reassurance.
NO_PATTERN_LABEL = "None of the model's patterns of deficit"
# How rare, in every group, a profile must be before it is said to resemble none.
_ATYPICAL_P = 0.001


def load_model(path: Path | str | None) -> LesionModel:
    """A trained model's file, or the reference model for None."""
    if path is None:
        return reference_model()
    try:
        if Path(path).stat().st_size > MAX_MODEL_BYTES:
            raise ValueError(f"it is over the limit of {MAX_MODEL_BYTES:,} bytes")
        return LesionModel.from_json(Path(path).read_bytes())
    except OSError as error:
        raise BedsideError(f"Cannot read the model {path}: {error.strerror}.") from None
    except ValueError as error:
        raise BedsideError(f"Cannot use the model {path}: {error}.") from None


def model_basis(model: LesionModel) -> str:
    if model.basis == "simulated":
        return "The prediction rests on a simulated cohort and is not clinically validated."
    patients = sum(n for group, n in model.group_counts.items() if group != CONTROL_GROUP)
    basis = f"The prediction rests on a clinic's own {patients} patients (trained {model.date})."
    if model.validation and not model.validation.beats_chance:
        basis += " That model does no better than chance on its own cohort."
    if model.stimulus_assumed:
        basis += " Their stimulus settings were assumed, not recorded."
    return basis


def stimulus_mismatch(model: LesionModel, stimulus: Mapping[str, float]) -> str | None:
    """Why this model cannot judge thresholds measured under `stimulus`, if it cannot."""
    if differences := stimulus_differences(model.stimulus, stimulus):
        return f"The model was made for other stimulus settings ({'; '.join(differences)})."
    return None


def predict(
    model: LesionModel,
    evidence: Mapping[str, Evidence],
    *,
    stimulus: Mapping[str, float],
    has_lesion_side: bool = True,
    field_unseen: bool = False,
    beyond_range: bool = False,
    fields_alike: bool = True,
    blocked: bool = False,
) -> tuple[Prediction | None, str | None]:
    """The prediction from each scored test's evidence, in the order given, or why there is none.

    `beyond_range` says that some test was failed at its easiest level. A session passes
    `fields_alike=False` until its conclusion is that, and `blocked` if its fields were.
    """
    if not has_lesion_side:
        return None, "A group needs a lesion on one known side."
    if mismatch := stimulus_mismatch(model, stimulus):
        return None, mismatch
    tests = [test for test in evidence if test in model.trained_tests]
    if not tests:
        return (
            None,
            "The model knows none of the tests scored." if evidence else "No test is scored.",
        )

    beliefs = [model.belief(blocked=blocked)]
    for test in tests:
        beliefs.append(beliefs[-1].observe(model.order.index(test), evidence[test]))
    atypical = _is_atypical(beliefs)
    may_reassure = fields_alike and not (atypical or beyond_range)
    history = [
        PredictionStep(
            test=test,
            findings=_findings(model, belief, may_reassure=may_reassure),
        )
        for test, belief in zip(tests, beliefs[1:], strict=True)
    ]
    findings = history[-1].findings
    share = {g: found.probability / len(found.groups) for found in findings for g in found.groups}
    likely = _likely(share)

    has_contra = any(TestName.parse(test).side == "contra" for test in tests)
    reassures = bool(set(likely) & set(model.no_deficit_groups))
    # A clinic's model does not say which of its groups have no deficit: any of them might.
    if field_unseen and (reassures or not (has_contra or model.no_deficit_groups)):
        return None, "One field was not seen, and the other alone cannot rule out a deficit."
    if reassures and not has_contra:
        return None, "No contralesional test is scored, so a deficit cannot be ruled out."
    return Prediction(
        probabilities={group: share[group] for group in model.groups},
        likely=likely,
        findings=findings,
        history=history,
        basis=model_basis(model),
        simulated_model=model.basis == "simulated",
        nested_error=model.validation and model.validation.error_by_length[len(tests) - 1],
        resembles_no_group=atypical,
        reassures=may_reassure,
    ), None


def _is_atypical(beliefs: Sequence[Belief]) -> bool:
    """Whether every group is far off, either over all the tests or on any one of them."""
    distances = np.array([belief.distance.ravel() for belief in beliefs])
    each = np.diff(distances, axis=0)
    rarity = np.minimum(chdtrc(len(each), distances[-1]), len(each) * chdtrc(1, each.max(axis=0)))
    return bool(rarity.max() < _ATYPICAL_P)


def _findings(model: LesionModel, belief: Belief, *, may_reassure: bool) -> list[Finding]:
    findings = []
    pooled = model.pooled(model.probabilities(belief).ravel()).tolist()
    for groups, probability in zip(model.findings, pooled, strict=True):
        label, no_deficit = " or ".join(groups), groups[0] in model.no_deficit_groups
        if no_deficit and not may_reassure:
            label = NO_PATTERN_LABEL
        elif CONTROL_GROUP in groups:
            others = " or ".join(group for group in groups if group != CONTROL_GROUP)
            label = CONTROLS_LABEL + f" (fits {others} too)" * bool(others)
        elif no_deficit:
            label = f"{NO_DEFICIT_LABEL} (fits {label}, or no damage to these pathways)"
        findings.append(
            Finding(
                groups=list(groups), label=label, probability=probability, no_deficit=no_deficit
            )
        )
    return sorted(findings, key=lambda finding: -finding.probability)


def _likely(probabilities: Mapping[str, float]) -> list[str]:
    """The fewest groups that hold 90%, and any tied with them, in the order given."""
    ranked = np.sort(list(probabilities.values()))[::-1]
    last_in = ranked[np.searchsorted(np.cumsum(ranked), LIKELY_SHARE)]
    return [group for group, probability in probabilities.items() if probability >= last_in]
