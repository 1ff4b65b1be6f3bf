import pytest

from bedside_app import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.observations import add_observation
from bedside_app.records.record import load_record
from tests.support.stored import store


def test_observations_are_kept_in_order_and_an_empty_one_is_refused(tmp_path):
    session = store(tmp_path)
    with Database(tmp_path) as database:
        for text in (" tired by the end\n", "turned her head"):
            add_observation(database, session, text)
        with pytest.raises(BedsideError, match="needs 1 to 10,000 characters"):
            add_observation(database, session, " ")
        found = load_record(database, session).observations
    assert [each.text for each in found] == ["tired by the end", "turned her head"]
