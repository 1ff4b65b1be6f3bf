"""The lesion group in one sentence. It omits the probabilities, which look too exact."""

from bedside_app.domain.result import GroupFinding, Prediction
from bedside_app.domain.wording import as_clause

# The results "lean toward" a group from the first probability, and "best fit" it from the second.
_LEANING_P, _BEST_FIT_P = 0.5, 0.75


def lesion_sentence(prediction: Prediction | None, no_prediction: str | None) -> str:
    if prediction is None:
        why = no_prediction or "No test is scored."
        return f"No lesion group is predicted, because {as_clause(why)}"
    return f"{_best_fit(prediction)}; {as_clause(prediction.basis)}"


def _best_fit(prediction: Prediction) -> str:
    best = prediction.findings[0]
    if prediction.resembles_no_group:
        return "The results resemble none of the lesion groups"
    if best.no_deficit and not prediction.reassures:
        return "The results point to no lesion group, but do not rule out a deficit"
    if best.probability < _LEANING_P:
        return "The results do not settle the lesion group"
    knows_healthy = any(finding.no_deficit for finding in prediction.findings)
    if prediction.reassures and knows_healthy and not best.no_deficit:
        return f"No large deficit was found, though the results lie nearest to {_people(best)}"
    verb = "best fit" if best.probability >= _BEST_FIT_P else "lean toward"
    if best.no_deficit:
        return f"The results {verb} {_people(best)}, which does not rule out a lesion"
    rivals = " or ".join(
        "a lesion elsewhere" if rival.no_deficit else rival.label
        for rival in prediction.likely_findings
        if rival != best
    )
    caveat = f", though {rivals} is not ruled out" if rivals else ""
    return f"The results {verb} {_people(best)}{caveat}"


def _people(finding: GroupFinding) -> str:
    return "people with no motion deficit" if finding.no_deficit else f"the {finding.label} group"
