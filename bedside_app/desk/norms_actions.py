"""Making, showing and choosing the clinic's norms."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPixmap
from PyQt6.QtWidgets import QGridLayout, QLabel

from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import TABLE_FILES, choose_files, confirm, review
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, label
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy

if TYPE_CHECKING:
    from bedside_app.research.norms.building import BuiltNorms

_PLOT_WIDTH_EM = 50


class _Description(NamedTuple):
    built: BuiltNorms
    sentences: list[str]
    cutoffs: list[list[str]]
    plot_png: bytes  # Qt would draw an SVG without clipping its lines to the axes.


def from_records(context: Context) -> None:
    _offer(context, lambda database: _norms_of_volunteers(database, context))


def from_files(context: Context) -> None:
    kinds = f"Tables and norms ({TABLE_FILES} *.json)"
    if not (paths := choose_files(context.pages, "Volunteers’ tables, or norms files", kinds)):
        return
    tested = context.run_on_records(
        "One moment…", lambda db: lazy.norms_choosing.count_controls(list_sessions(db))
    )
    question = f"You have tested {count(tested, 'volunteer')} here. Pool them with these files?"
    pool = tested > 0 and confirm(
        context.pages, "Pool the norms", question, "&Pool them", "&Use the files alone"
    )

    def build(database: Database) -> BuiltNorms:
        also = _norms_of_volunteers(database, context) if pool else None
        return lazy.norms_building.norms_from_files(paths, context.settings(), also=also)

    _offer(context, build)


def show_in_use(context: Context) -> None:
    _offer(context, lambda _: lazy.norms_building.clinics_norms(context.folder), in_use=True)


def stop_using(context: Context) -> None:
    question = "New sessions would not be judged against these norms. The file is kept."
    if confirm(context.pages, "Stop using the norms", question, "&Stop using them"):
        former = context.run_job(
            "Saving…", lambda: lazy.norms_choosing.stop_using_norms(context.folder)
        )
        context.status.setText(f"The former norms are kept as {former}")


def _norms_of_volunteers(database: Database, context: Context) -> BuiltNorms:
    reading = TableOptions(current_settings_only=True)
    return lazy.norms_building.norms_from_records(database, context.settings(), reading)


def _offer(
    context: Context, build: Callable[[Database], BuiltNorms], *, in_use: bool = False
) -> None:
    def build_and_draw(database: Database) -> _Description:
        built, settings = build(database), context.settings()
        cutoffs = lazy.norms_showing.cutoff_table(built.norms, settings)
        figure = lazy.norms_plotting.norms_figure(built.norms, settings, built.controls)
        png = lazy.pages.figure_bytes(figure, "png") if cutoffs else b""
        return _Description(
            built, lazy.norms_showing.describe_norms(built.norms, settings), cutoffs, png
        )

    built, sentences, cutoffs, png = context.run_on_records(
        "Working out the norms…", build_and_draw
    )
    norms, settings = built.norms, context.settings()
    parts: list[Part] = [label(sentence) for sentence in sentences]
    if cutoffs:
        parts.append(_table([list(lazy.norms_showing.CUTOFF_HEADER), *cutoffs]))
        parts.append(_plot(png, context.pages.devicePixelRatioF()))
    if review(
        context.pages,
        "The norms in use" if in_use else "New norms",
        *parts,
        label("\n".join(built.notes), "hint"),
        file=("bedside-norms.json", norms.to_json()),
        use_button=None if in_use else "&Use them for new sessions",
        refusal=lazy.norms_choosing.why_not_usable(norms, settings),
    ):
        former = lazy.norms_choosing.use_norms(norms, context.folder, settings)
        kept = f" The former ones are kept as {former}" if former else ""
        context.status.setText(f"New sessions use these norms.{kept}")


def _table(rows: list[list[str]]) -> QGridLayout:
    table = QGridLayout()
    table.setVerticalSpacing(em(0.3))
    for down, cells in enumerate(rows):
        for across, cell in enumerate(cells):
            table.addWidget(label(cell, "" if down else "heading", wrap=False), down, across)
    return table


def _plot(png: bytes, pixel_ratio: float) -> QLabel:
    picture, plot = QPixmap(), QLabel()
    picture.loadFromData(png)
    width = round(em(_PLOT_WIDTH_EM) * pixel_ratio)
    picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    picture.setDevicePixelRatio(pixel_ratio)
    plot.setPixmap(picture)
    plot.setAccessibleName("The typical level and the cut-offs of each task")
    return plot
