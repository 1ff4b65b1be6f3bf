"""What the unpacked zip holds, and what its Python finds on Windows."""

import os
import re
from pathlib import Path

from tests.support.xvfb import write_config

BUNDLE = Path(os.environ["BEDSIDE_BUNDLE"])
PACKAGES = BUNDLE / "python" / "Lib" / "site-packages"

ASK_WINDOWS = """
import ctypes, runpy, sys
runpy.run_path(sys.argv.pop())

awareness = ctypes.c_int()
ctypes.windll.shcore.GetProcessDpiAwareness(None, ctypes.byref(awareness))
print("DPI awareness", awareness.value)

from PyQt6.QtCore import QFileInfo
from bedside_app.desk.equipment import add_shortcut
print("Shortcut to", QFileInfo(str(add_shortcut())).symLinkTarget())
"""


def test_every_import_works_the_dots_are_never_resampled_and_the_shortcut_leads_home(laptop):
    script = Path(__file__).parents[1] / "import_everything.py"
    process = laptop.run("python/python.exe", "-I", "-X", "utf8", "-c", ASK_WINDOWS, script)
    *_, awareness, shortcut = laptop.finish(process)[0].splitlines()
    assert awareness == "DPI awareness 2"  # per monitor
    assert Path(shortcut.removeprefix("Shortcut to Z:")).is_file()


def test_the_command_line_works_and_the_doctor_finds_only_the_calibration_missing(laptop):
    laptop.data_dir.mkdir(parents=True)
    write_config(laptop.data_dir / "config.yaml", {"display": {"max_late_s": 30}})
    doctor = laptop.run("python/Scripts/bedside.exe", "doctor")
    said, errors = doctor.communicate(timeout=laptop.patience_s)
    assert (doctor.returncode, re.findall(r"MEND +(\w+)", said)) == (1, ["Calibration"]), errors


def test_every_package_is_listed_with_its_licence():
    listing = (BUNDLE / "Licences.txt").read_text(encoding="utf-8")
    entries = {entry.split()[0].lower(): entry.splitlines() for entry in listing.split("\n\n")}
    assert {"python", "openssl", "psychopy", "pyqt6-qt6", "bedside"} <= set(entries)
    assert len(entries) > len(list(PACKAGES.glob("*.dist-info")))
    # SQLite is in the public domain, and pypiwin32 holds no code.
    assert {name for name, lines in entries.items() if not lines[1:]} <= {"libsqlite", "pypiwin32"}
    for heading, *texts in entries.values():
        assert all((BUNDLE / text.strip()).exists() for text in texts), heading


def test_nothing_that_only_wine_needs_is_in_the_bundle():
    stand_ins = {"ucrtbase", "icuuc", "icuuc78", "bcryptprimitives", "mscms", "cfgmgr32"}
    assert not stand_ins & {library.stem for library in BUNDLE.rglob("*.dll")}
