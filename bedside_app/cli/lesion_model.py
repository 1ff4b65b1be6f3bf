"""`bedside predict` and `bedside model`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import Config, DataDir, Model
from bedside_app.cli.output import OutputOptions, print_columns, print_json
from bedside_app.cli.table_options import OTHER_BATTERIES, CsvFile, table_options
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy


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
    output: OutputOptions,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Predict lesion groups for thresholds measured elsewhere, and score any that are labelled."""
    from bedside_app.research.predicted import showing
    from bedside_app.research.predicted.table import predict_table
    from bedside_app.scoring.norms import norms_in_use

    output.check(csv)
    folder = DataFolder.at(data_dir)
    chosen = lazy.prediction.load_model(folder.model(model))
    settings = lazy.settings.load_settings(folder.config(config))
    found = predict_table(
        table, chosen, settings, reading, norms=norms_in_use(folder.norms(norms), chosen)
    )
    if output.as_json:
        print_json(showing.as_dict(found, chosen))
    else:
        print_columns(*showing.columns(found))
        if found.validation:
            print("", *showing.validation_sentences(found.validation), "", sep="\n")
            print_columns(found.validation.scorecard.header, found.validation.scorecard.rows())
        print("", *found.notes, lazy.prediction.model_basis(chosen), sep="\n")
    if csv:
        output.write("Predictions", csv, showing.as_csv(found, chosen))


def model(
    use: Annotated[Path | None, Option(help="Make this model the clinic's default.")] = None,
    reference: Annotated[
        bool, Option("--reference", help="Go back to the reference model.")
    ] = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Show the model that sessions use, or change it."""
    if use and reference:
        raise BedsideError("Give either --use or --reference, not both.")
    folder = DataFolder.at(data_dir)
    settings = lazy.settings.load_settings(folder.config(config))
    former = None
    if use:
        former = lazy.clinic_model.make_default(lazy.prediction.load_model(use), folder, settings)
    elif reference:
        former = lazy.clinic_model.use_reference(folder)
    if former:
        print(f"The former default is kept as {former}")
    path = folder.model()
    in_use = lazy.prediction.load_model(path)
    print(f"In use: the clinic's model, {path}" if path else "In use: the reference model")
    print(*lazy.clinic_model.describe_model(in_use, settings), "", sep="\n")
    print_columns(*lazy.clinic_model.model_steps(in_use))
