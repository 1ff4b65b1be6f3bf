import pytest

from bedside_app import BedsideError, Session
from bedside_app.records.catalogue import find_session, label_patient, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from tests.support.patients import answer, attentive, start, steady
from tests.support.stored import unsynced


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "data", create=True) as database:
        yield database


def visit(database, patient, answers=30, respond=steady, **options):
    with start(data_dir=database.folder.root, patient=patient, **options) as session:
        unsynced(session)
        answer(session, respond, answers)
    return session


def test_a_running_session_cannot_be_corrected(database):
    refused = pytest.raises(BedsideError, match="another window")
    with start(data_dir=database.folder.root) as session, refused:
        correct_session(database, session.id, lesion_side="left")


def test_a_corrected_side_swaps_the_names_but_not_the_fields_and_rescores(database):
    session = visit(database, "007", 400, attentive(1, ipsi=8))
    before = session.result()
    assert correct_session(database, session.id, lesion_side="left")
    record = load_record(database, session.id)
    assert [(c.what, c.old, c.new) for c in record.corrections] == [
        ("lesion_side", "right", "left")
    ]
    for old, new in zip(before.tests, record.result.tests, strict=True):
        assert (new.slot, new.threshold) == (old.slot, old.threshold)
        assert new.test.endswith("contra") == (new.field == "right")
    assert record.result.conclusion == record.score().conclusion != before.conclusion

    with Session.resume(session.id, data_dir=database.folder.root) as resumed:
        unsynced(resumed)
        resumed.undo()
        shown = answer(resumed, steady)
        assert all(
            t.test.endswith("contra") == (t.field == "right") for t in shown if t.kind == "test"
        )
        assert resumed.result().ending == "finished"


def test_a_label_follows_a_mistyped_id(database):
    session = visit(database, "O07", 1)
    label_patient(database, "O07", " Frontal ")
    correct_session(database, session.id, patient="007")
    assert [(found.patient, found.group) for found in list_sessions(database)] == [
        ("007", "frontal")
    ]


def test_a_label_never_lands_on_another_patient(database):
    session, _ = visit(database, "007", 1), visit(database, "008", 1)
    label_patient(database, "007", "frontal")
    with pytest.raises(BedsideError, match="only session of 007, whose confirmed group is frontal"):
        correct_session(database, session.id, patient="008")
    assert [found.group for found in list_sessions(database)] == [None, "frontal"]


def test_simulated_sessions_take_no_label_even_under_a_patients_id(database):
    visit(database, "007", 1, simulated=True)
    with pytest.raises(BedsideError, match="simulated"):
        label_patient(database, "007", "frontal")
    visit(database, "007", 1)
    label_patient(database, "007", "frontal")
    assert [found.group for found in list_sessions(database)] == ["frontal", None]


def test_ids_are_text_however_they_are_typed(database):
    for patient in ("001017", "1017", "Zoe\u0308 ", "%"):
        visit(database, patient, 1)
    assert find_session(database, "1017").patient == "1017"
    assert find_session(database, "Zoë").patient == "Zoë"
    assert [found.patient for found in list_sessions(database, search="%")] == ["%"]
    assert [found.patient for found in list_sessions(database, search="ZOË")] == ["Zoë"]


@pytest.mark.parametrize(
    "typed", ["007\u200b", "\ufeff007", "0\u200d0\u00ad7", "\u202a 007 \u202c"]
)
def test_characters_that_no_screen_shows_do_not_make_a_second_patient(database, typed):
    visit(database, "007", 0)
    visit(database, typed, 0)
    assert [found.patient for found in list_sessions(database, search=typed)] == ["007"] * 2


def test_a_joiner_that_shapes_persian_letters_is_kept(database):
    assert visit(database, "علی\u200cزند\u200c", 0).info.patient == "علی\u200cزند"
