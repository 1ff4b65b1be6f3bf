"""What the zip's Python finds on Windows."""

import re
from pathlib import Path

from tests.support.xvfb import write_config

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
    process = laptop.run_python("-X", "utf8", "-c", ASK_WINDOWS, script)
    *_, awareness, shortcut = laptop.finish(process)[0].splitlines()
    assert awareness == "DPI awareness 2"  # per monitor
    assert Path(shortcut.removeprefix("Shortcut to Z:")).is_file()


def test_the_command_line_works_and_the_doctor_finds_only_the_calibration_missing(laptop):
    laptop.data_dir.mkdir(parents=True)
    write_config(laptop.data_dir / "config.yaml", {"display": {"max_late_s": 30}})
    doctor = laptop.run("python/Scripts/bedside.exe", "doctor")
    output, errors = doctor.communicate(timeout=laptop.patience_s)
    assert (doctor.returncode, re.findall(r"MEND +(\w+)", output)) == (1, ["Calibration"]), errors


FIT_AND_DRAW = """
from bedside_app.rendering.qt import start_qt
start_qt()  # first, as at the desk, so that the others get Qt's copy of the C++ runtime
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.tree import DecisionTreeClassifier
for kind in (LinearDiscriminantAnalysis, DecisionTreeClassifier):
    assert kind().fit([[0], [1], [8], [9]], [0, 0, 1, 1]).predict([[7]]) == 1

from matplotlib.figure import Figure
from bedside_app.rendering.pages import figure_bytes
figure = Figure()
figure.subplots().loglog([1, 100], label="Zoë")
print(*(len(figure_bytes(figure, format)) for format in ("svg", "pdf", "png")))
"""


def test_models_and_figures_need_nothing_that_is_left_out(laptop):
    sizes = laptop.finish(laptop.run_python("-W", "error", "-c", FIT_AND_DRAW))[0]
    assert [int(size) > 1000 for size in sizes.split()] == [True] * 3
