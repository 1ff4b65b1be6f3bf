"""Making, showing and choosing the clinic's norms.

Each job imports the statistics itself, on the desk's other thread, so that the desk opens quickly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPixmap
from PyQt6.QtWidgets import QGridLayout, QLabel, QWidget

from bedside_app.desk.dialogs import TABLE_FILES, choose_files, confirm
from bedside_app.desk.offer import offer
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, label
from bedside_app.desk.words import count
from bedside_app.desk.workplace import Workplace
from bedside_app.records.database import Database
from bedside_app.research.tables.options import TableOptions

if TYPE_CHECKING:
    from bedside_app.research.norms.building import BuiltNorms
    from models.comparison.norms import Norms

Action = Callable[[QWidget, Workplace], None]
_PLOT_WIDTH_EM = 50


@dataclass(frozen=True, kw_only=True)
class _Shown:
    norms: Norms
    sentences: list[str]
    notes: list[str]
    cutoffs: list[list[str]]  # the header first
    plot_png: bytes | None  # Qt would draw the SVG without clipping its lines to the axes
    refusal: str | None


def from_records(parent: QWidget, place: Workplace) -> None:
    _offer(parent, place, lambda database: _of_volunteers(database, place))


def from_files(parent: QWidget, place: Workplace) -> None:
    kinds = f"Tables and norms ({TABLE_FILES} *.json)"
    if not (paths := choose_files(parent, "Volunteers’ tables, or norms files", kinds)):
        return

    def volunteers(database: Database) -> int:
        from bedside_app.research.norms.choosing import count_controls

        return count_controls(database)

    own = place.in_records("One moment…", volunteers)
    question = f"You have tested {count(own, 'volunteer')} here. Pool them with these files?"
    pool = own and confirm(parent, "Pool the norms", question, "&Pool them", "&Use the files alone")

    def build(database: Database) -> BuiltNorms:
        from bedside_app.research.norms.building import norms_from_files

        also = _of_volunteers(database, place) if pool else None
        return norms_from_files(paths, place.settings(), also=also)

    _offer(parent, place, build)


def show_in_use(parent: QWidget, place: Workplace) -> None:
    def load(_: Database) -> BuiltNorms:
        from bedside_app.research.norms.building import clinics_norms

        return clinics_norms(place.folder)

    _show(parent, place, "The norms in use", load, use=None)


def stop_using(parent: QWidget, place: Workplace) -> None:
    def stop() -> object:
        from bedside_app.research.norms.choosing import stop_using_norms

        return stop_using_norms(place.folder)

    question = "New sessions would not be judged against these norms. The file is kept."
    if confirm(parent, "Stop using the norms", question, "&Stop using them"):
        place.status.setText(f"The former norms are kept as {place.work('Saving…', stop)}")


def _of_volunteers(database: Database, place: Workplace) -> BuiltNorms:
    from bedside_app.research.norms.building import norms_from_records

    return norms_from_records(database, place.settings(), TableOptions(current_settings_only=True))


def _offer(parent: QWidget, place: Workplace, build: Callable[[Database], BuiltNorms]) -> None:
    if norms := _show(parent, place, "New norms", build, use="&Use them for new sessions"):
        from bedside_app.research.norms.choosing import use_norms

        kept = use_norms(norms, place.folder, place.settings())
        former = f" The former ones are kept as {kept}" if kept else ""
        place.status.setText(f"New sessions use these norms.{former}")


def _show(
    parent: QWidget,
    place: Workplace,
    title: str,
    build: Callable[[Database], BuiltNorms],
    use: str | None,
) -> Norms | None:
    """The norms, if the examiner chose to use them."""
    shown = place.in_records("Working out the norms…", lambda db: _describe(build(db), place))
    parts: list[Part] = [label(sentence) for sentence in shown.sentences]
    if shown.plot_png:
        parts += _table(shown.cutoffs), _plot(shown.plot_png, parent.devicePixelRatioF())
    parts.append(label("\n".join(shown.notes), "hint"))
    file = "bedside-norms.json", shown.norms.to_json()
    agreed = offer(parent, title, *parts, file=file, use=use, refusal=shown.refusal)
    return shown.norms if agreed else None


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


def _describe(built: BuiltNorms, place: Workplace) -> _Shown:
    from bedside_app.rendering.pages import figure_bytes
    from bedside_app.research.norms import showing
    from bedside_app.research.norms.choosing import why_not_usable
    from bedside_app.research.norms.plotting import norms_figure

    norms, settings = built.norms, place.settings()
    rows = showing.cutoff_table(norms, settings)
    figure = norms_figure(norms, settings, built.controls)
    return _Shown(
        norms=norms,
        sentences=showing.describe_norms(norms, settings),
        notes=built.notes,
        cutoffs=[list(showing.CUTOFF_HEADER), *rows],
        plot_png=figure_bytes(figure, "png") if rows else None,
        refusal=why_not_usable(norms, settings),
    )
