"""The docs' examples run, their links lead somewhere, and the reference lacks no command."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.main import get_command
from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings
from bedside_app.export import choose, export
from bedside_app.records.catalogue import label_patient
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from tests.support.patients import answer, attentive, start
from tests.support.tables import motion_study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_A_WINDOW = {"run", "resume", "calibrate", "doctor"}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """A home folder with the patients and the tables that the examples name."""
    home = tmp_path_factory.mktemp("home")
    patients = ["007", "C01", *(f"p{number}" for number in range(10))]
    with Database(home / "bedside", create=True) as database:
        for number, patient in enumerate(patients):
            group, contra = (("occipito-parietal", 5), ("frontal", 1))[number % 2]
            with start(data_dir=database.folder.root, patient=patient) as session:
                answer(session, attentive(number, contra=contra, scatter=False), 200)
            label_patient(database, patient, group)
        export(database, choose(database), "csv", home / "exported")
    cohort = pd.read_csv(home / "exported" / "cohort.csv", dtype=str)
    cohort[:6].to_csv(home / "ours.csv", index=False)
    cohort[6:].to_excel(home / "theirs.xlsx", index=False)
    cohort.to_csv(home / "thresholds.csv", index=False)
    battery = cohort[["group", "discontinuity_contra", "direction_contra"]]
    battery.rename(columns={"group": "diagnosis"}).to_csv(home / "battery.csv", index=False)
    motion_study().to_excel(home / "study.xlsx", index=False)
    with Database(home / "bedside") as database:
        for seed in range(6):
            with start(
                seed, "none", database.folder.root, f"V{seed}", protocol="screen"
            ) as session:
                answer(session, attentive(seed))
            label_patient(database, f"V{seed}", "control")
    return home


@every_page
def test_examples_run(page, clinic, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(clinic, tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(Path.cwd()))
    monkeypatch.delenv("DISPLAY", raising=False)
    assert DataFolder.at(None).database.exists()
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            exec(code, {})
        elif code.startswith("# languages/"):
            Path("pt-PT.yaml").write_text(code, encoding="utf-8")
            assert load_language("pt-PT.yaml").name == yaml.safe_load(code)["name"]
        elif language == "yaml":
            assert load_settings(yaml.safe_load(code)) != load_settings()
        elif language == "csv":
            Path("example.csv").write_text(code)
            run("bedside predict example.csv")
        elif language == "sh":
            for line in code.splitlines():
                run(line)


def run(line):
    program, *arguments = shlex.split(line, comments=True)
    if program in ("bedside", "scripts/start"):
        done = CliRunner().invoke(app, arguments)
        if not arguments or arguments[0] in NEED_A_WINDOW:
            assert "no display" in f"{done.exception} {done.output}", line
        else:
            assert done.exit_code == 0, (line, done.exception, done.output)
    else:
        assert (ROOT / program).is_file(), line


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_reference_names_every_command():
    named = set(re.findall(r"`bedside ([a-z]+)`", (ROOT / "docs" / "reference.md").read_text()))
    assert named == set(get_command(app).commands)


@pytest.mark.parametrize(
    "module",
    [
        "bedside_app.session.session",
        "models.ordering.estimator",
        "models.thresholds.psychometric",
        "stimuli.catalogue",
    ],
)
def test_docstring_examples_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(module))
    assert attempted > failed == 0
