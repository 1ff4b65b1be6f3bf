"""Commands that get the laptop and the response cards ready."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from bedside_app import display
from bedside_app.cli.options import (
    Config,
    DataDir,
    LanguageChoice,
    Model,
    Overwrite,
    Screen,
    TrackerName,
)
from bedside_app.domain.errors import EXIT_REFUSED
from bedside_app.records.folder import DataFolder, write_file


def calibrate(screen: Screen = 0, config: Config = None, data_dir: DataDir = None) -> None:
    """Measure the screen with a bank card, and set the viewing distance."""
    from bedside_app.domain.settings import load_settings

    folder = DataFolder.at(data_dir)
    with display.open_window(load_settings(folder.config(config)), screen) as window:
        calibration = display.calibrate(window, folder)
    print("Calibration saved." if calibration else "Cancelled. Nothing was changed.")


def cards(
    out: Annotated[Path, Option(help="The PDF to write.")] = Path("response-cards.pdf"),
    language: LanguageChoice = "en",
    paper: Literal["a4", "letter"] = "a4",
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Write the response cards for a patient who points, and the examiner's spoken words."""
    from bedside_app.display.cards import response_cards
    from bedside_app.domain.languages import load_language
    from bedside_app.domain.settings import load_settings

    folder = DataFolder.at(data_dir)
    settings = load_settings(folder.config(config))
    content = response_cards(settings, paper, load_language(language, folder.languages))
    write_file(out, content, overwrite=overwrite)
    print(f"Wrote {out}")


def languages(
    add: Annotated[
        str | None, Option(metavar="CODE", help="Start a file of your own, such as nl or pt-PT.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """List the patient's languages and check their files and fonts, or start a new one."""
    from bedside_app.workflows.languages import check_languages, start_language_file

    folder = DataFolder.at(data_dir)
    if add is not None:
        print(f"Wrote {start_language_file(folder, add)}")
        print("Translate it in a text editor. `bedside languages` then checks it.")
        return
    checked = check_languages(folder)
    for each in checked:
        print(f"{'MEND' if each.problem else 'ok  '}  {each.code:6}{each.title}. {each.remark}")
    print(f"Your own language files go in {folder.languages}")
    raise typer.Exit(1 if any(each.problem for each in checked) else 0)


def doctor(
    screen: Screen = 0,
    tracker: TrackerName = None,
    model: Model = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Check the display, timing, calibration, data folder, model and any eye tracker."""
    from bedside_app.workflows.doctor import diagnose

    folder, well = DataFolder.at(data_dir), True
    for found in diagnose(folder, config=config, model=model, screen=screen, tracker=tracker):
        print(f"{'ok  ' if found.well else 'MEND'}  {found.part}: {found.words}")
        well &= found.well
    raise typer.Exit(0 if well else EXIT_REFUSED)


def register(app: typer.Typer) -> None:
    for command in (calibrate, cards, languages, doctor):
        app.command(rich_help_panel="Equipment")(command)
