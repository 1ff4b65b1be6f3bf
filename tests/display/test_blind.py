"""The patient's window in a study that keeps its examiner blind."""

import re

from bedside_app.records.blinding import HIDDEN, set_blind
from bedside_app.records.folder import DataFolder
from tests.display.fakes import CLOSE
from tests.display.sittings import Sitting


def test_the_panel_and_the_last_page_show_no_result(tmp_path):
    set_blind(DataFolder.at(tmp_path), True)
    sat = Sitting(tmp_path, side="unknown", config={"protocols": {"paper": {"budget_min": 2}}})
    with sat.session:
        sat.run(("done", "e"), ("panel", CLOSE))
    for name in "done", "panel":
        words = sat.window.words(name)
        assert HIDDEN in words and not re.search("Threshold|Undecided|worse|alike|%", words)
