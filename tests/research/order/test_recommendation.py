import base64
import re

import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.research.order.options import OrderOptions
from bedside_app.research.order.report import error_figure, means_figure, order_report
from bedside_app.research.order.running import order_tests
from bedside_app.research.tables.write import csv_text
from tests.support.tables import clean_table, saved, study_of

ODD_NAME, ODD_GROUP = r"$\nope$ <i>", "<b>脳</b>"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """MDTc alone tells the groups apart: 10 or 12 in one, 50 or 70 in the other."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("order") / "t.csv"
    lines = [("a", 10), ("a", 12), (ODD_GROUP, 50), (ODD_GROUP, 70)] * 4
    rows = [[group, rng.normal(), 0.1, level, rng.uniform(10, 30)] for group, level in lines]
    path.write_bytes(csv_text(["group", ODD_NAME, "same", "MDTc", "MDTi"], rows).encode())
    return study_of(path, include=[ODD_NAME, "same"])


def ordered(study, **options):
    return order_tests(
        study, OrderOptions(**{"permutations": 40, "resamples": 0, "jobs": 1} | options)
    )


def test_options_steer_the_order(study):
    assert ordered(study).to_dict()["order"][0] == "discontinuity_contra"
    pinned = ordered(study, pinned=["same", "MDTi"], best=3).to_dict()
    assert pinned["order"][:3] == ["same", "discontinuity_ipsi", "discontinuity_contra"]
    assert pinned["best_set"] == {"tests": pinned["order"][:3], "selection_error": 0, "exact": True}
    minutes = {ODD_NAME: 3, "same": 2, "MDTc": 1, "MDTi": 1}
    timed = ordered(study, minutes=minutes).to_dict()
    assert timed["order"] == ["discontinuity_contra", "discontinuity_ipsi", ODD_NAME, "same"]
    assert "a tie goes to the shorter test" in timed["notes"][1]


def test_another_classifier_in_folds(study):
    found = ordered(study, classifier="svc", folds=4, permutations=0).to_dict()
    assert (found["order"][0], found["error"][0]) == ("discontinuity_contra", 0)
    assert (found["nested_folds"], found["p_value"]) == (4, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pinned": ["group"]}, "not one of the tests"),
        ({"minutes": {"MDTc": 2}}, "a time for every test"),
        ({"best": 5}, "from 1 to 4"),
        ({"folds": 17}, "--folds"),
        ({"classifier": "magic"}, "such as GaussianNB"),
        ({"classifier": "MultinomialNB"}, "cannot be fitted"),
    ],
)
def test_impossible_options_are_named(study, options, message):
    with pytest.raises(BedsideError, match=message):
        ordered(study, **options)


def test_the_figures_show_the_numbers(study):
    outcome = ordered(study)
    nested, selection, *_ = error_figure(outcome).axes[0].lines
    assert nested.get_ydata().tolist() == outcome.to_dict()["error"]
    assert selection.get_ydata().tolist() == outcome.to_dict()["selection_error"]
    contra, _, (bars,) = means_figure(outcome).axes[0].containers[0]
    assert contra.get_ydata().tolist() == pytest.approx([60, 11])
    assert bars.get_segments()[0][1, 1] == pytest.approx(60 + np.std([50, 70] * 4, ddof=1))


def test_the_report_keeps_users_text_as_text(study):
    page = order_report(ordered(study))
    assert "&lt;b&gt;脳" in page
    assert "<b>" not in page
    figures = [base64.b64decode(svg).decode() for svg in re.findall(r'base64,([^"]+)', page)]
    assert [r"$\nope$ &lt;i&gt;" in figure for figure in figures] == [True, True]


def test_a_perfect_sign_comes_first_with_a_warning(tmp_path):
    table = clean_table().assign(neglect=np.repeat(["no", "yes"], 12))
    found = ordered(study_of(saved(tmp_path, table)))
    assert found.battery == ["neglect"]
    assert "circular" in found.summary()[0]


def test_a_group_that_is_never_predicted_is_named_and_balance_is_suggested(tmp_path):
    table = clean_table(80).assign(group=np.where(np.arange(80) % 16, "common", "rare"))
    found = ordered(study_of(saved(tmp_path, table))).to_dict()
    assert (found["never_predicted"], found["by_group"]["rare"]["sensitivity"]) == (["rare"], 0)
    assert "always missed: rare." in " ".join(found["summary"])
    assert "--balanced" in " ".join(found["summary"])
