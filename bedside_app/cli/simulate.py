"""`bedside simulate`."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer import Option

from bedside_app.cli.options import AsJson, Config, DataDir, Model, Overwrite, Protocol
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.clock import file_stamp
from bedside_app.records.folder import DataFolder, refuse_overwrite, write_file

if TYPE_CHECKING:
    from bedside_app.domain.settings import Settings
    from models.lesion.model import LesionModel

_PATIENTS_PER_COHORT = 50
_LARGEST_COHORT = 200


class _Request(NamedTuple):
    settings: Settings
    protocol: str
    patients: int
    seed: int
    jobs: int
    advance: Callable[[float], None]  # by a share of the whole


class _Simulated(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    method: str
    legend: str
    png: bytes
    numbers: dict[str, Any]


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
    """Try a protocol on simulated patients.

    The screen's sensitivity is shown against the size of a deficit and against minutes. Any other
    protocol is compared with the paper's method.
    """
    from rich.console import Console
    from rich.progress import Progress

    from bedside_app.domain.settings import load_settings
    from bedside_app.research.simulation.charts import CAVEAT
    from bedside_app.scoring.prediction import load_model

    folder = DataFolder.at(data_dir)
    settings, world = load_settings(folder.config(config)), load_model(folder.model(model))
    screens = settings.protocol(protocol).stop == "conclusion"
    plot = plot or folder.simulations / f"{file_stamp()}.png"
    if not overwrite:
        refuse_overwrite(plot)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Simulating", total=1)
        run = _Request(
            settings, protocol, patients, seed, jobs or -1, lambda s: progress.advance(bar, s)
        )
        done = _sensitivity(run) if screens else _beside_the_paper(run, world)
    write_file(plot, done.png, overwrite=overwrite)
    if as_json:
        told = {"basis": f"{CAVEAT} {done.method}", "plot": str(plot)} | done.numbers
        print(json.dumps(told, indent=1))
    else:
        print_columns(done.header, done.rows)
        print("", CAVEAT, done.method, done.legend, f"Plot: {plot}", sep="\n")


def _sensitivity(run: _Request) -> _Simulated:
    from bedside_app.research.simulation import screen_charts as charts
    from bedside_app.research.simulation.screening import Scenario, screen_people

    screened = {}
    for size in charts.SIZES:
        scenario = Scenario(left=size, protocol=run.protocol)
        screened[size] = screen_people(
            scenario, run.settings, people=run.patients, seed=run.seed, jobs=run.jobs
        )
        run.advance(1 / len(charts.SIZES))
    method = (
        f"{run.patients} people at each size of deficit, so shares are good to about "
        f"{_margin(run.patients)}. Healthy levels are the assumed ones, and no norms are used."
    )
    numbers = {
        f"{size:g}": [each._asdict() for each in people] for size, people in screened.items()
    }
    rows, png = charts.table(screened), charts.plot(screened)
    return _Simulated(charts.HEADER, rows, method, charts.LEGEND, png, {"deficits": numbers})


def _beside_the_paper(run: _Request, world: LesionModel) -> _Simulated:
    from bedside_app.research.simulation import charts, comparison
    from bedside_app.scoring.prediction import model_basis

    cohort_size = comparison.PAPER_COHORT
    if world.basis == "clinic":
        cohort_size = max(
            min(sum(world.group_counts.values()), _LARGEST_COHORT), 4 * len(world.groups)
        )
    cohorts = math.ceil(run.patients / _PATIENTS_PER_COHORT)
    each = math.ceil(run.patients / cohorts)
    arms = comparison.compare(
        comparison.populations_like(world, run.settings, count=cohorts, seed=run.seed),
        comparison.lever_by_lever(run.settings, run.protocol),
        run.settings,
        patients=each,
        cohort_size=cohort_size,
        seed=run.seed,
        jobs=run.jobs,
        progress=lambda: run.advance(1 / cohorts),
    )
    source = "with the published pattern" if world.patterns else "drawn from the model"
    method = (
        f"{cohorts * each} patients {source}, so accuracies are good to about "
        f"{_margin(cohorts * each)}. For every {each}, each method was trained afresh on the same "
        f"{cohort_size} others. {model_basis(world)}"
    )
    legend = f"{charts.LEGEND} For the screen's sensitivity, pass --protocol screen."
    courses = {arm.name: [point._asdict() for point in arm.course] for arm in arms}
    rows, png = charts.table(arms), charts.plot(arms)
    return _Simulated(charts.HEADER, rows, method, legend, png, {"methods": courses})


def _margin(people: int) -> str:
    return f"±{98 / math.sqrt(people):.0f} points"


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Research")(simulate)
