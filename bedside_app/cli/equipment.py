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
from bedside_app.workflows import lazy


def calibrate(screen: Screen = 0, config: Config = None, data_dir: DataDir = None) -> None:
    """Measure the screen with a bank card, and set the viewing distance."""

    folder = DataFolder.at(data_dir)
    settings = lazy.settings.load_settings(folder.config(config))
    with display.open_window(settings, screen) as window:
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
    folder = DataFolder.at(data_dir)
    content = lazy.languages.cards_pdf(folder, config, language, paper)
    write_file(out, content, overwrite=overwrite)
    print(f"Wrote {out}")


def languages(
    add: Annotated[
        str | None, Option(metavar="CODE", help="Start a file of your own, such as nl or pt-PT.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """List the patient's languages and check their files and fonts, or start a new one."""

    folder = DataFolder.at(data_dir)
    if add is not None:
        print(f"Wrote {lazy.languages.start_language_file(folder, add)}")
        print("Translate it in a text editor. `bedside languages` then checks it.")
        return
    checked = lazy.languages.check_languages(folder)
    for each in checked:
        print(f"{'MEND' if each.problem else 'ok  '}  {each.code:6}{each.title}. {each.remark}")
    print(f"Your own language files go in {folder.languages}")
    raise typer.Exit(EXIT_REFUSED if any(each.problem for each in checked) else 0)


def doctor(
    screen: Screen = 0,
    tracker: TrackerName = None,
    model: Model = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Check the display, timing, calibration, data folder, model and any eye tracker."""
    from bedside_app.workflows.doctor import diagnose

    folder, all_ok = DataFolder.at(data_dir), True
    for found in diagnose(folder, config=config, model=model, screen=screen, tracker=tracker):
        print(f"{'ok  ' if found.well else 'MEND'}  {found.part}: {found.words}")
        all_ok &= found.well
    raise typer.Exit(0 if all_ok else EXIT_REFUSED)
