import pytest

from tests.support.tables import clean_table, essence, saved, study_of


@pytest.fixture
def study(tmp_path):
    return lambda content, **options: study_of(saved(tmp_path, content), **options)


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    return essence(study_of(saved(tmp_path_factory.mktemp("clean"), clean_table())))
