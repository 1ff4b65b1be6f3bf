"""Accuracy: each person's first visit against the reference standard."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.records.catalogue import AFFECTED_FIELDS
from bedside_app.research.study import drawing
from bedside_app.research.study.participants import (
    NAMED_FIELD,
    OUTCOMES,
    Participant,
    Stimuli,
    StudyData,
)
from bedside_app.research.study.parts import (
    PERCENT,
    Column,
    Part,
    Plot,
    Table,
    counted,
    in_words,
    stated,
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
_PLOTTED = list(_DEFINITIONS)[:4]
_METHODS = (
    "Only each person's first visit is scored, so that nobody counts twice. An inconclusive "
    "visit, or one that names the wrong field, counts against sensitivity or specificity. So does "
    "'alike so far', which leaves some tasks uncleared.",
    "Intervals are exact (Clopper-Pearson) 95% intervals. Predictive values hold only where "
    "deficits are as common as in this sample.",
)


def accuracy(data: StudyData) -> Part:
    data = data.without_norms_volunteers()
    people = [person for person in data.people if person.affected_field]
    tally = Counter((person.affected_field, person.first.outcome) for person in people)
    cross: CrossTable = {
        field: {outcome: tally[field, outcome] for outcome in OUTCOMES} for field in AFFECTED_FIELDS
    }
    measures = _measures(people)
    lacking = len(data.people) - len(people)
    findings = [
        f"{in_words(key)} is {stated(measures[key])}."
        for key in ("sensitivity", "specificity")
        if measures[key].total
    ]
    if inconclusive := measures["inconclusive"].count:
        visits = counted(inconclusive, "inconclusive first visit", "inconclusive first visits")
        findings.append(f"These figures include {visits}.")
    protocols = Counter(person.first.info.protocol for person in people)
    if len(protocols) > 1:
        mixed = ", ".join(f"{name}: {number:,}" for name, number in protocols.items())
        findings.append(f"The first visits mix protocols ({mixed}).")
    if (stimuli := len(set(map(Stimuli().number, (person.first for person in people))))) > 1:
        findings.append(f"The first visits mix {stimuli} different stimulus settings.")
    if data.references_replaced:
        findings.append(
            f"For {counted(data.references_replaced)}, the table's reference replaced a "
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
    return Part(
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
    def named(person: Participant) -> str | None:
        return NAMED_FIELD.get(person.first.outcome)

    def is_right(person: Participant) -> bool:
        return named(person) == person.affected_field

    def is_cleared(person: Participant) -> bool:
        return named(person) == "none"

    def is_flagged(person: Participant) -> bool:
        return named(person) not in (None, "none")

    def share(among: Sequence[Participant], holds: Callable[[Participant], bool]) -> Proportion:
        return proportion(sum(map(holds, among)), len(among))

    affected = [person for person in people if person.affected_field != "none"]
    unaffected = [person for person in people if person.affected_field == "none"]
    patients = [person for person in unaffected if person.group != CONTROL_GROUP]
    return {
        "sensitivity": share(affected, is_right),
        "specificity": share(unaffected, is_right),
        "positive_predictive_value": share(list(filter(is_flagged, people)), is_right),
        "negative_predictive_value": share(list(filter(is_cleared, people)), is_right),
        "wrongly_cleared": share(affected, is_cleared),
        "wrongly_flagged": share(unaffected, is_flagged),
        "inconclusive": share(people, lambda person: named(person) is None),
        "prevalence": proportion(len(affected), len(people)),
        "specificity_in_patients": share(patients, is_right),
    }


def _needs(measures: Mapping[str, Proportion], lacking: int) -> Iterator[str]:
    how = "Enter each patient's affected field, or give a table of them with --reference."
    if not measures["prevalence"].total:
        yield f"Accuracy needs people who have both a session and a reference. {how}"
        return
    if lacking:
        yield f"These figures leave out {counted(lacking)} with no reference. {how}"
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
            *(Column(outcome, in_words(outcome)) for outcome in OUTCOMES),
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
            [key, in_words(key), _DEFINITIONS[key], share.count, share.total, share.interval]
            for key, share in measures.items()
        ],
    )


def _figure(cross: CrossTable, measures: Mapping[str, Proportion]) -> Figure:
    def label(outcome: str) -> str:
        return in_words(outcome).replace(" ", "\n", 1)

    figure = drawing.new_figure(4.4)
    halves = figure.add_gridspec(2, height_ratios=(5, 4))
    upper, lower = (figure.add_subfigure(halves[row]).subplots() for row in (0, 1))
    drawing.draw_cross_table(
        upper,
        {in_words(field): {label(k): n for k, n in row.items()} for field, row in cross.items()},
        [(in_words(field), label(outcome)) for outcome, field in NAMED_FIELD.items()],
    )
    upper.set(xlabel="Result of the first visit", ylabel="Affected field, by the reference")
    shares = [measures[key] for key in _PLOTTED]
    drawing.draw_intervals(lower, shares, color=drawing.BLUE, marker="o")
    names = (f"{in_words(k)} ({measures[k].count:,}/{measures[k].total:,})" for k in _PLOTTED)
    lower.set_yticks(range(len(shares)), list(names))
    lower.set(xlim=(0, 1), xlabel="Proportion, with its exact 95% interval")
    lower.xaxis.set_major_formatter(PercentFormatter(1))
    lower.grid(axis="x", color="#e4e4e4")
    for letter, axes in zip("AB", (upper, lower), strict=True):
        axes.set_title(letter, loc="left", fontweight="bold")
    return figure
