"""Which columns of a table are its tests, and which names the patient."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import FIELDS
from bedside_app.domain.settings import Settings
from bedside_app.research.tables.battery import SIDE_COLUMN, BatteryTable, heading_reader
from bedside_app.research.tables.read import read_table
from bedside_app.research.tables.table import ID_KEYS, Table, name_key


@dataclass(frozen=True, kw_only=True)
class Request:
    """What the user says of the table. Names are headers, in any spelling that a table may use."""

    path: Path
    label: str
    id: str | None = None
    exclude: Sequence[str] = ()
    pinned: Sequence[str] = ()
    as_given: bool = False  # no column is taken for one of this battery's
    current_settings_only: bool = False


class Columns:
    """`tests` maps each test's column to its name: this battery's own name, or else the header."""

    def __init__(self, request: Request, settings: Settings) -> None:
        self._read_heading = heading_reader(settings)
        label_key = name_key(request.label)
        self.table = table = read_table(request.path, lambda name: name_key(name) == label_key)
        self.notes = list(table.notes)
        self.label = table.column(request.label)
        self.id = table.column(request.id) if request.id else self._obvious_id()
        if self.id == self.label:
            raise BedsideError("--id and --label must name different columns.")
        others = {self.label, self.id, *map(self.find, request.exclude)}

        self.battery: BatteryTable | None = None
        self.tests: dict[int, str] = {}
        if not request.as_given:
            # Tests are ordered under the names that the table gives them, whatever the side.
            unread = others | {table.find(SIDE_COLUMN)}
            header = ["" if at in unread else name for at, name in enumerate(table.header)]
            battery = BatteryTable(replace(table, header=header), settings)
            if battery.tests:
                self.battery = battery
                self.tests = {at: heading.test for at, heading in battery.tests.items()}
                others = unread | battery.columns
        for column, name in enumerate(table.header):
            if column not in others and self._is_test(column):
                self.tests[column] = name
        self.tests = dict(sorted(self.tests.items()))
        if self.battery:
            self._note_battery(self.battery)

    def find(self, name: str) -> int:
        """By its header, or by any other name of the same test."""
        if self.table.find(name) is None and (heading := self._read_heading(name)):
            for column, header in enumerate(self.table.header):
                if self._read_heading(header) == heading:
                    return column
        return self.table.column(name)

    def _obvious_id(self) -> int | None:
        column = self.table.find(*(key for key in ID_KEYS if self.table.find(key) != self.label))
        if column is None and self.label != 0 and _all_different_text(self.table, 0):
            column = 0
        if column is not None:
            name = self.table.header[column] or "1"
            self.notes.append(f"Column {name} is taken as the patient's ID. --id names another.")
        return column

    def _is_test(self, column: int) -> bool:
        name = self.table.header[column]
        if not name:
            if any(row.cells[column] for row in self.table.rows):
                self.notes.append(f"Column {column + 1} is not used: it has no name.")
        elif name_key(name) in ID_KEYS:
            self.notes.append(f"Column {name} is not used: it is an ID.")
        elif not self.table.has_numbers(column):
            self.notes.append(f"Column {name} is not used: it holds no numbers.")
        else:
            return True
        return False

    def _note_battery(self, battery: BatteryTable) -> None:
        by_field = [at for at, heading in battery.tests.items() if heading.side in FIELDS]
        # Beside contra and ipsi, left and right columns are the controls' and bilateral patients'.
        if len(by_field) < len(battery.tests):
            self.tests = {at: name for at, name in self.tests.items() if at not in by_field}
        renamed = ", ".join(
            f"{self.table.header[at]} as {heading.test}"
            for at, heading in battery.tests.items()
            if name_key(self.table.header[at]) != name_key(heading.test)
        )
        self.notes.append(
            "The motion battery's thresholds are on their log scales, and one beyond the range "
            "counts as the range's end." + f" Read {renamed}." * bool(renamed)
        )


def _all_different_text(table: Table, column: int) -> bool:
    cells = {row.cells[column] for row in table.rows}
    return len(cells) == len(table.rows) and not table.has_numbers(column)
