import pytest

from bedside_app.report.findings import find
from tests.support.visits import two_visits


def change(seed, first, second, **options):
    earlier, now = two_visits(seed, first, second, **options)
    [found] = find(now, [earlier]).changes
    return found.kind, found.fields


@pytest.mark.parametrize(
    ("first", "second", "kind", "fields"),
    [
        ((4, 1), (1, 1), "better", ("left",)),
        ((1, 1), (1, 4), "worse", ("right",)),
        ((4, 1), (4, 4), "worse", ("right",)),  # the gap closes, but nothing has recovered
        ((3, 1), (3 / 4, 1 / 4), "gain", ("left", "right")),  # practice, and no recovery
        ((1, 1), (1.4, 1 / 3), "worse", ("left",)),  # practice hides a new loss
        ((0.8, 0.8), (3.2, 3.2), "loss", ("left", "right")),
    ],
)
def test_a_field_is_judged_against_the_other(first, second, kind, fields):
    assert change(1, first, second) == (kind, fields)


def test_a_person_who_has_not_changed_is_seldom_told_so():
    kinds = [change(seed, (1, 1), (1, 1), protocol="screen")[0] for seed in range(20)]
    assert kinds.count("not_shown") >= 19
