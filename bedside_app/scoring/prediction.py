"""From scored tests to lesion-group probabilities, by the same rules wherever they come from."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import chdtrc

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.result import GroupFinding, Prediction, PredictionStep
from bedside_app.domain.settings import stimulus_differences
from models.lesion.belief import Belief, Evidence
from models.lesion.model import MAX_MODEL_BYTES, LesionModel, reference_model
from models.thresholds.identity import TestName

LIKELY_SHARE = 0.9
NO_DEFICIT_LABEL = "No motion deficit in the tests done"
CONTROLS_LABEL = "Like the controls"
# Replaces those two labels until the answers have ruled a deficit out.
NO_PATTERN_LABEL = "None of the model's patterns of deficit"
# A patient resembles no group if their results have a p value below this in every group.
_ATYPICAL_P = 0.001


def load_model(path: Path | str | None) -> LesionModel:
    """A trained model's file, or the reference model for None."""
    return reference_model() if path is None else load_file(path, "model", LesionModel.from_json)


def load_file[T](path: Path | str, what: str, parse: Callable[[bytes], T]) -> T:
    """Reads a model or norms. `what` names the kind of file in any error."""
    try:
        if Path(path).stat().st_size > MAX_MODEL_BYTES:
            raise ValueError(f"it is over the limit of {MAX_MODEL_BYTES:,} bytes")
        return parse(Path(path).read_bytes())
    except OSError as error:
        raise BedsideError(f"Cannot read the {what} {path}: {error.strerror}.") from None
    except ValueError as error:
        raise BedsideError(f"Cannot use the {what} {path}: {error}.") from None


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
    before: Belief | None = None,
    has_lesion_side: bool = True,
    field_unseen: bool = False,
    beyond_range: bool = False,
    fields_alike: bool = True,
) -> tuple[Prediction | None, str | None]:
    """The prediction from each scored test's evidence, in the order given, or why there is none.

    `before` is the belief before any test, and by default the model's own. `beyond_range` says that
    some test was failed at its easiest level. A session passes `fields_alike=False` until its
    conclusion is that.
    """
    if not has_lesion_side:
        return None, "A group needs a lesion on one known side."
    if mismatch := stimulus_mismatch(model, stimulus):
        return None, mismatch
    if not evidence:
        return None, "No test is scored."
    if not (tests := [test for test in evidence if test in model.trained_tests]):
        return None, "The model knows none of the tests scored."

    beliefs = [before or model.belief()]
    for test in tests:
        beliefs.append(beliefs[-1].observe(model.order.index(test), evidence[test]))
    atypical = _is_atypical(beliefs)
    may_reassure = fields_alike and not (atypical or beyond_range)
    history = [
        PredictionStep(test=test, findings=_findings(model, belief, may_reassure=may_reassure))
        for test, belief in zip(tests, beliefs[1:], strict=True)
    ]
    findings, probabilities = history[-1].findings, _group_probabilities(model, beliefs[-1])
    likely = _likely({g: probabilities[g] for found in findings for g in found.groups})

    has_contra = any(TestName.parse(test).side == "contra" for test in tests)
    may_be_unimpaired = bool(set(likely) & set(model.no_deficit_groups))
    # A model without controls does not say which of its groups have no deficit: any of them might.
    if field_unseen and (may_be_unimpaired or not (has_contra or model.no_deficit_groups)):
        return None, "One field was not seen, and the other alone cannot rule out a deficit."
    if may_be_unimpaired and not has_contra:
        return None, "No contralesional test is scored, so a deficit cannot be ruled out."
    return Prediction(
        probabilities=probabilities,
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


def _group_probabilities(model: LesionModel, belief: Belief) -> dict[str, float]:
    """Groups that a trained model cannot tell apart share their probability equally."""
    chances = dict(zip(model.groups, model.probabilities(belief).ravel().tolist(), strict=True))
    if (alike := model.no_deficit_groups) and not model.follows_assumptions:
        chances |= dict.fromkeys(alike, sum(chances[group] for group in alike) / len(alike))
    return chances


def _findings(model: LesionModel, belief: Belief, *, may_reassure: bool) -> list[GroupFinding]:
    pooled = model.by_finding(model.probabilities(belief).ravel()).tolist()
    with_deficit = dict(zip(model.groups, model.deficit_chances(belief).ravel(), strict=True))
    findings = []
    for groups, probability in zip(model.findings, pooled, strict=True):
        label, no_deficit = " or ".join(groups), groups[0] in model.no_deficit_groups
        if no_deficit and sum(with_deficit[group] for group in groups) > probability / 2:
            # These groups seldom have a deficit, but here the results suggest one.
            label, no_deficit = max(groups, key=with_deficit.__getitem__), False
        elif no_deficit:
            label = _no_deficit_label(groups) if may_reassure else NO_PATTERN_LABEL
        findings.append(
            GroupFinding(
                groups=list(groups), label=label, probability=probability, no_deficit=no_deficit
            )
        )
    return sorted(findings, key=lambda finding: -finding.probability)


def _no_deficit_label(groups: Sequence[str]) -> str:
    lesions = " or ".join(group for group in groups if group != CONTROL_GROUP)
    if CONTROL_GROUP not in groups:
        return f"{NO_DEFICIT_LABEL} (fits {lesions}, or no damage to these pathways)"
    return f"{CONTROLS_LABEL} (fits {lesions} too)" if lesions else CONTROLS_LABEL


def _likely(probabilities: Mapping[str, float]) -> list[str]:
    """The fewest groups that hold 90%, and any tied with them, in the order given."""
    ranked = np.sort(list(probabilities.values()))[::-1]
    last_in = ranked[np.searchsorted(np.cumsum(ranked), LIKELY_SHARE)]
    return [group for group, probability in probabilities.items() if probability >= last_in]
