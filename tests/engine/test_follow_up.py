import pytest

from bedside_app import Session
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from tests.support.patients import answer, raised, start, steady


def visit(folder, respond, protocol, **options):
    with start(data_dir=folder, protocol=protocol, **options) as session:
        answer(session, respond)
        return session


def on_direction(trial):
    return raised(left=6)(trial) if trial.task == "direction" else steady(trial)


def test_a_first_visit_has_no_change_and_measures_the_most_telling_tasks(tmp_path):
    result = visit(tmp_path, steady, "follow_up").result()
    assert result.to_dict()["change"] is None
    assert set(result.conclusion.tasks) == {"coherence", "direction"}
    assert 10 < result.minutes <= 12


@pytest.mark.parametrize(
    ("later", "code", "field"), [(steady, "improved", "left"), (on_direction, "steady", None)]
)
def test_it_measures_what_was_impaired_and_says_how_that_changed(tmp_path, later, code, field):
    visit(tmp_path, on_direction, "screen")
    visit(tmp_path, on_direction, "follow_up")
    session = visit(tmp_path, later, "follow_up")
    result = session.result()
    assert list(result.conclusion.tasks) == ["direction"]
    assert (result.change.code, result.change.field) == (code, field)
    with Session.resume(session.id, data_dir=tmp_path) as reopened:
        assert reopened.result() == result


@pytest.mark.parametrize("other", [{"patient": "008"}, {"simulated": True}])
def test_only_the_same_persons_visits_count(tmp_path, other):
    visit(tmp_path, on_direction, "screen", **other)
    with start(data_dir=tmp_path, protocol="follow_up") as session:
        assert session.result().change is None


def test_brief_dots_are_never_compared_with_long_ones(tmp_path):
    visit(tmp_path, on_direction, "screen")
    change = visit(tmp_path, steady, "screen", brief=True).result().change
    assert (change.code, "same kind of dots" in change.headline) == ("cannot_say", True)


def test_a_stored_change_follows_the_earlier_visit_and_says_so(tmp_path):
    first = visit(tmp_path, on_direction, "screen")
    second = visit(tmp_path, steady, "follow_up")
    with Session.resume(first.id, data_dir=tmp_path) as session:
        for _ in range(400):
            if not any(test.trials for test in session.result().tests if test.task == "direction"):
                break
            session.undo()
        session.stop()
    with Database(tmp_path) as database:
        result = load_record(database, second.id).result
    assert result.change.code == "cannot_say"
    assert "earlier visits has changed" in result.revision
