from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bedside_app.domain.brief import with_brief_dots
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import label_patient, list_sessions
from bedside_app.records.database import Database
from bedside_app.research.norms.building import norms_from_files, norms_from_records
from bedside_app.research.norms.choosing import count_controls
from bedside_app.research.norms.plotting import norms_figure
from bedside_app.research.norms.showing import cutoffs
from bedside_app.research.tables.options import TableOptions
from tests.support.patients import SETTINGS, answer, attentive, start
from tests.support.tables import motion_study, saved

SPEEDS = np.array([1.1, 1.15, 1.2, 1.22, 1.3, 1.12])
VOLUNTEERS = [["speed_left"], *SPEEDS[:, None].tolist()]


def built(folder, content, **options):
    return norms_from_files([saved(folder, content)], SETTINGS, TableOptions(**options))


def test_the_cut_off_is_crawford_and_howells_in_the_tasks_own_unit(tmp_path):
    found = built(tmp_path, VOLUNTEERS)
    logs = np.log10(SPEEDS - 1)
    limit = logs.mean() + stats.t.ppf(0.95, 5) * logs.std(ddof=1) * np.sqrt(7 / 6)
    [row] = cutoffs(found.norms, SETTINGS)
    assert (row.task, row.controls, row.cutoff_5) == ("speed", 6, pytest.approx(1 + 10**limit))
    _, drawn, _, points = norms_figure(found.norms, SETTINGS, found.controls).axes[0].lines
    assert (drawn.get_ydata()[0], *points.get_ydata()) == pytest.approx([10**limit, *SPEEDS - 1])


def test_only_the_controls_of_a_study_count_and_enough_of_them_adjust_for_age(tmp_path):
    found = built(tmp_path, motion_study(20)).norms
    expected = found.expected("form", 60)
    assert (found.controls, expected.age_adjusted) == (20, True)
    assert 10**expected.mean == pytest.approx(15, rel=0.1)


@pytest.mark.parametrize("heading", ["diagnosis", "Kohorte"])
def test_patients_are_never_taken_for_volunteers(tmp_path, heading):
    table = motion_study().rename(columns={"group": heading})
    with pytest.raises(BedsideError, match="--label"):
        built(tmp_path, table)
    assert built(tmp_path, table, label=heading).norms.controls == 10
    with pytest.raises(BedsideError, match="has a lesion"):
        built(tmp_path, "lesion_side,form_left\nleft,50\n")


def test_an_age_that_is_a_code_stops(tmp_path):
    table = motion_study()
    table.loc[25, "age"] = 999
    with pytest.raises(BedsideError, match=r"row 27, column age.*--missing"):
        built(tmp_path, table)


def test_files_pool_with_tables_but_no_one_counts_twice(tmp_path):
    theirs = tmp_path / "theirs.json"
    theirs.write_text(built(tmp_path, motion_study(seed=1)).norms.to_json())
    ours = saved(tmp_path, motion_study(seed=2))
    assert norms_from_files([theirs, ours], SETTINGS).norms.controls == 20
    with pytest.raises(BedsideError, match="count twice"):
        norms_from_files([theirs, saved(tmp_path, motion_study(seed=1))], SETTINGS)
    other = saved(tmp_path, motion_study(seed=2).assign(**{"stimulus.dot_deg": 0.2}))
    with pytest.raises(BedsideError, match="different stimulus settings"):
        norms_from_files([theirs, other], SETTINGS)


def test_the_norms_of_a_released_model_carry_over():
    model = Path(__file__).parents[2] / "released" / "0.1.0" / "model.json"
    expected = norms_from_files([model], SETTINGS).norms.expected("direction", 70)
    assert (expected.mean, expected.sd) == pytest.approx((0.625597, 0.108319 * np.sqrt(7 / 6)))


def test_volunteers_screens_in_the_records_make_norms(tmp_path):
    for seed in range(8):
        options = {"protocol": "screen", "tasks": ["coherence"], "brief": seed == 7}
        with start(seed, "none", tmp_path, f"C{seed}", **options) as session:
            answer(session, attentive(seed))
    with Database(tmp_path) as database:
        with pytest.raises(BedsideError, match="bedside label"):
            norms_from_records(database, SETTINGS)
        for seed in (*range(6), 7):
            label_patient(database, f"C{seed}", "control")
        found = norms_from_records(database, SETTINGS)
        brief = norms_from_records(database, with_brief_dots(SETTINGS)).norms
        controls = count_controls(list_sessions(database))
        assert (controls, found.norms.controls, brief.controls) == (7, 6, 1)
    assert cutoffs(found.norms, SETTINGS)
    first, second = sorted(found.notes[-2:])  # they may have begun within the same second
    assert "A session of C6 is left out: it has no lesion" in first
    assert "A session of C7 is left out: it has brief dots" in second
