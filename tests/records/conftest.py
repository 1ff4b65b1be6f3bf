import pytest

from bedside_app.records.folder import DataFolder
from tests.support.upkeep import quick_reports


@pytest.fixture
def here(tmp_path, monkeypatch):
    quick_reports(monkeypatch)
    return DataFolder(tmp_path / "here")


@pytest.fixture
def there(tmp_path):
    return DataFolder(tmp_path / "there")
