"""The shipped assumptions, as a clinic's norms amend them.

Each measured value is shrunk toward the shipped one, the more so the fewer the volunteers.
"""

import math
from collections.abc import Mapping

import numpy as np

from models.comparison.likelihood import USUAL_PRIOR_FACTOR, Likelihood
from models.comparison.norms import Norms
from models.comparison.task_norm import MIN_CONTROLS, Expected
from models.comparison.traits import person_sd_likelihood, task_variance
from models.patient.assumptions import Assumptions, NormalLevel

_LARGEST_SD = 1
# Public data sets put the spread between people at 0.18 to 0.31, so its prior is narrower.
_PRIOR_FACTORS = {"person_sd": 1.35}


def amended(shipped: Assumptions, norms: Norms, age: float | None = None) -> Assumptions:
    """The assumptions for a patient of this age. The norms must be for the same stimuli."""
    traits = {
        name: likelihood.shrunk_toward(
            trait_value(shipped, name), _PRIOR_FACTORS.get(name, USUAL_PRIOR_FACTOR)
        )
        for name, likelihood in likelihoods(shipped, norms, age).items()
    }
    assumed = _with_bounds(_with_traits(shipped, traits), shipped)
    by_task = {task: found for task in shipped.normal if (found := norms.expected(task, age))}
    return _with_levels(assumed, by_task) if by_task else assumed


def likelihoods(
    shipped: Assumptions, norms: Norms, age: float | None = None
) -> dict[str, Likelihood]:
    """The likelihood of each trait that enough volunteers have measured."""
    found: dict[str, Likelihood] = {
        name: each for name, each in norms.traits.items() if each.people >= MIN_CONTROLS
    }
    shrunk = {name: each.shrunk_toward(trait_value(shipped, name)) for name, each in found.items()}
    if tasks := [expected for task in norms.tasks if (expected := norms.expected(task, age))]:
        found["person_sd"] = person_sd_likelihood(tasks, _with_traits(shipped, shrunk))
    return found


def trait_value(assumptions: Assumptions, name: str) -> float:
    return assumptions.total_learning if name == "learning" else float(getattr(assumptions, name))


def _with_traits(shipped: Assumptions, traits: Mapping[str, float]) -> Assumptions:
    """Learning keeps its shipped split between the session and each task."""
    changes = dict(traits)
    factor = changes.pop("learning", shipped.total_learning) / shipped.total_learning
    changes["shared_learning"] = factor * shipped.shared_learning
    changes["task_learning"] = factor * shipped.task_learning
    return shipped.model_copy(update=changes)


def _with_bounds(assumed: Assumptions, shipped: Assumptions) -> Assumptions:
    """A wider asymmetry needs higher odds before a field is called worse.

    It leaves healthy people nearer to a mild deficit, so more of them pass any given odds.
    """
    wider, usual = (math.hypot(a.asymmetry_sd, a.task_asymmetry_sd) for a in (assumed, shipped))
    factor, bounds = max(wider / usual, 1), shipped.bounds
    raised = {"worse": factor * bounds.worse, "worse_in_battery": factor * bounds.worse_in_battery}
    return assumed.model_copy(update={"bounds": bounds.model_copy(update=raised)})


def _with_levels(assumed: Assumptions, measured: Mapping[str, Expected]) -> Assumptions:
    """Replaces the normal levels by their joint Gaussian posterior.

    The assumed levels tend to be wrong together, so a task with no norm follows the others part of
    the way, and keeps an error of its own.
    """
    tasks = list(assumed.normal)
    places = [tasks.index(task) for task in measured]
    levels, own_sds = np.transpose([(n.log_level, n.error_sd) for n in assumed.normal.values()])
    prior = assumed.level_error_sd**2 + np.diag(own_sds**2)
    # A normal level is the threshold once the task has been learnt.
    learnt = [each.mean - each.learning_left * assumed.total_learning for each in measured.values()]
    gaps = learnt - levels[places]
    # The same volunteers did each task, so part of the error of the measured levels is shared.
    leverages = np.array([each.leverage for each in measured.values()])
    shared = np.sqrt(leverages * (assumed.person_sd**2 + assumed.day_sd**2))
    errors = np.outer(shared, shared) + np.diag(leverages * task_variance(assumed))
    # Volunteers far from the assumed levels show that those were less sure than was thought.
    prior *= max(1, np.mean(gaps**2 / np.diag(prior)[places]))
    gain = prior[:, places] @ np.linalg.inv(prior[np.ix_(places, places)] + errors)
    posterior = prior - gain @ prior[places]
    variances = np.diag(posterior)
    between_tasks = posterior[~np.eye(len(tasks), dtype=bool)]
    shared_variance = max(between_tasks.mean(), 0) if between_tasks.size else 0
    normal = {
        task: NormalLevel(
            log_level=level,
            error_sd=min(math.sqrt(max(variance - shared_variance, 0)), _LARGEST_SD),
            from_norms=task in measured,
        )
        for task, level, variance in zip(tasks, levels + gain @ gaps, variances, strict=True)
    }
    error_sd = min(math.sqrt(shared_variance), _LARGEST_SD)
    return assumed.model_copy(update={"normal": normal, "level_error_sd": error_sd})
