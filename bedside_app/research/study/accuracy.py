"""Accuracy: each person's first visit against the reference standard."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import AFFECTED_FIELDS
from bedside_app.research.figures import (
    BLUE,
    GREY,
    INK,
    new_figure,
)
from bedside_app.research.study import drawing
from bedside_app.research.study.participants import (
    NAMED_FIELD,
    OUTCOMES,
    Participant,
    Stimuli,
    StudyData,
)
from bedside_app.research.study.sections import (
    PERCENT,
    Column,
    Plot,
    Section,
    Table,
    as_label,
    count_people,
    describe_share,
)
from models.study.estimates import Proportion, proportion
from models.study.sample_size import people_for_proportion

CrossTable = Mapping[str, Mapping[str, int]]  # by reference, and then by outcome

# The precision that the report advises: an interval 20 points wide, about a proportion of 80%.
_EXPECTED, _MARGIN = 0.8, 0.1
_DEFINITIONS = {
    "sensitivity": "Affected people whose first visit named the right field or fields",
    "specificity": "Unaffected people who were told that their fields are alike",
    "positive_predictive_value": "Named deficits that the reference has in the same fields",
    "negative_predictive_value": "People told that their fields are alike who are unaffected",
    "wrongly_cleared": "Affected people who were told that their fields are alike",
    "wrongly_flagged": "Unaffected people in whom a deficit was named",
    "inconclusive": "People whose first visit neither named a deficit nor ruled one out",
    "prevalence": "People who are affected, by the reference",
    "specificity_in_patients": "Specificity without the healthy controls",
}
_PLOTTED = "sensitivity", "specificity", "positive_predictive_value", "negative_predictive_value"
_METHODS = (
    "Only each person's first visit is scored, so that nobody counts twice. An inconclusive "
    "visit, or one that names the wrong field, counts against sensitivity or specificity. So does "
    "'alike so far', which leaves some tasks uncleared.",
    "Intervals are exact (Clopper-Pearson) 95% intervals. Predictive values hold only where "
    "deficits are as common as in this sample.",
)


def accuracy(data: StudyData) -> Section:
    data = data.without_norms_volunteers()
    people = [person for person in data.people if person.affected_field]
    tally = Counter((person.affected_field, person.first.outcome) for person in people)
    cross: CrossTable = {
        field: {outcome: tally[field, outcome] for outcome in OUTCOMES} for field in AFFECTED_FIELDS
    }
    measures = _measures(people)
    lacking = len(data.people) - len(people)
    findings = [
        f"{as_label(key)} is {describe_share(measures[key])}."
        for key in ("sensitivity", "specificity")
        if measures[key].total
    ]
    if inconclusive := measures["inconclusive"].count:
        findings.append(f"These figures include {count(inconclusive, 'inconclusive first visit')}.")
    protocols = Counter(person.first.info.protocol for person in people)
    if len(protocols) > 1:
        mixed = ", ".join(f"{name}: {number:,}" for name, number in protocols.items())
        findings.append(f"The first visits mix protocols ({mixed}).")
    numbering = Stimuli()
    if (stimuli := len({numbering.number(person.first) for person in people})) > 1:
        findings.append(f"The first visits mix {stimuli} different stimulus settings.")
    if data.references_replaced:
        findings.append(
            f"For {count_people(data.references_replaced)}, the table's reference replaced a "
            "different one in the records."
        )
    caption = (
        "Accuracy of the first visit. A: every result against the reference standard, with the "
        "correct ones shaded. B: proportions with exact 95% intervals."
    )
    exhibits: list[Table | Plot] = [
        _cross_table(cross),
        _measures_table(measures),
        Plot("accuracy", caption, partial(_figure, cross, measures)),
    ]
    return Section(
        key="accuracy",
        title="Accuracy",
        numbers={
            **measures,
            "cross_table": cross,
            "people": len(people),
            "without_reference": lacking,
            "references_replaced": data.references_replaced,
        },
        findings=findings,
        needs=list(_needs(measures, lacking)),
        exhibits=exhibits if people else [],
        methods=_METHODS if people else (),
    )


def _measures(people: Sequence[Participant]) -> dict[str, Proportion]:
    def share(among: Sequence[Participant], holds: Callable[[Participant], bool]) -> Proportion:
        return proportion(sum(map(holds, among)), len(among))

    affected = [person for person in people if person.affected_field != "none"]
    unaffected = [person for person in people if person.affected_field == "none"]
    patients = [person for person in unaffected if person.group != CONTROL_GROUP]
    return {
        "sensitivity": share(affected, _is_right),
        "specificity": share(unaffected, _is_right),
        "positive_predictive_value": share(list(filter(_is_flagged, people)), _is_right),
        "negative_predictive_value": share(list(filter(_is_cleared, people)), _is_right),
        "wrongly_cleared": share(affected, _is_cleared),
        "wrongly_flagged": share(unaffected, _is_flagged),
        "inconclusive": share(people, lambda person: person.named_field is None),
        "prevalence": proportion(len(affected), len(people)),
        "specificity_in_patients": share(patients, _is_right),
    }


def _is_right(person: Participant) -> bool:
    return person.named_field == person.affected_field


def _is_cleared(person: Participant) -> bool:
    return person.named_field == "none"


def _is_flagged(person: Participant) -> bool:
    return person.named_field not in (None, "none")


def _needs(measures: Mapping[str, Proportion], lacking: int) -> Iterator[str]:
    how = "Enter each patient's affected field, or give a table of them with `--reference`."
    if not measures["prevalence"].total:
        yield f"Accuracy needs people who have both a session and a reference. {how}"
        return
    if lacking:
        yield f"These figures leave out {count_people(lacking)} with no reference. {how}"
    enough = people_for_proportion(_EXPECTED, _MARGIN)
    for key, who in (("sensitivity", "affected"), ("specificity", "unaffected")):
        if (total := measures[key].total) < enough:
            yield (
                f"A {key} near {_EXPECTED:.0%} needs {enough} {who} people for an interval "
                f"{200 * _MARGIN:.0f} points wide. The study has {total or 'none'}."
            )


def _cross_table(cross: CrossTable) -> Table:
    return Table(
        "accuracy_cross_table",
        "The first visit's result, by the field that the reference standard calls affected",
        [
            Column("affected_field", "Reference"),
            *(Column(outcome, as_label(outcome)) for outcome in OUTCOMES),
            Column("people", "All"),
        ],
        [[field, *row.values(), sum(row.values())] for field, row in cross.items()],
    )


def _measures_table(measures: Mapping[str, Proportion]) -> Table:
    return Table(
        "accuracy",
        "Measures of accuracy",
        [
            Column("measure", None),
            Column("name", "Measure"),
            Column("definition", "The share of", is_prose=True),
            Column("count", "Count"),
            Column("total", "Of"),
            Column("proportion", "Share (95% interval)", PERCENT),
        ],
        [
            [key, as_label(key), _DEFINITIONS[key], share.count, share.total, share.interval]
            for key, share in measures.items()
        ],
    )


def _figure(cross: CrossTable, measures: Mapping[str, Proportion]) -> Figure:
    figure = new_figure(4.4)
    halves = figure.add_gridspec(2, height_ratios=(5, 4))
    upper, lower = (figure.add_subfigure(halves[row]).subplots() for row in (0, 1))
    _draw_cross_table(upper, cross)
    drawing.draw_intervals(lower, [measures[key] for key in _PLOTTED], color=BLUE, marker="o")
    names = [f"{as_label(k)} ({measures[k].count:,}/{measures[k].total:,})" for k in _PLOTTED]
    lower.set_yticks(range(len(names)), names)
    lower.set(xlim=(0, 1), xlabel="Proportion, with its exact 95% interval")
    lower.xaxis.set_major_formatter(PercentFormatter(1))
    lower.grid(axis="x")
    drawing.letter_panels(upper, lower)
    return figure


def _draw_cross_table(axes: Axes, cross: CrossTable) -> None:
    for y, (field, row) in enumerate(cross.items()):
        for x, (outcome, people) in enumerate(row.items()):
            fill = drawing.PALE_BLUE if NAMED_FIELD.get(outcome) == field else "white"
            axes.bar(x, 1, 1, y - 0.5, color=fill, edgecolor=drawing.RULE, linewidth=0.6)
            ink = INK if people else GREY
            axes.text(x, y, f"{people:,}", ha="center", va="center", color=ink, fontsize=9)
    axes.set_xticks(range(len(OUTCOMES)), [as_label(o).replace(" ", "\n", 1) for o in OUTCOMES])
    axes.set_yticks(range(len(cross)), [as_label(field) for field in cross])
    axes.set(xlim=(-0.51, len(OUTCOMES) - 0.49), ylim=(len(cross) - 0.49, -0.51))
    axes.set(xlabel="Result of the first visit", ylabel="Affected field, by the reference")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
