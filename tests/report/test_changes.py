import pytest

from bedside_app.report.findings import find
from tests.support.findings import raised, visit_of
from tests.support.visits import two_visits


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
    earlier, now = (visit_of(raised(*factors), tasks=None) for factors in (first, second))
    [found] = find(now, [earlier]).changes
    assert (found.kind, found.fields) == (kind, fields)


def test_a_person_who_has_not_changed_is_seldom_told_so():
    pairs = (two_visits(seed, protocol="screen") for seed in range(20))
    kinds = [change.kind for then, now in pairs for change in find(now, [then]).changes]
    assert kinds.count("not_shown") >= 18  # at the stated 2%, more would happen once in 140
