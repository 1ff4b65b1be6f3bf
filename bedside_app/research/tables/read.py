"""Reads the tables of a text, xlsx, SPSS or Stata file."""

from pathlib import Path

from bedside_app.domain.errors import BedsideError, explain_failure
from bedside_app.research.tables.delimited import read_delimited
from bedside_app.research.tables.labelled import read_labelled
from bedside_app.research.tables.layout import IsExpected
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.questions import STOP_AT_FIRST, OpenQuestions
from bedside_app.research.tables.table import TextTable

MAX_BYTES = 25_000_000


def read_tables(
    path: Path | str,
    options: TableOptions,
    is_expected: IsExpected,
    questions: OpenQuestions = STOP_AT_FIRST,
) -> list[TextTable]:
    """The file's table, or one for each sheet named in the options.

    `is_expected` recognises a column's name, which tells the header from a title above it.
    """
    source = str(path)
    with explain_failure(f"Cannot read {source}"), Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise BedsideError(f"{source} is over the limit of {MAX_BYTES // 10**6} MB.")
    if content.startswith(b"PK\x03\x04"):
        from bedside_app.research.tables.workbook import read_workbook  # openpyxl is slow to load

        return read_workbook(source, content, options, is_expected, questions)
    spss = content.startswith((b"$FL2", b"$FL3"))
    if spss or content.startswith(b"<stata_dta>") or Path(path).suffix.lower() == ".dta":
        return [read_labelled(path, questions, spss=spss)]
    return [read_delimited(source, content, is_expected, questions)]
