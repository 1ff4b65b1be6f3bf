"""From one study's workbook to norms, a model, a short battery and figures."""

import json

import pandas as pd
import pytest
from pypdf import PdfReader

from bedside_app.scoring.norms import load_norms
from tests.support.tables import motion_study

QUICK = "--permutations", "0", "--resamples", "0"


@pytest.fixture(autouse=True)
def tables(tmp_path):
    motion_study().to_excel(tmp_path / "study.xlsx", index=False)
    motion_study(seed=1).to_csv(tmp_path / "other.csv", index=False)


def test_norms_are_used_at_once_and_former_ones_are_never_lost(command, tmp_path):
    assert "New sessions use these norms" in command("norms", "study.xlsx")
    first = load_norms("data/norms.json")
    assert "Sessions are unchanged" in command("norms", "other.csv", "--out", "theirs.json")
    assert load_norms("data/norms.json") == first
    assert "former norms are kept" in command("norms", "data/norms.json", "theirs.json")
    assert json.loads(command("norms", "--show", "--json"))["controls"] == 20
    command("norms", "--off")
    kept = [load_norms(path) for path in (tmp_path / "data" / "former-norms").iterdir()]
    assert (sorted(norms.controls for norms in kept), first in kept) == ([10, 20], True)
    assert not (tmp_path / "data" / "norms.json").exists()


def test_too_few_controls_do_not_replace_the_norms(command):
    command("norms", "study.xlsx")
    motion_study(3).to_csv("few.csv", index=False)
    assert "No task has enough controls" in command("norms", "few.csv", refused=True)
    assert load_norms("data/norms.json").controls == 10


@pytest.mark.parametrize("options", [(), ("--pin", "FFMi", "--balanced", "--tolerance", "0")])
def test_order_and_train_give_one_answer(command, tmp_path, options):
    ordered = json.loads(command("order", "study.xlsx", "--json", *QUICK, *options))
    trained = json.loads(
        command("train", "study.xlsx", "--out", "m.json", "--json", *QUICK, *options)
    )
    model = json.loads((tmp_path / "m.json").read_text())
    assert model["order"][: model["recommended_length"]] == ordered["battery"]
    assert trained.pop("model")["no_deficit_groups"] == ["control"]
    assert trained.pop("notes")[:5] == ordered.pop("notes")[:5]
    assert (trained, ordered["patients"]) == (ordered, 20)


def test_figures_and_steps_are_saved(command, tmp_path):
    files = "--figure", "error.pdf", "--means-figure", "means.svg", "--csv", "steps.csv"
    found = json.loads(command("order", "study.xlsx", "--json", *QUICK, *files))
    assert "Direction, contra" in PdfReader("error.pdf").pages[0].extract_text()
    assert "Contralesional field" in (tmp_path / "means.svg").read_text(encoding="utf-8")
    assert pd.read_csv("steps.csv")["error"].tolist() == pytest.approx(found["error"])
    assert "must end in .svg" in command(
        "order", "study.xlsx", "--figure", "error.docx", refused=True
    )


def test_predict_scores_another_clinics_labels_and_uses_the_norms(command):
    command("train", "study.xlsx", "--out", "m.json", "--default", *QUICK)
    command("norms", "study.xlsx")
    found = json.loads(command("predict", "other.csv", "--json", "--csv", "predictions.csv"))
    rows = pd.read_csv("predictions.csv")
    predicted = rows["best_finding"].replace("Like the controls", "control")
    assert found["validation"]["error"] == pytest.approx(
        (predicted != rows["group"].str.lower()).mean()
    )
    assert found["validation"]["by_group"]["control"]["sensitivity"] >= 0.85
    low, high = found["validation"]["by_group"]["control"]["sensitivity_interval"]
    assert 0.5 < low < 0.7 < 0.99 < high  # 9 or 10 of 10
    flagged = rows["worse_than_controls"].notna().groupby(rows["group"]).mean()
    assert flagged["control"] <= 0.2 < 0.6 <= flagged["Parietal"]


def test_controls_who_do_not_vary_are_not_called_too_few(command):
    motion_study().assign(form_contra=20, form_ipsi=20).to_csv("flat.csv", index=False)
    assert "No norm for form: the controls' thresholds do not vary" in command("norms", "flat.csv")
    assert "do not vary in form" in command(
        "norms", "flat.csv", "--exclude", "direction_contra,direction_ipsi", refused=True
    )
