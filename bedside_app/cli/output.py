"""What commands print and write. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from rich.cells import cell_len

from bedside_app.cli.option_groups import OptionGroup
from bedside_app.cli.options import AsJson, Overwrite
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import refuse_overwrite, write_file
from bedside_app.workflows import lazy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Output(NamedTuple):
    """How a research command gives its results."""

    as_json: AsJson = False
    overwrite: Overwrite = False

    def check(self, *paths: Path | None, figures: Sequence[Path | None] = ()) -> None:
        """Refuses a file that could not be written, before any time is spent on its contents."""
        named = [path.resolve() for path in (*paths, *figures) if path]
        for path in named:
            if named.count(path) > 1:
                raise BedsideError(f"{path} is named for two files. Give each its own name.")
            if not self.overwrite:
                refuse_overwrite(path)
        for figure in filter(None, figures):
            lazy.pages.figure_format(figure)

    def note(self, message: str) -> None:
        """With --json this goes to stderr, so that stdout holds nothing but the JSON."""
        print(message, file=sys.stderr if self.as_json else sys.stdout)

    def write(self, title: str, path: Path, content: str | bytes) -> None:
        write_file(path, content, overwrite=self.overwrite)
        self.note(f"{title}: {path}")

    def write_figure(self, title: str, path: Path, figure: Figure) -> None:
        self.write(title, path, lazy.pages.figure_bytes(figure, lazy.pages.figure_format(path)))


OutputOptions = Annotated[Output, OptionGroup(Output)]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))


def print_columns(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Plain aligned columns. Rich's own tables take seconds over thousands of rows."""
    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        )
        for line in lines
    )
    print("\n".join(line.rstrip() for line in padded))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of the steps done and their total. The bar shows only in a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
