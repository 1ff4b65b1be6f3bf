import pytest

from bedside_app.report.content import compose
from bedside_app.report.document import Illustration, Panel, Table, Text
from bedside_app.report.stamps import Stamp


def _flat(blocks):
    for block in blocks:
        if isinstance(block, Panel):
            yield from _flat(block.blocks)
        elif isinstance(block, Table):
            yield from _flat(part for row in block.rows for cell in row for part in cell)
        elif isinstance(block, Text | Illustration):
            yield block


@pytest.fixture
def document():
    stamp = Stamp(number=1, issued="2026-04-01T09:30", sources={}, rescored_with=None, note="")
    return lambda data, **options: compose(data, stamp, **options)


@pytest.fixture
def pages(document):
    """The words of each page of a report."""

    def page_texts(data, **options):
        return [
            " ".join(each.text for each in _flat(page) if isinstance(each, Text))
            for page in document(data, **options).pages
        ]

    return page_texts
