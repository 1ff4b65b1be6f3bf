"""What norms have measured, beside what was assumed, and what they can detect so far."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from scipy.special import stdtrit

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.settings import Settings
from models.comparison.amending import likelihoods, trait_value
from models.comparison.likelihood import Measured
from models.comparison.norms import Norms
from models.comparison.traits import task_variance
from models.patient.assumptions import Assumptions
from models.patient.ratios import Z_95

# With fewer, a healthy asymmetry twice the assumed one would usually pass unnoticed.
ADVISED_VOLUNTEERS = 30
TRAITS = {
    "person_sd": "Spread between people",
    "person_task_sd": "One person's spread from task to task",
    "asymmetry_sd": "Asymmetry between the fields",
    "task_asymmetry_sd": "Further asymmetry on each task",
    "learning": "Learning within a session",
}


class Figure(NamedTuple):
    """An assumption beside its measurement: a trait in log10, or a task's level in its unit."""

    assumed: float
    measured: Measured | None = None
    people: int = 0


def measured_traits(norms: Norms | None, settings: Settings) -> dict[str, Figure]:
    """Each of `TRAITS`. Where the norms adjust for age, the spread is among people of one age."""
    shipped = assumptions_for(settings)
    figures = {name: Figure(trait_value(shipped, name)) for name in TRAITS}
    if norms:
        ages = norms.extreme_ages
        mid_age = sum(ages) / len(ages) if ages else None
        for name, likelihood in likelihoods(shipped, norms, mid_age).items():
            figures[name] = Figure(figures[name].assumed, likelihood.measured(), likelihood.people)
    return figures


def measured_levels(norms: Norms | None, settings: Settings) -> dict[str, Figure]:
    """Each task's normal level once it has been learnt. Learning is as measured, if it was."""
    shipped = assumptions_for(settings)
    learning = measured_traits(norms, settings)["learning"]
    learnt, low, high = learning.measured or [learning.assumed] * 3
    figures = {}
    for name, task in settings.tasks.items():
        assumed = 10 ** shipped.normal[name].log_level + task.offset
        figures[name] = Figure(assumed)
        if norms and (expected := norms.expected(name, None)):
            centre = expected.mean - expected.learning_left * learnt
            error_sd = expected.controls_sd * math.sqrt(expected.leverage)
            margin = math.hypot(
                stdtrit(expected.degrees_of_freedom, 0.975) * error_sd,
                expected.learning_left * max(learnt - low, high - learnt),
            )
            ends = (10 ** (centre + sign * margin) + task.offset for sign in (0, -1, 1))
            figures[name] = Figure(assumed, Measured(*ends), expected.controls)
    return figures


def detectable_loss(assumptions: Assumptions) -> float:
    """The loss in both fields, on every task, that reaches healthy people's 97.5th centile."""
    tasks = len(assumptions.normal)
    own = sum(level.error_sd**2 for level in assumptions.normal.values()) / tasks
    shared = assumptions.person_sd**2 + assumptions.day_sd**2 + assumptions.level_error_sd**2
    return float(10 ** (Z_95 * math.sqrt(shared + (own + task_variance(assumptions)) / tasks)))


def describe_detection(norms: Norms, settings: Settings) -> Iterator[str]:
    """What the norms can detect. Sessions with these settings must be able to use them."""
    loss = detectable_loss(assumptions_for(settings, norms))
    yield (
        "By calculation, a loss that both fields share on every task must be about "
        f"{loss:.1f}-fold before half of such patients fall outside the healthy range. A screen, "
        "which is short, needs somewhat more."
    )
    asymmetry = measured_traits(norms, settings)["asymmetry_sd"]
    if asymmetry.measured:
        value, low, high = (end / asymmetry.assumed for end in asymmetry.measured)
        yield (
            f"The volunteers' two fields differ by {value:.1f} times as much as Bedside assumed "
            f"(95% interval {low:.1f} to {high:.1f}). Sessions weigh this against the "
            "assumption."
        )
    else:
        yield "How far healthy people's two fields differ is not measured, and stays as assumed."


def volunteers_wanted(norms: Norms, settings: Settings) -> int:
    """How many more volunteers it takes for each task and the asymmetry to have enough."""
    counts = [norms.tasks[task].controls if task in norms.tasks else 0 for task in settings.tasks]
    asymmetry = norms.traits.get("asymmetry_sd")
    return max(ADVISED_VOLUNTEERS - min(*counts, asymmetry.people if asymmetry else 0), 0)


def describe_wanted(more: int) -> str:
    if not more:
        return "More volunteers would still sharpen the asymmetry, but add little to the levels."
    who = "1 more volunteer" if more == 1 else f"{more} more volunteers"
    return (
        f"{who} would help: it takes about {ADVISED_VOLUNTEERS} on every task to learn how far "
        "healthy people's two fields differ."
    )
