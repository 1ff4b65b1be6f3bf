"""A study's sections together, and the files that are written from them."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from matplotlib import rc_context

from bedside_app import __version__
from bedside_app.records.disk import remove
from bedside_app.records.folder import refuse_overwrite, write_file
from bedside_app.rendering.pages import figure_bytes, render_page, svg_uri
from bedside_app.research.study import drawing
from bedside_app.research.study.accuracy import accuracy
from bedside_app.research.study.assumptions import assumptions
from bedside_app.research.study.flow import flow
from bedside_app.research.study.lesion_groups import lesion_groups
from bedside_app.research.study.participants import StudyData
from bedside_app.research.study.retest import retest
from bedside_app.research.study.sections import Plot, Section, Table
from bedside_app.research.tables.write import csv_text

# In the report's order. A new section is one module with such a function, and its name here.
SECTIONS: tuple[Callable[[StudyData], Section], ...] = (
    flow,
    accuracy,
    lesion_groups,
    retest,
    assumptions,
)

FORMAT_VERSION = 1
PAGE_FILE, JSON_FILE = "study.html", "study.json"
SIMULATED = "SIMULATED CLINIC: no person was tested, and nothing here is evidence"
_FIGURE_FORMATS = ("svg", "pdf", "png")


@dataclass(frozen=True)
class Study:
    sections: Sequence[Section]
    simulated: bool
    notices: Sequence[str]  # about the reference table. They may name patients, so no file has them

    @classmethod
    def analyse(cls, data: StudyData) -> Study:
        return cls([section(data) for section in SECTIONS], data.simulated, data.notices)

    def to_dict(self) -> dict[str, Any]:
        whole = {
            "format_version": FORMAT_VERSION,
            "software": __version__,
            "simulated": self.simulated,
            "warning": SIMULATED if self.simulated else None,
        } | {
            section.key: {**section.numbers, "findings": section.findings, "needs": section.needs}
            for section in self.sections
        }
        # The round trip turns each Estimate into a dict, and each tuple into a list.
        plain: dict[str, Any] = json.loads(json.dumps(whole, default=asdict, allow_nan=False))
        return plain

    def summary(self) -> list[str]:
        """The findings and needs, as lines of text."""
        lines = []
        for section in self.sections:
            lines += [section.title, *(f"  {finding}" for finding in section.findings)]
            lines += [*(f"  Still needed: {need}" for need in section.needs), ""]
        return [SIMULATED, "", *lines] if self.simulated else lines

    def write(self, out: Path, *, overwrite: bool = False) -> None:
        """Writes nothing until every file is ready and none is in the way."""
        files = self._files()
        files[JSON_FILE] = json.dumps(self.to_dict() | {"files": list(files)}, indent=1)
        if not overwrite:
            for name in files:
                refuse_overwrite(out / name)
        outdated = [path for path in _earlier_files(out) if path.name not in files]
        for name, content in files.items():
            write_file(out / name, content, overwrite=overwrite)
        for path in outdated:
            remove(path)

    def _files(self) -> dict[str, str | bytes]:
        """The content of every file but the JSON, by name."""
        files: dict[str, str | bytes] = {}
        images = {}
        for exhibit in (exhibit for section in self.sections for exhibit in section.exhibits):
            if isinstance(exhibit, Plot):
                drawn = self._figure_files(exhibit)
                files |= {f"{exhibit.name}.{ending}": each for ending, each in drawn.items()}
                images[exhibit.name] = svg_uri(drawn["svg"])
            elif exhibit.rows:
                files[f"{exhibit.name}.csv"] = self._csv(exhibit)
        files[PAGE_FILE] = render_page(
            "bedside_app.research",
            "study/report.html",
            sections=self.sections,
            images=images,
            warning=SIMULATED if self.simulated else None,
            software=__version__,
        )
        return files

    def _figure_files(self, plot: Plot) -> dict[str, bytes]:
        with rc_context(drawing.STYLE):
            figure = plot.draw()
            if self.simulated:
                figure.set_figheight(figure.get_figheight() + 0.25)
                figure.suptitle(SIMULATED, color=drawing.RED, fontweight="bold", fontsize=9)
            drawn = {}
            for ending in _FIGURE_FORMATS:
                drawn[ending] = figure_bytes(figure, ending)
                figure.set_layout_engine("none")  # laying it out again would double the time
            return drawn

    def _csv(self, table: Table) -> str:
        records = [record | {"simulated": int(self.simulated)} for record in table.flat_records()]
        # The byte order mark tells Excel that the file is UTF-8.
        return "\ufeff" + csv_text(list(records[0]), (list(each.values()) for each in records))


def _earlier_files(out: Path) -> list[Path]:
    """The files of an earlier report in this folder, which must not be taken for new ones."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        names = set(json.loads((out / JSON_FILE).read_bytes())["files"])
        return [path for path in out.iterdir() if path.name in names and path.is_file()]
    return []
