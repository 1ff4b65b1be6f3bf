import json
import subprocess
import sys

import numpy as np

from bedside_app.research.tables.write import csv_text


def test_json_alone_is_printed_and_the_report_is_not_overwritten(command, shared_data, tmp_path):
    order = "order", shared_data / "stroke_aphasia.csv", "--label", "aphasia_type"
    quick = "--permutations", 99, "--resamples", 10, "--jobs", 1
    found = json.loads(command(*order, *quick, "--json", "--html", "order.html"))
    assert found["order"][:3] == ["wab_flu_rating", "wab_comp_yesno", "wab_rep_subscore"]
    assert (found["selection_error"][3], found["error"][3]) == (43 / 225, 54 / 225)
    assert (found["p_value"], found["majority_error"]) == (0.01, 143 / 225)
    assert "Recommended length: 3 of 10" in (tmp_path / "order.html").read_text()
    assert "exists already" in command(*order, "--html", "order.html", refused=True)


def test_noise_is_called_noise(command, tmp_path):
    # Both groups get the same scores, since independent noise would be significant on some seeds.
    noise = np.random.default_rng(0).normal(size=(15, 3)).tolist()
    rows = [[group, *values] for values in noise for group in "ab"]
    text = csv_text(["group", "[bold]x", "y", "z"], [*rows, ["a", 1, None, 1], [None, 1, 1, 1]])
    (tmp_path / "t.csv").write_text(text, newline="")
    printed = command("order", "t.csv", "--label", "group", "--pin", "z,y", "--jobs", 1)
    assert printed.splitlines()[3].split()[:2] == ["3", "[bold]x"]
    assert "not shown to do better than chance" in printed
    assert "1 of 31 rows lack a test" in printed
    assert "row 33 is left out: it has no group." in printed


def test_commands_that_need_no_table_start_without_pandas():
    modules = "cli", "session", "export", "research.clinic_model", "research.norms.choosing"
    code = "".join(f"import bedside_app.{name}; " for name in modules)
    check = "import sys; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code + check]).returncode == 0
