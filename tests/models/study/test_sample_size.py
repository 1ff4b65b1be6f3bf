import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from models.study.agreement import intraclass_correlation
from models.study.sample_size import people_for_icc, people_for_proportion

MANUAL = (Path(__file__).parents[3] / "docs" / "study.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("expected", [0.7, 0.8, 0.9])
def test_that_many_people_and_no_fewer_give_an_exact_interval_that_narrow(expected):
    def width(people):
        right, wrong = expected * people, (1 - expected) * people
        return stats.beta.ppf(0.975, right + 1, wrong) - stats.beta.ppf(0.025, right, wrong + 1)

    people = people_for_proportion(expected, 0.1)
    assert width(people) <= 0.2 < width(people - 1)


@pytest.mark.parametrize(("icc", "margin"), [(0.6, 0.15), (0.8, 0.1), (0.9, 0.1)])
def test_simulated_retests_of_that_many_people_give_an_icc_that_precise(icc, margin):
    rng, people, widths = np.random.default_rng(0), people_for_icc(icc, margin), []
    for _ in range(800):
        visits = rng.normal(0, icc**0.5, people) + rng.normal(0, (1 - icc) ** 0.5, (2, people))
        found = intraclass_correlation(*visits)
        widths.append(found.high - found.low)
    assert np.mean(widths) == pytest.approx(2 * margin, rel=0.12)


def test_the_manual_gives_the_numbers_that_are_computed():
    rows = re.findall(r"^\| (.*) near ([\d.]+)(%?) \|(.*)\|$", MANUAL, re.MULTILINE)
    assert len(rows) == 6
    for _, expected, percent, cells in rows:
        people_for = people_for_proportion if percent else people_for_icc
        value = float(expected) / (100 if percent else 1)
        computed = [people_for(value, margin) for margin in (0.15, 0.1, 0.05)]
        assert list(map(int, cells.split("|"))) == computed
