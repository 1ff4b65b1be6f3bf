"""What simulated people are like, from public data where there is any.

These figures are deliberately kept apart from the product's assumptions: a check that shared them
could not fail. SDs and shifts are in log10, and docs/methods.md gives the sources.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Traits:
    # How people differ, overall and further on each task; and the same for their two fields.
    person_sd: float = 0.18
    person_task_sd: float = 0.12
    asymmetry_sd: float = 0.07
    task_asymmetry_sd: float = 0.05

    # Attention wanders in both fields together, with a time constant of `state_trials`.
    state_sd: float = 0.2
    state_trials: float = 40
    run_sd: float = 0.07  # further, for each test
    day_sd: float = 0.05
    most_fatigue_per_100_trials: float = 0.02

    # Thresholds start too high, partly for the session and partly anew for each task.
    shared_learning: float = 0.25
    task_learning: float = 0.2
    learning_trials: float = 55

    median_slope: float = 1.6
    # The parameters of two beta distributions: the share of errors at the easiest levels, and
    # the share of trials that are looked at without the examiner noticing.
    lapse_beta: tuple[float, float] = (1.5, 35)
    looking_beta: tuple[float, float] = (2, 18)


USUAL = Traits()
