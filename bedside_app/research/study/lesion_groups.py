"""The lesion group that each first visit predicted, against the group confirmed from imaging."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.research.study.participants import Participant, StudyData
from bedside_app.research.study.sections import (
    PERCENT,
    Column,
    Section,
    Table,
    count_people,
    describe_share,
)
from bedside_app.research.tables.cells import label_key
from models.study.estimates import proportion

_NO_PREDICTION = "no prediction"
# A label is typed text, so the report prints only the names of a model's groups.
_UNKNOWN_GROUP = "a group that the model lacks"
_METHODS = (
    "The prediction is the one stored when the first visit ended, so no model was trained on the "
    "visit that it is scored on. Groups that a model cannot tell apart are predicted together, and "
    "either is then right. A visit with no prediction counts as wrong. Healthy controls have no "
    "lesion to predict, and are left out.",
)


class _Case(NamedTuple):
    confirmed: str
    predicted: str
    is_right: bool
    is_likely: bool  # the confirmed group is among those that hold 90% of the probability


def lesion_groups(data: StudyData) -> Section:
    people = [person for person in data.people if person.group not in (None, CONTROL_GROUP)]
    cases = list(map(_case, people))
    groups = Counter(case.confirmed for case in cases)
    # A pooled prediction is right for several groups, so the best blind guess may be a pooled one.
    guesses = {tuple(found) for person in people for found in person.first.info.model.findings}
    best_guess = max((sum(groups[group] for group in guess) for guess in guesses), default=0)
    right = proportion(sum(case.is_right for case in cases), len(cases))
    likely = proportion(sum(case.is_likely for case in cases), len(cases))
    guessed = proportion(best_guess, len(cases))
    unpredicted = sum(case.predicted == _NO_PREDICTION for case in cases)
    simulated_model = sum(person.first.info.model.basis == "simulated" for person in people)
    table = _cross_table(cases)

    findings, needs = [], []
    if cases:
        findings = [
            f"The most probable group was the confirmed one in {describe_share(right)}. Giving "
            f"everyone the same prediction would at best be right in {best_guess:,} of "
            f"{len(cases):,}.",
            f"The confirmed group was among the likely ones in {describe_share(likely)}.",
        ]
    if unpredicted:
        findings.append(f"These figures include {count_people(unpredicted)} with no prediction.")
    if unknown := groups[_UNKNOWN_GROUP]:
        findings.append(
            f"They count as wrong {count_people(unknown)} confirmed in {_UNKNOWN_GROUP}, "
            f"whose groups are {', '.join(people[-1].first.info.model.groups)}."
        )
    if simulated_model:
        findings.append(
            f"For {count_people(simulated_model)}, the model was one built from a simulated cohort."
        )
    unlabelled = sum(p.group is None and p.first.info.lesion_side != "none" for p in data.people)
    if unlabelled or not cases:
        who = count_people(unlabelled) if cases else "each patient"
        needs = [f"A lesion group confirmed from imaging is needed for {who}."]
    return Section(
        key="lesion_group",
        title="Lesion group",
        numbers={
            "people": len(cases),
            "correct": right,
            "among_likely": likely,
            "best_constant_prediction": guessed,
            "without_prediction": unpredicted,
            "by_simulated_model": simulated_model,
            "cross_table": table.records(),
        },
        findings=findings,
        needs=needs,
        exhibits=[table] if cases else [],
        methods=_METHODS if cases else (),
    )


def _case(person: Participant) -> _Case:
    known = {label_key(group): group for group in person.first.info.model.groups}
    confirmed = known.get(label_key(person.group or ""), _UNKNOWN_GROUP)
    prediction = person.first.result.prediction if person.first.result else None
    if prediction is None:
        return _Case(confirmed, _NO_PREDICTION, is_right=False, is_likely=False)
    best = prediction.findings[0].groups
    return _Case(confirmed, " or ".join(best), confirmed in best, confirmed in prediction.likely)


def _cross_table(cases: Sequence[_Case]) -> Table:
    tally = Counter((case.confirmed, case.predicted) for case in cases)
    predictions = [*sorted({case.predicted for case in cases} - {_NO_PREDICTION}), _NO_PREDICTION]
    totals = Counter(case.confirmed for case in cases)
    right = Counter(case.confirmed for case in cases if case.is_right)
    return Table(
        "lesion_group",
        "The most probable group at the first visit, by confirmed group",
        [
            Column("confirmed_group", "Confirmed group"),
            *(Column(f"predicted {name}", name) for name in predictions),
            Column("people", "All"),
            Column("correct", "Right (95% interval)", PERCENT),
        ],
        [
            [
                group,
                *(tally[group, name] for name in predictions),
                totals[group],
                proportion(right[group], totals[group]),
            ]
            for group in sorted(totals, key=lambda group: (group == _UNKNOWN_GROUP, group))
        ],
    )
