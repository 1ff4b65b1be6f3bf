import datetime

import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import as_rows, clean_table, essence, workbook

SCORES = 41 + np.arange(24) * 7 % 20 * 5


def with_trails(write):
    return clean_table().assign(trails=[write(int(score)) for score in SCORES])


@pytest.mark.parametrize(
    "write",
    [
        lambda s: f"{s // 60}:{s % 60:02d}",
        lambda s: f"00:{s // 60:02d}:{s % 60:02d}.0",
        lambda s: f"{s}/150" if s > 50 else s,
        lambda s: f"{s} out of 150",
        lambda s: f"{s} sec",
        lambda s: datetime.time(0, s // 60, s % 60),
        lambda s: datetime.timedelta(seconds=s),
    ],
)
def test_times_totals_and_units_are_scores(study, write):
    book = workbook(data=as_rows(with_trails(write)))
    assert study(book).values[:, 2].tolist() == SCORES.tolist()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda s: f"{s // 60}:{s % 60:02d}" if s > 59 else s, "'41' is not a time"),
        (lambda s: f"{s}/{150 + s % 2}", "out of 150, 151.*--include"),
        (lambda s: f"{s} sec" if s > 50 else "1 min", "'1 min' is not a number"),
        (lambda s: f"{s // 60}m{s % 60}s", "is not a number.*--exclude"),
        (lambda s: f"{9 + s // 60}:{s % 60:02d}", "times of day"),
    ],
)
def test_scores_that_cannot_be_read_safely_are_never_just_dropped(study, write, message):
    with pytest.raises(BedsideError, match=f"column trails: .*{message}"):
        study(with_trails(write))


def test_a_total_that_could_be_read_two_ways_does_not_matter(study):
    found = study(with_trails(lambda score: f"{score}/1,000"))
    assert found.values[:, 2].tolist() == SCORES.tolist()


@pytest.mark.parametrize("form", ["{}/3/2020", "2020-03-{:02d} 10:00", "{} Mar 2020", "{}.3.20"])
def test_dates_are_no_scores(study, clean, form):
    assert essence(study(clean_table().assign(seen=[*map(form.format, range(1, 25))]))) == clean
