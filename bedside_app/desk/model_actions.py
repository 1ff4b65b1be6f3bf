"""Training and choosing the clinic's lesion model."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from bedside_app.desk.dialogs import TABLE_FILES, choose_file, choose_files, confirm
from bedside_app.desk.offer import offer
from bedside_app.desk.widgets import label
from bedside_app.desk.workplace import Workplace
from bedside_app.records.database import Database

if TYPE_CHECKING:
    from models.lesion.model import LesionModel

Candidate = tuple["LesionModel", list[str]]  # with the notes of its training


def from_records(parent: QWidget, place: Workplace) -> None:
    _offer(parent, place, "Training…", lambda database: _train(place, database))


def from_tables(parent: QWidget, place: Workplace) -> None:
    if paths := choose_files(parent, "Tables of patients", f"Tables ({TABLE_FILES})"):
        _offer(parent, place, "Training…", lambda _: _train(place, paths))


def from_file(parent: QWidget, place: Workplace) -> None:
    def load(_: Database) -> Candidate:
        from bedside_app.scoring.prediction import load_model

        return load_model(path), []

    if path := choose_file(parent, "Use a model", "Bedside models (*.json)"):
        _offer(parent, place, "Opening…", load)


def show_in_use(parent: QWidget, place: Workplace) -> None:
    def load(_: Database) -> Candidate:
        from bedside_app.scoring.prediction import load_model

        return load_model(place.folder.model()), []

    _offer(parent, place, "Opening…", load, in_use=True)


def use_reference(parent: QWidget, place: Workplace) -> None:
    def go_back() -> Path | None:
        from bedside_app.research import clinic_model

        return clinic_model.use_reference(place.folder)

    question = "New sessions would use the reference model, which rests on a simulated cohort."
    if confirm(parent, "Reference model", question, "&Use the reference"):
        _say_changed(place, place.work("Saving…", go_back))


def _train(place: Workplace, source: Database | list[str]) -> Candidate:
    from bedside_app.research.clinic_model import train_from_records, train_from_tables

    settings = place.settings()
    if isinstance(source, Database):
        trained = train_from_records(source, settings, current_settings_only=True)
    else:
        trained = train_from_tables(source, settings, current_settings_only=True)
    return trained.model, trained.notes


def _offer(
    parent: QWidget,
    place: Workplace,
    doing: str,
    make: Callable[[Database], Candidate],
    *,
    in_use: bool = False,
) -> None:
    model, notes = place.in_records(doing, make)
    from bedside_app.research.clinic_model import describe_model, make_default, why_not_default

    settings = place.settings()
    if offer(
        parent,
        "The model in use" if in_use else "New model",
        *(label(sentence) for sentence in describe_model(model, settings)),
        label(f"Order of tests: {', '.join(model.order)}."),
        label("\n".join(notes), "hint"),
        file=("bedside-model.json", model.to_json()),
        use=None if in_use else "&Use it for new sessions",
        refusal=None if in_use else why_not_default(model, settings),
    ):
        _say_changed(place, make_default(model, place.folder, settings))


def _say_changed(place: Workplace, kept: Path | None) -> None:
    former = f" The former one is kept as {kept}" if kept else ""
    place.status.setText(f"New sessions use the model shown above.{former}")
