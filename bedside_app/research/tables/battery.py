"""The columns that hold this battery's thresholds, and what their cells may say."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import (
    FIELDS,
    LESION_SIDES,
    SCORED,
    STATUSES,
    LesionSide,
    Slot,
    Status,
)
from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.research.tables.table import Row, Table, is_missing, name_key
from models.lesion.cohort import Measurement

PARTS = ("low", "high", "status")
SETTING_PREFIX = "stimulus."
FORMAT_COLUMN, FORMAT_VERSION = "cohort_format", 1
SIDE_COLUMN, VISIT_COLUMN, SIMULATED_COLUMN = "lesion_side", "visit", "simulated"

_SIDES: dict[str, tuple[str, ...]] = {
    "contra": ("contra", "contralesional", "c"),
    "ipsi": ("ipsi", "ipsilesional", "i"),
    **{field: (field,) for field in FIELDS},
}
_UNIT_IN_HEADER = re.compile(r"\s*(\(.*\)|\[.*\]|%)$")
_UNITS = {"deg": ("°", "deg", "degrees"), "ratio": ("×", "x"), "percent": ("%",)}
_LEVEL = re.compile(r"([<>≥≤]?)=?\s*([×x]?)\s*(.*?)\s*(%|°|deg|degrees|[×x]|)", re.IGNORECASE)
_STATUS_WORDS = {name_key(status): status for status in STATUSES}
_SIDE_WORDS: dict[str, LesionSide] = {s: s for s in LESION_SIDES} | {"l": "left", "r": "right"}
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

T = TypeVar("T")


class Heading(NamedTuple):
    task: str
    side: str
    part: str  # one of PARTS, or empty for the threshold itself

    @property
    def test(self) -> str:
        return f"{self.task}_{self.side}"


def heading_reader(settings: Settings) -> Callable[[str], Heading | None]:
    """Reads `discontinuity_contra`, `Discontinuity contra (%)` and `MDTc` alike."""
    known = {
        name_key(f"{spelling}{side_spelling}{part}"): Heading(name, side, part)
        for name, task in settings.tasks.items()
        for spelling in (name, task.title, *task.abbreviations)
        for side, side_spellings in _SIDES.items()
        for side_spelling in side_spellings
        # A single letter follows an abbreviation only: "formi" names no test.
        if len(side_spelling) > 1 or spelling in task.abbreviations
        for part in ("", *PARTS)
    }
    return lambda name: known.get(name_key(_UNIT_IN_HEADER.sub("", name[:200])))


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """What one row says of the battery."""

    measurements: dict[str, Measurement]  # scored tests, in the order of the tasks
    unscored: dict[str, Status]
    lesion_side: LesionSide | None
    stimulus: dict[str, float]  # as recorded, with the current settings for what is not
    stimulus_assumed: bool
    simulated: bool

    @property
    def has_lesion_side(self) -> bool:
        """Whether its tests can be contralesional or ipsilesional."""
        if self.lesion_side:
            return self.lesion_side in FIELDS
        return not self.measurements or not all(t.endswith(FIELDS) for t in self.measurements)


class BatteryTable:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self._settings = table, settings
        self._current = settings.stimulus_signature()
        self.headings: dict[Heading, int] = {}
        self._setting_columns: dict[str, int] = {}
        read_heading = heading_reader(settings)
        setting_names = {name_key(SETTING_PREFIX + key): key for key in self._current}
        for column, name in enumerate(table.header):
            if heading := read_heading(name):
                if (first := self.headings.setdefault(heading, column)) != column:
                    both = f"{table.header[first]} and {name}"
                    raise BedsideError(f"{table.source}: {both} are the same test. Remove one.")
            elif name.lower().startswith(SETTING_PREFIX):
                key = setting_names.get(name_key(name), name[len(SETTING_PREFIX) :])
                self._setting_columns[key] = column
        self._tests = [
            heading
            for task in settings.tasks
            for side in _SIDES
            if (heading := Heading(task, side, "")) in self.headings
        ]
        described = SIDE_COLUMN, SIMULATED_COLUMN, FORMAT_COLUMN, VISIT_COLUMN
        self._side, self._simulated, self._format, _ = found = [table.find(n) for n in described]
        self.columns = {*self.headings.values(), *self._setting_columns.values(), *found} - {None}

    @cached_property
    def tests(self) -> dict[int, Heading]:
        """The threshold columns."""
        return {self.headings[heading]: heading for heading in self._tests}

    def read(self, row: Row) -> Thresholds:
        if (
            self._format is not None
            and (self.table.number(row, self._format) or 0) > FORMAT_VERSION
        ):
            raise self.table.problem(
                row, self._format, "is a newer Bedside's format. Update Bedside"
            )
        side = self._word(row, self._side, _SIDE_WORDS)
        measurements: dict[str, Measurement] = {}
        unscored: dict[str, Status] = {}
        for heading in self._tests:
            test = heading.test
            if side and heading.side in FIELDS:
                test = Slot(heading.task, heading.side).name(side)
            status = self._word(row, self._part(heading, "status"), _STATUS_WORDS)
            if status and status not in SCORED:
                unscored[test] = status
                continue
            measurement = self._measurement(row, heading, status)
            if measurement and measurements.setdefault(test, measurement) != measurement:
                raise self.table.problem(row, self.headings[heading], f"contradicts {test}")
        recorded = {
            key: value
            for key, column in self._setting_columns.items()
            if (value := self.table.number(row, column)) is not None
        }
        tasks = {"", *(test.rpartition("_")[0] for test in measurements)}
        unrecorded = self._current.keys() - recorded.keys()
        return Thresholds(
            measurements=measurements,
            unscored=unscored,
            lesion_side=side,
            stimulus=self._current | recorded,
            stimulus_assumed=any(key.rpartition(".")[0] in tasks for key in unrecorded),
            simulated=bool(self._word(row, self._simulated, _YES_OR_NO)),
        )

    def _part(self, heading: Heading, part: str) -> int | None:
        return self.headings.get(Heading(heading.task, heading.side, part))

    def _word(self, row: Row, column: int | None, words: Mapping[str, T]) -> T | None:
        if column is None or is_missing(row.cells[column]):
            return None
        if (key := name_key(row.cells[column])) not in words:
            choices = ", ".join(str(word).lower() for word in dict.fromkeys(words.values()))
            raise self.table.problem(row, column, f"is none of: {choices}")
        return words[key]

    def _measurement(self, row: Row, heading: Heading, status: Status | None) -> Measurement | None:
        task, column = self._settings.tasks[heading.task], self.headings[heading]
        sign, level = self._level(row, column, task)
        if level is None and status != "beyond_range":
            if status:
                raise self.table.problem(row, column, f"is empty, yet its status is {status}")
            return None
        if level is None or (sign == ">" and level == task.easiest):
            return Measurement(None, task.easiest, None, "beyond_range")
        if sign == ">":
            return Measurement(None, level, None, "partial")
        if status == "beyond_range":
            if level == task.easiest:
                return Measurement(None, level, None, "beyond_range")
            raise self.table.problem(row, column, "is within the range, yet marked beyond_range")
        if sign == "<" and level > task.hardest:
            return Measurement(level, task.hardest, level, "partial")
        _, low = self._level(row, self._part(heading, "low"), task)
        past, high = self._level(row, self._part(heading, "high"), task)
        high = None if past == ">" else high
        if not (low or level) <= level <= (high or level):
            raise self.table.problem(row, column, "lies outside its own interval")
        return Measurement(level, low, high, "partial" if status == "partial" else "complete")

    def _level(
        self, row: Row, column: int | None, task: TaskSettings
    ) -> tuple[Literal["<", ">", ""], float | None]:
        if column is None or is_missing(cell := row.cells[column]):
            return "", None
        parts = _LEVEL.fullmatch(cell[:100])
        assert parts
        level = self.table.number(row, column, parts[3])
        assert level is not None
        unit = (parts[2] or parts[4]).lower()
        if unit and unit not in _UNITS[task.unit]:
            raise self.table.problem(row, column, f"has the wrong unit. {_range(task)}")
        if task.unit == "percent" and not unit and 0 < level < min(1, task.hardest):
            advice = f"Write {level * 100:g} for {level * 100:g}%"
            raise self.table.problem(
                row, column, f"looks like a proportion, not a percent. {advice}"
            )
        if parts[1] in (">", "≥"):
            if level >= task.hardest:
                return ">", min(level, task.easiest)
        elif task.hardest <= level <= task.easiest:
            return "<" if parts[1] else "", level
        raise self.table.problem(row, column, f"is an impossible threshold. {_range(task)}")


def _range(task: TaskSettings) -> str:
    ends = f"{task.hardest:g} to {task.easiest:g} ({task.unit})"
    return f"{task.title} runs from {ends}; write >{task.easiest:g} for beyond that range"
