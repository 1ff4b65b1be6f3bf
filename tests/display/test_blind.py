"""The patient's window in a study that keeps its examiner blind."""

import re

from bedside_app.records.blinding import HIDDEN, set_blind
from bedside_app.records.folder import DataFolder
from tests.display.fakes import CLOSE
from tests.display.sittings import worse_on_the_left
from tests.support.patients import answer, steady, wrong


def blind_on_the_left(trial):
    return wrong(trial) if trial.field == "left" else steady(trial)


def test_the_last_page_and_the_panel_read_the_same_whatever_was_found(sitting, tmp_path):
    set_blind(DataFolder.at(tmp_path), True)
    seen = set()
    for respond in (steady, worse_on_the_left, blind_on_the_left):
        sat = sitting(side="unknown", protocol="screen", tasks=["coherence", "form"])
        answer(sat.session, respond)
        sat.run(("done", "e"), ("panel", CLOSE))
        seen.add((sat.window.words("done"), sat.window.words("panel")))
    [(last_page, panel)] = seen
    assert HIDDEN in last_page and HIDDEN in panel


def test_a_rest_and_the_panel_give_only_the_longest_time(sitting, tmp_path):
    set_blind(DataFolder.at(tmp_path), True)
    sat = sitting(side="unknown").run(("rest", "e"), ("panel", CLOSE))
    for name in ("rest", "panel"):
        words = sat.window.words(name)
        assert re.search(r"At most \d+ min left", words)
        assert not re.search("Threshold|Undecided|worse|alike|tests", words)
