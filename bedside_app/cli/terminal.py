"""Tables in the terminal, where users' text is never read as markup."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len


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
