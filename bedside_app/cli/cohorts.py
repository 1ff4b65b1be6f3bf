"""`bedside predict` and `bedside model`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import AsJson, Config, DataDir, Model, Overwrite
from bedside_app.cli.table_options import OTHER_BATTERIES, CsvFile, check_outputs, table_options
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.research.tables.options import TableOptions


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(predict)
    app.command("model", rich_help_panel="Research")(choose_model)


@with_option_groups
def predict(
    table: Annotated[Path, Argument(help="Thresholds, one row for each visit.")],
    model: Model = None,
    norms: Annotated[
        Path | None, Option(help="A norms file.", show_default="the clinic's, if any")
    ] = None,
    *,
    reading: Annotated[
        TableOptions,
        OptionGroup(table_options, without=[*OTHER_BATTERIES, "current_settings_only"]),
    ],
    csv: CsvFile = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Predict lesion groups for thresholds measured elsewhere, and score any that are labelled."""
    from bedside_app.domain.settings import load_settings
    from bedside_app.research.predicted import showing
    from bedside_app.research.predicted.table import predict_table
    from bedside_app.scoring.norms import norms_in_use
    from bedside_app.scoring.prediction import load_model, model_basis

    check_outputs(csv, overwrite=overwrite)
    folder = DataFolder.at(data_dir)
    chosen, settings = load_model(folder.model(model)), load_settings(folder.config(config))
    against = norms_in_use(folder.norms(norms), chosen)
    found = predict_table(table, chosen, settings, reading, norms=against)
    if as_json:
        print(json.dumps(showing.as_dict(found, chosen), indent=1))
    else:
        print_columns(*showing.columns(found))
        if found.validation:
            print("", *showing.validation_sentences(found.validation), "", sep="\n")
            print_columns(found.validation.scorecard.header, found.validation.scorecard.rows())
        print("", *found.notes, model_basis(chosen), sep="\n")
    if csv:
        write_file(csv, showing.as_csv(found, chosen), overwrite=overwrite)
        print(f"Predictions: {csv}", file=sys.stderr if as_json else sys.stdout)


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
    print(*clinic_model.describe_model(model, settings), "", sep="\n")
    print_columns(*clinic_model.model_steps(model))


def _print_kept(kept: Path | None) -> None:
    if kept:
        print(f"The former default is kept as {kept}")
