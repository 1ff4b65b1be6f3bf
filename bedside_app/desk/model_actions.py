"""Training and choosing the clinic's lesion model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import TABLE_FILES, choose_file, choose_files, confirm, review
from bedside_app.desk.widgets import label
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy

if TYPE_CHECKING:
    from models.lesion.model import LesionModel

_READING = TableOptions(current_settings_only=True)


def from_records(context: Context) -> None:
    trained = context.run_on_records(
        "Training…",
        lambda db: lazy.clinic_model.train_from_records(db, context.settings(), _READING),
    )
    _offer(context, trained.model, trained.notes)


def from_tables(context: Context) -> None:
    if paths := choose_files(context.pages, "Tables of patients", f"Tables ({TABLE_FILES})"):
        trained = context.run_job(
            "Training…",
            lambda: lazy.clinic_model.train_from_tables(paths, context.settings(), _READING),
        )
        _offer(context, trained.model, trained.notes)


def from_file(context: Context) -> None:
    if path := choose_file(context.pages, "Use a model", "Bedside models (*.json)"):
        _offer(context, context.run_job("Opening…", lambda: lazy.prediction.load_model(path)))


def show_in_use(context: Context) -> None:
    model = context.run_job("Opening…", lambda: lazy.prediction.load_model(context.folder.model()))
    _offer(context, model, in_use=True)


def use_reference(context: Context) -> None:
    question = "New sessions would use the reference model, which rests on a simulated cohort."
    if confirm(context.pages, "Reference model", question, "&Use the reference"):
        former = context.run_job("Saving…", lambda: lazy.clinic_model.use_reference(context.folder))
        _report_change(context, former)


def _offer(
    context: Context, model: LesionModel, notes: Sequence[str] = (), *, in_use: bool = False
) -> None:
    settings, clinic_model = context.settings(), lazy.clinic_model
    if review(
        context.pages,
        "The model in use" if in_use else "New model",
        *(label(sentence) for sentence in clinic_model.describe_model(model, settings)),
        label(f"Order of tests: {', '.join(model.order)}."),
        label("\n".join(notes), "hint"),
        file=("bedside-model.json", model.to_json()),
        use_button=None if in_use else "&Use it for new sessions",
        refusal=None if in_use else clinic_model.why_not_default(model, settings),
    ):
        _report_change(context, clinic_model.make_default(model, context.folder, settings))


def _report_change(context: Context, former: Path | None) -> None:
    kept = f" The former one is kept as {former}" if former else ""
    context.status.setText(f"New sessions use the model shown above.{kept}")
