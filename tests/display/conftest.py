import pytest

from tests.display.sittings import Sitting


@pytest.fixture
def sitting(tmp_path):
    made = []

    def make(**start):
        made.append(Sitting(tmp_path, **start))
        return made[-1]

    yield make
    for each in made:
        each.session.close()
