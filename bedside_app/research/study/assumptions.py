"""Each of Bedside's assumptions, beside the value that the study measured."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from bedside_app.domain.names import contralesional_field, other_field
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.rendering.pages import plain_label
from bedside_app.research.norms import measuring
from bedside_app.research.norms.sittings import norms_of
from bedside_app.research.study import drawing
from bedside_app.research.study.participants import Stimuli, StudyData, Visit
from bedside_app.research.study.parts import (
    DECIMAL,
    PERCENT,
    Column,
    Part,
    Plot,
    Table,
    counted,
    in_words,
)
from models.comparison.norms import Norms
from models.comparison.task_norm import MIN_CONTROLS
from models.patient.assumptions import Assumptions, shipped_sources
from models.study.estimates import Estimate, proportion

_UNITS = {"deg": "degrees", "ratio": "speed ratio", "percent": "%"}
# The entries of assumptions.yaml that the tables of measured values cover.
_MEASURABLE = {
    *measuring.TRAITS,
    *("normal_levels", "shared_learning", "task_learning", "deficit_chances"),
}
_METHODS = (
    "Assumed values are those that this release of Bedside ships, whatever norms the sessions used. "
    "Measured values come from this study alone, and are not drawn toward the assumed ones.",
    "Levels and traits are from the trials of the healthy controls. A level is the geometric mean "
    "threshold once the measured learning is taken out, and its interval includes the doubt about "
    "that learning. Each spread is a standard deviation of log10 thresholds, after the error of the "
    "trials and the assumed scatter of a run are taken out; its interval is by the likelihood "
    "ratio. Learning is how far log10 thresholds start above their final level, and keeps its "
    "assumed time course. The chances of a deficit are by the reference standard, among patients "
    "with one lesion side, with exact intervals.",
)


class _Row(NamedTuple):
    key: str
    name: str
    assumed: float
    source: str
    measured: Estimate
    people: int

    @property
    def verdict(self) -> str:
        low, high = self.measured.low, self.measured.high
        if low is None or high is None:
            return "not measured"
        return "inside" if low <= self.assumed <= high else "outside"


def assumptions(data: StudyData) -> Part:
    settings, norms, other_stimuli = _controls(data)
    names = {name: f"{t.title} ({_UNITS[t.unit]})" for name, t in settings.tasks.items()}
    levels = _rows(measuring.measured_levels(norms, settings), names, source="normal_levels")
    traits = _rows(measuring.measured_traits(norms, settings), measuring.TRAITS)
    chances = list(_deficit_chances(data))
    measured = [row for row in (*levels, *traits, *chances) if row.people]
    heading = "Measured in the simulated clinic" if data.simulated else "Measured in this study"
    table = partial(_table, measured_heading=f"{heading} (95% interval)")
    tables = {
        "levels": table("levels", "Healthy thresholds", levels, "{:.3g}"),
        "traits": table("traits", "How healthy people vary, in log10", traits, DECIMAL),
        "deficits": table("deficits", "How common deficits are", chances, PERCENT),
    }
    exhibits: list[Table | Plot] = [*tables.values()] if measured else []
    if norms and norms.normed_tasks:
        caption = (
            "Assumed and measured values in healthy controls, with 95% intervals. A: thresholds, "
            "as a multiple of the assumed one. B: how healthy people vary."
        )
        offsets = [task.offset for task in settings.tasks.values()]
        draw = partial(_figure, levels, offsets, traits, heading)
        exhibits.insert(0, Plot("assumptions", caption, draw))
    findings = list(_findings(measured))
    if other_stimuli:
        findings.append(f"Controls' visits with other stimuli, which are left out: {other_stimuli}.")
    return Part(
        key="assumptions",
        title="Assumptions",
        numbers={key: each.records() for key, each in tables.items()},
        findings=findings,
        needs=list(_needs(norms, settings, chances)),
        exhibits=[*exhibits, _unmeasured_table()] if measured else [],
        methods=_METHODS if measured else (),
    )


def _controls(data: StudyData) -> tuple[Settings, Norms | None, int]:
    """The controls' commonest stimuli, their norms, and the number of visits with other stimuli."""
    stimuli = Stimuli()
    visits = [(stimuli.number(v), v) for person in data.people for v in person.visits if v.sitting]
    if not visits:
        return load_settings(), None, 0
    [(commonest, _)] = Counter(number for number, _ in visits).most_common(1)
    own: list[Visit] = [visit for number, visit in visits if number == commonest]
    settings = max((visit.info.settings for visit in own), key=lambda each: len(each.tasks))
    norms = norms_of((visit.sitting for visit in own if visit.sitting), settings)
    return settings, norms, len(visits) - len(own)


def _rows(
    figures: Mapping[str, measuring.Figure], names: Mapping[str, str], source: str | None = None
) -> list[_Row]:
    return [
        _Row(
            key,
            names[key],
            figure.assumed,
            _source(source or ("shared_learning" if key == "learning" else key)),
            Estimate(*figure.measured or ()),
            figure.people,
        )
        for key, figure in figures.items()
    ]


def _source(entry: str) -> str:
    return str(shipped_sources()[entry]["source"])


def _deficit_chances(data: StudyData) -> Iterator[_Row]:
    found: Counter[str] = Counter()
    for person in data.people:
        contra = contralesional_field(person.first.info.lesion_side)
        if contra and person.affected_field:
            sides = {contra: "contralesional", other_field(contra): "ipsilesional"}
            found[sides.get(person.affected_field, person.affected_field)] += 1  # type: ignore[arg-type]
    chances = Assumptions.shipped({}).deficit_chances
    for key, name, assumed in (
        ("contralesional", "In the contralesional field", chances.contralesional),
        ("ipsilesional", "In the ipsilesional field", chances.ipsilesional),
        ("both", "In both fields", chances.both + chances.both_on_some_tasks),
    ):
        share = proportion(found[key], found.total())
        yield _Row(key, name, assumed, _source("deficit_chances"), share.interval, share.total)


def _findings(measured: Sequence[_Row]) -> Iterator[str]:
    if not measured:
        return
    outside = [row.name.split(" (")[0].lower() for row in measured if row.verdict == "outside"]
    said = f"Of the {len(measured)} assumed values that were measured, {len(outside) or 'none'}"
    verb = "lie" if len(outside) > 1 else "lies"
    yield f"{said} {verb} outside the 95% interval" + (f": {'; '.join(outside)}." if outside else ".")
    yield (
        "One in twenty would do so by chance, and a wide interval does not confirm an assumption. "
        "`bedside norms` puts the controls' values to use."
    )


def _needs(norms: Norms | None, settings: Settings, chances: Sequence[_Row]) -> Iterator[str]:
    if not (norms and norms.normed_tasks):
        yield (
            f"Healthy levels, spread, asymmetry and learning need {MIN_CONTROLS} people who are "
            f"labelled control, and about {measuring.ADVISED_VOLUNTEERS} to be of much use. The "
            f"study has {counted(norms.controls) if norms else 'none'}."
        )
    elif more := measuring.volunteers_wanted(norms, settings):
        yield measuring.describe_wanted(more)
    if not chances[0].people:
        yield "The chances of a deficit need patients who have a lesion side and a reference."


def _table(
    name: str, caption: str, rows: Sequence[_Row], number_format: str, *, measured_heading: str
) -> Table:
    columns = [
        Column("assumption", None),
        Column("name", "Assumption"),
        Column("assumed", "Assumed by Bedside", number_format),
        Column("source_of_assumed", "Source of the assumed value", is_prose=True),
        Column("measured", measured_heading, number_format),
        Column("people", "People"),
        Column("assumed_in_interval", "The assumed value is", is_prose=True),
    ]
    return Table(f"assumed_{name}", caption, columns, [[*row, row.verdict] for row in rows])


def _unmeasured_table() -> Table:
    def written(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}: {written(each)}" for key, each in value.items()) + "}"
        return str(value)

    return Table(
        "assumed_only",
        "Assumptions that this study does not measure. assumptions.yaml explains each",
        [
            Column("assumption", None),
            Column("name", "Assumption"),
            Column("assumed", "Assumed by Bedside", is_prose=True),
            Column("source_of_assumed", "Source of the assumed value", is_prose=True),
        ],
        [
            [key, in_words(key), written(entry["value"]), entry["source"]]
            for key, entry in shipped_sources().items()
            if isinstance(entry, dict) and key not in _MEASURABLE
        ],
    )


def _figure(
    levels: Sequence[_Row], offsets: Sequence[float], traits: Sequence[_Row], heading: str
) -> Figure:
    def as_multiple(row: _Row, offset: float) -> _Row:
        ends = row.measured.value, row.measured.low, row.measured.high
        multiples = (end and (end - offset) / (row.assumed - offset) for end in ends)
        return row._replace(name=row.name.split(" (")[0], assumed=1, measured=Estimate(*multiples))

    figure = drawing.new_figure(4.2)
    upper, lower = figure.subplots(2, height_ratios=(len(levels), len(traits)))
    multiples = list(map(as_multiple, levels, offsets))
    for axes, rows, letter in (upper, multiples, "A"), (lower, traits, "B"):
        assumed = [row.assumed for row in rows]
        hollow = {"markerfacecolor": "white", "color": drawing.GREY, "markersize": 4}
        axes.plot(assumed, np.arange(len(rows)) - 0.2, "D", label="Assumed by Bedside", **hollow)  # type: ignore[arg-type]
        measured = [row.measured for row in rows]
        style = {"color": drawing.BLUE, "marker": "o", "label": heading}
        drawing.draw_intervals(axes, measured, offset=0.15, **style)
        names = [plain_label(f"{row.name} (n = {row.people:,})") for row in rows]
        axes.set_yticks(range(len(rows)), names)
        axes.set_title(letter, loc="left", fontweight="bold")
        axes.grid(axis="x", color="#e4e4e4")
        axes.set_xlim(left=0)
    upper.set_xlabel("Healthy threshold ÷ assumed")
    lower.set_xlabel("log10 units")
    figure.legend(*upper.get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return figure
