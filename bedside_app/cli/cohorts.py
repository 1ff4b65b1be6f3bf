"""`bedside train`, `predict` and `model`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from bedside_app.cli.options import AsJson, Config, DataDir, Model, Overwrite
from bedside_app.cli.order import CurrentSettingsOnly
from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from bedside_app.domain.settings import Settings
    from bedside_app.research.cohort.predicting import Predicted
    from models.lesion.model import LesionModel

_PREDICTIONS_FORMAT = 1


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(train)
    app.command(rich_help_panel="Research")(predict)
    app.command("model", rich_help_panel="Research")(choose_model)


def train(
    out: Annotated[Path, Option(help="The model file to write.")],
    cohorts: Annotated[
        list[Path] | None, Argument(help="Cohort tables.", show_default="the labelled records")
    ] = None,
    default: Annotated[bool, Option("--default", help="Make it the clinic's default.")] = False,
    current_settings_only: CurrentSettingsOnly = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Build a bedside model from cohort tables, or from the labelled records."""
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.database import Database
    from bedside_app.records.folder import DataFolder, refuse_overwrite, write_file
    from bedside_app.research import clinic_model

    folder, only = DataFolder.at(data_dir), current_settings_only
    if out.resolve() == folder.default_model.resolve():
        raise BedsideError(f"{out} is the clinic's default. Choose another name, with --default.")
    if not overwrite:
        refuse_overwrite(out)
    settings = load_settings(folder.config(config))
    if cohorts:
        trained = clinic_model.train_from_tables(cohorts, settings, current_settings_only=only)
    else:
        with Database(data_dir) as records:
            trained = clinic_model.train_from_records(records, settings, current_settings_only=only)
    write_file(out, trained.model.to_json(), overwrite=overwrite)
    _print_model(trained.model, settings)
    print("", *trained.notes, "", f"Model: {out}", sep="\n")
    if default:
        _print_kept(clinic_model.make_default(trained.model, folder, settings))
        print("It is now the clinic's default.")
    elif reason := clinic_model.why_not_default(trained.model, settings):
        print(f"It cannot become the default. {reason}")
    else:
        print("`bedside model --use FILE` makes it the clinic's default.")


def predict(
    table: Annotated[Path, Argument(help="Thresholds, one row per visit: CSV, TSV or xlsx.")],
    model: Model = None,
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Predict lesion groups for thresholds that were measured elsewhere."""
    from bedside_app.cli.terminal import print_columns
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.folder import DataFolder
    from bedside_app.research.cohort.predicting import predict_table
    from bedside_app.scoring.prediction import load_model, model_basis

    folder = DataFolder.at(data_dir)
    chosen = load_model(folder.model(model))
    predicted, notes = predict_table(table, chosen, load_settings(folder.config(config)))
    if as_json:
        rows = [
            {
                "row": each.entry.row,
                "patient": each.entry.patient or None,
                "simulated": each.entry.thresholds.simulated,
                "prediction": each.prediction
                and each.prediction.model_dump(mode="json", exclude={"history"}),
                "no_prediction": each.no_prediction,
            }
            for each in predicted
        ]
        whole = {"format_version": _PREDICTIONS_FORMAT, "basis": model_basis(chosen)}
        print(json.dumps(whole | {"predictions": rows, "notes": notes}, indent=1))
    else:
        print_columns(("Row", "Patient", "Tests", "Likely findings"), map(_cells, predicted))
        print("", *notes, model_basis(chosen), sep="\n")


def choose_model(
    use: Annotated[Path | None, Option(help="Make this model the clinic's default.")] = None,
    reference: Annotated[
        bool, Option("--reference", help="Go back to the reference model.")
    ] = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Show the model that sessions use, or change it."""
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.folder import DataFolder
    from bedside_app.research import clinic_model
    from bedside_app.scoring.prediction import load_model

    if use and reference:
        raise BedsideError("Give either --use or --reference, not both.")
    folder = DataFolder.at(data_dir)
    settings = load_settings(folder.config(config))
    if use:
        _print_kept(clinic_model.make_default(load_model(use), folder, settings))
    elif reference:
        _print_kept(clinic_model.use_reference(folder))
    path = folder.model()
    model = load_model(path)
    print(f"In use: the clinic's model, {path}" if path else "In use: the reference model")
    _print_model(model, settings)


def _print_model(model: "LesionModel", settings: "Settings") -> None:
    from bedside_app.cli.terminal import print_columns
    from bedside_app.research.clinic_model import describe_model, model_steps

    print(*describe_model(model, settings), "", sep="\n")
    print_columns(*model_steps(model))


def _print_kept(kept: Path | None) -> None:
    if kept:
        print(f"The former default is kept as {kept}")


def _cells(predicted: "Predicted") -> tuple[str, str, str, str]:
    from bedside_app.scoring.summary import percent

    entry, found = predicted.entry, predicted.prediction
    if found is None:
        text = f"No prediction. {predicted.no_prediction}"
    else:
        likely = found.likely_findings
        text = "; ".join(f"{percent(each.probability)} {each.label}" for each in likely)
        if found.resembles_no_group:
            text = f"Resembles no group of the model. Of little weight: {text}"
    patient = entry.patient + " (simulated)" * entry.thresholds.simulated
    return str(entry.row), patient, str(len(entry.thresholds.measurements)), text
