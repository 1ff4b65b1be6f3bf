import pytest

from tests.support.upkeep import skip_waiting_for_files


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    skip_waiting_for_files(monkeypatch)
