"""What the examiner reads at a rest and at the end."""

import re

from bedside_app.scoring.summary import task_by_task
from tests.display.fakes import CLOSE
from tests.display.sittings import worse_on_the_left
from tests.support.patients import answer, steady


def ended(sitting, respond):
    sat = sitting(protocol="screen", tasks=["coherence", "form"])
    answer(sat.session, respond)
    return sat.run(("done", "e"), ("panel", "space"), ("done", "space"))


def test_the_last_page_gives_each_tasks_finding_and_counts_the_tests_begun(sitting):
    sat = ended(sitting, worse_on_the_left)
    result, words = sat.session.result(), sat.window.words("done")
    assert result.conclusion.headline in words and "Testing conditions: " in words
    assert task_by_task(sat.session.info, result.conclusion) in words
    assert "Worse on the left" in words and "Not tested" in words
    assert re.search(r"1 test to finish and 2 tests not begun: about \d+ min, \d+ at most", words)
    assert "Worse on the left" in sat.window.pages("panel")[0].words


def test_the_last_page_and_the_panel_give_the_change_since_the_last_visit(sitting):
    ended(sitting, worse_on_the_left).session.close()
    sat = ended(sitting, steady)
    change = sat.session.result().change.headline
    assert change in sat.window.words("done") and change in sat.window.words("panel")


def test_a_rest_gives_the_usual_and_the_longest_time(sitting):
    sat = sitting().run(("rest", CLOSE))
    usual, longest = re.search(r"about (\d+) min, (\d+) at most", sat.window.words("rest")).groups()
    assert 30 < int(usual) < int(longest)
