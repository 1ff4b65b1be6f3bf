"""`bedside simulate`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bedside_app.cli.options import AsJson, Config, DataDir, Model, Overwrite, Protocol
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.clock import file_stamp
from bedside_app.records.folder import DataFolder, refuse_overwrite, write_file

_PATIENTS_PER_COHORT = 50
_LARGEST_COHORT = 200


def simulate(
    protocol: Protocol = "rapid",
    patients: Annotated[int, Option(min=4, max=100_000, help="New patients to test.")] = 200,
    plot: Annotated[
        Path | None, Option(help="The PNG to write.", show_default="in the data folder")
    ] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    jobs: Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")] = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    model: Model = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Compare a protocol with the paper's method, on patients simulated from a model."""
    from rich.console import Console
    from rich.progress import Progress

    from bedside_app.domain.settings import load_settings
    from bedside_app.research.simulation import charts, comparison
    from bedside_app.scoring.prediction import load_model, model_basis
    from models.simulation.patients import ModelPopulation

    folder = DataFolder.at(data_dir)
    settings, world = load_settings(folder.config(config)), load_model(folder.model(model))
    levers = comparison.lever_by_lever(settings, protocol)
    plot = plot or folder.simulations / f"{file_stamp()}.png"
    if not overwrite:
        refuse_overwrite(plot)
    cohort_size = comparison.PAPER_COHORT
    if world.basis == "clinic":
        cohort_size = max(
            min(sum(world.group_counts.values()), _LARGEST_COHORT), 2 * len(world.groups)
        )
    cohorts = math.ceil(patients / _PATIENTS_PER_COHORT)
    each = math.ceil(patients / cohorts)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Simulating", total=cohorts)
        arms = comparison.compare(
            [ModelPopulation(world, settings.assumed_log_normals())] * cohorts,
            levers,
            settings,
            patients=each,
            cohort_size=cohort_size,
            seed=seed,
            jobs=jobs or -1,
            progress=lambda: progress.advance(bar),
        )
    write_file(plot, charts.plot(arms), overwrite=overwrite)
    method = (
        f"{cohorts * each} patients drawn from the model, so accuracies are good to about "
        f"±{98 / math.sqrt(cohorts * each):.0f} points. For every {each}, each method was trained "
        f"afresh on the same {cohort_size} others. {model_basis(world)}"
    )
    if as_json:
        courses = {arm.name: [point._asdict() for point in arm.course] for arm in arms}
        told = {"basis": f"{charts.CAVEAT} {method}", "plot": str(plot), "methods": courses}
        print(json.dumps(told, indent=1))
    else:
        print_columns(charts.HEADER, charts.table(arms))
        print("", charts.CAVEAT, method, charts.LEGEND, f"Plot: {plot}", sep="\n")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Research")(simulate)
