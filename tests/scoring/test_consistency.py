"""No part of a result contradicts another, for any patient and at any moment."""

import numpy as np
import pytest

from bedside_app.domain.names import FIELDS
from bedside_app.domain.result import Result
from bedside_app.research.simulation.screening import DEFICITS
from tests.support.patients import SETTINGS, attentive, start


def assert_consistent(result):
    conclusion, code = result.conclusion, result.conclusion.code
    found, said = set(conclusion.tasks.values()), " ".join(result.summary).lower()
    flagged = any(each.flagged for each in result.omissions.values())
    assert result.summary[0] == conclusion.headline
    assert (code == "fields_alike") == (found == {"alike"})
    assert found & set(DEFICITS) == {code} & set(DEFICITS)
    assert (code == "alike_so_far") == (
        "alike" in found and found <= {"alike", "undecided", "not_done"} and len(found) > 1
    )
    assert flagged == ("unnoticed" in conclusion.headline)
    if code == "not_testable":
        assert result.prediction is None
    if code in DEFICITS and result.prediction:
        assert not result.prediction.findings[0].no_deficit
    if code != "fields_alike" or flagged:
        assert "no motion deficit" not in said
    for task, finding in conclusion.tasks.items():
        own = [test for test in result.tests if test.task == task]
        if finding in ("alike", *DEFICITS):
            assert all(test.scored and test.trials for test in own)
        if finding == "alike":
            assert "beyond_range" not in {test.status for test in own}
        if finding == "not_done":
            assert not any(test.trials for test in own)
        for ratio in conclusion, conclusion.task_ratios.get(task):
            assert finding != "left_worse" or ratio.low > 1
            assert finding != "right_worse" or ratio.high < 1
    for field in result.fields.values():
        if field.state in ("impaired", "severe"):
            assert set(field.parts.values()) == {"seen"}
    assert Result.model_validate(result.to_dict()) == result


@pytest.mark.parametrize("seed", range(36))
def test_a_result_never_contradicts_itself(seed):
    rng = np.random.default_rng(seed)
    protocol = str(rng.choice(["screen", "screen", "rapid", "follow_up", "standard", "paper"]))
    session = start(seed, str(rng.choice(["right", "left", "unknown"])), protocol=protocol)
    responders = {
        task: attentive(seed, contra=contra, ipsi=ipsi)
        for task, (contra, ipsi) in zip(
            SETTINGS.tasks,
            rng.choice([1, 3, 8], 2) ** (rng.random((6, 1)) < rng.choice([0.3, 1])),
            strict=True,
        )
    }
    unattended = dict(zip(FIELDS, rng.choice([0, 0, 0, 0.3, 1], 2), strict=True))
    says_so, not_understood = rng.random() < 0.5, rng.choice([*SETTINGS.tasks, *[""] * 12])
    for _ in range(260):
        if not (trial := session.next_trial()):
            assert_consistent(session.result())
            if not session.outlook().can_go_on:
                break
            session.go_on()
        elif (missed := rng.random() < unattended.get(trial.field, 0)) and says_so:
            session.saw_nothing()
        elif missed or trial.task == not_understood:
            session.answer(str(rng.choice(trial.choices)))
        else:
            session.answer(responders[trial.task](trial))
        if rng.random() < 0.08:
            assert_consistent(session.result())
    session.stop()
    assert_consistent(session.result())
