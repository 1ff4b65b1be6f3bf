"""`scripts/bounds.py` runs as a script, with its worker processes."""

import json
import subprocess
import sys
from pathlib import Path

from models.patient.assumptions import BOUNDS_PATH

SCRIPT = Path(__file__).parents[1] / "scripts" / "bounds.py"


def test_it_sets_the_bound_that_is_named_and_keeps_the_others(tmp_path):
    out, shipped = tmp_path / "bounds.json", json.loads(BOUNDS_PATH.read_bytes())
    subprocess.run([sys.executable, SCRIPT, "changed", "--people", "2", "--out", out], check=True)
    written = json.loads(out.read_bytes())
    assert written.pop("changed") != shipped.pop("changed")
    assert written == shipped
