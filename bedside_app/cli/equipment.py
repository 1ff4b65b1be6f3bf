"""Commands that get the laptop and the response cards ready."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from bedside_app.cli.options import Config, DataDir, Model, Overwrite, Screen
from bedside_app.domain.errors import EXIT_REFUSED
from bedside_app.records.folder import DataFolder, write_file


def calibrate(screen: Screen = 0, config: Config = None, data_dir: DataDir = None) -> None:
    """Measure the screen with a bank card, and set the viewing distance."""
    from bedside_app import display
    from bedside_app.domain.settings import load_settings

    folder = DataFolder.at(data_dir)
    with display.open_window(load_settings(folder.config(config)), screen) as window:
        calibration = display.calibrate(window, folder)
    print("Calibration saved." if calibration else "Cancelled. Nothing was changed.")


def cards(
    out: Annotated[Path, Option(help="The PDF to write.")] = Path("response-cards.pdf"),
    paper: Literal["a4", "letter"] = "a4",
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Write the printable response cards, for a patient who points."""
    from bedside_app.display.pictures import response_cards
    from bedside_app.domain.settings import load_settings

    settings = load_settings(DataFolder.at(data_dir).config(config))
    write_file(out, response_cards(settings, paper), overwrite=overwrite)
    print(f"Wrote {out}")


def doctor(
    screen: Screen = 0, model: Model = None, config: Config = None, data_dir: DataDir = None
) -> None:
    """Check the display, timing, calibration, data folder and model."""
    from bedside_app.workflows.doctor import diagnose

    well = True
    for found in diagnose(DataFolder.at(data_dir), config=config, model=model, screen=screen):
        print(f"{'ok  ' if found.well else 'MEND'}  {found.part}: {found.words}")
        well &= found.well
    raise typer.Exit(0 if well else EXIT_REFUSED)


def register(app: typer.Typer) -> None:
    for command in (calibrate, cards, doctor):
        app.command(rich_help_panel="Equipment")(command)
