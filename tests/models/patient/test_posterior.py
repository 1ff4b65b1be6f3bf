import math

import numpy as np
import pytest

from models.patient.assumptions import Assumptions, shipped_sources
from models.patient.change import change_between
from models.patient.findings import Findings
from models.patient.posterior import Posterior
from models.patient.prior import BOTH, LEFT, RIGHT, Prior
from models.patient.responses import Responses

TASKS = "abcdef"
ASSUMPTIONS = Assumptions.shipped(dict.fromkeys(TASKS, 0.0))
PRIOR = Prior(ASSUMPTIONS, mixed=True, contralesional=LEFT)


def run(rng, threshold, trials=150, unattended=0.0, figures=0):
    """Four choices, with a logistic curve: not the shape that the model assumes."""
    own = Responses.before_testing(ASSUMPTIONS, 0.25)
    for level in rng.uniform(threshold - 0.4, threshold + 0.4, trials):
        chance = 0.25 + 0.73 / (1 + math.exp(-6 * (level - threshold) - 1.07))
        own = own.after_motion(
            level, rng.random() < (0.25 if rng.random() < unattended else chance)
        )
    for _ in range(figures):
        own = own.after_figure(rng.random() > 0.75 * unattended)
    return own


def findings(seed, thresholds, **left):
    rng = np.random.default_rng(seed)
    pairs = {task: (run(rng, a, **left), run(rng, b)) for task, (a, b) in thresholds.items()}
    return Findings(Posterior(PRIOR, pairs))


HEALTHY = dict.fromkeys(TASKS, (0, 0))


def test_every_assumption_names_its_source():
    figures = {name: entry for name, entry in shipped_sources().items() if name != "version"}
    assert all(
        entry.keys() == {"value", "source"} and entry["source"] for entry in figures.values()
    )


def test_with_no_answers_the_posterior_is_the_prior():
    posterior, chances = Posterior(PRIOR, {}), ASSUMPTIONS.deficit_chances
    odds = [chance / (1 - chance) for chance in (chances.contralesional, chances.ipsilesional)]
    assert posterior.side_odds == pytest.approx(odds)
    assert posterior.level_raised_chance == pytest.approx(chances.both)
    assert not any(map(Findings(posterior).is_cleared, TASKS))


def test_a_task_that_was_not_given_is_never_cleared():
    found = findings(1, dict.fromkeys(TASKS[:5], (0, 0)))
    assert [found.is_cleared(task) for task in TASKS] == [True] * 5 + [False]


@pytest.mark.parametrize("field", [LEFT, RIGHT])
def test_a_selective_deficit_is_put_on_its_own_task_and_field(field):
    found = findings(2, HEALTHY | {"c": (0.9, 0) if field == LEFT else (0, 0.9)})
    assert (found.worse_field, found.tasks_worse_in(field)) == (field, ["c"])
    assert [task for task in TASKS if not found.is_cleared(task)] == ["c"]


def test_a_loss_in_both_fields_names_only_the_tasks_that_show_it():
    found = findings(3, dict.fromkeys(TASKS, (1.1, 1.1)) | {"a": (0, 0)})
    assert (found.level_raised, found.worse_field) == (True, None)
    assert found.tasks_raised_in_both == list(TASKS[1:])
    assert found.deficit_chance("a", [BOTH]) < 0.1


def test_the_interval_of_a_ratio_covers_the_truth():
    intervals = [findings(seed, {"a": (0.4, 0)}).differences["a"] for seed in range(40)]
    assert sum(each.low <= 0.4 <= each.high for each in intervals) >= 33
    assert np.mean([each.estimate for each in intervals]) == pytest.approx(0.4, abs=0.07)


def test_omissions_are_told_from_a_deficit_and_can_stand_beside_one():
    inattentive = {"unattended": 0.35, "figures": 15}
    alone = findings(4, HEALTHY, **inattentive)
    assert (alone.has_omissions(LEFT), alone.worse_field) == (True, None)
    both = findings(5, dict.fromkeys(TASKS, (0.7, 0)), **inattentive)
    assert (both.has_omissions(LEFT), both.worse_field) == (True, LEFT)
    assert not findings(6, dict.fromkeys(TASKS, (0.7, 0)), figures=15).has_omissions(LEFT)


@pytest.mark.parametrize(
    ("earlier", "later", "code"),
    [
        ((0.7, 0), (0, 0), "improved"),
        ((0, 0), (0.7, 0), "worsened"),
        ((0.7, 0), (0.7, 0), "steady"),
        ((0.7, 0), (0.55, -0.15), "steady"),  # practice helps both fields
        ((0.8, 0.8), (0.8, 0), "improved"),  # the gap opens because one field recovers
        ((0.7, 0), (0.7, 0.7), "worsened"),  # the gap closes because the good field is lost
    ],
)
def test_change_between_two_well_measured_visits(earlier, later, code):
    first, second = (
        findings(7 + n, dict.fromkeys(TASKS, v)) for n, v in enumerate((earlier, later))
    )
    assert change_between(first, second).code == code


def test_a_lack_of_evidence_is_never_steady():
    rng = np.random.default_rng(9)
    first, second = (
        Findings(Posterior(PRIOR, {"a": (run(rng, 0, 6), run(rng, 0, 6))})) for _ in range(2)
    )
    assert change_between(first, second).code == "cannot_say"
