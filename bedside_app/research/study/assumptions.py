"""Each of Bedside's assumptions, beside the value that the study measured."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean

from bedside_app.domain.names import contralesional_field, other_field
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.research.figures import (
    UNIT_NAMES,
)
from bedside_app.research.norms import measuring
from bedside_app.research.norms.sittings import norms_of
from bedside_app.research.study.assumptions_figure import Compared, assumptions_figure
from bedside_app.research.study.participants import Stimuli, StudyData
from bedside_app.research.study.sections import (
    DECIMAL,
    PERCENT,
    Column,
    NumberFormat,
    Plot,
    Section,
    Table,
    as_label,
    count_people,
)
from models.comparison.norms import Norms
from models.comparison.task_norm import MIN_CONTROLS
from models.patient.assumptions import Assumptions, shipped_sources
from models.study.estimates import Estimate, mean_share, proportion

# The entries of assumptions.yaml that the tables of measured values cover.
_MEASURABLE = {
    *measuring.TRAITS,
    *("normal_levels", "shared_learning", "task_learning", "deficit_chances", "omission_rates"),
}
_METHODS = (
    "Assumed values are those that Bedside ships, whatever norms the sessions used. "
    "Measured values come from this study alone, and are not drawn toward the assumed ones.",
    "Levels and traits are from the trials of the healthy controls. A level is the geometric mean "
    "threshold once the measured learning is taken out, and its interval includes the error of "
    "that learning. Each spread is a standard deviation of log10 thresholds, after the error of "
    "the trials and the assumed scatter of a run are taken out; its interval is by the likelihood "
    "ratio. Learning is how far log10 thresholds start above their final level, and keeps its "
    "assumed time course. The chances of a deficit are by the reference standard, among patients "
    "with one lesion side, with exact intervals. Omissions are the controls' mean share of errors "
    "on still figures, corrected for lucky guesses, with a t interval.",
)


def assumptions(data: StudyData) -> Section:
    settings, norms, other_stimuli = _controls(data)
    names = {name: f"{t.title} ({UNIT_NAMES[t.unit]})" for name, t in settings.tasks.items()}
    levels = _rows(measuring.measured_levels(norms, settings), names, source="normal_levels")
    traits = _rows(measuring.measured_traits(norms, settings), measuring.TRAITS)
    chances = [*_deficit_chances(data), _omission_rate(data)]
    measured = [row for row in (*levels, *traits, *chances) if row.people]
    heading = "Measured in the simulated clinic" if data.simulated else "Measured in this study"
    table = partial(_table, measured_heading=f"{heading} (95% interval)")
    tables = {
        "levels": table("levels", "Healthy thresholds", levels, "{:.3g}".format),
        "traits": table("traits", "How healthy people vary, in log10", traits, DECIMAL),
        "chances": table("chances", "How common deficits and omissions are", chances, PERCENT),
    }
    exhibits: list[Table | Plot] = [*tables.values()] if measured else []
    if norms and norms.normed_tasks:
        caption = (
            "Assumed and measured values in healthy controls, with 95% intervals. A: thresholds, "
            "as a multiple of the assumed one. B: how healthy people vary."
        )
        offsets = [task.offset for task in settings.tasks.values()]
        draw = partial(assumptions_figure, levels, offsets, traits, heading)
        exhibits.insert(0, Plot("assumptions", caption, draw))
    findings = list(_findings(measured))
    if other_stimuli:
        findings.append(
            f"Controls' visits with other stimuli, which are left out: {other_stimuli}."
        )
    return Section(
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
    own = [visit for number, visit in visits if number == commonest]
    settings = max((visit.info.settings for visit in own), key=lambda each: len(each.tasks))
    norms = norms_of((visit.sitting for visit in own if visit.sitting), settings)
    return settings, norms, len(visits) - len(own)


def _rows(
    figures: Mapping[str, measuring.Figure], names: Mapping[str, str], source: str | None = None
) -> list[Compared]:
    return [
        Compared(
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


def _deficit_chances(data: StudyData) -> Iterator[Compared]:
    found: Counter[str] = Counter()
    for person in data.people:
        contra = contralesional_field(person.first.info.lesion_side)
        if contra and person.affected_field:
            sides: dict[str, str] = {contra: "contralesional", other_field(contra): "ipsilesional"}
            found[sides.get(person.affected_field, person.affected_field)] += 1
    chances = Assumptions.shipped({}).deficit_chances
    for key, name, assumed in (
        ("contralesional", "A deficit in the contralesional field", chances.contralesional),
        ("ipsilesional", "A deficit in the ipsilesional field", chances.ipsilesional),
        ("both", "A deficit in both fields", chances.both + chances.both_on_some_tasks),
    ):
        share = proportion(found[key], found.total())
        yield Compared(key, name, assumed, _source("deficit_chances"), share.interval, share.total)


def _omission_rate(data: StudyData) -> Compared:
    """From the healthy controls' errors on still figures at their first visits."""
    rates = []
    for visit in (person.first for person in data.people):
        if visit.result and visit.sitting and visit.sitting.tests:
            tasks, tests = visit.info.settings.tasks, visit.result.tests
            # The errors of a person who attended to no figure, and guessed each one.
            most = sum(t.control_trials * (1 - tasks[t.task].scale.guess_rate) for t in tests)
            if most:
                rates.append(sum(test.control_errors for test in tests) / most)
    table = Assumptions.shipped({}).omission_rates
    assumed = fmean(list(table), weights=list(table.values()))
    measured = mean_share(rates) if len(rates) >= MIN_CONTROLS else Estimate()
    name, source = "Trials that a healthy person does not attend to", _source("omission_rates")
    people = 0 if measured.value is None else len(rates)
    return Compared("omission_rate", name, assumed, source, measured, people)


def _findings(measured: Sequence[Compared]) -> Iterator[str]:
    if not measured:
        return
    outside = [row.name.split(" (")[0].lower() for row in measured if row.verdict == "no"]
    verb = "lie" if len(outside) > 1 else "lies"
    which = f": {'; '.join(outside)}" if outside else ""
    yield (
        f"Of the {len(measured)} assumed values that were measured, {len(outside) or 'none'} "
        f"{verb} outside the 95% interval{which}."
    )
    yield (
        "One in twenty would do so by chance, and a wide interval does not confirm an assumption. "
        "`bedside norms` puts the controls' values to use."
    )


def _needs(norms: Norms | None, settings: Settings, chances: Sequence[Compared]) -> Iterator[str]:
    if not (norms and norms.normed_tasks):
        yield (
            f"Healthy levels, spread, asymmetry and learning need {MIN_CONTROLS} people who are "
            f"labelled control, and about {measuring.ADVISED_VOLUNTEERS} to be of much use. The "
            f"study has {count_people(norms.controls) if norms else 'none'}."
        )
    elif more := measuring.volunteers_wanted(norms, settings):
        yield measuring.describe_wanted(more)
    if not chances[0].people:
        yield "The chances of a deficit need patients who have a lesion side and a reference."


def _table(
    name: str,
    caption: str,
    rows: Sequence[Compared],
    number_format: NumberFormat,
    *,
    measured_heading: str,
) -> Table:
    columns = [
        Column("assumption", None),
        Column("name", "Assumption"),
        Column("assumed", "Assumed by Bedside", number_format),
        Column("source_of_assumed", "Source of the assumed value", is_prose=True),
        Column("measured", measured_heading, number_format),
        Column("people", "People"),
        Column("assumed_in_interval", "Assumed value in the interval", is_prose=True),
    ]
    return Table(f"assumed_{name}", caption, columns, [[*row, row.verdict] for row in rows])


def _unmeasured_table() -> Table:
    def as_text(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}: {as_text(each)}" for key, each in value.items()) + "}"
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
            [key, as_label(key), as_text(entry["value"]), entry["source"]]
            for key, entry in shipped_sources().items()
            if isinstance(entry, dict) and key not in _MEASURABLE
        ],
    )
