import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        packed = set(archive.namelist())
    for package in ("bedside_app", "models", "stimuli"):
        files = (p for p in (ROOT / package).rglob("*.*") if "__pycache__" not in p.parts)
        assert {path.relative_to(ROOT).as_posix() for path in files} <= packed

    where = "import stimuli.settings as s; print(s.CONFIG_PATH); import bedside_app.__main__"
    done = subprocess.run(
        [sys.executable, "-c", where, "demo", "--terminal", "--data-dir", "data"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith(str(tmp_path / "site")), done.stderr
    assert list((tmp_path / "data").rglob("*.html"))
