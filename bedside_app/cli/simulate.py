"""`bedside simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bedside_app.cli.option_groups import with_option_groups
from bedside_app.cli.options import Config, DataDir, Model, Protocol
from bedside_app.cli.output import OutputOptions, print_columns, print_json, progress_bar
from bedside_app.domain.clock import file_stamp
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.workflows import lazy


@with_option_groups
def simulate(
    protocol: Protocol = "rapid",
    patients: Annotated[int, Option(min=4, max=100_000, help="New patients to test.")] = 200,
    plot: Annotated[
        Path | None, Option(help="The PNG to write.", show_default="in the data folder")
    ] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    jobs: Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")] = None,
    *,
    output: OutputOptions,
    model: Model = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Try a protocol on simulated patients.

    The screen's sensitivity is shown against the size of a deficit and against minutes. Any other
    protocol is compared with the paper's method.
    """
    from bedside_app.cli import simulations

    folder = DataFolder.at(data_dir)
    settings = lazy.settings.load_settings(folder.config(config))
    chosen = lazy.prediction.load_model(folder.model(model))
    plot = plot or folder.simulations / f"{file_stamp()}.png"
    output.check(plot)
    with progress_bar("Simulating") as progress:
        found = simulations.run(
            simulations.Request(settings, chosen, protocol, patients, seed, jobs or -1, progress)
        )
    write_file(plot, found.png, overwrite=output.overwrite)
    if output.as_json:
        print_json({"basis": f"{found.caveat} {found.method}", "plot": str(plot)} | found.numbers)
    else:
        print_columns(found.header, found.rows)
        print("", found.caveat, found.method, found.legend, f"Plot: {plot}", sep="\n")
