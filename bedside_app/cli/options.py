"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DataDir = Annotated[
    Path | None, Option(help="Where the records are kept.", show_default="your data folder")
]
Config = Annotated[Path | None, Option(help="A YAML file that overrides part of config.yaml.")]
Model = Annotated[
    Path | None, Option(help="A trained model.", show_default="the clinic's, else the reference")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Screen = Annotated[int, Option(min=0, help="The patient's screen. 0 is the main one.")]
Protocol = Annotated[
    str, Option(help="screen, follow_up, rapid, standard, paper, volunteer, or your config's own.")
]
LanguageChoice = Annotated[
    str, Option(help="The patient's: en, es, fr, de, pt, zh, ar, hi, your own code, or a file.")
]
TrackerName = Annotated[
    str | None,
    Option(metavar="opengaze[:PORT]", help="An eye tracker on this computer.", show_default="none"),
]
Seed = Annotated[int | None, Option(min=0, help="Fixes the trials.", show_default="random")]
